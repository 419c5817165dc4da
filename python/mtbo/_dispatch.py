"""Spreads the runs of Python methods over workers, on this machine or on joblib's cluster."""

from __future__ import annotations

import contextlib
import os
import threading
from typing import Callable

import joblib
from joblib.externals.loky.backend.reduction import dumps

from . import _core
from ._host import Host
from ._worker import Briefing, Key, Worker, stamp_of

Deliver = Callable[[Key, bytes], None]

# Each thread of this process that has done a run has a worker here.
_workers: dict[threading.Thread, Worker] = {}
# This has a collector for each study that this process coordinates, by the study's token.
_collectors: dict[str, _Collector] = {}


class _Collector:
    """Delivers each run once. A worker whose code differs is accepted only if it gives the same numbers."""

    def __init__(self, study: _core.Study, stamp: dict[str, str], keys: list[Key], deliver: Deliver) -> None:
        self._study, self._stamp, self._waiting, self._deliver = study, stamp, set(keys), deliver
        self._agrees: dict[tuple[object, ...], bool] = {}
        self._lock = threading.Lock()

    def take(self, key: Key, record: bytes, stamp: dict[str, str]) -> None:
        with self._lock:
            if key not in self._waiting:
                return
            others = [name for name in self._stamp if stamp.get(name) != self._stamp[name]]
            if others and not _core.is_failure(record):
                kind = (*key[:2], *stamp.values())
                if kind not in self._agrees:
                    self._agrees[kind] = _core.have_same_results(record, self._study.execute(key))
                if not self._agrees[kind]:
                    raise ValueError(
                        f"a worker differs from this process in {others[0]!r}, and gives other results for seed "
                        f"{key[2]}. Results are never mixed; reload the module here, or give every machine the same "
                        "files and MTBO_VECTOR_BITS"
                    )
            self._deliver(key, record)
            self._waiting.remove(key)

    def close(self) -> None:
        with self._lock:
            self._waiting.clear()


class _Receipt:
    """A run from a cluster is collected as it is unpickled, since joblib 1.2 returns no result before it has all."""

    def __init__(self, token: str, key: Key, record: bytes, stamp: dict[str, str]) -> None:
        self.token, self.run = token, (key, record, stamp)
        # An error would break the cluster's connection here. It is raised again when the receipt is returned.
        with contextlib.suppress(Exception):
            _collectors[token].take(*self.run)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return _Receipt, (self.token, *self.run)


def _execute(briefing: Briefing, key: Key, best_scores: list[float]) -> _Receipt:
    thread = threading.current_thread()
    worker = _workers.get(thread)
    if worker is None or worker.token != briefing.token or not worker.is_alive:
        if worker is not None:
            _workers.pop(thread).close()
        worker = _workers[thread] = Worker(briefing)
    record = worker.execute(key, best_scores)
    if briefing.token in _collectors:
        _collectors[briefing.token].take(key, record, worker.stamp)
    return _Receipt(briefing.token, key, record, worker.stamp)


def execute_all(study: _core.Study, host: Host, keys: list[Key], deliver: Deliver, threads: int | None) -> None:
    """Delivers each run as it ends. With one thread, or for a study of one run, they run in this process."""
    if not keys or threads == 1 or (threads is None and study.num_runs == 1 and not host.has_timeout):
        for key in keys:
            deliver(key, study.execute(key))
        return
    backend, chosen_jobs = joblib.parallel.get_active_backend()
    is_local = type(backend).__name__ in ("LokyBackend", "MultiprocessingBackend", "ThreadingBackend")
    jobs = study.watch.threads if threads or (is_local and chosen_jobs in (None, 1)) else chosen_jobs or -1
    modules = host.modules()
    library_threads = max(1, joblib.cpu_count() // jobs)
    briefing = Briefing(host.token, bytes(dumps(host)), os.getcwd(), modules, library_threads)
    collector = _collectors[host.token] = _Collector(study, stamp_of(modules), keys, deliver)
    try:
        parallel = joblib.Parallel(n_jobs=jobs, batch_size=1, backend="threading" if is_local else None)
        for receipt in parallel(joblib.delayed(_execute)(briefing, key, study.best_scores(key[0])) for key in keys):
            collector.take(*receipt.run)
    finally:
        _collectors.pop(host.token).close()
        for thread, worker in list(_workers.items()):
            if worker.token == host.token:
                _workers.pop(thread, worker).close()
