"""One world of a scenario, to be queried."""

from __future__ import annotations

import hashlib
import json
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from . import _core
from ._host import Host
from ._text import as_json, whole_number
from .functions import Scenario
from .problem import Arms, Budget, Problem


class World:
    """One world of a scenario, as `world` builds it.

    It has `problem`, `budget`, `metrics`, `penalty`, `penalty_weights`, `pool` and `status_quo`."""

    def __init__(self, scenario: str | Scenario, keys: dict[str, Any]) -> None:
        self._arguments = scenario, keys
        host = Host({"scenario": {**keys, "name": scenario}, "methods": ["sobol"]}, {})
        self._study: _core.Study = host.open(_core.Watch(0, None))
        text, self.metrics = self._study.describe()
        start = json.loads(text)
        self.problem = Problem._of(start)
        self.budget = Budget._of(start["budget"])
        self.penalty: float = start["penalty"]
        self.penalty_weights: list[float] = start["penalty_weights"]
        self.pool = self.problem._pool(start)
        arm = self._study.status_quo()
        self.status_quo = None if arm is None else self.problem._dicts(np.array([arm]))[0]
        if self.status_quo is not None:
            exact = self.truth(self.status_quo)[self.problem.metrics].to_numpy()[0]
            self.problem._control = self.test(self.status_quo).assign(mean=exact, sem=0.0)

    def truth(self, arms: Arms, source: str = "online") -> pd.DataFrame:
        """Returns the values without noise or drift, with a row for each arm and a column for each metric."""
        values = self._study.truth(self.problem._matrix(arms), source)
        return pd.DataFrame(values, columns=self.metrics, index=arms.index if isinstance(arms, pd.DataFrame) else None)

    def test(self, arms: Arms, source: str = "online", seed: int = 0) -> pd.DataFrame:
        """Returns one noisy trial, in the long layout that `fit` reads. The seed and the arms set the noise.

        Arms are named by their parameters, and trials numbered by seed and source, so several calls can be joined.
        """
        seed = whole_number("seed", seed)
        rows = json.loads(self._study.test(self.problem._matrix(arms), source, seed))["observations"]
        sources = [known.name for known in self.problem.sources]
        for row in rows:
            digest = hashlib.sha256(as_json(row["parameters"]).encode()).hexdigest()[:12]
            row["arm_name"] = self.problem.status_quo if row["parameters"] == self.status_quo else f"arm_{digest}"
            row["trial_index"] = seed * len(sources) + sources.index(row["trial_type"])
        return self.problem._long_frame(rows)

    def score(self, arms: Arms) -> np.ndarray:
        """Returns the score of recommending each arm: its true gain less the penalty, and at least 0."""
        return np.array(self._study.score(self.problem._matrix(arms)))

    @cached_property
    def _survey(self) -> tuple[float, float]:
        return self._study.survey()

    @property
    def best_score(self) -> float:
        """Returns the score of the best known feasible arm. The first use searches for that arm."""
        return self._survey[0]

    @property
    def rho(self) -> float:
        """Returns the correlation of the objective between the truth and the first simulator."""
        return self._survey[1]

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return World, self._arguments

    def __repr__(self) -> str:
        return f"<World of {self._study.title(0)}: {self.problem!r}>"


def world(scenario: str | Scenario = "recommender", **keys: Any) -> World:
    """Builds one world of any scenario, with its config keys: `world("recommender", world_seed=3)`."""
    if keys.get("worlds", 1) != 1:
        raise ValueError("world builds one world; choose it with world_seed")
    return World(scenario, keys)
