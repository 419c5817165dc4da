"""The base of an optimizer that is written in Python."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .model import Model, StudyModel
from .problem import Arms, Budget, Problem


@dataclass(frozen=True)
class Request:
    """Asks for up to `count` arms for a `source`, "online" or "offline". Rounds count from 1.

    On a calendar, `running` has a row for each running arm, with its `arm_name`, `days_running` and parameters. An arm
    keeps running if an online answer has it again.
    """

    source: str
    count: int
    round: int
    running: pd.DataFrame = field(default_factory=pd.DataFrame, compare=False, repr=False)


@dataclass(frozen=True)
class Offer:
    """Asks for up to `count` pairs of an arm and a source, within the `remaining` part of the cost budget."""

    count: int
    round: int
    remaining: float


@dataclass(frozen=True)
class Remainder:
    """Says how many `rounds`, online `tests` and `simulations` are left at the start of a `round`."""

    round: int
    rounds: int
    tests: int
    simulations: int


class Method:
    """An optimizer. It is made once for each run, and its attributes are set before its `__init__`.

    Attributes:
        problem: what is optimized.
        budget: the run's schedule.
        rng: a NumPy generator, seeded by the run. Other randomness makes runs differ between repeats.
        penalty: what a unit of constraint violation costs the score.
        penalty_weights: each constraint's violation is multiplied by its weight before the penalty applies.
        pool: the only arms that can be tested, or None.

    A method sees only the first simulator, as "offline", unless it has a `choose` or sets `knows_sources`.
    A class that sets `uses_simulators = False` is told no simulator result, and is charged for none.
    """

    knows_sources = False
    uses_simulators = True

    problem: Problem
    budget: Budget
    rng: np.random.Generator
    penalty: float
    penalty_weights: list[float]
    pool: pd.DataFrame | None
    _told: list[pd.DataFrame]
    _recorded: dict[str, float | None]

    def tell(self, observations: pd.DataFrame) -> None:
        """Takes new results, in the long layout: a row for each arm and metric, with a column for each parameter."""

    def ask(self, request: Request) -> Arms | None:
        """Returns up to `request.count` arms within the bounds. None or an empty list runs nothing."""
        raise TypeError(f"{type(self).__name__} needs an ask(self, request)")

    def choose(self, offer: Offer) -> Iterable[tuple[Any, str]] | None:
        """Returns pairs of an arm and a source's name to run under a cost budget. An empty list ends the run.

        None leaves the round to `ask`.
        """
        return None

    def plan(self, left: Remainder) -> tuple[int, int | list[int]] | None:
        """Returns a round's number of online tests and of simulator runs, under a budget of `tests` or a calendar.

        A list of simulator runs gives batches that run one after another. `ask` is then called for each batch and
        for the tests, even before any result. None takes an equal share of what is left.
        """
        return None

    def recommend(self) -> str | list[str] | None:
        """Returns the name of an arm that was tested online, or None to keep the status quo.

        With several objectives, it returns a list of at most `budget.shortlist` names. Unless overridden, this is the
        rule of the built-in methods on a multi-task GP.
        """
        return self.model().recommend(self.budget.shortlist or 1)

    def record(self, **values: float) -> None:
        """Adds numbers to this round's rows of diagnostics.csv, which `explain` draws. A name's last value counts."""
        for name, value in values.items():
            if not isinstance(value, (numbers.Real, np.bool_)):
                raise TypeError(f"record takes single numbers, but {name} is {value!r}")
            self._recorded[name] = float(value) if math.isfinite(value) else None

    @property
    def observations(self) -> pd.DataFrame:
        """Returns all results told so far. A subclass may assign its own value to this attribute."""
        if "observations" in self.__dict__:
            return self.__dict__["observations"]
        return pd.concat(self._told, ignore_index=True) if self._told else self.problem._long_frame([])

    @observations.setter
    def observations(self, own: Any) -> None:
        self.__dict__["observations"] = own

    def model(self, **options: Any) -> Model:
        """Returns a multi-task GP fitted to all results told so far."""
        return StudyModel(self.problem, pd.concat(self._told, ignore_index=True), threads=1, **options)
