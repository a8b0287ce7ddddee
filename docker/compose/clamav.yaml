services:
  freshclam:
    extends: { file: base.yaml, service: clamav }
    command: [sh, /etc/clamav/update-signatures.sh]
    environment:
      CLAMAV_MIRROR: ${CLAMAV_MIRROR:-}
    volumes: ['signatures:/var/lib/clamav']
    tmpfs: [/tmp]
    healthcheck:
      test: [CMD, test, -f, /tmp/signatures-ready]
      interval: 5s
      start_period: 15m

  # clamd listens on loopback alone, so it shares a network namespace with scan-worker. Neither owns
  # it, because a restart of the owner would cut the other off.
  scanner-network:
    extends: { file: base.yaml, service: clamav }
    command: [sleep, infinity]
    healthcheck: { disable: true }

  clamd:
    extends: { file: base.yaml, service: clamav }
    network_mode: service:scanner-network
    depends_on:
      freshclam: { condition: service_healthy }
    volumes:
      - signatures:/var/lib/clamav:ro
      # On disk, since a scan can spool gigabytes.
      - /tmp

volumes:
  signatures:
