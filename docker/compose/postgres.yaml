x-owner: &owner
  DATABASE_URL: postgres://mailroom_owner:${DATABASE_PASSWORD:?set it in docker/.env}@database:5432/mailroom

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in docker/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./postgres.sql:/docker-entrypoint-initdb.d/mailroom.sql:ro
    healthcheck:
      # Over TCP, which stays closed until the first start has run the script.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 5s
      start_period: 1m

  migrate:
    environment: *owner
    depends_on:
      database: { condition: service_healthy }

  provision:
    environment: *owner

volumes:
  postgres:
