# The same gate for the method `auto`.
scenarios:
  - {name: recommender, seeds: 80}
  - {name: hartmann6, seeds: 200}
methods: [auto]
