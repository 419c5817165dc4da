"""Digests of the user's code, by which a result folder tells whether that code has changed."""

from __future__ import annotations

import contextlib
import dis
import inspect
import random
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import joblib
import numpy as np

from ._sources import codes_in, digest_of, files_of, imports_of, is_library, read_module

IN_MEMORY = "a function or class of yours"
# The library knows this name, and takes no change under it for an edit.
VALUES = "a value that your code reads"
_WRAPPED = ("__func__", "__self__", "__wrapped__", "func", "args", "keywords", "fget", "pyfunc")


@dataclass(frozen=True)
class Snapshot:
    """Describes the user's code and data at one moment."""

    # A folder keeps these. There is one for each module, one for the code in memory, and one for the values.
    digests: dict[str, str]
    # This covers the values, and how far each generator with a known seed has come.
    state: str
    # This changes with each draw from any other generator.
    chance: str


def _instructions(code: Any) -> Any:
    """Returns what a function does, without its comments and its place in a file."""
    if isinstance(code, CodeType):
        return code.co_code, code.co_names, [_instructions(constant) for constant in code.co_consts]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else repr(code)


def _inputs(steps: Iterable[dis.Instruction]) -> list[str]:
    """Returns the variables that the instructions read before they assign them. To append to a list is no reading."""
    uses: list[tuple[str, str]] = []
    follows_load = False
    for step in steps:
        if isinstance(step.argval, CodeType):
            uses += [("LOAD", name) for name in _inputs(dis.get_instructions(step.argval))]
        if follows_load and step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval == "append":
            uses.pop()
        words = step.opname.split("_")
        follows_load = False
        if words[0] in ("LOAD", "STORE") and words[1] in ("FAST", "NAME", "GLOBAL", "DEREF"):
            # Newer Pythons join two loads or stores into one instruction.
            names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
            uses += zip((word for word in words if word in ("LOAD", "STORE")), names)
            follows_load = uses[-1][0] == "LOAD"
    first_uses = {name: action for action, name in reversed(uses)}
    return sorted(name for name, action in first_uses.items() if action == "LOAD")


