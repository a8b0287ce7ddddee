services:
  api:
    extends: { file: ../base.yaml, service: app }
    build: { args: { APP: api } }
    volumes:
      - type: volume
        source: secrets
        target: /secrets
        read_only: true
        volume: { subpath: api, nocopy: true }
    ports: ['${API_ADDRESS:-127.0.0.1:3000}:3000']
