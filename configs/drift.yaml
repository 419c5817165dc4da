# How simulator batches differ, on the same policies and without noise.
study: drift
seeds: 4
policies: 30
batches: 5
scenario:
  name: recommender
  # baseline: stale          # effects against an old status quo, which adds a shift
