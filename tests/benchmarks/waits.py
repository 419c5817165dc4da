"""Rows about the waits that users meet: a study, its worlds, a large budget and a large folder."""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import ONLY_MTBO, Bench, Row, duration, ratio, study

WORLDS = 4
VARIED = ["--set", f"scenario={{name: recommender, diversity: 1, worlds: {WORLDS}}}", "--threads", "1"]


def earlier_release(bench: Bench) -> Iterator[Row]:
    if not bench.previous:
        yield Row("Studies, against release 1.1", "needs `--previous`")
        return
    builds = (bench.previous, bench.build)

    def least_seconds(*command: str, turns: int) -> list[float]:
        times = [[bench.program(*command, build=build).cpu_seconds for build in builds] for _ in range(turns)]
        return [min(side) for side in zip(*times)]

    old, new = least_seconds(*study("hartmann6", "--seeds", "100", "--threads", "1", *ONLY_MTBO), turns=3)
    yield Row("A Hartmann6 run of `mtbo` in release 1.1, against ours", ratio(old / 100, new / 100))
    three = ["--set", "methods=[mtbo, adaptive, online_only]", "--seeds", str(10 * WORLDS)]
    work = "A study of three methods on varied recommenders in release 1.1, against ours"
    yield Row(work, ratio(*least_seconds(*study("default", *VARIED, *three), turns=1)))

    # The time of a study beyond that of its runs goes into its worlds.
    usages, bests = [], []
    for build in builds:
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "out"
            command = study("default", *VARIED, *ONLY_MTBO, "--seeds", str(WORLDS))
            usages.append(bench.program(*command, build=build, out=out))
            with (out / "worlds.csv").open(newline="") as file:
                bests.append(statistics.mean(float(row["best_score"]) for row in csv.DictReader(file)))
    world = (usages[1].wall_seconds - usages[1].run_wall_seconds) / WORLDS
    measured = f"{ratio(world, usages[0].run_wall_seconds / WORLDS)}; best known {bests[1]:.3f} against {bests[0]:.3f}"
    yield Row("One of our worlds, against a run of `mtbo` in release 1.1", measured)


def cost_budget(bench: Bench) -> Iterator[Row]:
    for method in ("advisor", "auto", "mf_kg", "mf_mes", "screen", "target_aware", "adaptive", "mtbo", "online_only"):
        command = study("hartmann6", "--seeds", "4", "--threads", "1", "--set", f"methods=[{method}]")
        large, small = (bench.program(*command, "--set", f"budget.cost={cost}").cpu_seconds / 4 for cost in (100, 25))
        yield Row(f"`{method}` on Hartmann6 at a cost of 100, against 25", ratio(large, small))


LOADING = """
import json, sys, time
sys.path.insert(0, sys.argv[1])
import mtbo, pandas
def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start
works = (lambda: mtbo.load(sys.argv[2]).trace, lambda: pandas.read_csv(sys.argv[2] + "/trace.csv"))
print(json.dumps([min(seconds(work) for _ in range(3)) for work in works]))
"""


def loading(bench: Bench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out"
        bench.program(*study("hartmann6", "--seeds", "6000", "--set", "methods=[sobol, online_only]"), out=out)
        megabytes = sum(file.stat().st_size for file in out.rglob("*") if file.is_file()) * 1e-6
        ours, theirs = json.loads(subprocess.check_output([sys.executable, "-c", LOADING, bench.build / "python", out]))
    work = f"`mtbo.load` and the trace of a folder of {megabytes:.0f} MB, against pandas on `trace.csv`"
    yield Row(work, ratio(ours, theirs))


def optuna(bench: Bench) -> Iterator[Row]:
    if not bench.peer_python:
        yield Row("A Hartmann6 run of Optuna's `GPSampler`", "needs `--peer`")
        return
    runs = [bench.peer(str(seed), script="optuna_peer.py") for seed in range(10 * bench.peer_runs)]
    seconds, best = (statistics.mean(run[key] for run in runs) for key in ("cpu_seconds", "best_tested"))
    work = f"A Hartmann6 run of the `GPSampler` of Optuna {runs[0]['version']}, without the simulator"
    yield Row(work, f"{duration(seconds)}, with `best_tested` {best:.2f} over {len(runs)} seeds")
