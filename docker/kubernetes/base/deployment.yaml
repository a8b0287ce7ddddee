# Each folder in ../apps gives this its name, image and Secret.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailroom
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: mailroom }
  template:
    metadata:
      labels: { app.kubernetes.io/name: mailroom }
    spec:
      # DRAIN_SECONDS, the API's preStop, and time to settle jobs and close connections.
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: app
          image: app
          envFrom:
            - configMapRef: { name: mailroom-settings, optional: true }
          env:
            - { name: SECRETS_DIR, value: /secrets }
            - { name: DRAIN_SECONDS, value: '25' }
          ports:
            - { name: operations, containerPort: 9464 }
          startupProbe:
            httpGet: { path: /healthz, port: operations }
            periodSeconds: 2
            failureThreshold: 30
          # Not /readyz: a restart does not cure an outage, and it spends the attempts in flight.
          livenessProbe:
            httpGet: { path: /healthz, port: operations }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: operations }
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { cpu: '2', memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            # No subPath: Kubernetes would not update the files when the Secret is rotated.
            - { name: secrets, mountPath: /secrets, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: secrets
          secret: { secretName: set-by-each-app, defaultMode: 0440 }
        - name: tmp
          emptyDir: { sizeLimit: 1Gi }
