services:
  purge-worker:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: purge-worker } }
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: purge-worker, nocopy: true }
