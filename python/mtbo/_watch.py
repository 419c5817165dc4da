"""Progress and warnings of the library's calls."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _core
from ._text import whole_number


class _Bar:
    """Shows one progress bar at a time, for the current stage."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: Any = None

    def show(self, stage: str, done: int, total: int) -> None:
        if stage != self._stage:
            self.close()
            with warnings.catch_warnings():
                # Without widgets, a notebook gets the plain bar, which is as good.
                warnings.simplefilter("ignore")
                from tqdm.auto import tqdm
            self._stage, self._bar = stage, tqdm(desc=stage, total=total, unit="", leave=stage == "runs")
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


@contextmanager
def watching(threads: int | None = None, progress: bool | None = False) -> Iterator[_core.Watch]:
    """Relays the library's progress and warnings. With `progress=None`, only a terminal or notebook gets a bar."""
    if progress is None:
        progress = sys.stderr.isatty() or "ipykernel" in sys.modules
    bar = _Bar()
    count = 0 if threads is None else whole_number("threads", threads)
    watch = _core.Watch(count, bar.show if progress else None)
    try:
        yield watch
    finally:
        bar.close()
    for warning in dict.fromkeys(watch.take_warnings()):
        warnings.warn(warning, stacklevel=4)
