# mf_mes and mf_kg against BoTorch's. Needs a python3 with BoTorch; run it from the top of the checkout.
seeds: 1000-1009
scenario: {name: currin, offline_cost: 0.2}
budget: {cost: 8, initial_offline: 5}
methods:
  - mf_mes
  - mf_kg
  - {name: external, label: botorch_mes, chooses_sources: true, command: [python3, examples/clients/botorch_fidelity.py, mes]}
  - {name: external, label: botorch_kg, chooses_sources: true, command: [python3, examples/clients/botorch_fidelity.py, kg]}
