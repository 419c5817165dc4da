parameters:
  - {name: "x", lower: 0.0, upper: 1.0}
  - {name: "round", lower: 1.0, upper: 5.0, type: "integer"}
  - {name: "cached", type: "choice", values: ["true","false"]}
objective: {metric: "gain", goal: "maximize"}
constraints:
  - {metric: "load", at_most: 0.5}
sources:
  - {name: "online", cost: 1.0}
