"""Problems and budgets, read as attributes, and arms in their several forms."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Union

import numpy as np
import pandas as pd

from . import _core
from ._text import PathLike, as_json, read_bytes, whole_number

Arms = Union[np.ndarray, pd.DataFrame, pd.Series, Mapping[str, Any], Iterable[Any]]
"""An (n, d) array, a DataFrame with a column for each parameter, dicts, or one arm alone."""

LONG_LAYOUT = ("arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem")


@dataclass(frozen=True)
class Parameter:
    """A choice or a fixed parameter has its `values`; if those are texts, the bounds are NaN."""

    name: str
    lower: float = math.nan
    upper: float = math.nan
    type: str = "continuous"
    scale: str = "linear"
    step: float | None = None
    values: tuple[Any, ...] = ()

    @property
    def has_labels(self) -> bool:
        return bool(self.values) and isinstance(self.values[0], str)

    @property
    def column(self) -> str:
        """Its header among observations."""
        return f"parameter.{self.name}" if self.name in LONG_LAYOUT else self.name


@dataclass(frozen=True)
class Objective:
    metric: str
    goal: str

    @property
    def sign(self) -> int:
        """The factor that makes higher better."""
        return 1 if self.goal == "maximize" else -1


@dataclass(frozen=True)
class Constraint:
    metric: str
    at_least: float | None = None
    at_most: float | None = None
    relative: bool = False


@dataclass(frozen=True)
class Source:
    name: str
    cost: float


@dataclass(frozen=True)
class Budget:
    """`cost` is None under a schedule of rounds."""

    initial_online: int
    initial_offline: int
    rounds: int
    candidates: int
    online_per_round: int
    anchors: int
    batch: int
    shared_design: bool
    cost: float | None = None

    @classmethod
    def _of(cls, keys: Mapping[str, Any]) -> Budget:
        return cls(**{field.name: keys[field.name] for field in fields(cls) if field.name in keys})

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}


def _parameter_of(keys: dict[str, Any]) -> Parameter:
    values = (keys.pop("value"),) if "value" in keys else tuple(keys.pop("values", ()))
    if values and not isinstance(values[0], str):
        keys.update(lower=min(values), upper=max(values))
    return Parameter(values=values, **keys)


class Problem:
    """The parameters, objective, constraints and sources of a problem file, given by its path or as a dict."""

    _KEYS = ("parameters", "objective", "constraints", "sources", "status_quo", "parameter_constraints")

    def __init__(self, problem: ProblemLike) -> None:
        checked, extra_metrics = _core.check_problem(*problem_text(problem))
        self._take(json.loads(checked), extra_metrics)

    @classmethod
    def _of(cls, message: Mapping[str, Any]) -> Problem:
        problem = cls.__new__(cls)
        problem._take({key: message[key] for key in cls._KEYS if key in message}, [])
        return problem

    def _take(self, keys: dict[str, Any], extra_metrics: list[str]) -> None:
        self._text = as_json(keys | ({"extra_metrics": extra_metrics} if extra_metrics else {}))
        self.parameters = [_parameter_of(dict(entry)) for entry in keys["parameters"]]
        self.objective = Objective(**keys["objective"])
        self.constraints = [Constraint(**entry) for entry in keys["constraints"]]
        usual_sources = [{"name": "online", "cost": 1}, {"name": "offline", "cost": 0.02}]
        self.sources = [Source(**entry) for entry in keys.get("sources", usual_sources)]
        self.status_quo: str | None = keys.get("status_quo")
        self.parameter_constraints: list[dict[str, Any]] = keys.get("parameter_constraints", [])
        self.names = [parameter.name for parameter in self.parameters]
        self.metrics = list(dict.fromkeys([self.objective.metric, *(bound.metric for bound in self.constraints)]))
        self.extra_metrics = extra_metrics
        # Of a world's problem: the exact results of the status quo, which every method is told too.
        self._control: pd.DataFrame | None = None

    def to_dict(self) -> dict[str, Any]:
        """With the keys of a problem file."""
        return json.loads(self._text)

    def design(self, count: int, seed: int | np.random.Generator = 0) -> pd.DataFrame:
        """`count` space-filling arms that keep to the problem. A generator gives others at each call."""
        number = int(seed.integers(10**9)) if isinstance(seed, np.random.Generator) else whole_number("seed", seed)
        return self._frame(_core.design(self._text, whole_number("count", count), number))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return (
            f"<Problem: {self.objective.goal} {self.objective.metric} over {', '.join(self.names)}; "
            f"{len(self.constraints)} constraints; sources {', '.join(source.name for source in self.sources)}>"
        )

    def _columns(self, arms: Arms) -> list[Any]:
        if isinstance(arms, pd.Series) and self.names[0] in arms.index:
            arms = arms.to_frame().T
        if isinstance(arms, Mapping) and arms and all(np.ndim(cells) == 1 for cells in arms.values()):
            arms = pd.DataFrame(arms)
        if isinstance(arms, pd.DataFrame):
            headers = [p.column if p.column in arms else p.name for p in self.parameters]
            if missing := [header for header in headers if header not in arms]:
                raise ValueError(f"the arms have no column for {', '.join(missing)}")
            return [arms[header].to_numpy() for header in headers]
        if isinstance(arms, (str, bytes)) or not isinstance(arms, Iterable):
            raise TypeError(f"arms must be an array, a DataFrame or dicts, not {type(arms).__name__}")
        rows: Any = [arms] if isinstance(arms, Mapping) else arms if isinstance(arms, np.ndarray) else list(arms)
        if not isinstance(rows, np.ndarray):
            rows = np.array([self._row(row) for row in rows], dtype=object)
        if rows.shape in ((0,), (len(self.names),)) and not any(np.ndim(cell) for cell in rows):
            rows = rows.reshape(-1, len(self.names))
        if rows.ndim != 2 or rows.shape[1] != len(self.names):
            raise ValueError(f"arms must have the shape (n, {len(self.names)}), but have {rows.shape}")
        return list(rows.T)

    def _row(self, arm: Any) -> Any:
        if isinstance(arm, pd.Series) or hasattr(arm, "_asdict"):
            # A row of a DataFrame, which may have further columns.
            cells = arm.to_dict() if isinstance(arm, pd.Series) else arm._asdict()
            named = {p.name: cells[p.column] for p in self.parameters if p.column in cells}
            arm = named or arm
        if not isinstance(arm, Mapping):
            return arm
        if unknown := [repr(key) for key in arm if key not in self.names and key not in LONG_LAYOUT]:
            raise ValueError(f"an arm has the unknown parameter {', '.join(unknown)}; valid: {', '.join(self.names)}")
        if missing := [p.name for p in self.parameters if p.name not in arm and p.type != "fixed"]:
            raise ValueError(f"an arm has no value for {', '.join(missing)}")
        return [arm[p.name] if p.name in arm else p.values[0] for p in self.parameters]

    def _matrix(self, arms: Arms) -> np.ndarray:
        """As the library holds arms: a label is its place among the values."""
        columns = []
        for parameter, column in zip(self.parameters, self._columns(arms)):
            if parameter.has_labels:
                places = {label.lower(): place for place, label in enumerate(parameter.values)}
                places.update({label: place for place, label in enumerate(parameter.values)})
                column = [places.get(str(label), places.get(str(label).lower())) for label in column]
                if None in column:
                    raise ValueError(f"{parameter.name} must be one of {', '.join(parameter.values)}")
            try:
                columns.append(np.asarray(column, dtype=float))
            except (TypeError, ValueError) as error:
                raise ValueError(f"{parameter.name} must be a number: {error}") from None
            if columns[-1].ndim != 1 or not np.isfinite(columns[-1]).all():
                raise ValueError(f"{parameter.name} must be one finite number in each arm, and not NaN")
        return np.column_stack(columns)

    def _values(self, matrix: np.ndarray) -> dict[str, list[Any]]:
        def column_of(parameter: Parameter, numbers: list[float]) -> list[Any]:
            if parameter.has_labels:
                return [parameter.values[int(number)] for number in numbers]
            is_whole = parameter.type == "integer" or (
                parameter.values and all(isinstance(value, int) for value in parameter.values)
            )
            return [int(number) if is_whole and number.is_integer() else number for number in numbers]

        return {p.name: column_of(p, numbers) for p, numbers in zip(self.parameters, matrix.T.tolist())}

    def _frame(self, matrix: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(self._values(matrix))

    def _dicts(self, matrix: np.ndarray) -> list[dict[str, Any]]:
        return [dict(zip(self.names, row)) for row in zip(*self._values(matrix).values())]

    def _long_frame(self, rows: list[dict[str, Any]]) -> pd.DataFrame:
        """Of the protocol's observations."""
        columns = {name: [row[name] for row in rows] for name in LONG_LAYOUT}
        columns.update({p.column: [row["parameters"][p.name] for row in rows] for p in self.parameters})
        texts = {"arm_name", "trial_type", "metric_name", *(p.column for p in self.parameters if p.has_labels)}
        # pandas takes an array of numbers several times faster than a list.
        return pd.DataFrame({name: cells if name in texts else np.array(cells) for name, cells in columns.items()})


ProblemLike = Union[Problem, Mapping[str, Any], PathLike]


def problem_text(problem: ProblemLike) -> tuple[str | bytes, str]:
    """With its name in messages."""
    if isinstance(problem, (str, os.PathLike)):
        return read_bytes(problem), os.fspath(problem)
    if isinstance(problem, (Problem, Mapping)):
        return as_json(problem), "the problem"
    raise TypeError(f"a problem must be a dict, a path or a Problem, not {type(problem).__name__}")
