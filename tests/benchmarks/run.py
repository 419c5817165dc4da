#!/usr/bin/env python3
"""Runs the benchmarks and prints a Markdown table of ratios, each measured side by side.

Rows about one thread use CPU time. Rows about two cores use wall time, and need an idle machine.
"""

import argparse
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from large_data import large_advice, sparse_model
from scaling import compiling, log_rows, methods, observations, seeds, users
from timing import HERE, ONLY_MTBO, Bench, Row, duration, ratio, study
from waits import cost_budget, earlier_release, loading, optuna

EXAMPLE = HERE.parents[1] / "examples" / "own_data"


def against_peer(bench: Bench, seconds: float, peer_seconds: Callable[[], Any]) -> str:
    if not bench.peer_python:
        return duration(seconds)
    peer = statistics.median(peer_seconds())
    return f"{duration(seconds)}; BoTorch takes **{peer / seconds:,.0f} times** as long"


def against_runs(bench: Bench, seconds: float, run: Callable[[str], dict[str, Any]], score: str) -> str:
    """Compares with whole runs of BoTorch, one for each seed, and gives their mean score."""
    if not bench.peer_python:
        return duration(seconds)
    runs = [run(str(seed)) for seed in range(bench.peer_runs)]
    times = against_peer(bench, seconds, lambda: [one["cpu_seconds"] for one in runs])
    return f"{times}, with `best_tested` {statistics.mean(one[score] for one in runs):.2f} over {len(runs)} seeds"


def hartmann6(bench: Bench) -> Iterator[Row]:
    def run(seed: str) -> dict[str, Any]:
        return bench.peer("loop", "--method", "mtbo", "--seed", seed)

    own = bench.own("hartmann6")
    work = f"A Hartmann6 run of `mtbo`, with `best_tested` {own['best_tested']:.2f}"
    yield Row(work, against_runs(bench, own["seconds"], run, "best_20"))


def front(bench: Bench) -> Iterator[Row]:
    def run(seed: str) -> dict[str, Any]:
        return bench.peer(seed, script="front_peer.py")

    keys = ["--set", "scenario=branin_currin", "--set", "methods=[online_only]", "--threads", "1"]
    seconds = bench.program(*study("hartmann6", "--seeds", "100", *keys)).cpu_seconds / 100
    yield Row("A Branin-Currin run of `online_only`", against_runs(bench, seconds, run, "best_tested"))


def fit(bench: Bench) -> Iterator[Row]:
    own = bench.own("fit")
    work = f"A fit, d=10, n=120, within {own['median_gap']:.3f} of the log posterior of 20 restarts"
    yield Row(work, against_peer(bench, own["seconds"], lambda: bench.peer("fit", "--repeats", "7")["cpu_seconds"]))


def propose(bench: Bench) -> Iterator[Row]:
    def peer_seconds() -> Any:
        return bench.peer("propose", "--repeats", str(bench.peer_runs))["cpu_seconds"]

    own = bench.own("propose")
    work = f"30 candidates, with {own['mean_share']:.1%} of the acquisition value of ten times the effort"
    yield Row(work, against_peer(bench, own["seconds"], peer_seconds))


def likelihood(bench: Bench) -> Iterator[Row]:
    for dimensions, size in [(10, 120), (20, 300)]:
        own = bench.own(f"likelihood_{size}", bench.native)
        work = f"Likelihood and gradient, d={dimensions}, n={size}, against n³ + 2n²d flops at Eigen's rate"
        yield Row(work, ratio(own["seconds"], own["limit_seconds"]))


def policy(bench: Bench) -> Iterator[Row]:
    own = bench.own("policy")
    yield Row("One online policy by the plain formulas, against ours", ratio(own["plain_seconds"], own["seconds"]))


def world(bench: Bench) -> Iterator[Row]:
    turns = [[bench.own(name)["seconds"] for name in ("world", "recommender")] for _ in range(3)]
    yield Row("A recommender world, against a run of `mtbo`", ratio(*map(min, zip(*turns))))


def portable(bench: Bench) -> Iterator[Row]:
    for name, work in [("hartmann6", "A Hartmann6 run"), ("recommender", "A recommender run")]:
        measured = "needs `--native`"
        if bench.native:
            turns = [[bench.own(name, build)["seconds"] for build in (bench.build, bench.native)] for _ in range(3)]
            measured = ratio(*map(min, zip(*turns)))
        yield Row(f"{work}, against a native build", measured)


def default_study(bench: Bench) -> Iterator[Row]:
    usage = bench.program(*study("default", "--threads", "2"))
    yield Row("The default study on two cores", f"**{duration(usage.wall_seconds)}**, {usage.megabytes:.0f} MB")


def two_cores(bench: Bench) -> Iterator[Row]:
    def compare(work: str, command: list[str], measure: str = "wall_seconds", count: int = 15) -> Row:
        # The sides take turns, and each keeps its best time: other processes only ever add to it.
        turns = [[bench.program(*command, "--threads", threads) for threads in "12"] for _ in range(count)]
        one, two = (min(getattr(usage, measure) for usage in side) for side in zip(*turns))
        return Row(f"One core against two, {work}", ratio(one, two))

    yield compare("200 Hartmann6 runs", study("hartmann6", "--seeds", "200", *ONLY_MTBO), count=3)
    yield compare("one recommender run", study("default", "--seeds", "1", *ONLY_MTBO), "run_wall_seconds")
    yield compare("`mtbo fit`", ["fit", str(EXAMPLE / "problem.yaml"), str(EXAMPLE / "results.csv")])


BENCHMARKS = {
    function.__name__: function
    for function in (hartmann6, front, fit, propose, likelihood, policy, world, portable, default_study, two_cores)
    + (observations, large_advice, sparse_model, users, seeds, log_rows, methods, compiling)
    + (optuna, earlier_release, cost_budget, loading)
}


def parse_names(text: str) -> list[str]:
    names = text.split(",")
    for name in names:
        if name not in BENCHMARKS:
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(BENCHMARKS)}")
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), metavar="DIR", help="the CMake folder")
    parser.add_argument("--peer", metavar="PYTHON", help="has BoTorch and Optuna; without it they are not timed")
    parser.add_argument("--native", type=Path, metavar="DIR", help="a build with the preset native")
    parser.add_argument("--previous", type=Path, metavar="DIR", help="the build folder in a checkout of release 1.1")
    parser.add_argument("--peer-runs", type=int, default=1, metavar="N", help="of BoTorch's slow rows, a minute each")
    parser.add_argument("--only", type=parse_names, nargs="+", metavar="NAMES", help=f"of {', '.join(BENCHMARKS)}")
    arguments = parser.parse_args()
    if arguments.peer_runs < 1:
        parser.error("--peer-runs must be at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    native, previous = (folder and folder.resolve() for folder in (arguments.native, arguments.previous))
    bench = Bench(arguments.build.resolve(), arguments.peer, arguments.peer_runs, native, previous)
    print("| Work | Measured |\n|---|---|")
    try:
        for name in sum(arguments.only, []) if arguments.only else BENCHMARKS:
            for row in BENCHMARKS[name](bench):
                print(f"| {row.work} | {row.measured} |", flush=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"run.py: {error}")


if __name__ == "__main__":
    main()
