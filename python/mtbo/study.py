"""Studies: methods against scenarios, over many seeds."""

from __future__ import annotations

import contextlib
import os
import warnings
from collections.abc import Mapping
from typing import Any

from . import _core
from ._checks import repeats
from ._dispatch import execute_all
from ._host import Host
from ._text import PathLike
from ._watch import watching
from .results import Results


def run(
    config: Mapping[str, Any] | PathLike | None = None,
    *,
    out: PathLike | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    report: bool = True,
    errors: str = "raise",
    **keys: Any,
) -> Results:
    """Runs a study, such as `run(scenario="hartmann6", methods=["mtbo", Mine], seeds=20)`.

    Args:
        config: a config's path, a shipped name, or a dict.
        out: a result folder, which is written as runs end, and resumed.
        threads: the default is every core. With 1 your method runs in this process, where `breakpoint()` works and
            where no `timeout` can stop it.
        progress: the default is a bar in a terminal or a notebook.
        report: whether `out` gets report.html and the figures.
        errors: "raise" passes your code's exception on; "record" fails that run alone, as the program does.
        keys: any key of a config, over those of `config`. A method may be a subclass of `Method`, and a scenario
            what `scenario` gives; either may also be the `name` of a dict with further keys.

    Python methods run in worker processes, and `joblib.parallel_backend("dask")` sends them to a cluster. A worker
    that dies, exits or passes its `timeout` fails one run. After an exception or Ctrl-C the finished runs are in
    `out`, and are the exception's attribute `results`.
    """
    if errors not in ("raise", "record"):
        raise ValueError(f"errors must be 'raise' or 'record', but is {errors!r}")
    host = Host(config, keys)
    host.keeps_going = errors == "record"
    host.can_stop_methods = threads != 1
    with watching(threads, progress) as watch:
        study = host.open(watch)
        for stored, deliver in repeats(study, study.open(folder_of(out)), host.snapshot):
            execute_all(study, host, stored, deliver, threads)
        python_runs = study.begin()
        try:
            execute_all(study, host, python_runs, study.store, threads)
            study.work()
        except BaseException as error:
            with contextlib.suppress(OSError, AttributeError):
                setattr(error, "results", Results(study.finish()))
            raise
        return finish(study, out if report else None, host)


def folder_of(out: PathLike | None) -> str:
    if out is not None and not os.fspath(out):
        raise ValueError("out must name a folder, but is empty")
    return "" if out is None else os.path.abspath(out)


def finish(study: _core.Study, report_folder: PathLike | None, host: Host | None = None) -> Results:
    results = study.finish()
    if report_folder is not None:
        results.report(os.fspath(report_folder), study.watch)
    for problem in results.problems:
        warnings.warn(problem, stacklevel=3)
    return Results(results, host)
