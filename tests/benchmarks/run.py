#!/usr/bin/env python3
"""Runs the benchmarks and prints a Markdown table of ratios, each measured side by side.

Rows about one thread use CPU time. Rows about two cores use wall time, and need an idle machine.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples" / "own_data"
ONLY_MTBO = ["--set", "methods=[mtbo]"]


@dataclass(frozen=True)
class Row:
    work: str
    target: str
    measured: str
    met: bool | None  # None without the peer.


@dataclass(frozen=True)
class Usage:
    """What one call of the program took."""

    wall_seconds: float
    cpu_seconds: float
    megabytes: float
    run_wall_seconds: float  # Summed over its runs, so without the building of worlds.


@dataclass(frozen=True)
class Bench:
    """The three programs that are timed."""

    build: Path
    peer_python: str | None
    peer_runs: int

    def own(self, name: str) -> dict[str, float]:
        program = self.build / "tests" / "benchmarks" / "mtbo_benchmarks"
        return dict(json.loads(subprocess.check_output([program, name])))

    def peer(self, *arguments: str) -> dict[str, Any]:
        assert self.peer_python
        command = [self.peer_python, "-W", "ignore", str(HERE / "botorch_peer.py"), *arguments]
        command += ["--max-iterations", "20"]
        environment = os.environ | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
        return dict(json.loads(subprocess.check_output(command, env=environment)))

    def program(self, *arguments: str) -> Usage:
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "out"
            start = time.perf_counter()
            command = [str(self.build / "mtbo"), *arguments, "--out", str(out)]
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


def against_peer(bench: Bench, seconds: float, factor: int, peer_seconds: Callable[[], Any]) -> tuple[str, bool | None]:
    if not bench.peer_python:
        return duration(seconds), None
    peer = statistics.median(peer_seconds())
    text = f"**{peer / seconds:,.0f} times**: {duration(seconds)} against {duration(peer)}"
    return text, peer >= factor * seconds


def hartmann6(bench: Bench) -> Iterator[Row]:
    def peer_seconds() -> list[float]:
        seeds = range(bench.peer_runs)
        return [bench.peer("loop", "--method", "mtbo", "--seed", str(seed))["cpu_seconds"] for seed in seeds]

    own = bench.own("hartmann6")
    text, fast = against_peer(bench, own["seconds"], 500, peer_seconds)
    yield Row(
        "A whole Hartmann6 `mtbo` run",
        "500 times BoTorch, with `best_tested` at or below -3.15",
        f"{text}; `best_tested` {own['best_tested']:.2f} over {own['seeds']:.0f} seeds",
        own["best_tested"] <= -3.15 and fast,
    )


def fit(bench: Bench) -> Iterator[Row]:
    own = bench.own("fit")
    text, fast = against_peer(bench, own["seconds"], 100, lambda: bench.peer("fit", "--repeats", "7")["cpu_seconds"])
    yield Row(
        "Fit of one metric, d=10, n=120",
        "100 times BoTorch, within 0.5 of the log posterior of 20 restarts",
        f"{text}; median gap {own['median_gap']:.4f}",
        own["median_gap"] <= 0.5 and fast,
    )


def propose(bench: Bench) -> Iterator[Row]:
    repeats = str(bench.peer_runs)
    own = bench.own("propose")
    text, fast = against_peer(
        bench, own["seconds"], 200, lambda: bench.peer("propose", "--repeats", repeats)["cpu_seconds"]
    )
    yield Row(
        "30 candidates, d=10, one constraint",
        "200 times BoTorch, with 95% of the joint NEI of ten times the effort",
        f"{text}; {own['mean_share']:.1%} of the NEI",
        own["mean_share"] >= 0.95 and fast,
    )


def likelihood(bench: Bench) -> Iterator[Row]:
    for dimensions, size, factor in [(10, 120, 2.5), (20, 300, 1.7)]:
        own = bench.own(f"likelihood_{size}")
        ratio = own["seconds"] / own["limit_seconds"]
        yield Row(
            f"Likelihood and gradient, d={dimensions}, n={size}",
            f"within {factor} times the flop limit",
            f"**{ratio:.2f} times**: {duration(own['seconds'])} against {duration(own['limit_seconds'])}"
            f" at {own['product_gigaflops']:.0f} Gflop/s",
            ratio <= factor,
        )


def policy(bench: Bench) -> Iterator[Row]:
    own = bench.own("policy")
    ratio = own["plain_seconds"] / own["seconds"]
    yield Row(
        "One policy in the online world",
        "5 times the plain scalar version",
        f"**{ratio:.1f} times**: {duration(own['seconds'])} against {duration(own['plain_seconds'])};"
        f" {duration(own['batched_seconds'])} in a batch of ten",
        ratio >= 5,
    )


def recommender(bench: Bench) -> Iterator[Row]:
    own = bench.own("recommender")
    yield Row(
        "A whole recommender `mtbo` run",
        "under 1 CPU second",
        f"**{duration(own['seconds'])}**; score {own['score']:.1f} over {own['seeds']:.0f} seeds",
        own["seconds"] < 1,
    )


def default_study(bench: Bench) -> Iterator[Row]:
    usage = bench.program(*study("default", "--threads", "2"))
    yield Row(
        "The default study on two cores",
        "under 2 minutes and 1 GiB",
        f"**{duration(usage.wall_seconds)}**, {usage.megabytes:.0f} MB",
        usage.wall_seconds < 120 and usage.megabytes < 1073,
    )


def two_cores(bench: Bench) -> Iterator[Row]:
    def compare(work: str, factor: float, command: list[str], measure: str = "wall_seconds", count: int = 15) -> Row:
        # The sides take turns, and each keeps its best time: other processes only ever add to it.
        turns = [[bench.program(*command, "--threads", threads) for threads in "12"] for _ in range(count)]
        one, two = (min(getattr(usage, measure) for usage in side) for side in zip(*turns))
        measured = f"**{one / two:.2f} times**: {duration(two)} against {duration(one)}"
        return Row(f"Two cores against one, {work}", f"{factor} times", measured, one >= factor * two)

    yield compare("200 Hartmann6 runs", 1.85, study("hartmann6", "--seeds", "200", *ONLY_MTBO), count=5)
    single = study("default", "--seeds", "1", *ONLY_MTBO)
    yield compare("one recommender run", 1.5, single, "run_wall_seconds")
    yield compare("`mtbo fit`", 1.5, ["fit", str(EXAMPLE / "problem.yaml"), str(EXAMPLE / "results.csv")])


def growth(work: str, seconds: list[float], megabytes: list[float], powers: tuple[int, int]) -> Row:
    """From the usual size to ten times that, allowing a quarter more for caches and noise."""
    in_time, in_memory = seconds[1] / seconds[0], megabytes[1] / megabytes[0]
    return Row(
        work,
        f"about {10 ** powers[0]:,} times the time and {10 ** powers[1]} times the memory, or less",
        f"time **{in_time:.1f} times**: {duration(seconds[1])} against {duration(seconds[0])};"
        f" memory **{in_memory:.1f} times**: {megabytes[1]:.0f} MB against {megabytes[0]:.0f} MB",
        in_time <= 1.25 * 10 ** powers[0] and in_memory <= 1.25 * 10 ** powers[1],
    )


def observations(bench: Bench) -> Iterator[Row]:
    sizes = [bench.own(f"observations_{count}") for count in (120, 1200)]
    work = "1,200 observations against 120: two fits and 30 candidates"
    yield growth(work, [size["seconds"] for size in sizes], [size["megabytes"] for size in sizes], (3, 2))


def users(bench: Bench) -> Iterator[Row]:
    turns = [[bench.own(f"users_{count}") for count in (4096, 40960)] for _ in range(3)]
    sizes = [min(side, key=lambda size: size["seconds"]) for side in zip(*turns)]
    work = "40,960 users against 4,096: one policy of a batch"
    yield growth(work, [size["seconds"] for size in sizes], [size["megabytes"] for size in sizes], (1, 1))


def seeds(bench: Bench) -> Iterator[Row]:
    settings = ["methods=[sobol]", "budget.rounds=0", "budget.initial_offline=0", "budget.initial_online=1"]
    trivial = [word for setting in settings for word in ("--set", setting)]
    sizes = [bench.program(*study("hartmann6", "--seeds", count, *trivial)) for count in ("10000", "100000")]
    work = "100,000 trivial runs against 10,000"
    yield growth(work, [size.cpu_seconds for size in sizes], [size.megabytes for size in sizes], (1, 1))


BENCHMARKS = {
    function.__name__: function
    for function in (hartmann6, fit, propose, likelihood, policy, recommender)
    + (default_study, two_cores, observations, users, seeds)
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
    parser.add_argument("--peer", metavar="PYTHON", help="has BoTorch; without it the peer is not timed")
    parser.add_argument("--peer-runs", type=int, default=1, metavar="N", help="of BoTorch's slow rows, a minute each")
    parser.add_argument("--only", type=parse_names, nargs="+", metavar="NAMES", help=f"of {', '.join(BENCHMARKS)}")
    arguments = parser.parse_args()
    if arguments.peer_runs < 1:
        parser.error("--peer-runs must be at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    bench = Bench(arguments.build.resolve(), arguments.peer, arguments.peer_runs)
    verdicts = {True: "yes", False: "**no**", None: "needs `--peer`"}
    print("| Work | Target | Measured | Met |\n|---|---|---|---|")
    try:
        for name in sum(arguments.only, []) if arguments.only else BENCHMARKS:
            for row in BENCHMARKS[name](bench):
                print(f"| {row.work} | {row.target} | {row.measured} | {verdicts[row.met]} |", flush=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"run.py: {error}")


if __name__ == "__main__":
    main()
