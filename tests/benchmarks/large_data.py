"""Rows about a cheap simulator's many rows, on Hartmann6 with a smooth bias."""

import csv
import json
import math
import os
import random
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import HERE, Bench, Row, Usage, duration, ratio

NAMES = [f"x{j}" for j in range(6)]
NOISE = 0.05
HEIGHTS = (1, 1.2, 3, 3.2)
WIDTHS = ((10, 3, 17, 3.5, 1.7, 8), (0.05, 10, 17, 0.1, 8, 14), (3, 3.5, 1.7, 10, 17, 8), (17, 8, 0.05, 10, 0.1, 14))
CENTRES = (
    (1312, 1696, 5569, 124, 8283, 5886),
    (2329, 4135, 8307, 3736, 1004, 9991),
    (2348, 1451, 3522, 2883, 3047, 6650),
    (4047, 8828, 8732, 5743, 1091, 381),
)


def truth(arm: list[float]) -> float:
    return sum(
        height * math.exp(-sum(width * (x - 1e-4 * centre) ** 2 for x, width, centre in zip(arm, widths, centres)))
        for height, widths, centres in zip(HEIGHTS, WIDTHS, CENTRES)
    )


def simulated(arm: list[float]) -> float:
    return 1.3 * truth(arm) + 0.3 * math.sin(2 * arm[0] + arm[1])


def draw_arms(count: int, generator: random.Random) -> list[list[float]]:
    return [[round(generator.random(), 6) for _ in NAMES] for _ in range(count)]


def write_experiment(folder: Path, offline: int, seed: int) -> list[float]:
    """With 30 online rows, which do not depend on `offline`. Gives the truth at the arms of arms.csv."""
    parameters = [{"name": name, "lower": 0, "upper": 1} for name in NAMES]
    problem = {"parameters": parameters, "objective": {"metric": "y", "goal": "maximize"}}
    (folder / "problem.yaml").write_text(json.dumps(problem))
    generator = random.Random(seed)
    arms = draw_arms(500, generator)
    with (folder / "arms.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["arm_name", *NAMES], *([f"new{i}", *arm] for i, arm in enumerate(arms))])
    with (folder / "data.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["arm_name", "trial_index", "trial_type", "metric_name", "mean", "sem", *NAMES])
        for trial, (source, count, function) in enumerate([("online", 30, truth), ("offline", offline, simulated)]):
            for i, arm in enumerate(draw_arms(count, generator)):
                value = generator.gauss(function(arm), NOISE)
                writer.writerow([f"{source}{i}", trial, source, "y", value, NOISE, *arm])
    return [truth(arm) for arm in arms]


def fit(bench: Bench, offline: int, build: Path | None = None) -> tuple[Usage, float]:
    """The slowest of three fits, and their mean error over the truth's variance."""
    usages, errors = [], []
    for seed in range(100, 103):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            values = write_experiment(folder, offline, seed)
            files = [str(folder / "problem.yaml"), str(folder / "data.csv"), "--predict", str(folder / "arms.csv")]
            usages.append(bench.program("fit", *files, "--threads", "1", build=build, out=folder / "out"))
            with (folder / "out/predictions.csv").open(newline="") as file:
                means = {row["arm_name"]: float(row["mean"]) for row in csv.DictReader(file)}
        squares = ((means[f"new{i}"] - value) ** 2 for i, value in enumerate(values))
        errors.append(statistics.mean(squares) / statistics.variance(values))
    return max(usages, key=lambda usage: usage.cpu_seconds), statistics.mean(errors)


def suggest(bench: Bench, offline: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        write_experiment(Path(name), offline, 0)
        files = [f"{name}/problem.yaml", f"{name}/data.csv"]
        return bench.program("suggest", *files, "--for", "online", "-n", "10", "--threads", "1").cpu_seconds


def large_advice(bench: Bench) -> Iterator[Row]:
    (small, small_error), (large, large_error) = fit(bench, 2000), fit(bench, 20000)
    yield Row(
        "`fit` on 20,000 offline rows, against 2,000",
        f"{ratio(large.cpu_seconds, small.cpu_seconds)}; {large.megabytes:.0f} MB;"
        f" MSE {large_error:.3f} against {small_error:.3f}",
    )
    yield Row("`suggest`, likewise", ratio(suggest(bench, 20000), suggest(bench, 2000)))
    if bench.previous:
        old, old_error = fit(bench, 2000, bench.previous)
        measured = f"{ratio(old.cpu_seconds, small.cpu_seconds)}; MSE {old_error:.3f} against {small_error:.3f}"
        yield Row("`fit` of release 1.1 on the 2,000, against ours", measured)


def sparse_model(bench: Bench) -> Iterator[Row]:
    generator = random.Random(0)
    # The last 1,000 are exact, and held out.
    rows = "\n".join(
        " ".join(map(str, [*arm, generator.gauss(simulated(arm), NOISE if i < 20000 else 0)]))
        for i, arm in enumerate(draw_arms(21000, generator))
    )

    def measure(*command: str | Path) -> dict[str, float]:
        environment = os.environ | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
        return dict(json.loads(subprocess.check_output(command, input=rows, text=True, env=environment)))

    own = measure(bench.build / "tests/benchmarks/mtbo_benchmarks", "large_model")
    measured = f"{duration(own['seconds'])}, MSE {own['mse']:.2g}"
    if bench.peer_python:
        peer = measure(bench.peer_python, "-W", "ignore", HERE / "sparse_peer.py")
        measured += (
            f"; GPyTorch's takes **{peer['seconds'] / own['seconds']:.0f} times** as long, MSE {peer['mse']:.2g}"
        )
    yield Row("One sparse GP of 20,000 rows", measured)
