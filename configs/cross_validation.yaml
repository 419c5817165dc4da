# Leave-one-out predictions of a single-task GP, the multi-task GP and an affine correction.
study: cross_validation
seeds: 10                    # each seed has its own design and noise
scenario: recommender
budget: {initial_online: 20, initial_offline: 100}
