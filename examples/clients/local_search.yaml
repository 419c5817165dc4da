# From the top of the checkout: mtbo run examples/clients/local_search.yaml --out results/local_search
seeds: 20
scenario: hartmann6
methods:
  - {name: external, label: local_search, command: [python3, examples/clients/local_search.py], timeout: 60}
  - mtbo
