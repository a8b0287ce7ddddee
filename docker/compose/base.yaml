# What the other files extend. Paths are relative to this file.
services:
  hardened:
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']

  mailroom:
    extends: hardened
    build: { context: ../.., dockerfile: docker/Dockerfile, target: mailroom }

  clamav:
    extends: hardened
    build: { context: ../.., dockerfile: docker/Dockerfile, target: clamav }
    restart: unless-stopped

  app:
    extends: hardened
    build: { context: ../.., dockerfile: docker/Dockerfile, target: app }
    restart: unless-stopped
    depends_on:
      provision: { condition: service_completed_successfully }
    # Every app reads this file, so it is no place for a secret.
    env_file: [{ path: ../settings.env, required: false }]
    environment:
      SECRETS_DIR: /secrets
      DRAIN_SECONDS: 25
    stop_grace_period: 35s
    tmpfs: [/tmp]
