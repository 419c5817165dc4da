# Every method that runs in rounds, on the test worlds of `suite_2`.
seeds: 8000-8099
scenario: {name: recommender, label: suite_2, profile: kuairand, online_users: 200000, min_clicks: -2, min_long_views: -2, diversity: 1, box_shift: 0.5, world_seed: 8000, worlds: 20}
methods:
  - auto
  - advisor
  - adaptive
  - mtbo
  - mtbo_2019
  - {name: target_aware, offline_metrics: all}
  - mf_mes
  - mf_kg
  - screen
  - online_only
  - simulator_only
  - sobol
