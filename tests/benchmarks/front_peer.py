#!/usr/bin/env python3
"""Runs BoTorch's qLogNEHVI on the scenario `branin_currin`, without a simulator, and prints its score and CPU time.

Usage: front_peer.py SEED. The budget and the noise are the scenario's defaults.
"""

import json
import sys
import time

import torch
from botorch import fit_gpytorch_mll
from botorch.acquisition.multi_objective.logei import qLogNoisyExpectedHypervolumeImprovement
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf
from botorch.test_functions.multi_objective import BraninCurrin
from botorch.utils.multi_objective import Hypervolume, is_non_dominated
from botorch.utils.sampling import draw_sobol_samples
from gpytorch.mlls import ExactMarginalLogLikelihood


def main(seed: int) -> None:
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    function = BraninCurrin(negate=True)
    errors = 0.1 * function(draw_sobol_samples(function.bounds, 4096, 1, seed=0)[:, 0]).std(dim=0)

    def measure(batch: torch.Tensor) -> torch.Tensor:
        return function(batch) + errors * torch.randn(len(batch), 2)

    start = time.process_time()
    arms = draw_sobol_samples(function.bounds, 6, 1, seed=seed)[:, 0]
    means = measure(arms)
    for _ in range(6):
        model = SingleTaskGP(arms, means, errors.square().expand_as(means))
        fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
        acquisition = qLogNoisyExpectedHypervolumeImprovement(model, function.ref_point, arms, prune_baseline=True)
        effort = {"num_restarts": 5, "raw_samples": 256, "options": {"maxiter": 20}}
        batch = optimize_acqf(acquisition, function.bounds, 4, sequential=True, **effort)[0]
        arms, means = torch.cat([arms, batch]), torch.cat([means, measure(batch)])
    seconds = time.process_time() - start
    truths = function(arms)
    volume = Hypervolume(function.ref_point).compute(truths[is_non_dominated(truths)])
    print(json.dumps({"best_tested": float(volume), "cpu_seconds": seconds}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
