# The shipped `benchmark` with `auto`, on worlds and seeds that no default was chosen on.
seeds: 6000-6019
scenarios:
  - {name: recommender, world_seed: 6000}
  - {name: recommender, label: recommender_20d, dimensions: 20, world_seed: 6000}
  - {name: recommender, label: recommender_stale, baseline: stale, world_seed: 6000}
  - hartmann6
  - {name: gp_sample, label: gp_good, rho: 0.9, worlds: 20, world_seed: 6000}
  - {name: gp_sample, label: gp_useless, rho: 0, worlds: 20, world_seed: 6000}
  - {name: gp_sample, label: gp_misleading, rho: -0.8, worlds: 20, world_seed: 6000}
  - {name: gp_sample, label: gp_rough_bias, rho: 0.8, bias_lengthscale: 0.15, worlds: 20, world_seed: 6000}
  - forrester
  - currin
  - park
  - borehole
methods:
  - auto
  - adaptive
  - mtbo
  - mtbo_2019
  - {name: mtbo, label: reoptimize, selection: reoptimize}
  - {name: mtbo, label: start_only, simulator: start_only}
  - {name: mtbo, label: pooled, model: pooled, selection: reoptimize}
  - {name: mtbo, label: offline_kernel, model: offline_kernel, prior: log_normal, selection: reoptimize}
  - {name: mtbo, label: autoregressive, model: autoregressive, selection: reoptimize}
  - {name: mtbo, label: sampled, inference: slice, selection: reoptimize}
  - online_only
  - {name: online_only, label: online_smooth, prior: log_normal}    # the better prior for park and borehole
  - simulator_only
  - sobol
