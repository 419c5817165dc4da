# This project's method against two of mtbo's, on this project's scenario.
seeds: 10
scenario: {name: hill, shift: 0.1}
methods:
  - {name: optimist, optimism: 1}
  - mtbo
  - sobol
