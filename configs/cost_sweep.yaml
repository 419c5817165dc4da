# When does a simulator pay? The gain over online_only against its rho^2 and its price, at equal cost.
seeds: 20
scenario: {name: hartmann6, worlds: 20}
budget: {cost: 30, initial_online: 5, initial_offline: 10, shared_design: true}
methods:
  - mf_mes
  - {name: online_only, budget: {initial_offline: 0, online_per_round: 1}}
sweep:
  scenario.target_rho2: [0.1, 0.3, 0.5, 0.7, 0.9]
  scenario.offline_cost: [0.05, 0.1, 0.2, 0.5, 1.0]
