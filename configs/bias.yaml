# How the simulator's effects relate to the true ones, for each metric, without noise or drift.
study: bias
seeds: 4                     # each seed has its own space-filling policies
policies: 200
scenario:
  name: recommender
  # target_rho2: 0.8         # of the objective; found by turning the dial that `calibrate` names
  # calibrate: blindness     # the default, which leaves the truth alone; or strength
