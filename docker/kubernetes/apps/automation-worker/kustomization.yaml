resources: [../../base]
nameSuffix: -automation-worker
labels: [{ pairs: { app.kubernetes.io/component: automation-worker }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/automation-worker }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-automation-worker }
