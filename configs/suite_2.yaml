# Version 2 of the suite: 20 varied recommenders around the profile of a real feed, on the test worlds and seeds.
# Develop on suite_2_development, and run this once at the end.
seeds: 7000-7199
# A user of this feed has few impressions and varies much. With this many, a test of MSI is as precise as in `suite`.
# A policy moves its clicks and long views about a quarter as much as there, so the guardrails allow a quarter of the loss.
scenario: {name: recommender, label: suite_2, profile: kuairand, online_users: 200000, min_clicks: -2, min_long_views: -2, diversity: 1, world_seed: 7000, worlds: 20}
methods:
  - auto
  - adaptive
  - mtbo
  - online_only
  - simulator_only
  - sobol
