# The same gate for the method `advisor`, which runs `fit` and `suggest`.
scenarios:
  - {name: recommender, seeds: 60}
  - {name: hartmann6, seeds: 100}
methods: [advisor]
