resources: [../../base]
nameSuffix: -ocr-worker
labels: [{ pairs: { app.kubernetes.io/component: ocr-worker }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/ocr-worker }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-ocr-worker }
      # Three files of OCR_MEMORY_MB, and the worker.
      - { op: add, path: /spec/template/spec/containers/0/env/-, value: { name: WORKER_CONCURRENCY, value: '3' } }
      - { op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 7Gi }
