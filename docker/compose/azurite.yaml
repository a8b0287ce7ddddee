services:
  azurite:
    image: mcr.microsoft.com/azure-storage/azurite:3.35.0
    restart: unless-stopped
    # --silent, because the access log would hold SAS signatures.
    command: >-
      azurite --location /data --blobHost 0.0.0.0 --queueHost 0.0.0.0
      --silent --skipApiVersionCheck --disableTelemetry
    environment:
      # This also turns off the well-known development account.
      AZURITE_ACCOUNTS: mailroom:${STORAGE_KEY:?set it in docker/.env}
    volumes: ['azurite:/data']
    # Azurite saves on SIGTERM. Killed, it loses its last few seconds.
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, node, --eval, "net.connect(10001, '127.0.0.1', () => process.exit())"]
      interval: 5s
      start_period: 1m

volumes:
  azurite:
