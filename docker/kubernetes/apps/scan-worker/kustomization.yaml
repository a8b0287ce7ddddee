resources: [../../base]
nameSuffix: -scan-worker
labels: [{ pairs: { app.kubernetes.io/component: scan-worker }, includeSelectors: true }]
images: [{ name: app, newName: mailroom/scan-worker }]
patches:
  - target: { kind: Deployment }
    patch: |
      - { op: replace, path: /spec/template/spec/volumes/0/secret/secretName, value: mailroom-scan-worker }
      # Archives are unpacked in /tmp: up to 4 GB for each of 8 scans, each in a sandbox.
      - { op: replace, path: /spec/template/spec/volumes/1/emptyDir/sizeLimit, value: 32Gi }
      - { op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 4Gi }
  - path: clamav.yaml
