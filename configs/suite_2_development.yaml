# Version 2 of the suite, on the worlds and seeds that defaults may be chosen on.
seeds: 100
scenario: {name: recommender, label: suite_2_development, profile: kuairand, online_users: 200000, min_clicks: -2, min_long_views: -2, diversity: 1, box_shift: 0.5, world_seed: 0, worlds: 20}
methods: [auto, adaptive, mtbo, online_only]
