"""Your own functions as a scenario."""

from __future__ import annotations

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Callable, Union

import numpy as np

from ._sources import digest_of
from ._text import as_json
from .problem import Problem, ProblemLike

Function = Callable[[dict[str, Any]], Union[Mapping[str, float], float]]


@dataclass(frozen=True, eq=False, repr=False)
class Scenario:
    """A scenario made by `scenario` from your functions. It is accepted wherever a scenario's name is."""

    name: str
    problem: Problem
    functions: list[Function]
    noise_sds: list[float]
    keys: dict[str, Any]

    def __repr__(self) -> str:
        return f"<Scenario {self.name}: {self.problem!r}>"

    def _read(self, source: int, arms: Any) -> tuple[list[list[float]], float]:
        """Returns the noiseless value of each arm and metric, and the sd of the source's noise."""
        rows = self.problem._dicts(np.array(arms, dtype=float).reshape(-1, len(self.problem.names)))
        return [self._values(source, arm) for arm in rows], self.noise_sds[source]

    def _values(self, source: int, arm: dict[str, Any]) -> list[float]:
        problem = self.problem
        given = self.functions[source](dict(arm))
        subject = f"the {problem.sources[source].name} function"
        if isinstance(given, numbers.Real):
            given = {problem.metrics[0]: float(given)}
        if not isinstance(given, Mapping):
            raise TypeError(f"{subject} must give a dict of metrics, but gave {given!r}")
        for metric in problem.metrics:
            if metric not in given:
                raise ValueError(f"{subject} gave no {metric!r}, only {list(given)}")
            if not isinstance(given[metric], numbers.Real) or not math.isfinite(given[metric]):
                raise ValueError(f"{subject} gave {given[metric]!r} for {metric}, not a finite number, at {arm}")
        return [float(given.get(metric, math.nan)) for metric in problem.metrics + problem.extra_metrics]

    def _values_digest(self) -> str:
        """Returns a digest of the noise and of the values at a few arms, which tells scenarios of one name apart."""
        arms = self.problem._matrix(self.problem.design(4))
        readings = [self._read(source, arms) for source in range(len(self.functions))]
        return digest_of([([f"{value:.9g}" for row in values for value in row], noise) for values, noise in readings])


def scenario(
    problem: ProblemLike,
    online: Function,
    offline: Function | Mapping[str, Function] | None = None,
    noise_sd: float | Mapping[str, float] = 0.0,
    *,
    name: str = "custom",
    status_quo: Mapping[str, Any] | None = None,
    optimum: float | None = None,
    penalty: float | None = None,
) -> Scenario:
    """Makes a scenario of functions, each from a dict of parameters to a dict of metrics.

    Args:
        problem: a dict with the keys of a problem file, or its path.
        online: the truth. It must be deterministic, since the noise is added for you.
        offline: the simulator, or one for each cheap source of the problem, by name.
        noise_sd: of every result, or by source.
        status_quo: the arm that scores 0. If the problem names one, the default is the centre of the box.
            Without one, the median of the feasible among 64 space-filling arms scores 0.
        optimum: the best feasible objective. Without it, some thousand calls of `online` search for it.
        penalty: what a unit of constraint violation costs the score, in the metrics' own units. By default it is
            measured on the functions, so that the units of a constraint do not matter.
    """
    keys = Problem(problem).to_dict()
    simulators = dict(offline) if isinstance(offline, Mapping) else {} if offline is None else {"offline": offline}
    if "sources" not in keys:
        keys["sources"] = [{"name": "online", "cost": 1}, *({"name": source, "cost": 0.02} for source in simulators)]
    if status_quo is not None:
        keys.setdefault("status_quo", "status_quo")
    checked = Problem(keys)
    names = [source.name for source in checked.sources]
    if callable(offline) and len(names) == 2:
        simulators = {names[1]: offline}
    functions = {"online": online, **simulators}
    noises = dict(noise_sd) if isinstance(noise_sd, Mapping) else dict.fromkeys(names, noise_sd)
    for what, given in (("functions", list(functions)), ("noise_sd", list(noises))):
        if set(given) != set(names):
            raise ValueError(f"the problem has the sources {names}, but there are {what} for {given}")
    for source in names:
        if not callable(functions[source]):
            raise TypeError(f"{source} must be a function, but is {functions[source]!r}")
        if not 0 <= noises[source] < math.inf:
            raise ValueError(f"noise_sd must be 0 or more, but is {noises[source]}")
    own: dict[str, Any] = {} if penalty is None else {"penalty": penalty}
    if optimum is not None:
        own["optimum"] = optimum
    if status_quo is not None:
        own["status_quo"] = as_json(checked._matrix(status_quo)[0])
    return Scenario(name, checked, [functions[s] for s in names], [float(noises[s]) for s in names], own)
