resources: [../../base, service.yaml]
nameSuffix: -api
labels: [{ pairs: { app.kubernetes.io/component: api }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/api }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-api }
  - path: http.yaml
