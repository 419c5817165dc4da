parameters:
  - {name: "w_click", lower: 0.0, upper: 1.0}
  - {name: "w_comment", lower: 0.0, upper: 1.0}
  - {name: "w_share", lower: 0.0, upper: 1.0}
  - {name: "w_long_view", lower: 0.0, upper: 1.0}
  - {name: "w_hide", lower: 0.0, upper: 1.0}
  - {name: "video_bonus", lower: 0.0, upper: 1.0}
  - {name: "video_threshold", lower: 0.0, upper: 1.0}
  - {name: "link_bonus", lower: 0.0, upper: 1.0}
  - {name: "w_fresh", lower: 0.0, upper: 1.0}
  - {name: "tie_bonus", lower: 0.0, upper: 1.0}
objective: {metric: "msi", goal: "maximize"}
constraints:
  - {metric: "clicks", at_least: -8.0}
  - {metric: "long_views", at_least: -8.0}
status_quo: "status_quo"
