# Version 2 of the suite: 20 varied recommenders around the profile of a real feed, on the test worlds and seeds.
# Develop on suite_2_development, and run this once at the end.
seeds: 8000-8199
# A user of this feed has few impressions and varies much. With this many, a test of MSI is as precise as in `suite`.
# A policy moves its clicks and long views about a quarter as much as there, so the guardrails allow a quarter of the loss.
# These worlds are also more alike, so their status quo lies further from the centre.
scenario: {name: recommender, label: suite_2, profile: kuairand, online_users: 200000, min_clicks: -2, min_long_views: -2, diversity: 1, box_shift: 0.5, world_seed: 8000, worlds: 20}
methods:
  - auto
  - adaptive
  - mtbo
  - online_only
  - simulator_only
  - sobol
  # The control: the best single policy of the first 10 development worlds.
  - {name: constant, parameters: [0.086, 0.002, 0.004, 0.273, 0.293, 0.25, 0.725, 0.115, 0.185, 0.84]}
