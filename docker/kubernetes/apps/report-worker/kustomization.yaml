resources: [../../base]
nameSuffix: -report-worker
labels: [{ pairs: { app.kubernetes.io/component: report-worker }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/report-worker }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-report-worker }
