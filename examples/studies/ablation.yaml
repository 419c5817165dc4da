# What each part of `auto` is worth, on the development worlds.
seeds: 100
scenarios:
  - {name: recommender, diversity: 1, worlds: 20}
  - {name: hartmann6, seeds: 300}
methods:
  - auto
  - {name: auto, label: without margin, without: margin}
  - {name: auto, label: without second_basin, without: second_basin}
  - {name: auto, label: without last_round, without: last_round}
  - {name: auto, label: without further metrics, offline_metrics: problem}
