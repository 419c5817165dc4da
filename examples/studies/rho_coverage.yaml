# Whether adaptive's interval for rho holds the truth: compare rho_low and rho_high in the last round of
# diagnostics.csv with prior_rho in the manifest.
seeds: 400
scenario: {name: gp_sample, from_prior: true, world_seed: 2000, worlds: 400}
methods: [adaptive]
