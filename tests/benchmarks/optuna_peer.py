#!/usr/bin/env python3
"""Runs Optuna's GPSampler on the scenario `hartmann6`, and prints its score and CPU time.

Usage: optuna_peer.py SEED. The sampler cannot use a simulator, so it gets the 20 online tests alone. It sees each
result before it chooses the next arm, where the testbed's methods choose five arms at a time.
"""

import json
import math
import random
import sys
import time

import optuna
import torch
from large_data import truth

NOISE_SD = 0.1
RADIUS = 1.25


def main(seed: int) -> None:
    torch.set_num_threads(1)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    generator = random.Random(seed)
    feasible_values = [0.0]

    def test(trial: optuna.Trial) -> float:
        arm = [trial.suggest_float(f"x{j}", 0, 1) for j in range(6)]
        value, norm = -truth(arm), math.hypot(*arm)
        if norm <= RADIUS:
            feasible_values.append(value)
        trial.set_user_attr("excess", generator.gauss(norm - RADIUS, NOISE_SD))
        return generator.gauss(value, NOISE_SD)

    sampler = optuna.samplers.GPSampler(
        seed=seed, n_startup_trials=5, constraints_func=lambda trial: [trial.user_attrs["excess"]]
    )
    start = time.process_time()
    optuna.create_study(sampler=sampler).optimize(test, n_trials=20)
    seconds = time.process_time() - start
    print(json.dumps({"version": optuna.__version__, "best_tested": min(feasible_values), "cpu_seconds": seconds}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
