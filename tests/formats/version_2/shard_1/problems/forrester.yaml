parameters:
  - {name: "x1", lower: 0.0, upper: 1.0}
objective: {metric: "objective", goal: "minimize"}
constraints: []
status_quo: "status_quo"
