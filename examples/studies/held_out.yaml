# The methods on worlds and seeds that no default was chosen on.
seeds: 1000-1199
scenarios:
  - {name: recommender, world_seed: 200, worlds: 10}
  - name: recommender
    label: shared start
    world_seed: 200
    worlds: 10
    budget: {initial_online: 22, initial_offline: 40, rounds: 3, candidates: 39, online_per_round: 6, shared_design: true}
  - {name: hartmann6, seeds: 1000-1499}
methods: [auto, adaptive, mtbo, online_only]
