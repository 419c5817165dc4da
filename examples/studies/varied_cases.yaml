# The suite's worlds with twice the parameters, and on the schedule that suits the rivals of auto best.
seeds: 1000-1199
scenarios:
  - {name: recommender, label: 20 dimensions, dimensions: 20, diversity: 1, world_seed: 1000, worlds: 20}
  - {name: recommender, label: 2 + 19x2, diversity: 1, world_seed: 1000, worlds: 20,
     budget: {initial_online: 2, rounds: 19, online_per_round: 2, candidates: 4, anchors: 2}}
methods: [auto, adaptive, mtbo, online_only]
