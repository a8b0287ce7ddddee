# One-shot steps, and the only ones with the owner's credentials. The database's file adds its URL.
services:
  migrate:
    extends: { file: base.yaml, service: mailroom }
    command: [migrate]

  provision:
    extends: { file: base.yaml, service: mailroom }
    command: [provision, --secrets-dir, /secrets]
    depends_on:
      migrate: { condition: service_completed_successfully }
      azurite: { condition: service_healthy }
    env_file: [{ path: ../settings.env, required: false }]
    environment:
      STORAGE_CONNECTION_STRING: "DefaultEndpointsProtocol=http;\
        AccountName=mailroom;\
        AccountKey=${STORAGE_KEY:?set it in docker/.env};\
        BlobEndpoint=http://azurite:10000/mailroom;\
        QueueEndpoint=http://azurite:10001/mailroom"
    volumes: ['secrets:/secrets']

volumes:
  # One folder per app. Each app mounts its own, with `nocopy` because Compose creates its container
  # before provisioning has made that folder.
  secrets:
