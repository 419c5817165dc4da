# What the plan of `auto` is worth, on the development worlds.
seeds: 40
scenario: {name: recommender, label: planned, diversity: 1, worlds: 20}
budget: {tests: 40, rounds: 7, simulations: 170}
methods: [auto, {name: auto, label: without plan, without: plan}]
