"""Problems and budgets, read as attributes, and arms in their several forms."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Callable, Union

import numpy as np
import pandas as pd

from . import _core
from ._frames import frame_of, with_plain_columns
from ._text import PathLike, as_json, read_bytes, whole_number

Arms = Union[np.ndarray, pd.DataFrame, pd.Series, Mapping[str, Any], Iterable[Any]]
"""An (n, d) array, a DataFrame with a column for each parameter, dicts, or one arm alone."""

LONG_LAYOUT = ("arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem")
CALENDAR_COLUMNS = ("days_running", "control_sem")


@dataclass(frozen=True)
class Parameter:
    """Describes one parameter. A choice or fixed one has `values`, and NaN bounds unless those are all numbers."""

    name: str
    lower: float = math.nan
    upper: float = math.nan
    type: str = "continuous"
    scale: str = "linear"
    step: float | None = None
    values: tuple[Any, ...] = ()

    @property
    def has_labels(self) -> bool:
        return not all(type(value) in (int, float) for value in self.values)

    def _value_at(self, number: float) -> Any:
        """Returns the value that the library holds as this number, with the type that the user gave it."""
        if self.has_labels:
            return self.values[int(number)]
        if number in self.values:
            return self.values[self.values.index(number)]
        is_whole = self.type == "integer" or (self.step is not None and float(self.step).is_integer())
        return int(number) if is_whole and number.is_integer() else number

    def _column_of(self, cells: list[Any]) -> Any:
        """Returns the protocol's values as a column. Only a choice may mix types."""
        return cells if self.values else np.array(cells)

    def _number_of(self, label: Any) -> int:
        """Returns a label's index in `values`. Without an exact match, it compares text in any case, as a file
        does."""
        label = label.item() if isinstance(label, np.generic) else label
        label = None if np.ndim(label) == 0 and pd.isna(label) else label
        views: list[Callable[[Any], Any]] = [
            lambda value: (isinstance(value, bool), value),
            lambda value: str(value).strip().lower(),
        ]
        for view in views:
            places = [place for place, value in enumerate(self.values) if view(value) == view(label)]
            if len(places) == 1:
                return places[0]
        raise ValueError(f"{self.name} must be one of {', '.join(map(repr, self.values))}, but is {label!r}")

    @property
    def column(self) -> str:
        """Returns the header of this parameter's column in a table of observations."""
        return f"parameter.{self.name}" if self.name in LONG_LAYOUT else self.name


@dataclass(frozen=True)
class Objective:
    metric: str
    goal: str
    threshold: float | None = None

    @property
    def sign(self) -> int:
        """Returns the factor, 1 or -1, that makes higher values better."""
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
    """Sets how much a run may test. The keys that do not apply to its kind of budget or problem are None."""

    initial_online: int
    initial_offline: int
    rounds: int
    candidates: int
    online_per_round: int
    anchors: int
    batch: int
    shared_design: bool
    cost: float | None = None
    tests: int | None = None
    simulations: int | None = None
    shortlist: int | None = None
    days: int | None = None
    days_per_round: int | None = None
    slots: int | None = None
    scrambled_design: bool | None = None

    @classmethod
    def _of(cls, keys: Mapping[str, Any]) -> Budget:
        return cls(**{field.name: keys[field.name] for field in fields(cls) if field.name in keys})

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}


def _parameter_of(keys: dict[str, Any]) -> Parameter:
    keys.pop("column", None)
    values = (keys.pop("value"),) if "value" in keys else tuple(keys.pop("values", ()))
    if values and all(type(value) in (int, float) for value in values):
        keys.update(lower=min(values), upper=max(values))
    if keys.get("type") == "integer":
        keys.update({key: int(keys[key]) for key in ("lower", "upper", "step") if key in keys})
    return Parameter(values=values, **keys)


