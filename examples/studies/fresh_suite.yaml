# The suite on worlds and seeds that were first run after the methods had been fixed. Each rival runs on the
# default schedule, and on the one that suits it best in `schedule_sweep`.
seeds: 6000-6199
scenario: {name: recommender, label: suite, diversity: 1, world_seed: 6000, worlds: 20}
methods:
  - auto
  - adaptive
  - mtbo
  - online_only
  - simulator_only
  - sobol
  - {name: constant, parameters: [0.12, 0.537, 0.693, 0.418, 0.304, 0.447, 0.909, 0.434, 0.232, 0.73]}
  - {name: auto, label: auto planned, budget: &planned {tests: 40, rounds: 7, simulations: 170}}
  - {name: auto, label: auto planned with 3 metrics, offline_metrics: problem, budget: *planned}
  - {name: adaptive, label: adaptive in 10 rounds, budget: {initial_online: 4, rounds: 9, online_per_round: 4, candidates: 8, anchors: 2}}
  - {name: mtbo, label: mtbo in 7 rounds, budget: &rounds {initial_online: 10, rounds: 6, online_per_round: 5, candidates: 10, anchors: 2}}
  - {name: target_aware, label: target_aware in 7 rounds, offline_metrics: all, budget: *rounds}
  - {name: online_only, label: online_only in 20 rounds, budget: {initial_online: 2, rounds: 19, online_per_round: 2}}
