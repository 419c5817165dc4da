# Where the simulator is poor, useless or misleading. No default was chosen on these worlds and seeds.
seeds: 6000-6199
scenarios:
  - {name: recommender, label: rho2 0.5, strength: 5, target_rho2: 0.5, world_seed: 6000, worlds: 4}
  - {name: recommender, label: rho2 0.09, strength: 5, target_rho2: 0.09, world_seed: 6000, worlds: 4}
  - {name: gp_sample, label: useless, rho: 0, world_seed: 6000, worlds: 200}
  - {name: gp_sample, label: misleading, rho: -0.8, world_seed: 6000, worlds: 200}
  - forrester
  - hartmann6
methods: [auto, online_only]
