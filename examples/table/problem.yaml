# 150 space-filling policies of the recommender, each tested once online and replayed once.
parameters:
  - {name: w_click, lower: 0, upper: 1}
  - {name: w_comment, lower: 0, upper: 1}
  - {name: w_share, lower: 0, upper: 1}
  - {name: w_long_view, lower: 0, upper: 1}
  - {name: w_hide, lower: 0, upper: 1}
  - {name: video_bonus, lower: 0, upper: 1}
  - {name: video_threshold, lower: 0, upper: 1}
  - {name: link_bonus, lower: 0, upper: 1}
  - {name: w_fresh, lower: 0, upper: 1}
  - {name: tie_bonus, lower: 0, upper: 1}
objective: {metric: msi, goal: maximize}
constraints:
  - {metric: clicks, at_least: -8}
  - {metric: long_views, at_least: -8}
extra_metrics: [hides]
sources: [{name: online, cost: 1}, {name: offline, cost: 0.05}]
