# From the top of the checkout, with BoTorch installed for python3. Takes about half a CPU hour.
seeds: 1000-1009
scenarios:
  - hartmann6
  - {name: recommender, world_seed: 200}
methods:
  - {name: external, label: botorch, command: [python3, examples/clients/botorch_client.py], timeout: 1800}
  - mtbo
