resources: [../../base]
nameSuffix: -reconciler
labels: [{ pairs: { app.kubernetes.io/component: reconciler }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/reconciler }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-reconciler }
