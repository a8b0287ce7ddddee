services:
  dispatcher:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: dispatcher } }
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: dispatcher, nocopy: true }
