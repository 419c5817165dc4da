# The methods on worlds and seeds that no default was chosen on.
seeds: 1000-1199
scenarios:
  - {name: recommender, world_seed: 200, worlds: 4}
  - {name: hartmann6, seeds: 1000-1999}
methods:
  - adaptive
  - {name: adaptive, label: no_last_round_plan, last_exploration: 1}
  - {name: mtbo, label: reoptimize, selection: reoptimize}
  - mtbo
  - online_only
