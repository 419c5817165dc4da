# The methods that choose their sources and those that do not, at equal cost across scenarios.
seeds: 1000-1019
scenarios:
  - {name: recommender, world_seed: 200, offline_cost: 0.05, budget: {cost: 45, initial_online: 12, initial_offline: 100, batch: 4, online_per_round: 5}}
  - {name: hartmann6, offline_cost: 0.1, budget: {cost: 25, candidates: 10, online_per_round: 2}}
  - name: gp_sample
    label: gp_good_and_useless
    worlds: 20
    world_seed: 1000
    simulators: [{name: good, cost: 0.1, rho: 0.95}, {name: useless, cost: 0.05, rho: 0}]
    budget: {cost: 25, initial_online: 6, initial_offline: 20, candidates: 10, online_per_round: 2}
  - {name: currin, offline_cost: 0.1, budget: {cost: 10, initial_offline: 10, online_per_round: 1}}
  - {name: park, offline_cost: 0.1, target_rho2: 0.5, worlds: 20, world_seed: 1000, budget: {cost: 14, initial_offline: 20, online_per_round: 1}}
methods:
  - auto
  - mf_mes
  - mf_kg
  - target_aware
  - screen
  - adaptive
  - mtbo
  - {name: online_only, budget: {initial_offline: 0, online_per_round: 1}}
