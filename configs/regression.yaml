# The size at which `mtbo compare` has its measured error rates.
scenarios:
  - {name: recommender, seeds: 80}
  - {name: hartmann6, seeds: 200}
methods: [mtbo]
