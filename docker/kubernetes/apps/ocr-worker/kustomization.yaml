resources: [../../base]
nameSuffix: -ocr-worker
labels: [{ pairs: { app.kubernetes.io/component: ocr-worker }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/ocr-worker }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-ocr-worker }
