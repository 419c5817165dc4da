# Weak, useless and misleading simulators, on worlds and seeds that no default was chosen on.
seeds: 1000-1199
scenarios:
  - {name: recommender, label: rho2_0.95, world_seed: 200, worlds: 4, strength: 5, target_rho2: 0.95}
  - {name: recommender, label: rho2_0.5, world_seed: 200, worlds: 4, strength: 5, target_rho2: 0.5}
  - {name: recommender, label: rho2_0.09, world_seed: 200, worlds: 4, strength: 5, target_rho2: 0.09}
  - {name: gp_sample, label: useless, world_seed: 1000, worlds: 200, rho: 0}
  - {name: gp_sample, label: misleading, world_seed: 1000, worlds: 200, rho: -0.8}
methods: [adaptive, mtbo, online_only]
