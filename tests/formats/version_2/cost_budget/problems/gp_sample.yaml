parameters:
  - {name: "x1", lower: 0.0, upper: 1.0}
  - {name: "x2", lower: 0.0, upper: 1.0}
objective: {metric: "objective", goal: "maximize"}
constraints:
  - {metric: "constraint_1", at_least: 0.22709526901342503}
sources:
  - {name: "online", cost: 1.0}
  - {name: "good", cost: 0.25}
  - {name: "poor", cost: 0.125}
status_quo: "status_quo"
