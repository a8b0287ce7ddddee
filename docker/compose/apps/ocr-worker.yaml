services:
  ocr-worker:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: ocr-worker } }
    environment:
      # Each job may take OCR_MEMORY_MB.
      WORKER_CONCURRENCY: '3'
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: ocr-worker, nocopy: true }
