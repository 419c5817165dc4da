"""Benchmark runs for which you write the optimization loop yourself."""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, Callable

import numpy as np
import pandas as pd

from . import _core
from ._checks import repeats
from ._code import snapshot_of_loop
from ._host import Host
from ._text import PathLike
from ._watch import watching
from ._worker import Key
from .problem import Arms, Budget, Problem
from .results import Results
from .study import finish, folder_of


class Run:
    """One seed of one scenario. It has `scenario`, `seed`, and the attributes that a `Method` is given."""

    def __init__(self, study: _core.Study, key: Key) -> None:
        self._open: _core.LoopRun | None = study.begin_loop(key)
        self._watch = study.watch
        self._rows: list[dict[str, Any]] = []
        self._has_recommended = False
        self.scenario, self.seed = study.title(key[0]), key[2]
        start = json.loads(self._live.introduce(self.seed))
        self.problem = Problem._of(start)
        self.budget = Budget._of(start["budget"])
        self.penalty: float = start["penalty"]
        self.penalty_weights: list[float] = start["penalty_weights"]
        self.pool = self.problem._pool(start)
        self.rng = np.random.default_rng(self.seed)

    @property
    def _live(self) -> _core.LoopRun:
        if self._open is None:
            raise ValueError(f"the run of seed {self.seed} has ended, and cannot be used after its turn of the loop")
        return self._open

    @property
    def observations(self) -> pd.DataFrame:
        """Returns every result so far, from the initial design on, with a row for each arm and metric."""
        self._rows += json.loads(self._live.observations(len(self._rows)))["observations"]
        return self.problem._long_frame(self._rows)

    @property
    def remaining(self) -> float:
        """Returns the part of the cost budget that is still unspent."""
        return float(f"{self._live.remaining():.12g}")

    def test(self, arms: Arms, source: str = "online") -> pd.DataFrame:
        """Runs the arms as one round, charges for them, and returns `observations`. Overspending raises ValueError."""
        before = self.remaining
        matrix = self.problem._matrix(arms)
        self._live.test(matrix, source, self._watch)
        if len(matrix) > 0 and self.remaining == before:
            raise ValueError(f"every arm of the pool has been run in {source}")
        return self.observations

    def recommend(self, arm_name: str | list[str] | None) -> None:
        """Names the arm, tested online, that is scored from this round on. None keeps the status quo.

        With several objectives, it takes a list of at most `budget.shortlist` names.
        """
        self._live.recommend(self.problem._recommended("recommend takes", arm_name))
        self._has_recommended = True

    def __repr__(self) -> str:
        state = "ended" if self._open is None else f"{self.remaining:g} of {self.budget.cost:g} left"
        return f"<Run of seed {self.seed} on {self.scenario}: {state}>"


class Runs(Iterator[Run]):
    """Iterates over the runs of `runs`. Each is stored when the next is asked for, so `break` discards one."""

    def __init__(self, host: Host, out: PathLike | None, threads: int | None, progress: bool | None) -> None:
        # The generator must not hold this object, or a `break` would not close it at once.
        self._finished: list[Results] = []
        self._steps = _steps(host, out, threads, progress, self._finished)

    def __next__(self) -> Run:
        return next(self._steps)

    @property
    def results(self) -> Results:
        """Returns the results of all runs. Raises ValueError if the loop has not ended."""
        if not self._finished:
            raise ValueError("there are no results before the loop has ended")
        return self._finished[0]


def _turn(study: _core.Study, key: Key, deliver: Callable[[Key, bytes], None]) -> Iterator[Run]:
    """Gives the user's loop one run, and delivers its record once the loop asks for the next."""
    run = Run(study, key)
    try:
        yield run
        deliver(key, run._live.record())
    finally:
        run._open = None
    if not run._has_recommended:
        warnings.warn("a run never called recommend, so it scores 0", stacklevel=4)


def _steps(
    host: Host, out: PathLike | None, threads: int | None, progress: bool | None, finished: list[Results]
) -> Iterator[Run]:
    with watching(threads, progress) as watch:
        host.loop_code = snapshot_of_loop().digests
        study = host.open(watch)
        checks = study.open(folder_of(out))
        if not study.has_pending and all(seems_unchanged for _, _, seems_unchanged in checks):
            checks = []
        for stored, deliver in repeats(study, checks, snapshot_of_loop):
            for key in stored:
                yield from _turn(study, key, deliver)
        keys = study.begin()
        if not keys and not checks:
            warnings.warn(f"{out} has every run of this label, so the loop is skipped", stacklevel=3)
        for key in keys:
            try:
                yield from _turn(study, key, study.store)
            except BaseException:
                study.finish()
                raise
        finished.append(finish(study, out))


def runs(
    config: Mapping[str, Any] | PathLike | None = None,
    *,
    label: str = "loop",
    out: PathLike | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    offline_metrics: str = "problem",
    uses_simulators: bool = True,
    **keys: Any,
) -> Runs:
    """Yields a `Run` for each scenario and seed, with the worlds, designs and noise that any method gets.

    It takes the arguments of `run`, but no methods. Without a `cost` in the budget, a run has what its rounds would
    cost. With `out`, runs that the folder has are skipped, and `run` can add other methods to it. Before the
    folder takes more runs, or if your code has changed, the loop is given one stored run again, as a check. With
    `uses_simulators=False` the loop sees no simulator result, and is charged for none.
    """
    if "methods" in keys:
        raise TypeError("runs takes a label, and no methods; `run` adds those to the same folder")
    host = Host(config, keys)
    host.loop_code = {}
    entry = {"name": "loop", "label": label, "offline_metrics": offline_metrics, "uses_simulators": uses_simulators}
    host.set("methods", [entry])
    with watching() as watch:
        costs = host.open(watch).costs()
    if any(cost == 0 for _, cost, _ in costs):
        if len({(cost, pattern) for _, cost, pattern in costs}) > 1:
            raise ValueError("these scenarios have different schedules; give budget={'cost': ...}")
        host.set("methods", [{**entry, "budget": {"cost": round(costs[0][2], 9)}}])
    return Runs(host, out, threads, progress)
