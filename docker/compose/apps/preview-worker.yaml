services:
  preview-worker:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: preview-worker } }
    environment:
      # A sandbox may take 2 GB, for a picture of 250 megapixels.
      WORKER_CONCURRENCY: '2'
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: preview-worker, nocopy: true }
