# What each part of `auto` is worth, on the development worlds.
seeds: 100
scenario: {name: recommender, diversity: 1, worlds: 20}
methods:
  - auto
  - {name: auto, label: without margin, without: margin}
  - {name: auto, label: without further metrics, offline_metrics: problem}
