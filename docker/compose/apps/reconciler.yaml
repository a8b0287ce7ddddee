services:
  reconciler:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: reconciler } }
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: reconciler, nocopy: true }
