# Prediction error against online and offline counts, the kernel ablation, and Chai's bound.
study: learning_curves
seeds: 4                     # each seed has its own pool
draws: 20                    # training sets drawn from each pool; each is refitted
scenario: recommender
budget: {initial_online: 20, initial_offline: 100}    # the pool
# num_online: [2, 4, 6, 10, 14, 18]
# num_offline: [0, 10, 30, 90]
