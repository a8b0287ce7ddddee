services:
  report-worker:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: report-worker } }
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: report-worker, nocopy: true }
