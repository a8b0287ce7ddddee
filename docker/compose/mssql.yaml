x-owner: &owner # `require` encrypts without verifying, as the server's certificate is self-signed.
  DATABASE_URL: mssql://mailroom_owner:${DATABASE_PASSWORD:?set it in docker/.env}@database:1433/mailroom?sslmode=require

services:
  database:
    image: &image mcr.microsoft.com/mssql/server:2022-latest
    restart: unless-stopped
    environment:
      ACCEPT_EULA: ${ACCEPT_EULA:?set it to Y in docker/.env to accept the SQL Server licence}
      MSSQL_PID: ${MSSQL_PID:-Developer}
      MSSQL_SA_PASSWORD: &password ${DATABASE_PASSWORD:?set it in docker/.env}
      SQLCMDPASSWORD: *password
    volumes: ['mssql:/var/opt/mssql']
    healthcheck:
      # The server takes logins before it has recovered its databases.
      test:
        - CMD
        - /opt/mssql-tools18/bin/sqlcmd
        - -C
        - -b
        - -Usa
        - -Q
        - IF EXISTS (SELECT 1 FROM sys.databases WHERE state_desc <> 'ONLINE') THROW 50000, 'Recovering', 1;
      interval: 5s
      start_period: 2m

  create-database:
    image: *image
    entrypoint: [/opt/mssql-tools18/bin/sqlcmd, -C, -b, -Sdatabase, -Usa, -i, /create-database.sql]
    depends_on:
      database: { condition: service_healthy }
    environment:
      SQLCMDPASSWORD: *password
      OWNER_PASSWORD: *password
    volumes: ['./mssql.sql:/create-database.sql:ro']

  migrate:
    environment: *owner
    depends_on:
      create-database: { condition: service_completed_successfully }

  provision:
    environment: *owner

volumes:
  mssql:
