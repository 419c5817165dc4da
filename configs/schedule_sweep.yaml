# How the gain over online_only depends on the split of 40 online tests: a start, then rounds of a batch.
# Each schedule has about 60 simulator runs after the first 100, unless its rounds need more.
seeds: 1000-1039
scenarios:
  - {name: recommender, label: 2 + 19x2, diversity: 1, world_seed: 1000, worlds: 20,
     budget: {initial_online: 2, rounds: 19, online_per_round: 2, candidates: 4, anchors: 2}}
  - {name: recommender, label: 4 + 9x4, diversity: 1, world_seed: 1000, worlds: 20,
     budget: {initial_online: 4, rounds: 9, online_per_round: 4, candidates: 8, anchors: 2}}
  - {name: recommender, label: 10 + 6x5, diversity: 1, world_seed: 1000, worlds: 20,
     budget: {initial_online: 10, rounds: 6, online_per_round: 5, candidates: 10, anchors: 2}}
  - {name: recommender, label: 22 + 3x6, diversity: 1, world_seed: 1000, worlds: 20,
     budget: {initial_online: 22, rounds: 3, online_per_round: 6, candidates: 20, anchors: 4}}
  - {name: recommender, label: 20 + 2x10, diversity: 1, world_seed: 1000, worlds: 20,
     budget: {initial_online: 20, rounds: 2, online_per_round: 10, candidates: 30, anchors: 5}}
  - {name: recommender, label: 30 + 1x10, diversity: 1, world_seed: 1000, worlds: 20,
     budget: {initial_online: 30, rounds: 1, online_per_round: 10, candidates: 60, anchors: 5}}
methods: [auto, mtbo, online_only]
