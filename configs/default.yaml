# Algorithm 1 against its baselines on the synthetic recommender.
# Every key has a default; the commented ones show theirs. docs/reference.md lists them all.
seeds: 30                    # 0 to 29, or a range such as 100-129

scenario:
  name: recommender
  # dimensions: 10           # or 20
  # world_seed: 0            # the world; a run's seed drives only design, noise and windows
  # strength: 1              # how strong the users' dynamics are
  # blindness: 1             # how much of them the simulator misses: 1 is naive replay
  # drift: 1                 # how much simulator batches differ

# budget: {initial_online: 20, initial_offline: 100, rounds: 2, candidates: 30, online_per_round: 10, anchors: 5}

methods:
  - mtbo
  - online_only
  - simulator_only
  - sobol
  # - {name: mtbo, label: mtbo_matern, kernel: matern52}

# sweep:                     # any keys; several give the full grid
#   scenario.drift: [0, 1]
#   methods.mtbo.selection: [thompson, reoptimize]
