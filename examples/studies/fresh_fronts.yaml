# Several objectives, on worlds and seeds that were first run after the methods had been fixed.
seeds: 6000-6099
scenarios:
  - {name: recommender, diversity: 1, world_seed: 6000, worlds: 20, objectives: [msi, long_views]}
  - branin_currin
methods: [auto, adaptive, mtbo, online_only, sobol]
