# Version 1 of the suite: 20 varied recommenders, on the test worlds and seeds. An earlier version of `auto` was changed
# after its results here had been seen, so docs/results.md reports on other worlds of the same kind.
# Develop on suite_development, and run this once at the end.
seeds: 1000-1199
scenario: {name: recommender, label: suite_1, diversity: 1, world_seed: 1000, worlds: 20}
methods:
  - auto
  - adaptive
  - mtbo
  - online_only
  - simulator_only
  - sobol
  # The control: the best single policy of the first 10 development worlds.
  - {name: constant, parameters: [0.12, 0.537, 0.693, 0.418, 0.304, 0.447, 0.909, 0.434, 0.232, 0.73]}
