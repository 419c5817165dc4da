#!/usr/bin/env python3
"""Algorithm 1 in BoTorch, as an outside optimizer.

BoTorch's default multi-task GP for each metric, with all simulator batches as one task;
qLogNoisyExpectedImprovement for the simulator batch; Thompson sampling for the online one.
"""

import json
import sys
from typing import Any

import torch
from botorch.acquisition.logei import qLogNoisyExpectedImprovement
from botorch.acquisition.objective import GenericMCObjective
from botorch.fit import fit_gpytorch_mll
from botorch.models import ModelListGP, MultiTaskGP
from botorch.optim import optimize_acqf
from botorch.sampling import SobolQMCNormalSampler
from gpytorch.mlls import ExactMarginalLogLikelihood
from torch import Tensor

Json = dict[str, Any]


class Optimizer:
    """Models each criterion in the unit cube: higher is better, and a constraint holds from 0 up."""

    def __init__(self, start: Json) -> None:
        torch.manual_seed(start["seed"])
        self.names = [parameter["name"] for parameter in start["parameters"]]
        self.lower = torch.tensor([float(parameter["lower"]) for parameter in start["parameters"]])
        self.upper = torch.tensor([float(parameter["upper"]) for parameter in start["parameters"]])
        objective = start["objective"]
        self.criteria = [(objective["metric"], 1 if objective["goal"] == "maximize" else -1, 0.0)] + [
            (rule["metric"], 1, rule["at_least"]) if "at_least" in rule else (rule["metric"], -1, rule["at_most"])
            for rule in start["constraints"]
        ]
        self.status_quo = start.get("status_quo")
        self.rows: list[Json] = []
        self.tested: dict[str, Tensor] = {}
        self.candidates = torch.empty(0)

    def to_unit(self, row: Json) -> Tensor:
        point = torch.tensor([float(row["parameters"][name]) for name in self.names])
        return (point - self.lower) / (self.upper - self.lower)

    def tell(self, rows: list[Json]) -> None:
        self.rows += rows
        self.tested |= {row["arm_name"]: self.to_unit(row) for row in rows if row["trial_type"] == "online"}
        self.model = ModelListGP(*(self.fit(*criterion) for criterion in self.criteria))

    def fit(self, metric: str, sign: int, bound: float) -> MultiTaskGP:
        """Each task is standardized by itself; `zero` keeps where the bound then lies online."""
        rows = [row for row in self.rows if row["metric_name"] == metric]
        task = torch.tensor([float(row["trial_type"] == "offline") for row in rows])
        values = torch.tensor([sign * (row["mean"] - bound) for row in rows])
        noise = torch.tensor([float(row["sem"]) ** 2 for row in rows])
        zero = -values[task == 0].mean() / values[task == 0].std()
        for chosen in (task == 0, task == 1):
            noise[chosen] /= values[chosen].var()
            values[chosen] = (values[chosen] - values[chosen].mean()) / values[chosen].std()
        points = torch.column_stack([torch.stack([self.to_unit(row) for row in rows]), task])
        model = MultiTaskGP(
            points, values[:, None], -1, noise.clamp(min=1e-6)[:, None], output_tasks=[0], outcome_transform=None
        )
        fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
        model.zero = float(zero)
        return model

    def slack(self, values: Tensor) -> Tensor:
        return values[..., 1:] - torch.tensor([model.zero for model in self.model.models[1:]])

    def search(self, count: int) -> Tensor:
        acquisition = qLogNoisyExpectedImprovement(
            self.model,
            X_baseline=torch.stack(list(self.tested.values())),
            sampler=SobolQMCNormalSampler(torch.Size([128])),
            objective=GenericMCObjective(lambda values, X=None: values[..., 0]),
            constraints=[lambda values, c=c: -self.slack(values)[..., c] for c in range(len(self.criteria) - 1)]
            or None,
            prune_baseline=True,
            cache_root=False,
        )
        self.candidates, _ = optimize_acqf(
            acquisition,
            bounds=torch.stack([torch.zeros_like(self.lower), torch.ones_like(self.lower)]),
            q=count,
            num_restarts=5,
            raw_samples=256,
            options={"batch_limit": 5, "init_batch_limit": 32, "maxiter": 20},
            sequential=True,
        )
        return self.candidates

    def select(self, count: int) -> Tensor:
        left, chosen = list(range(len(self.candidates))), []
        for draw in self.model.posterior(self.candidates).rsample(torch.Size([count])).detach():
            shortfall = self.slack(draw).clamp(max=0).sum(dim=-1)
            chosen.append(max(left, key=lambda i: (float(shortfall[i]), float(draw[i, 0]))))
            left.remove(chosen[-1])
        return self.candidates[chosen]

    def ask(self, trial_type: str, count: int) -> list[Json]:
        points = self.search(count) if trial_type == "offline" else self.select(count)
        points = (self.lower + points * (self.upper - self.lower)).clamp(self.lower, self.upper)
        return [dict(zip(self.names, point)) for point in points.tolist()]

    def recommend(self) -> str:
        """The tested arm with the highest mean improvement times probability of feasibility."""
        names = list(self.tested)
        posterior = self.model.posterior(torch.stack(list(self.tested.values())))
        feasibility = torch.special.ndtr(self.slack(posterior.mean) / posterior.variance[:, 1:].sqrt()).prod(dim=-1)
        objective = posterior.mean[:, 0]
        reference = objective[names.index(self.status_quo)] if self.status_quo else objective.min()
        return names[int(((objective - reference) * feasibility).argmax())]


def main() -> None:
    torch.set_num_threads(1)
    torch.set_default_dtype(torch.float64)
    optimizer = Optimizer(json.loads(sys.stdin.readline()))
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "tell":
            optimizer.tell(message["observations"])
        elif message["type"] == "ask":
            print(json.dumps({"arms": optimizer.ask(message["trial_type"], message["count"])}), flush=True)
        elif message["type"] == "recommend":
            print(json.dumps({"arm_name": optimizer.recommend()}), flush=True)
        elif message["type"] == "stop":
            return


if __name__ == "__main__":
    main()
