apiVersion: v1
kind: Service
metadata:
  name: mailroom
spec:
  selector: { app.kubernetes.io/name: mailroom }
  ports:
    - { name: http, port: 80, targetPort: http }
