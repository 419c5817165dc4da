"""Spreads the runs of Python methods through joblib."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from typing import Callable

from . import _core
from ._host import Host

Key = tuple[int, int, int]

# In a worker: its latest study, so that its worlds are built once.
_worker = threading.local()
# In the process that leads a study: where its records go, by the study's token.
_receivers: dict[str, Callable[[Key, bytes], None]] = {}
# Where imports come from, and when each module's file was written, as of the latest study that had workers.
_imports: dict[str, object] = {}


class _Receipt:
    """Hands its record over as it is unpickled, since joblib 1.2 gives no result before it has all."""

    def __init__(self, token: str, key: Key, record: bytes) -> None:
        self.token, self.key, self.record = token, key, record
        if token in _receivers:
            # An error would break joblib's pool here. It comes again when the receipt is returned.
            with contextlib.suppress(OSError):
                _receivers[token](key, record)

    def __reduce__(self) -> tuple[type, tuple[str, Key, bytes]]:
        return _Receipt, (self.token, self.key, self.record)


def _execute(host: Host, folder: str, key: Key) -> _Receipt:
    if getattr(_worker, "token", None) != host.token:
        # A worker may be older than the leader's current folder, which a config's paths start from.
        with contextlib.suppress(OSError):
            os.chdir(folder)
        _worker.study, _worker.token = host.open(_core.Watch(1, None)), host.token
    return _Receipt(host.token, key, _worker.study.execute(key))


def _retire_stale_workers() -> None:
    """joblib keeps its workers, and they keep their path, and the modules that they imported before an edit."""
    from joblib.externals.loky import get_reusable_executor

    now: dict[str, object] = {"": (os.getcwd(), *sys.path)}
    for name, module in list(sys.modules.items()):
        with contextlib.suppress(OSError, TypeError, KeyError):
            now[name] = os.stat(vars(module)["__file__"]).st_mtime
    if any(_imports.get(name, state) != state for name, state in now.items()):
        get_reusable_executor(reuse=True).shutdown()
    _imports.update(now)


def execute_all(study: _core.Study, host: Host, keys: list[Key], threads: int | None) -> None:
    """Stores each run as it ends. With one thread they run here, where a debugger works."""
    import joblib

    backend, chosen_jobs = joblib.parallel.get_active_backend()
    is_usual = type(backend).__name__ == "LokyBackend" and chosen_jobs in (None, 1)
    jobs = min(study.watch.threads, len(keys)) if threads or is_usual else chosen_jobs or -1
    if jobs == 1:
        for key in keys:
            study.store(key, study.execute(key))
        return

    _retire_stale_workers()
    waiting, lock = set(keys), threading.Lock()

    def receive(key: Key, record: bytes) -> None:
        with lock:
            if key in waiting:
                study.store(key, record)
                waiting.remove(key)

    _receivers[host.token] = receive
    try:
        calls = (joblib.delayed(_execute)(host, os.getcwd(), key) for key in keys)
        for receipt in joblib.Parallel(n_jobs=jobs, batch_size=1)(calls):
            receive(receipt.key, receipt.record)
    finally:
        del _receivers[host.token]
        with lock:
            waiting.clear()
