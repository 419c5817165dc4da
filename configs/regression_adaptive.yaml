# The same gate for the method `adaptive`.
scenarios:
  - {name: recommender, seeds: 80}
  - {name: hartmann6, seeds: 200}
methods: [adaptive]
