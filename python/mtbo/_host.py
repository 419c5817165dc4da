"""A config with Python objects in it, as text for the library and as objects for its callbacks."""

from __future__ import annotations

import json
import os
import uuid
from collections.abc import Mapping
from typing import Any, Callable

import numpy as np

from . import _core
from ._code import IN_MEMORY, VALUES, Snapshot, snapshot_of
from ._text import PathLike, as_json
from .client import Client, checked_class, describe, load_class
from .functions import Scenario
from .method import Method


def _seeds(seeds: Any) -> Any:
    if not isinstance(seeds, (range, list, tuple)) and np.ndim(seeds) != 1:
        return seeds
    numbers = seeds if isinstance(seeds, range) and seeds.step == 1 else list(seeds)
    if len(numbers) == 0 or (isinstance(numbers, list) and any(np.diff(numbers) != 1)):
        raise ValueError(f"seeds must be a count, or consecutive numbers, but are {seeds!r}")
    return f"{numbers[0]}-{numbers[-1]}"


def _without_exit(answer: Callable[[str], str]) -> Callable[[str], str]:
    """Turns `sys.exit` in a method into an ordinary error, since the method shares the user's process."""

    def answer_or_raise(line: str) -> str:
        try:
            return answer(line)
        except SystemExit as error:
            raise RuntimeError(f"the method ended with {error!r}") from error

    return answer_or_raise


class Host:
    """Holds a study's config and Python objects. It pickles, so that another process can open the same study."""

    def __init__(self, config: Mapping[str, Any] | PathLike | None, keys: Mapping[str, Any]) -> None:
        self.keeps_going = False
        self.can_stop_methods = True
        self.has_timeout = False
        # A worker sets this, to put a timeout on each answer of a client.
        self.guard: Callable[[Callable[[str], str], float], Callable[[str], str]] | None = None
        # This has the digests of the user's code, if the user writes the loop with `runs`.
        self.loop_code: dict[str, str] | None = None
        self.token = uuid.uuid4().hex
        self._classes: dict[str, type[Method]] = {}
        self._scenarios: dict[str, Scenario] = {}
        # The user's code is read once, before it runs and changes its own state.
        self._descriptions: dict[str, dict[str, Any]] = {}
        self._scenario_codes: dict[str, dict[str, str]] = {}
        self._values_digests: dict[str, str] = {}
        if config is None or isinstance(config, Mapping):
            self._origin = "the config"
            self._text = as_json({key: self._plain(key, value) for key, value in (config or {}).items()})
        else:
            self._origin = os.fspath(config)
            self._text = _core.config_text(self._origin)
        self._settings: list[str] = []
        for key in sorted(keys, key=lambda key: key not in ("scenario", "scenarios", "methods")):
            self.set(key, keys[key])

    def set(self, key: str, value: Any) -> None:
        """Overrides a key as `--set` does, except that a budget's keys are merged with those of the config."""
        if key == "budget" and isinstance(value, Mapping):
            self._settings += [f"budget.{name}={as_json(entry)}" for name, entry in value.items()]
        else:
            self._settings.append(f"{key}={as_json(self._plain(key, value))}")

    def open(self, watch: _core.Watch) -> _core.Study:
        return _core.Study(self._text, self._origin, self._settings, self, watch)

    def modules(self) -> tuple[str, ...]:
        """Returns the user's modules that a worker imports for itself. It is sent all other code."""
        codes = [*self._scenario_codes.values(), *(entry["code"] for entry in self._descriptions.values())]
        return tuple(sorted({name for code in codes for name in code} - {"__main__", IN_MEMORY, VALUES}))

    def snapshot(self) -> Snapshot:
        """Returns a snapshot of the study's classes as they are now."""
        return snapshot_of(*map(self._class, self._descriptions))

    def _plain(self, key: str, value: Any) -> Any:
        if key in ("methods", "scenarios"):
            entries = value if isinstance(value, (list, tuple)) else [value]
            return [self._method(entry) if key == "methods" else self._scenario(entry) for entry in entries]
        return self._scenario(value) if key == "scenario" else _seeds(value) if key == "seeds" else value

    def _method(self, entry: Any) -> Any:
        keys = dict(entry) if isinstance(entry, Mapping) else {"name": entry}
        if not isinstance(keys.get("name", ""), str):
            kind = checked_class(keys["name"])
            name = f"{kind.__module__}:{kind.__name__}"
            # A function may make several classes of one name.
            while self._classes.setdefault(name, kind) is not kind:
                name += "'"
            keys = {"label": kind.__name__, **keys, "name": name}
        if isinstance(keys.get("options"), Mapping):
            # A config's values have no types, so any other than a number goes as JSON within JSON.
            plain = json.loads(as_json(keys["options"]))
            keys["options"] = {
                key: value if isinstance(value, (int, float)) else as_json(value) for key, value in plain.items()
            }
        return keys

    def _scenario(self, entry: Any) -> Any:
        keys = dict(entry) if isinstance(entry, Mapping) else {"name": entry}
        if isinstance(own := keys.get("name"), Scenario):
            if self._scenarios.setdefault(own.name, own) is not own:
                raise ValueError(f"two scenarios have the name {own.name!r}; give each its own name=")
            self._scenario_codes[own.name] = snapshot_of(*own.functions).digests
            self._values_digests[own.name] = own._values_digest()
            keys.update({"name": own.name, "problem": as_json(own.problem), **own.keys})
        return {key: _seeds(value) if key == "seeds" else value for key, value in keys.items()}

    # The C++ library calls the methods below.
    def scenario_names(self) -> list[str]:
        return list(self._scenarios)

    def read(self, name: str, source: int, arms: list[list[float]]) -> tuple[list[list[float]], float]:
        return self._scenarios[name]._read(source, arms)

    def _class(self, name: str) -> type[Method]:
        return self._classes.get(name) or load_class(name)

    def scenario_code(self, name: str) -> dict[str, str]:
        return self._scenario_codes[name]

    def values_digest(self, name: str) -> str:
        return self._values_digests[name]

    def describe_class(self, name: str) -> str:
        if name not in self._descriptions:
            self._descriptions[name] = describe(self._class(name))
        return json.dumps(self._descriptions[name])

    def open_client(self, name: str, keywords: str, timeout: float) -> Callable[[str], str]:
        client: Callable[[str], str] = Client(self._class(name), keywords)
        return _without_exit(client) if self.guard is None else self.guard(client, timeout)
