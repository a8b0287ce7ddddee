resources: [../../base]
nameSuffix: -dispatcher
labels: [{ pairs: { app.kubernetes.io/component: dispatcher }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/dispatcher }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-dispatcher }
