# The methods on worlds and seeds that no default was chosen on.
seeds: 3000-3059
scenarios:
  - {name: recommender, world_seed: 200, worlds: 10}
  - {name: recommender, label: 20 dimensions, dimensions: 20, diversity: 1, world_seed: 3000, worlds: 10, seeds: 3000-3029}
  - {name: hartmann6, seeds: 3000-3299}
methods: [auto, adaptive, mtbo, online_only]
