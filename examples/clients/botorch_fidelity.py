#!/usr/bin/env python3
"""BoTorch's multi-fidelity criteria as a client that chooses its sources. It takes one simulator and no constraint.

Usage: botorch_fidelity.py mes|kg
"""

import json
import sys
import warnings
from typing import Any

import torch
from botorch.acquisition import PosteriorMean, qMultiFidelityKnowledgeGradient
from botorch.acquisition.cost_aware import InverseCostWeightedUtility
from botorch.acquisition.max_value_entropy_search import qMultiFidelityMaxValueEntropy
from botorch.fit import fit_gpytorch_mll
from botorch.models import AffineFidelityCostModel, SingleTaskMultiFidelityGP
from botorch.optim import optimize_acqf, optimize_acqf_mixed
from gpytorch.mlls import ExactMarginalLogLikelihood

SEARCH: dict[str, Any] = {"q": 1, "num_restarts": 2, "raw_samples": 32, "options": {"maxiter": 25}}


class Optimizer:
    """Works in the unit cube, with a last input of 1 for online and 0 for the simulator."""

    def __init__(self, start: dict[str, Any], criterion: str) -> None:
        torch.manual_seed(start["seed"])
        self.start, self.criterion = start, criterion
        self.size = len(start["parameters"])
        self.bounds = torch.tensor([[0.0] * (self.size + 1), [1.0] * (self.size + 1)])
        self.price = start["sources"][1]["cost"]
        self.rows: list[dict[str, Any]] = []

    def tell(self, observations: list[dict[str, Any]]) -> None:
        self.rows += observations
        self.inputs = torch.tensor(
            [
                [
                    (row["parameters"][p["name"]] - p["lower"]) / (p["upper"] - p["lower"])
                    for p in self.start["parameters"]
                ]
                + [float(row["trial_type"] == "online")]
                for row in self.rows
            ]
        )
        sign = 1 if self.start["objective"]["goal"] == "maximize" else -1
        values = torch.tensor([[sign * row["mean"]] for row in self.rows])
        noise = torch.tensor([[row["sem"] ** 2 + 1e-6] for row in self.rows])
        self.model = SingleTaskMultiFidelityGP(self.inputs, values, noise, data_fidelities=[self.size])
        fit_gpytorch_mll(ExactMarginalLogLikelihood(self.model.likelihood, self.model))

    def online(self, points: torch.Tensor) -> torch.Tensor:
        return torch.cat([points[..., :-1], torch.ones_like(points[..., -1:])], -1)

    def choose(self, remaining: float) -> list[dict[str, Any]]:
        if remaining < 1 - 1e-9:
            return []
        # The last money tests the believed best, since only a tested arm can be recommended.
        point, best = optimize_acqf(PosteriorMean(self.model), self.bounds, fixed_features={self.size: 1.0}, **SEARCH)
        if remaining >= 1 + self.price:
            costs = InverseCostWeightedUtility(AffineFidelityCostModel({self.size: 1 - self.price}, self.price))
            shared: dict[str, Any] = {"cost_aware_utility": costs, "project": self.online}
            if self.criterion == "kg":
                criterion = qMultiFidelityKnowledgeGradient(self.model, 16, current_value=best, **shared)
            else:
                criterion = qMultiFidelityMaxValueEntropy(
                    self.model, self.online(torch.rand(500, self.size + 1)), **shared
                )
            sources = [{self.size: 0.0}] + [{self.size: 1.0}] * (remaining >= 2)
            point, _ = optimize_acqf_mixed(criterion, self.bounds, fixed_features_list=sources, **SEARCH)
        *unit, fidelity = point[0].clamp(0, 1).tolist()
        arm = {p["name"]: p["lower"] + u * (p["upper"] - p["lower"]) for p, u in zip(self.start["parameters"], unit)}
        return [{"trial_type": self.start["sources"][fidelity < 0.5]["name"], "parameters": arm}]

    def recommend(self) -> str:
        means = self.model.posterior(self.inputs).mean[:, 0].masked_fill(self.inputs[:, -1] == 0, -torch.inf)
        return str(self.rows[int(means.argmax())]["arm_name"])


def main() -> None:
    warnings.simplefilter("ignore")
    torch.set_default_dtype(torch.float64)
    torch.set_num_threads(1)
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            optimizer = Optimizer(message, sys.argv[1])
        elif message["type"] == "tell":
            optimizer.tell(message["observations"])
        elif message["type"] == "choose":
            print(json.dumps({"choices": optimizer.choose(message["remaining"])}), flush=True)
        elif message["type"] == "recommend":
            print(json.dumps({"arm_name": optimizer.recommend()}), flush=True)


if __name__ == "__main__":
    main()
