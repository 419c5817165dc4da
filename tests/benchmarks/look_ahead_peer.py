#!/usr/bin/env python3
"""Prints Spearman's correlation of `mf_mes` and `mf_kg` with BoTorch's criteria, on one fixed model and 200 points.

Usage: mtbo_benchmarks look_ahead | look_ahead_peer.py
"""

import json
import sys

import torch
from botorch.acquisition import qKnowledgeGradient
from botorch.acquisition.max_value_entropy_search import qMultiFidelityLowerBoundMaxValueEntropy
from botorch.models import SingleTaskGP
from botorch.models.deterministic import GenericDeterministicModel
from botorch.acquisition.cost_aware import InverseCostWeightedUtility
from gpytorch.kernels import RBFKernel
from gpytorch.means import ZeroMean
from scipy.stats import spearmanr


def table(values: dict[str, float], kind: str, width: int) -> torch.Tensor:
    return torch.tensor([value for name, value in values.items() if name.startswith(kind)]).reshape(-1, width)


def in_source(points: torch.Tensor, source: int) -> torch.Tensor:
    return torch.cat([points[..., :2], torch.full_like(points[..., :1], source)], -1)


def main() -> None:
    torch.set_default_dtype(torch.float64)
    torch.manual_seed(0)
    values = json.load(sys.stdin)
    rows, points = table(values, "row", 4), table(values, "point", 6)
    # Along the third input, sources 0 and 1 then have a correlation of 0.8.
    kernel = RBFKernel(ard_num_dims=3)
    kernel.lengthscale = torch.tensor([0.3, 0.4, (-2 * torch.tensor(0.8).log()) ** -0.5])
    noise = torch.full_like(rows[:, 3:], 0.01)
    model = SingleTaskGP(
        rows[:, :3], rows[:, 3:], noise, covar_module=kernel, mean_module=ZeroMean(), outcome_transform=None
    )
    entropy = qMultiFidelityLowerBoundMaxValueEntropy(
        model.eval(),
        in_source(points, 0),
        num_mv_samples=200,
        use_gumbel=False,
        project=lambda x: in_source(x, 0),
        cost_aware_utility=InverseCostWeightedUtility(GenericDeterministicModel(lambda x: torch.ones_like(x[..., :1]))),
    )
    gradient = qKnowledgeGradient(model, num_fantasies=128)
    online = in_source(points, 0)
    for source, name in enumerate(("online", "offline")):
        sites = in_source(points, source).unsqueeze(1)
        with torch.no_grad():
            entropies = entropy(sites)
            # The one-shot criterion, with each fantasy's solution at its best of the 200 points.
            gradients = []
            for site in sites:
                best = model.fantasize(site, gradient.sampler).posterior(online).mean.squeeze(-1).argmax(-1)
                # Staying at the present best is worth 0 but for the error of the draws, which would swamp small gains.
                stay = online[model.posterior(online).mean.argmax()].expand(len(best), -1)
                gradients.append((gradient(torch.cat([site, online[best]])) - gradient(torch.cat([site, stay]))).item())
        print(f"mf_mes, {name}: {spearmanr(entropies, points[:, 2 + source])[0]:.3f}")
        print(f"mf_kg, {name}: {spearmanr(gradients, points[:, 4 + source])[0]:.3f}")


if __name__ == "__main__":
    main()
