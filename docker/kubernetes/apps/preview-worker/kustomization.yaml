resources: [../../base]
nameSuffix: -preview-worker
labels: [{ pairs: { app.kubernetes.io/component: preview-worker }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/preview-worker }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-preview-worker }
      # Two sandboxes of 2 GB, and the worker.
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: WORKER_CONCURRENCY, value: '2' } }
      - { op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 4352Mi }
