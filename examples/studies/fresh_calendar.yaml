# Tests that take days, on worlds and seeds that were first run after the methods had been fixed.
seeds: 6000-6039
scenarios:
  - {name: recommender, label: clock, diversity: 1, world_seed: 6000, worlds: 20}
  - {name: recommender, label: no clock, diversity: 1, world_seed: 6000, worlds: 20, habit_days: 0, novelty: 0}
budget: {days: 28, days_per_round: 2, slots: 12}
methods:
  - auto
  - {name: auto, label: auto without age, without: age}
  - fast_and_slow
  - long_tests
  - online_only
