apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailroom
spec:
  # The first download of signatures can outlast the default of 10 minutes.
  progressDeadlineSeconds: 1500
  template:
    spec:
      containers:
        - name: app
          env:
            - { name: CLAMD_URL, value: 'tcp://127.0.0.1:3310' }
      # Sidecars start in this order before the worker, and stop only after it has drained.
      initContainers:
        - name: freshclam
          image: mailroom/clamav
          restartPolicy: Always
          command: [sh, /etc/clamav/update-signatures.sh]
          envFrom:
            - configMapRef: { name: mailroom-settings, optional: true }
          startupProbe:
            exec: { command: [test, -f, /tmp/signatures-ready] }
            periodSeconds: 5
            failureThreshold: 180
          resources:
            requests: { cpu: 50m, memory: 128Mi }
            # It loads each download once, to test it.
            limits: { cpu: '1', memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: signatures, mountPath: /var/lib/clamav }
            - { name: freshclam-tmp, mountPath: /tmp }
        - name: clamd
          image: mailroom/clamav
          restartPolicy: Always
          # Commands, because the kubelet cannot reach a port on the pod's loopback.
          startupProbe:
            exec: { command: [clamdscan, --ping, '1'] }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            exec: { command: [clamdscan, --ping, '1'] }
            periodSeconds: 30
            timeoutSeconds: 15
            failureThreshold: 4
          resources:
            # A reload holds two copies of the signatures.
            requests: { cpu: 500m, memory: 3Gi, ephemeral-storage: 4Gi }
            limits: { cpu: '4', memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: signatures, mountPath: /var/lib/clamav, readOnly: true }
            - { name: clamd-tmp, mountPath: /tmp }
      volumes:
        - name: signatures
          emptyDir: { sizeLimit: 2Gi }
        - name: freshclam-tmp
          emptyDir: { sizeLimit: 16Mi }
        # 4 GB for each of the worker's 8 scans, as clamd.conf advises.
        - name: clamd-tmp
          emptyDir: { sizeLimit: 32Gi }
