"""Speaks the protocol for a Method: in this process, or as `python -m mtbo.client module:Class KEYWORDS`."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import sys
import warnings
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ._code import snapshot_of
from .method import Method, Offer, Remainder, Request
from .problem import Budget, Problem


def load_class(name: str) -> type[Method]:
    """Imports `module:Class`, from the current folder too."""
    module, _, path = name.partition(":")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    importlib.invalidate_caches()
    try:
        found = reduce(getattr, path.split("."), importlib.import_module(module))
    except (ImportError, AttributeError) as error:
        raise ValueError(f"the method {name} cannot be loaded: {error}") from error
    return checked_class(found)


def checked_class(found: Any) -> type[Method]:
    if not (isinstance(found, type) and issubclass(found, Method)):
        raise TypeError(f"a method must be a name or a subclass of mtbo.Method, and not an instance, but is {found!r}")
    return found


def describe(kind: type[Method]) -> dict[str, Any]:
    """Returns what a study must know of a class before its first run."""
    return {
        "code": snapshot_of(kind).digests,
        "knows_sources": bool(kind.knows_sources or kind.choose is not Method.choose),
        "uses_simulators": bool(kind.uses_simulators),
        "plans": kind.plan is not Method.plan and callable(kind.plan),
    }


def _value_of(text: str) -> Any:
    """Converts an option's text to a flag or a number as a config would, or else to JSON if it is valid JSON."""
    flags = {"true": True, "yes": True, "false": False, "no": False}
    for read in (lambda: flags[text.lower()], lambda: int(text), lambda: float(text), lambda: json.loads(text)):
        with contextlib.suppress(KeyError, ValueError):
            return read()
    return text


class Client:
    """Returns the answer to each protocol line of one run, or an empty string if the line needs none."""

    def __init__(self, kind: type[Method], keywords: str) -> None:
        self._kind = kind
        self._keywords = {key: _value_of(text) for key, text in json.loads(keywords).items()}

    def __call__(self, line: str) -> str:
        message = json.loads(line)
        handle = getattr(self, "_on_" + message["type"], None)
        answer = handle(message) if handle else None
        return "" if answer is None else json.dumps(answer)

    def _on_start(self, message: dict[str, Any]) -> None:
        self._problem = Problem._of(message)
        self._told: list[pd.DataFrame] = []
        method = self._method = self._kind.__new__(self._kind)
        method.problem = self._problem
        method.budget = Budget._of(message["budget"])
        method.rng = np.random.default_rng(message["seed"])
        method.penalty = message["penalty"]
        method.penalty_weights = message["penalty_weights"]
        method.pool = self._problem._pool(message)
        method._told = self._told
        self._recorded: dict[str, float | None] = {}
        method._recorded = self._recorded
        self._kind.__init__(method, **self._keywords)

    def _on_tell(self, message: dict[str, Any]) -> None:
        self._told.append(self._problem._long_frame(message["observations"]))
        self._method.tell(self._told[-1].copy())

    def _on_ask(self, message: dict[str, Any]) -> dict[str, Any]:
        running = self._problem._long_frame(message.get("running", []), ("arm_name", "days_running"))
        arms = self._method.ask(Request(message["trial_type"], message["count"], message["round"], running))
        if arms is None and message["trial_type"] == "online":
            warnings.warn(f"{self._kind.__name__}.ask gave None, so nothing is tested online; [] says so on purpose")
        return {"arms": [] if arms is None else self._as_dicts("ask", arms)}

    def _on_choose(self, message: dict[str, Any]) -> dict[str, Any]:
        pairs = self._method.choose(Offer(message["count"], message["round"], message["remaining"]))
        if pairs is None:
            return {"choices": None}
        choices = []
        for pair in pairs:
            if not (isinstance(pair, (tuple, list)) and len(pair) == 2 and isinstance(pair[1], str)):
                raise TypeError(f"{self._kind.__name__}.choose must give pairs of an arm and a source, not {pair!r}")
            choices += [{"trial_type": pair[1], "parameters": arm} for arm in self._as_dicts("choose", pair[0])]
        return {"choices": choices}

    def _on_plan(self, message: dict[str, Any]) -> dict[str, Any]:
        sizes = self._method.plan(Remainder(*(message[key] for key in ("round", "rounds", "tests", "simulations"))))
        if sizes is None:
            return {"tests": None}
        if not (isinstance(sizes, (tuple, list)) and len(sizes) == 2):
            raise TypeError(f"{self._kind.__name__}.plan must give (tests, simulations) or None, not {sizes!r}")
        return {"tests": np.asarray(sizes[0]).tolist(), "simulations": np.asarray(sizes[1]).tolist()}

    def _on_recommend(self, _: dict[str, Any]) -> dict[str, Any]:
        names = self._problem._recommended(f"{self._kind.__name__}.recommend must give", self._method.recommend())
        diagnostics = dict(self._recorded)
        self._recorded.clear()
        if len(self._problem.objectives) > 1:
            return {"arm_names": names, "diagnostics": diagnostics}
        return {"arm_name": next(iter(names), None), "diagnostics": diagnostics}

    def _as_dicts(self, call: str, arms: Any) -> list[dict[str, Any]]:
        try:
            return self._problem._dicts(self._problem._matrix(arms))
        except (TypeError, ValueError) as error:
            error.args = (f"{self._kind.__name__}.{call}: {error}",)
            raise


def main(name: str, keywords: str | None = None) -> None:
    # The method's own prints, even from compiled code, go to standard error.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr
    kind = load_class(name)
    if keywords is None:
        print(json.dumps(describe(kind)), file=answers, flush=True)
        return
    client = Client(kind, keywords)
    for line in sys.stdin:
        if answer := client(line):
            print(answer, file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
