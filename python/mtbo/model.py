"""The multi-task GP, for an acquisition of your own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import _core
from ._text import as_json, whole_number
from ._watch import watching
from .advice import Data, Inputs, problem_of
from .problem import Arms, ProblemLike


class Prediction(NamedTuple):
    mean: np.ndarray
    sd: np.ndarray


class Model:
    """A multi-task GP of each of the problem's metrics, fitted to observations as `fit` reads them.

    `options` are a method's model keys, such as `kernel="matern52"`, with the defaults of `adaptive`. With
    `model="auto"` it is the model of `auto`, which takes no other keys. Values are noiseless
    and in the metric's own units. A `metric` of None is the objective, and a simulator is its latest batch.
    """

    _warns = True

    def __init__(
        self, problem: ProblemLike, observations: Data, *, seed: int = 0, threads: int | None = None, **options: Any
    ) -> None:
        self._fit(Inputs(problem, observations), as_json(options), whole_number("seed", seed), threads)

    def _fit(self, inputs: Inputs, options: str, seed: int, threads: int | None = None) -> None:
        self._arguments = inputs, options, seed
        experiment = inputs.open()
        self.problem = problem_of(experiment)
        with watching(threads) as watch:
            self._core = _core.Model(experiment, options, seed, watch)
            if not self._warns:
                watch.take_warnings()

    @property
    def correlation(self) -> float:
        """Returns the objective's correlation between online and the first simulator, or NaN without offline data."""
        return self._core.correlation()

    @property
    def lengthscales(self) -> pd.DataFrame:
        """Returns a row for each metric and a column for each parameter, in shares of the parameter's range.

        In the model of `auto`, they are those of the part that the simulators do not explain.
        """
        rows = [self._core.lengthscales(metric) for metric in self.problem.metrics]
        return pd.DataFrame(rows, index=self.problem.metrics, columns=self.problem.names)

    def predict(self, arms: Arms, metric: str | None = None, source: str = "online") -> Prediction:
        """Returns the posterior mean and sd of each arm."""
        return Prediction(*self._core.predict(self.problem._matrix(arms), metric or self.problem.metrics[0], source).T)

    def covariance(self, arms: Arms, metric: str | None = None, source: str | Sequence[str] = "online") -> np.ndarray:
        """Returns the posterior covariance between the arms. `source` is one name for all, or one for each arm."""
        matrix = self.problem._matrix(arms)
        sources = [source] * len(matrix) if isinstance(source, str) else list(source)
        return self._core.covariance(matrix, metric or self.problem.metrics[0], sources)

    def feasibility(self, arms: Arms) -> np.ndarray:
        """Returns the probability that each arm meets every constraint."""
        return np.array(self._core.feasibility(self.problem._matrix(arms)))

    def recommend(self, shortlist: int = 5) -> str | list[str] | None:
        """Returns the name of the arm, tested online, with the highest mean improvement times feasibility.

        With several objectives, it returns at most `shortlist` names, with the highest expected hypervolume.
        """
        if len(self.problem.objectives) > 1:
            return self._core.shortlist(whole_number("shortlist", shortlist, 1))
        return self._core.recommend()

    def __getstate__(self) -> tuple[Inputs, str, int]:
        return self._arguments

    def __setstate__(self, arguments: tuple[Inputs, str, int]) -> None:
        self._fit(*arguments)

    def __repr__(self) -> str:
        return f"<Model of {', '.join(self.problem.metrics)}: correlation {self.correlation:.2f}>"


class StudyModel(Model):
    """A model of a study's own results. It gives no advice on how they were collected, which a method cannot change."""

    _warns = False
