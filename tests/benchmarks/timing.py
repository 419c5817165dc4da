"""The programs that the benchmarks time, and the rows that they give."""

import csv
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ONLY_MTBO = ["--set", "methods=[mtbo]"]


@dataclass(frozen=True)
class Row:
    work: str
    measured: str


@dataclass(frozen=True)
class Usage:
    """What one call of the program took."""

    wall_seconds: float
    cpu_seconds: float
    megabytes: float
    run_wall_seconds: float  # Summed over its runs, so without the building of worlds.


@dataclass(frozen=True)
class Bench:
    """What is timed. A row that needs an absent one says so."""

    build: Path
    peer_python: str | None
    peer_runs: int
    native: Path | None
    previous: Path | None

    def own(self, name: str, build: Path | None = None) -> dict[str, float]:
        program = (build or self.build) / "tests" / "benchmarks" / "mtbo_benchmarks"
        return dict(json.loads(subprocess.check_output([program, name])))

    def peer(self, *arguments: str, script: str = "botorch_peer.py") -> dict[str, Any]:
        assert self.peer_python
        command = [self.peer_python, "-W", "ignore", str(HERE / script), *arguments]
        command += ["--max-iterations", "20"] if script == "botorch_peer.py" else []
        environment = os.environ | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
        return dict(json.loads(subprocess.check_output(command, env=environment)))

    def program(self, *arguments: str, build: Path | None = None, out: Path | None = None) -> Usage:
        with tempfile.TemporaryDirectory() as folder:
            out = out or Path(folder) / "out"
            start = time.perf_counter()
            command = [str((build or self.build) / "mtbo"), *arguments]
            command += [] if arguments[0] == "suggest" else ["--out", str(out)]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            wall_seconds = time.perf_counter() - start
            if status != 0:
                raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
            run_seconds = 0.0
            if arguments[0] == "run":
                with (out / "timings.csv").open(newline="") as timings:
                    run_seconds = sum(float(row["wall_seconds"]) for row in csv.DictReader(timings))
        return Usage(wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024e-6, run_seconds)


def study(config: str, *arguments: str) -> list[str]:
    return ["run", config, "--no-report", "--quiet", *arguments]


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def ratio(first: float, second: float) -> str:
    factor = first / second
    digits = 0 if factor >= 100 else 1 if factor >= 3 else 2
    return f"**{factor:,.{digits}f} times**: {duration(first)} against {duration(second)}"
