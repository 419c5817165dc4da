# Version 2 of the suite: 20 varied recommenders around the profile of a real feed, on the test worlds and seeds.
# Develop on suite_2_development, and run this once at the end.
seeds: 5000-5199
# A user of this feed has few impressions and varies much. With this many, a test of MSI is as precise as in `suite`.
scenario: {name: recommender, label: suite_2, profile: kuairand, online_users: 200000, diversity: 1, world_seed: 5000, worlds: 20}
methods:
  - auto
  - adaptive
  - mtbo
  - online_only
  - simulator_only
  - sobol
