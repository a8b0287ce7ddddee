apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mailroom
spec:
  maxUnavailable: 1
  # Every replica is unready while a dependency is down, which must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: mailroom }
