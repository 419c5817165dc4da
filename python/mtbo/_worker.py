"""A process that does runs of Python methods, so that a crash or a timeout fails one run alone."""

from __future__ import annotations

import contextlib
import ctypes
import multiprocessing
import os
import pickle
import re
import signal
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from joblib.externals import loky
from joblib.externals.loky.process_executor import TerminatedWorkerError

from . import _core
from ._code import digests_of_modules
from ._host import Host

Key = tuple[int, int, int]
Answer = Callable[[str], str]


@dataclass(frozen=True)
class Briefing:
    """All that a worker needs to open a study."""

    token: str
    # The host stays pickled on its way, so that only the worker imports the user's modules.
    host: bytes
    folder: str
    modules: tuple[str, ...]
    library_threads: int


def stamp_of(modules: tuple[str, ...]) -> dict[str, str]:
    """Returns the digests of the program and of the given modules, as this process has them."""
    return {"mtbo, Python or the width of vectors": _core.program_digest(), **digests_of_modules(modules)}


class _Exit(RuntimeError):
    """Stands for `sys.exit` or the like in a worker, which would silently end the thread that waits for it."""


class _Inside:
    """Holds the part of a worker that runs in the child process."""

    study: _core.Study
    notes: Path

    @classmethod
    def start(cls, parent: int) -> int:
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
        # The processes that a method starts join this group, and are ended with it.
        os.setpgid(0, 0)
        # The parent process handles Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # loky replaces a process that has grown by 300 MB, which would lose the open study. Worlds can be larger.
        loky.process_executor._USE_PSUTIL = False
        return os.getpid()

    @classmethod
    def open(cls, briefing: Briefing, notes: Path) -> dict[str, str]:
        # A cluster's machine may lack the folder that a config's paths start from.
        with contextlib.suppress(OSError):
            os.chdir(briefing.folder)
        host: Host = pickle.loads(briefing.host)
        host.guard = cls.guard
        cls.study, cls.notes = host.open(_core.Watch(1, None)), notes
        return stamp_of(briefing.modules)

    @classmethod
    def execute(cls, key: Key, best_scores: list[float]) -> bytes:
        cls.study.give_best_scores(key[0], best_scores)
        return cls.study.execute(key)

    @classmethod
    def guard(cls, answer: Answer, timeout: float) -> Answer:
        """Has the kernel end this process if an answer is late, and leaves a note of the round under way."""
        round_under_way = 0

        def answer_in_time(line: str) -> str:
            nonlocal round_under_way
            cls.notes.write_text(f"{round_under_way} {timeout:g}")
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, timeout)
            try:
                return answer(line)
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
                round_under_way += line.startswith('{"type":"recommend"')

        return answer_in_time


class Worker:
    """A process that has opened one study. It ends with the thread that made it, or on `close`."""

    def __init__(self, briefing: Briefing) -> None:
        self.token = briefing.token
        self.is_alive = True
        self._notes = tempfile.TemporaryFile()
        self._notes_path = Path(f"/proc/{os.getpid()}/fd/{self._notes.fileno()}")
        limits = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
        environment = {name: os.environ.get(name, str(briefing.library_threads)) for name in limits}
        # Dask's workers are daemons, which multiprocessing forbids to have children that could outlive them.
        multiprocessing.current_process().daemon = False
        self._executor = loky.ProcessPoolExecutor(1, env=environment)
        self._process = self._executor.submit(_Inside.start, os.getpid()).result()
        try:
            self.stamp = self._call(_Inside.open, briefing, self._notes_path)
        except BaseException:
            self.close()
            raise

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        future = self._executor.submit(function, *arguments)
        error = future.exception()
        if error is not None and not isinstance(error, Exception):
            raise _Exit(f"the method ended with {error!r}") from error
        return future.result()

    def execute(self, key: Key, best_scores: list[float]) -> bytes:
        """Returns the run's record, which is that of a failure if the process dies or the method exits."""
        try:
            self._notes_path.write_text("0 0")
            return self._call(_Inside.execute, key, best_scores)
        except (TerminatedWorkerError, _Exit) as error:
            self._kill()
            round_under_way, timeout = self._notes_path.read_text().split() or ("0", "0")
            ending = "".join(re.findall(r"\{(\w+\(.*?\))\}", str(error)))
            late = f"the method gave no answer within its timeout of {timeout} seconds"
            cause = late if "SIGALRM" in ending else f"the method's process died: {ending or 'the cause is unknown'}"
            return _core.record_of_failure(int(round_under_way), str(error) if isinstance(error, _Exit) else cause)

    def _kill(self) -> None:
        if self.is_alive:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process, signal.SIGKILL)
        self.is_alive = False

    def close(self) -> None:
        self._kill()
        self._executor.shutdown()
        self._notes.close()
