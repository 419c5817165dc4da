# How much does a simulator help that is good for one objective and poor for the other? A blindness of 0 makes
# it unbiased in that objective, and 1 leaves it blind to how users respond.
seeds: 40
scenario: {name: recommender, diversity: 1, worlds: 10, strength: 3, objectives: [msi, long_views]}
methods: [auto, adaptive, online_only]
sweep:
  scenario.blindness_msi: [0, 1]
  scenario.blindness_long_views: [0, 1]
