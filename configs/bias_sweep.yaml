# How good must the simulator be? Gain over online_only against rho^2, with the truth held fixed.
seeds: 40
scenario:
  name: recommender
  strength: 5                # strong dynamics, so that a blind simulator is nearly useless
  calibrate: blindness       # only the simulator changes
methods: [adaptive, mtbo, online_only]
sweep:
  scenario.target_rho2: [0.09, 0.3, 0.5, 0.8, 0.95]
