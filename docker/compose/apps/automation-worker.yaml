services:
  automation-worker:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: automation-worker } }
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: automation-worker, nocopy: true }
