"""Writes the cases nehvi_*.json with BoTorch 0.13. README.md defines their fields."""

import json
import pathlib

import torch
from botorch.acquisition.multi_objective import qNoisyExpectedHypervolumeImprovement
from botorch.acquisition.multi_objective.objective import IdentityMCMultiOutputObjective
from botorch.models import ModelListGP, SingleTaskGP
from botorch.sampling import SobolQMCNormalSampler
from gpytorch.kernels import RBFKernel
from gpytorch.means import ZeroMean

SCRAMBLES = 8
NOISE_VARIANCE = 0.04


def model_of(x: torch.Tensor, y: torch.Tensor, lengthscales: torch.Tensor) -> tuple[SingleTaskGP, dict[str, object]]:
    kernel = RBFKernel(ard_num_dims=x.shape[1])
    kernel.lengthscale = lengthscales
    noise = torch.full_like(y, NOISE_VARIANCE)
    model = SingleTaskGP(x, y, noise, covar_module=kernel, mean_module=ZeroMean(), outcome_transform=None)
    stored = {
        "kernel": "rbf",
        "x": x.tolist(),
        "task": [0] * len(x),
        "y": y[:, 0].tolist(),
        "noise_variance": noise[:, 0].tolist(),
        "mean": [0],
        "lengthscales": lengthscales.tolist(),
        "L": [[1]],
    }
    return model.eval(), stored


def write_case(name: str, objectives: int, constraints: int, pending: int, draws: int) -> None:
    torch.manual_seed(objectives)
    x, x_pending, x_test = torch.rand(7, 2), torch.rand(pending, 2), torch.rand(6, 2)
    metrics = [model_of(x, torch.randn(7, 1), 0.2 + 0.2 * torch.rand(2)) for _ in range(objectives + constraints)]
    thresholds = [-1.0 - 0.2 * k for k in range(objectives)]
    estimates = []
    for scramble in range(SCRAMBLES):
        acquisition = qNoisyExpectedHypervolumeImprovement(
            ModelListGP(*(model for model, _ in metrics)),
            ref_point=thresholds,
            X_baseline=torch.cat([x, x_pending]),
            sampler=SobolQMCNormalSampler(torch.Size([draws]), seed=scramble),
            objective=IdentityMCMultiOutputObjective(list(range(objectives))),
            constraints=[lambda y, c=c: -y[..., objectives + c] for c in range(constraints)] or None,
            eta=1e-7,
            cache_root=False,
        )
        with torch.no_grad():
            estimates.append(acquisition(x_test[:, None]))
    values = torch.stack(estimates)
    case = {
        "objectives": [stored for _, stored in metrics[:objectives]],
        "thresholds": thresholds,
        "constraints": [stored for _, stored in metrics[objectives:]],
        "x_pending": x_pending.tolist(),
        "x_test": x_test.tolist(),
        "expected": {"nehvi": values.mean(0).tolist(), "standard_error": (values.std(0) / SCRAMBLES**0.5).tolist()},
    }
    (pathlib.Path(__file__).parent / f"nehvi_{name}.json").write_text(json.dumps(case) + "\n")


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    write_case("two_objectives", 2, 0, 0, 4096)
    write_case("two_objectives_constrained_pending", 2, 1, 2, 512)
    write_case("three_objectives", 3, 0, 1, 256)
    write_case("four_objectives", 4, 0, 0, 256)
