services:
  ocr-worker:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: ocr-worker } }
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: ocr-worker, nocopy: true }
