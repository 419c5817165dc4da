"""Repeats stored runs, to tell whether the user's code still gives the results in a folder."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Callable

from . import _core
from ._code import Snapshot
from ._worker import Key


def repeats(
    study: _core.Study, checks: list[tuple[Key, bool, bool]], look: Callable[[], Snapshot]
) -> Iterator[tuple[list[Key], Callable[[Key, bytes], None]]]:
    """Yields runs for the caller to repeat, and where to deliver them. Raises ValueError if the code differs."""
    first: dict[Key, bytes] = {}
    second: dict[Key, bytes] = {}
    yield [key for key, _, _ in checks], first.__setitem__
    for key, is_routine, seems_unchanged in checks:
        try:
            study.check(key, first[key])
            continue
        except ValueError as error:
            if not is_routine:
                raise
            refusal = error
        before = look()
        yield [key], second.__setitem__
        after = look()
        # A step size that decays from run to run also makes repeats differ, and that is no chance.
        carries_state = before.state != after.state and before.chance == after.chance
        if _core.have_same_results(first[key], second[key]) or (carries_state and not seems_unchanged):
            raise refusal
        warnings.warn(
            f"a method gives other results each time that seed {key[2]} of {study.title(key[0])} is repeated, so the "
            "folder cannot check its settings; use another folder if you have changed any",
            stacklevel=3,
        )
