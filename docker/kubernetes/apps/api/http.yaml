apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailroom
spec:
  template:
    spec:
      containers:
        - name: app
          ports:
            - { name: http, containerPort: 3000 }
          lifecycle:
            # Requests still arrive until every proxy has heard that the pod is going.
            preStop:
              sleep: { seconds: 5 }
