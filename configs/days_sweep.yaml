# When do long tests pay? Each length of calendar is run with the recommender's clock, and without it.
seeds: 20
scenarios:
  - {name: recommender, label: clock, diversity: 1, worlds: 10}
  - {name: recommender, label: no clock, diversity: 1, worlds: 10, habit_days: 0, novelty: 0}
budget: {days: 28, days_per_round: 2, slots: 12}
methods: [auto, fast_and_slow, long_tests, online_only]
sweep:
  budget.days: [14, 28, 42]