class _Walk:
    """Follows everything of the user's that some objects can reach: functions, classes, values and files."""

    def __init__(self, own_packages: set[str]) -> None:
        # These count as the user's even if they are installed.
        self._own_packages = own_packages
        self._parts: list[Any] = []
        self._codes: set[str] = set()
        self._seeded: list[Any] = []
        self._unseeded: list[Any] = [random.getstate(), np.random.get_state()]
        self._seen: dict[int, Any] = {}
        self._modules: dict[str, str] = {}

    def snapshot(self) -> Snapshot:
        digests = {**self._modules, IN_MEMORY: digest_of(sorted(self._codes)), VALUES: digest_of(self._parts)}
        return Snapshot(digests, digest_of([digests[VALUES], self._seeded]), digest_of(self._unseeded))

    def module(self, name: str, beside: Path | None = None) -> bool:
        """Follows a module and its imports, and returns whether it is the user's."""
        top = name if name.endswith(".py") else name.partition(".")[0]
        if top in self._modules:
            return True
        places = files_of(top, beside)
        if not places:
            return top == "__main__" or (top not in sys.modules and top != "builtins")
        if top not in self._own_packages and is_library(str(places[0])):
            return False
        self._modules[top], imports = read_module(top, places)
        for imported, folder in sorted(imports):
            self.module(imported, folder)
        return True

    def code(self, code: CodeType, steps: Iterable[dis.Instruction], variables: Mapping[str, Any]) -> None:
        self._codes.add(digest_of(_instructions(code)))
        for imported in sorted(imports_of(code)):
            self.module(imported)
        attributes = sorted({name for part in codes_in(code) for name in part.co_names})
        for name in _inputs(steps):
            if name in variables and not name.startswith("__"):
                self.value(variables[name], attributes)

    def value(self, value: Any, attributes: Iterable[str] = ()) -> None:
        """Adds a value and all that it reaches. In a module, only the given attributes are followed."""
        if value is None or isinstance(value, (bool, int, float, complex, str, bytes, range)):
            self._parts.append(value)
        elif isinstance(value, ModuleType):
            self._named(value.__name__, value.__name__)
            if self.module(value.__name__):
                members = vars(value)
                names = [name for name in attributes if name in members]
                # Whether a submodule is loaded yet must not matter, and its file is followed anyway.
                self.value([members[name] for name in names if not isinstance(members[name], ModuleType)])
        elif self._seen.setdefault(id(value), token := [value]) is token:
            self._object(value)

    def _named(self, module: str, name: str) -> None:
        self._parts.append((name, str(getattr(sys.modules.get(module.partition(".")[0]), "__version__", ""))))

    def _object(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            self._function(value)
        elif isinstance(value, type):
            self._class(value)
        elif isinstance(value, (set, frozenset)):
            self._parts.append(sorted(map(repr, value)))
        elif isinstance(value, (list, tuple, dict, deque)):
            self._parts.append(len(value))
            for item in list(value.items() if isinstance(value, dict) else value):
                self.value(item)
        elif isinstance(value, np.random.Generator):
            # A seed from the operating system has 128 bits.
            seed = getattr(getattr(value.bit_generator, "_seed_seq", None), "entropy", None)
            is_seeded = isinstance(seed, int) and seed < 2**64
            self._parts.append(seed if is_seeded else None)
            (self._seeded if is_seeded else self._unseeded).append(value.bit_generator.state)
        elif isinstance(value, (random.Random, np.random.RandomState, np.random.SeedSequence)):
            with contextlib.suppress(NotImplementedError):
                self._unseeded.append(joblib.hash(value))
        elif isinstance(value, SimpleNamespace) or self.module(type(value).__module__):
            slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
            self.value([type(value), *(getattr(value, name, None) for name in ["__dict__", *slots])])
        elif callable(value) or isinstance(value, (classmethod, staticmethod, property, cached_property)):
            self.value([type(value), getattr(value, "__name__", ""), *(getattr(value, key, None) for key in _WRAPPED)])
            self._library_object(value if hasattr(value, "__dict__") and not hasattr(value, "__name__") else None)
        else:
            self._library_object(value)

    def _library_object(self, value: Any) -> None:
        # An object that does not pickle, such as an open file, holds no data that could be compared.
        with contextlib.suppress(Exception):
            self._parts.append(joblib.hash(value))

    def _function(self, function: FunctionType) -> None:
        cells = {}
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            with contextlib.suppress(ValueError):
                cells[name] = cell.cell_contents
        if self.module(function.__globals__.get("__name__") or "__main__"):
            self.code(function.__code__, dis.get_instructions(function), {**function.__globals__, **cells})
            self.value([function.__defaults__, function.__kwdefaults__, vars(function)])
        else:
            # A library's decorator holds the user's function in its closure.
            self._named(function.__module__ or "", function.__qualname__)
            self.value([cell for cell in cells.values() if isinstance(cell, FunctionType)])

    def _class(self, kind: type) -> None:
        self._named(kind.__module__, kind.__name__)
        if self.module(kind.__module__):
            members = vars(kind).items()
            self.value([member for name, member in members if callable(member) or not name.startswith(("__", "_abc"))])
            self.value(kind.__bases__)


def snapshot_of(*roots: Any) -> Snapshot:
    """Returns a snapshot of all that the roots may run or read."""
    packages = {str(getattr(root, "__module__", "")).partition(".")[0] for root in roots if isinstance(root, type)}
    walk = _Walk(packages - {"mtbo"})
    walk.value(roots)
    return walk.snapshot()


def snapshot_of_loop() -> Snapshot:
    """Returns a snapshot of the user's loop that is running in a caller."""
    walk = _Walk(set())
    frame = inspect.currentframe()
    while frame is not None:
        code = frame.f_code
        if not is_library(code.co_filename):
            steps = [step for step in dis.get_instructions(code) if step.offset >= frame.f_lasti]
            if steps and steps[0].opname == "FOR_ITER":
                steps = [step for step in steps if step.offset < steps[0].argval]
            walk.module(frame.f_globals.get("__name__") or "__main__")
            walk.code(code, steps, {**frame.f_globals, **frame.f_locals})
            # A generator only passes the runs on, so the user's loop is in its caller.
            if not code.co_flags & inspect.CO_GENERATOR:
                break
        frame = frame.f_back
    return walk.snapshot()


def digests_of_modules(names: Iterable[str]) -> dict[str, str]:
    """Returns the digests that this process has for the given top-level modules."""
    return {name: read_module(name, files_of(name))[0] for name in names}
