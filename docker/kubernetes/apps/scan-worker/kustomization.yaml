resources: [../../base]
nameSuffix: -scan-worker
labels: [{ pairs: { app.kubernetes.io/component: scan-worker }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/scan-worker }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-scan-worker }
  - path: clamav.yaml
