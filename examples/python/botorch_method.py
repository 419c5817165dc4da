"""Algorithm 1 in BoTorch, as a Method: a MultiTaskGP of each metric, and constrained noisy EI.

It takes continuous parameters and absolute constraints.
"""

from __future__ import annotations

import warnings
from typing import Any, Callable

import numpy as np
import pandas as pd
import torch
from botorch.acquisition.logei import qLogNoisyExpectedImprovement
from botorch.acquisition.objective import GenericMCObjective
from botorch.fit import fit_gpytorch_mll
from botorch.models import ModelListGP, MultiTaskGP
from botorch.optim import optimize_acqf
from gpytorch.mlls import ExactMarginalLogLikelihood

import mtbo


class BoTorch(mtbo.Method):
    def __init__(self, iterations: int = 20) -> None:
        torch.manual_seed(int(self.rng.integers(2**31)))
        self.iterations = iterations
        self.lower, self.upper = np.array([(p.lower, p.upper) for p in self.problem.parameters]).T

    def unit(self, rows: pd.DataFrame) -> torch.Tensor:
        return torch.tensor((rows[self.problem.names].to_numpy() - self.lower) / (self.upper - self.lower))

    def tell(self, observations: pd.DataFrame) -> None:
        models, self.units = [], {}
        for metric in self.problem.metrics:
            rows = self.observations[self.observations.metric_name == metric]
            # Each source is standardized alone.
            by_source = rows.groupby("trial_type")["mean"]
            centre, spread = by_source.transform("mean"), by_source.transform("std").fillna(1)
            is_offline = torch.tensor((rows.trial_type != "online").to_numpy(float))
            model = MultiTaskGP(
                torch.column_stack([self.unit(rows), is_offline]),
                torch.tensor(((rows["mean"] - centre) / spread).to_numpy())[:, None],
                task_feature=-1,
                train_Yvar=torch.tensor(((rows["sem"] / spread) ** 2 + 1e-6).to_numpy())[:, None],
                output_tasks=[0],
                outcome_transform=None,
            )
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
            models.append(model)
            self.tested = rows[rows.trial_type == "online"]
            self.units[metric] = self.tested["mean"].mean(), self.tested["mean"].std()
        self.models = ModelListGP(*models)

    def violation(self, constraint: Any) -> Callable[[torch.Tensor], torch.Tensor]:
        """Negative where the constraint holds."""
        centre, spread = self.units[constraint.metric]
        sign, bound = (1, constraint.at_most) if constraint.at_least is None else (-1, constraint.at_least)
        return lambda draws: sign * (
            draws[..., self.problem.metrics.index(constraint.metric)] - (bound - centre) / spread
        )

    def ask(self, request: mtbo.Request) -> np.ndarray:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            improvement = qLogNoisyExpectedImprovement(
                self.models,
                self.unit(self.tested),
                objective=GenericMCObjective(lambda draws, X=None: self.problem.objective.sign * draws[..., 0]),
                constraints=[self.violation(constraint) for constraint in self.problem.constraints] or None,
                cache_root=False,
            )
            box = torch.tensor([[0.0], [1.0]], dtype=torch.float64).repeat(1, len(self.lower))
            points, _ = optimize_acqf(
                improvement, box, request.count, 5, 256, {"maxiter": self.iterations}, sequential=True
            )
        return np.clip(self.lower + points.numpy() * (self.upper - self.lower), self.lower, self.upper)

    def recommend(self) -> str:
        with torch.no_grad():
            draws = self.models.posterior(self.unit(self.tested)).rsample(torch.Size([256]))
        merits = self.problem.objective.sign * draws[..., 0].mean(0)
        merits -= merits.min()
        for constraint in self.problem.constraints:
            merits *= (self.violation(constraint)(draws) <= 0).double().mean(0)
        return self.tested.arm_name.iloc[int(merits.argmax())]


if __name__ == "__main__":
    print(mtbo.run(scenario="currin", methods=["mtbo", BoTorch], seeds=4))
