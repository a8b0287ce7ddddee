services:
  scan-worker:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: scan-worker } }
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: scan-worker, nocopy: true }
      # On disk, since a scan can unpack gigabytes.
      - /var/tmp
    network_mode: service:scanner-network
    depends_on:
      clamd: { condition: service_healthy }
    environment:
      CLAMD_URL: tcp://127.0.0.1:3310
      TMPDIR: /var/tmp
