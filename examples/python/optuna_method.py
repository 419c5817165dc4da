"""An Optuna sampler as a Method. It ignores the simulator, and takes absolute constraints."""

from __future__ import annotations

from typing import Any

import optuna
import pandas as pd

import mtbo

# From Optuna 5 on, a trial holds its own constraints. Before that, the sampler reads them through a function.
TRIALS_HOLD_CONSTRAINTS = hasattr(optuna.trial.Trial, "set_constraint")


def distribution_of(parameter: Any) -> optuna.distributions.BaseDistribution:
    is_log = parameter.scale == "log"
    if parameter.values:
        return optuna.distributions.CategoricalDistribution(parameter.values)
    if parameter.type == "integer":
        return optuna.distributions.IntDistribution(parameter.lower, parameter.upper, is_log, parameter.step or 1)
    return optuna.distributions.FloatDistribution(parameter.lower, parameter.upper, is_log, parameter.step)


class Optuna(mtbo.Method):
    uses_simulators = False

    def __init__(self) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self.space = {parameter.name: distribution_of(parameter) for parameter in self.problem.parameters}
        keys: dict[str, Any] = {"n_startup_trials": self.budget.initial_online, "seed": int(self.rng.integers(2**31))}
        if not TRIALS_HOLD_CONSTRAINTS:
            keys["constraints_func"] = lambda trial: trial.user_attrs["violations"]
        sampler = optuna.samplers.TPESampler(**keys)
        self.study = optuna.create_study(direction=self.problem.objective.goal, sampler=sampler)

    def tell(self, observations: pd.DataFrame) -> None:
        for name, rows in observations.groupby("arm_name", sort=False):
            means = dict(zip(rows.metric_name, rows["mean"]))
            # Through ask and tell, so that the sampler notes the constraints.
            self.study.enqueue_trial(rows[self.problem.names].to_dict("records")[0])
            trial = self.study.ask(self.space)
            trial.set_user_attr("arm_name", name)
            violations = [
                means[bound.metric] - bound.at_most if bound.at_least is None else bound.at_least - means[bound.metric]
                for bound in self.problem.constraints
            ]
            trial.set_user_attr("violations", violations)
            for number, violation in enumerate(violations if TRIALS_HOLD_CONSTRAINTS else []):
                trial.set_constraint(str(number), violation)
            self.study.tell(trial, means[self.problem.objective.metric])

    def ask(self, request: mtbo.Request) -> list[dict[str, Any]]:
        trials = [self.study.ask(self.space) for _ in range(request.count)]
        for trial in trials:
            # Its result comes back through `tell`, as that of any other arm.
            trial.set_user_attr("violations", [0.0] * len(self.problem.constraints))
            self.study.tell(trial, state=optuna.trial.TrialState.FAIL)
        return [trial.params for trial in trials]

    def recommend(self) -> str | None:
        try:
            return self.study.best_trial.user_attrs["arm_name"]
        except ValueError:  # Nothing is feasible.
            return None


if __name__ == "__main__":
    print(mtbo.run(scenario="hartmann6", methods=["online_only", "sobol", Optuna], seeds=10))
