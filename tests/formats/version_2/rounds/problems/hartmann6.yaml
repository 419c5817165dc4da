parameters:
  - {name: "x1", lower: 0.0, upper: 1.0}
  - {name: "x2", lower: 0.0, upper: 1.0}
  - {name: "x3", lower: 0.0, upper: 1.0}
  - {name: "x4", lower: 0.0, upper: 1.0}
  - {name: "x5", lower: 0.0, upper: 1.0}
  - {name: "x6", lower: 0.0, upper: 1.0}
objective: {metric: "hartmann", goal: "minimize"}
constraints:
  - {metric: "norm", at_most: 1.25}
