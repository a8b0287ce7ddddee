resources: [../../base]
nameSuffix: -purge-worker
labels: [{ pairs: { app.kubernetes.io/component: purge-worker }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/purge-worker }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-purge-worker }