class Problem:
    """The parameters, objective, constraints and sources of a problem file, given by its path or as a dict."""

    _KEYS = (
        "parameters objective objectives constraints sources status_quo parameter_constraints columns extra_metrics "
        "metrics"
    ).split()

    def __init__(self, problem: ProblemLike) -> None:
        self._take(json.loads(_core.check_problem(*problem_text(problem))))

    @classmethod
    def _of(cls, message: Mapping[str, Any]) -> Problem:
        problem = cls.__new__(cls)
        problem._take({key: message[key] for key in cls._KEYS if key in message})
        return problem

    def _take(self, keys: dict[str, Any]) -> None:
        self._text = as_json(keys)
        # This has the header that the user's tables have for a parameter, where that is not its name.
        self._headers = {entry["name"]: entry["column"] for entry in keys["parameters"] if "column" in entry}
        self.parameters = [_parameter_of(dict(entry)) for entry in keys["parameters"]]
        self.objectives = [Objective(**entry) for entry in keys.get("objectives") or [keys["objective"]]]
        self.constraints = [Constraint(**entry) for entry in keys["constraints"]]
        usual_sources = [{"name": "online", "cost": 1}, {"name": "offline", "cost": 0.02}]
        self.sources = [Source(entry["name"], entry["cost"]) for entry in keys.get("sources", usual_sources)]
        self.status_quo: str | None = keys.get("status_quo")
        self.parameter_constraints: list[dict[str, Any]] = keys.get("parameter_constraints", [])
        self.names = [parameter.name for parameter in self.parameters]
        measured = [one.metric for one in self.objectives] + [one.metric for one in self.constraints]
        self.metrics = list(dict.fromkeys(measured))
        self.extra_metrics: list[str] = keys.get("extra_metrics", [])
        # A world's problem keeps the exact results of the status quo here, since every method is told them too.
        self._control: pd.DataFrame | None = None

    @property
    def objective(self) -> Objective:
        """Returns the only objective. Raises ValueError if there are several."""
        if len(self.objectives) > 1:
            raise ValueError(f"the problem has {len(self.objectives)} objectives, which are in `objectives`")
        return self.objectives[0]

    def _recommended(self, subject: str, given: Any) -> list[str]:
        """Returns the names in a recommendation, which is one name or None unless there are several objectives."""
        if len(self.objectives) == 1:
            if not (given is None or isinstance(given, str)):
                raise TypeError(f"{subject} an arm's name or None, not {given!r}")
            return [] if given is None else [given]
        names = [] if given is None else list(given) if isinstance(given, Iterable) else [given]
        if isinstance(given, str) or not all(isinstance(name, str) for name in names):
            raise TypeError(f"with several objectives, {subject} a list of arms' names, not {given!r}")
        return names

    def to_dict(self) -> dict[str, Any]:
        """Returns the problem as a dict with the keys of a problem file."""
        return json.loads(self._text)

    def design(self, count: int, seed: int | np.random.Generator = 0) -> pd.DataFrame:
        """Returns `count` valid space-filling arms. A generator as the seed gives different arms at each call."""
        number = int(seed.integers(10**9)) if isinstance(seed, np.random.Generator) else whole_number("seed", seed)
        return self._frame(_core.design(self._text, whole_number("count", count), number))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        goals = " and ".join(f"{objective.goal} {objective.metric}" for objective in self.objectives)
        return (
            f"<Problem: {goals} over {', '.join(self.names)}; "
            f"{len(self.constraints)} constraints; sources {', '.join(source.name for source in self.sources)}>"
        )

    def _header_among(self, parameter: Parameter, headers: Any) -> str | None:
        """Returns the header that holds a parameter, with the same precedence as in a file."""
        known = [self._headers.get(parameter.name), f"parameter.{parameter.name}", f"params_{parameter.name}"]
        return next((header for header in [*known, parameter.name] if header is not None and header in headers), None)

    def _columns(self, arms: Arms) -> list[Any]:
        if isinstance(arms, pd.Series) and self._header_among(self.parameters[0], arms.index):
            arms = arms.to_frame().T
        if isinstance(arms, Mapping) and arms and all(np.ndim(cells) == 1 for cells in arms.values()):
            arms = pd.DataFrame({name: np.array(cells, dtype=object) for name, cells in arms.items()})
        if isinstance(arms, pd.DataFrame):
            frame = with_plain_columns(arms)
            headers = [self._header_among(p, frame) for p in self.parameters]
            if missing := [p.name for p, header in zip(self.parameters, headers) if not header and p.type != "fixed"]:
                raise ValueError(f"the arms have no column for {', '.join(missing)}")
            pairs = zip(self.parameters, headers)
            return [frame[header].to_numpy() if header else [p.values[0]] * len(frame) for p, header in pairs]
        if isinstance(arms, (str, bytes)) or not isinstance(arms, Iterable):
            raise TypeError(f"arms must be an array, a DataFrame or dicts, not {type(arms).__name__}")
        is_one = isinstance(arms, Mapping) or hasattr(arms, "_asdict")
        rows: Any = [arms] if is_one else arms if isinstance(arms, np.ndarray) else list(arms)
        if not isinstance(rows, np.ndarray):
            rows = np.array([self._row(row) for row in rows], dtype=object)
        if rows.shape in ((0,), (len(self.names),)) and not any(np.ndim(cell) for cell in rows):
            rows = rows.reshape(-1, len(self.names))
        if rows.ndim != 2 or rows.shape[1] != len(self.names):
            raise ValueError(f"arms must have the shape (n, {len(self.names)}), but have {rows.shape}")
        return list(rows.T)

    def _row(self, arm: Any) -> Any:
        if isinstance(arm, pd.Series) or hasattr(arm, "_asdict"):
            # The arm is a row of a DataFrame, which may have further columns.
            cells = arm.to_dict() if isinstance(arm, pd.Series) else arm._asdict()
            named = {p.name: cells[header] for p in self.parameters if (header := self._header_among(p, cells))}
            # In a named tuple, a column such as "c-d" is known only by its position.
            unnamed = [cell for key, cell in cells.items() if re.fullmatch(r"_\d+", str(key))]
            lacking = [name for name in self.names if name not in named]
            if len(unnamed) == len(lacking):
                named.update(zip(lacking, unnamed))
            arm = named or arm
        if not isinstance(arm, Mapping):
            return arm
        arm = {**arm, **{name: arm[header] for name, header in self._headers.items() if header in arm}}
        known = {*self.names, *self._headers.values(), *LONG_LAYOUT, *CALENDAR_COLUMNS}
        if unknown := [repr(key) for key in arm if key not in known]:
            raise ValueError(f"an arm has the unknown parameter {', '.join(unknown)}; valid: {', '.join(self.names)}")
        if missing := [p.name for p in self.parameters if p.name not in arm and p.type != "fixed"]:
            raise ValueError(f"an arm has no value for {', '.join(missing)}")
        return [arm[p.name] if p.name in arm else p.values[0] for p in self.parameters]

    def _matrix(self, arms: Arms) -> np.ndarray:
        """Returns the arms as the library's (n, d) array, in which a label becomes its index in `values`."""
        columns = []
        for parameter, column in zip(self.parameters, self._columns(arms)):
            if parameter.has_labels:
                column = [parameter._number_of(label) for label in column]
            try:
                columns.append(np.asarray(column, dtype=float))
            except (TypeError, ValueError) as error:
                raise ValueError(f"{parameter.name} must be a number: {error}") from None
            if columns[-1].ndim != 1 or not np.isfinite(columns[-1]).all():
                raise ValueError(f"{parameter.name} must be one finite number in each arm, and not NaN")
        return np.column_stack(columns)

    def _values(self, matrix: np.ndarray) -> dict[str, list[Any]]:
        columns = zip(self.parameters, matrix.T.tolist())
        return {
            p.name: [*map(p._value_at, cells)] if p.type != "continuous" or p.step else cells for p, cells in columns
        }

    def _frame(self, matrix: np.ndarray) -> pd.DataFrame:
        return frame_of(self._values(matrix))

    def _pool(self, start: Mapping[str, Any]) -> pd.DataFrame | None:
        """Returns the pool of the protocol's first message, if it has one."""
        if "pool" not in start:
            return None
        return frame_of({p.name: p._column_of([arm[p.name] for arm in start["pool"]]) for p in self.parameters})

    def _dicts(self, matrix: np.ndarray) -> list[dict[str, Any]]:
        return [dict(zip(self.names, row)) for row in zip(*self._values(matrix).values())]

    def _long_frame(self, rows: list[dict[str, Any]], names: tuple[str, ...] = LONG_LAYOUT) -> pd.DataFrame:
        """Returns the protocol's observations or running arms as a DataFrame, with a column for each parameter."""
        given = [name for name in CALENDAR_COLUMNS if any(name in row for row in rows)]
        columns = {name: [row.get(name, math.nan) for row in rows] for name in (*names, *given)}
        columns.update({p.column: p._column_of([row["parameters"][p.name] for row in rows]) for p in self.parameters})
        return frame_of(columns)


ProblemLike = Union[Problem, Mapping[str, Any], PathLike]


def problem_text(problem: ProblemLike) -> tuple[str | bytes, str]:
    """Returns a problem as text, together with the name by which messages refer to it."""
    if isinstance(problem, (str, os.PathLike)):
        return read_bytes(problem), os.fspath(problem)
    if isinstance(problem, (Problem, Mapping)):
        return as_json(problem), "the problem"
    raise TypeError(f"a problem must be a dict, a path or a Problem, not {type(problem).__name__}")
