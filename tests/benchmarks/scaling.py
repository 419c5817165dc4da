"""Rows about how time and memory grow: with observations, users, runs and methods, and in the compiler."""

import json
import random
import resource
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import HERE, Bench, Row, duration, ratio, study


def growth(work: str, seconds: list[float], megabytes: list[float]) -> Row:
    return Row(work, f"{ratio(seconds[1], seconds[0])}; {megabytes[1]:.0f} MB against {megabytes[0]:.0f} MB")


def observations(bench: Bench) -> Iterator[Row]:
    sizes = [bench.own(f"observations_{count}") for count in (120, 1200)]
    work = "1,200 observations against 120: two fits and 30 candidates"
    yield growth(work, [size["seconds"] for size in sizes], [size["megabytes"] for size in sizes])


def users(bench: Bench) -> Iterator[Row]:
    turns = [[bench.own(f"users_{count}") for count in (4096, 40960)] for _ in range(3)]
    sizes = [min(side, key=lambda size: size["seconds"]) for side in zip(*turns)]
    work = "40,960 users against 4,096: one policy of a batch"
    yield growth(work, [size["seconds"] for size in sizes], [size["megabytes"] for size in sizes])


def seeds(bench: Bench) -> Iterator[Row]:
    settings = ["methods=[sobol]", "budget.rounds=0", "budget.initial_offline=0", "budget.initial_online=1"]
    trivial = [word for setting in settings for word in ("--set", setting)]
    sizes = [bench.program(*study("hartmann6", "--seeds", count, *trivial)) for count in ("10000", "100000")]
    work = "100,000 trivial runs against 10,000"
    yield growth(work, [size.cpu_seconds for size in sizes], [size.megabytes for size in sizes])


def write_log(path: Path, rows: int) -> None:
    """Writes impressions of so many users and items that `profile` must sample both."""
    generator = random.Random(0)
    events = [",".join(str(int(generator.random() < 0.2)) for _ in range(6)) for _ in range(10_007)]
    with path.open("w") as file:
        file.write("user,item,click,like,comment,share,long_view,hide\n")
        file.writelines(f"{row // 10},{row % 1_000_003},{events[row % len(events)]}\n" for row in range(rows))


def log_rows(bench: Bench) -> Iterator[Row]:
    sizes = []
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log.csv"
        for rows in (10**7, 10**8):
            write_log(log, rows)
            sizes.append(bench.program("profile", str(log)))
    work = "`profile` on 100 million impressions against 10 million"
    yield growth(work, [size.cpu_seconds for size in sizes], [size.megabytes for size in sizes])


def methods(bench: Bench) -> Iterator[Row]:
    config = {
        "seeds": 5,
        "scenario": "hartmann6",
        "budget": {"initial_online": 2, "initial_offline": 0, "online_per_round": 1, "candidates": 0},
        "methods": [{"name": "sobol", "label": f"m{number}", "method_seed": number} for number in range(100)],
        "sweep": {"scenario.world_seed": list(range(30))},
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "config.yaml"
        path.write_text(json.dumps(config))
        usage = bench.program(*study(str(path)), out=Path(folder) / "out")
        size = (Path(folder) / "out/comparisons.csv").stat().st_size * 1e-6
    work = f"100 methods on 30 cells, with a `comparisons.csv` of {size:.0f} MB"
    yield Row(work, f"**{usage.megabytes:.0f} MB**, {duration(usage.cpu_seconds)}")


def compiling(bench: Bench) -> Iterator[Row]:
    def seconds(source: Path) -> float:
        with tempfile.TemporaryDirectory() as folder:
            configure = ["cmake", "--preset", "default", "-B", folder, "-DCMAKE_CXX_COMPILER_LAUNCHER="]
            subprocess.run(configure, cwd=source, stdout=subprocess.DEVNULL, check=True)
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run(["ninja", "-C", folder, "-j2", "mtbo_program"], stdout=subprocess.DEVNULL, check=True)
            return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    own = seconds(HERE.parents[1])
    measured = ratio(own, seconds(bench.previous.parent)) if bench.previous else duration(own)
    yield Row("Compiling the program, against release 1.1", measured)
