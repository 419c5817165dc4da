# The suite on worlds and seeds that were first run after the methods had been fixed.
seeds: 3000-3199
scenario: {name: recommender, label: suite, diversity: 1, world_seed: 3000, worlds: 20}
methods:
  - auto
  - adaptive
  - mtbo
  - online_only
  - simulator_only
  - sobol
  - {name: constant, parameters: [0.12, 0.537, 0.693, 0.418, 0.304, 0.447, 0.909, 0.434, 0.232, 0.73]}
  - {name: auto, label: auto_planned, budget: &planned {tests: 40, rounds: 7, simulations: 170}}
  - {name: auto, label: auto_planned_3_metrics, offline_metrics: problem, budget: *planned}
  - {name: adaptive, label: adaptive_7_rounds, budget: &rounds {initial_online: 10, rounds: 6, online_per_round: 5, candidates: 10, anchors: 2}}
  - {name: mtbo, label: mtbo_7_rounds, budget: *rounds}
  - {name: online_only, label: online_only_20_rounds, budget: {initial_online: 2, rounds: 19, online_per_round: 2}}
