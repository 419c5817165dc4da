#!/usr/bin/env python3
"""What the Python package costs beside the program. Usage: PYTHONPATH=build/python python_door.py [--dask]"""

import json
import pathlib
import subprocess
import sys
import tempfile
import time
from typing import Any, Callable

import joblib
import numpy as np

import mtbo

BUILD = pathlib.Path(__file__).resolve().parents[2] / "build"


class Idle(mtbo.Method):
    """Spins for `seconds` of CPU time in each call of ask."""

    def __init__(self, seconds: float = 0) -> None:
        self.seconds = seconds

    def ask(self, request: mtbo.Request) -> np.ndarray:
        end = time.thread_time() + self.seconds
        while time.thread_time() < end:
            pass
        return self.rng.uniform(size=(request.count, len(self.problem.parameters)))

    def recommend(self) -> None:
        return None


def seconds(*works: Callable[[], Any]) -> list[float]:
    """The best of three turns of each."""
    best = [np.inf] * len(works)
    for _ in range(3):
        for i, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[i] = min(best[i], time.perf_counter() - start)
    return best


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = seconds(
            lambda: mtbo.run("hartmann6", out=tempfile.mkdtemp(dir=scratch), report=False),
            lambda: subprocess.run(
                [BUILD / "mtbo", "run", "hartmann6", "--no-report", "--out", tempfile.mkdtemp(dir=scratch)],
                capture_output=True,
                check=True,
            ),
        )
    print(f"A study: {ours:.2f} s against the program's {theirs:.2f} s, {ours / theirs:.2f} times")

    world = mtbo.world("recommender")
    arms = np.random.default_rng(0).uniform(size=(10_000, 10))
    start = time.process_time()
    world.truth(arms)
    ours = time.process_time() - start
    theirs = json.loads(subprocess.check_output([BUILD / "tests/benchmarks/mtbo_benchmarks", "truth"]))["seconds"]
    print(f"truth of 10,000 arms: {ours:.2f} CPU s against {theirs:.2f} in C++, {ours / theirs:.2f} times")

    (idle,) = seconds(lambda: mtbo.run(scenario="hartmann6", methods=[Idle], seeds=200, threads=1))
    print(f"A Python method that does nothing: {1000 * idle / (200 * 3):.1f} ms a round, with the run's own work")

    busy: dict[str, Any] = {
        "scenario": "hartmann6",
        "methods": [{"name": Idle, "options": {"seconds": 0.05}}],
        "seeds": 30,
    }
    one, two = seconds(lambda: mtbo.run(**busy, threads=1), lambda: mtbo.run(**busy, threads=2))
    print(f"A busy Python method: {two:.2f} s on two cores against {one:.2f} s, {one / two:.2f} times as fast")

    if "--dask" in sys.argv:
        from distributed import Client

        with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
            with joblib.parallel_backend("dask"):
                spread = mtbo.run(**busy)
            tasks = cluster.run(lambda dask_worker: dask_worker.state.executed_count)
        same = spread.observations.equals(mtbo.run(**busy).observations)
        print(f"Dask workers ran {sorted(tasks.values())} tasks; the same observations: {same}")


if __name__ == "__main__":
    main()
