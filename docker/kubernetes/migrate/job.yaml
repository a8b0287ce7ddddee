apiVersion: batch/v1
kind: Job
metadata:
  name: mailroom-migrate
spec:
  backoffLimit: 3
  template:
    metadata:
      labels: { app.kubernetes.io/name: mailroom, app.kubernetes.io/component: migrate }
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: migrate
          image: mailroom/mailroom
          args: [migrate]
          env:
            - { name: DATABASE_URL_FILE, value: /secrets/DATABASE_URL }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { cpu: '1', memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /secrets, readOnly: true }
      volumes:
        - name: secrets
          secret: { secretName: mailroom-owner, defaultMode: 0440 }
