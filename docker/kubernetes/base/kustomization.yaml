resources:
  - deployment.yaml
  - disruption-budget.yaml
