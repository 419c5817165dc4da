"""Advice on your own data."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, Optional, Union

import pandas as pd

from . import _core
from ._frames import frame_of, with_plain_columns
from ._text import PathLike, read_bytes, whole_number
from ._watch import watching
from .problem import Arms, Problem, ProblemLike, problem_text

Data = Union[pd.DataFrame, PathLike]
Where = Optional[Mapping[str, Any]]


def _with_control(data: pd.DataFrame, control: pd.DataFrame) -> pd.DataFrame:
    """Adds a world's status quo to the first online trial of its tests, unless they have it."""
    if set(data.columns) != set(control.columns):
        return data
    online = data[data.trial_type == "online"]
    if online.empty or online.arm_name.eq(control.arm_name[0]).any():
        return data
    return pd.concat([data, control.assign(trial_index=online.trial_index.min())])


def _table_text(name: str, table: Data | None) -> tuple[str | bytes, str]:
    """Returns a table as CSV, together with the name by which messages refer to it."""
    if table is None or isinstance(table, pd.DataFrame):
        return "" if table is None else with_plain_columns(table).to_csv(index=False), f"the {name}"
    if isinstance(table, (str, os.PathLike)):
        return read_bytes(table), os.fspath(table)
    raise TypeError(f"{name} must be a DataFrame or a path, not {type(table).__name__}")


class Inputs:
    """Holds a problem and its data as text, so that they can be pickled."""

    def __init__(self, problem: ProblemLike, data: Data | None, where: Where = None, arms: Data | None = None) -> None:
        self._problem = problem_text(problem)
        self._where = [f"{column}={'' if value is None else value}" for column, value in (where or {}).items()]
        if isinstance(problem, Problem) and problem._control is not None and isinstance(data, pd.DataFrame):
            data = _with_control(with_plain_columns(data), problem._control)
        self._data, self._arms = _table_text("data", data), _table_text("arms", arms)

    def open(self) -> _core.Experiment:
        return _core.Experiment(*self._problem, *self._data, self._where, *self._arms)


def problem_of(experiment: _core.Experiment) -> Problem:
    return Problem._of(json.loads(experiment.problem()))


def _arms_text(problem: Problem, arms: Arms | PathLike) -> str | bytes:
    if isinstance(arms, (str, os.PathLike)):
        return read_bytes(arms)
    given = with_plain_columns(arms) if isinstance(arms, pd.DataFrame) else arms
    frame = problem._frame(problem._matrix(given)).set_axis([p.column for p in problem.parameters], axis=1)
    if isinstance(given, pd.DataFrame) and "arm_name" in given and "arm_name" not in problem.names:
        frame["arm_name"] = given["arm_name"].to_numpy()
    elif len(frame.columns) == 1 and frame.iloc[:, 0].isna().any():
        # A row that holds only None would be an empty line.
        frame = frame.fillna("None")
    return frame.to_csv(index=False)


def _suggest(
    inputs: Inputs, count: int, source: str, pool: Any, with_controls: bool, method: str, seed: int
) -> pd.DataFrame:
    experiment = inputs.open()
    text = "" if pool is None else _arms_text(problem_of(experiment), pool)
    with watching() as watch:
        columns, notes = experiment.suggest(
            source, whole_number("count", count, 1), whole_number("seed", seed), with_controls, method, text, watch
        )
    batch = frame_of(columns)
    batch.attrs["notes"] = notes
    return batch


class Advice:
    """Holds the recommendation and the models that `fit` found.

    Attributes:
        recommendation: `arm_name` (None keeps the status quo), `evidence`, `probability_better`, `parameters`,
            `probability_feasible` and `metrics`.
        front: with several objectives, the arms to choose from, each like `recommendation`.
        metrics: by name, the fields of fit.json as attributes, such as `simulator` and `rho`.
        arms: each arm that was tested online, with the columns of arms.csv.
        warnings: of what is odd in the data.
    """

    def __init__(self, inputs: Inputs, seed: int, threads: int | None) -> None:
        self._inputs, self._seed = inputs, seed
        experiment = inputs.open()
        with watching(threads) as watch:
            self._core = _core.Advice(experiment, seed, watch)
        found = json.loads(self._core.json())
        self.problem = problem_of(experiment)
        absent: dict[str, Any] = {"evidence": None, "probability_better": None, "parameters": None, "metrics": {}}
        self.recommendation = SimpleNamespace(**{**absent, **found["recommendation"]})
        self.front = [SimpleNamespace(**{**absent, **arm}) for arm in found.get("front", [])]
        self.metrics = {name: SimpleNamespace(**fields) for name, fields in found["metrics"].items()}
        self.arms = frame_of(self._core.arms())
        self.warnings: list[str] = found["warnings"]

    def predict(self, arms: Arms | PathLike) -> pd.DataFrame:
        """Returns the predicted online values as in predictions.csv, with a row for each arm and metric."""
        with watching() as watch:
            return frame_of(self._core.predict(_arms_text(self.problem, arms), watch))

    def suggest(
        self,
        count: int,
        source: str = "online",
        *,
        pool: Arms | PathLike | None = None,
        with_controls: bool = False,
        method: str = "",
    ) -> pd.DataFrame:
        """Returns the next batch, as `mtbo.suggest` does on the same data."""
        return _suggest(self._inputs, count, source, pool, with_controls, method, self._seed)

    def __reduce__(self) -> tuple[type, tuple[Inputs, int, None]]:
        return Advice, (self._inputs, self._seed, None)

    def __repr__(self) -> str:
        return self._core.text().rstrip()


def fit(
    problem: ProblemLike,
    data: Data,
    *,
    where: Where = None,
    arms: Data | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Advice:
    """Models your results, as `mtbo fit` does: from two paths, or from a dict and a DataFrame.

    `where` keeps the rows with those values in those columns. `arms` has the parameters of each `arm_name`, for data
    that lack them.
    """
    return Advice(Inputs(problem, data, where, arms), whole_number("seed", seed), threads)


def suggest(
    problem: ProblemLike,
    data: Data | None = None,
    count: int = 1,
    source: str = "online",
    *,
    pool: Arms | PathLike | None = None,
    with_controls: bool = False,
    method: str = "",
    where: Where = None,
    arms: Data | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Returns the next batch as `mtbo suggest` does, with a row for each arm and any notes in `attrs["notes"]`.

    Args:
        source: a source's name, or "best" for the one that tells most for its cost.
        pool: the only arms to choose from.
        with_controls: adds the status quo, or a simulator's anchors.
        method: "adaptive" or "auto". By default it is "auto" once there are both online and simulator results.
    """
    return _suggest(Inputs(problem, data, where, arms), count, source, pool, with_controls, method, seed)
