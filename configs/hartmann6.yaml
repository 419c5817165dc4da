# The paper's public benchmark: Hartmann6 under a norm constraint, with a distorted simulator.
# The paper reports best_tested, where lower is better and the optimum is -3.32237.
seeds: 100
scenario: hartmann6          # 5 online and 20 offline points, then 3 rounds of 20 candidates and 5 tests
methods:
  - mtbo
  - online_only
