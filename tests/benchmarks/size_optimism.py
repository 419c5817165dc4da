#!/usr/bin/env python3
"""Compares the error that `mtbo size` predicts with the error of real fits, on worlds that are drawn from a GP.

`size` is told the true correlation and noise. Each fit has every offline row and the first few online ones, and
predicts the true values of the other online arms.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from advice_on_tables import predict, read_rows, write_rows

RHO, NOISE, OFFLINE, ONLINE = 0.8, 0.1, 100, (8, 32)


def errors_in_world(program: str, world: int, folder: Path) -> list[tuple[float, float]]:
    """Returns the predicted and the real error at each number of online tests."""

    def call(*words: str) -> None:
        subprocess.run([program, *words], cwd=folder, check=True, capture_output=True)

    config = {
        "seeds": 1,
        "scenario": {"name": "gp_sample", "constraints": 0, "rho": RHO, "online_noise": NOISE, "world_seed": world},
        "budget": {"rounds": 0, "initial_online": 300, "initial_offline": OFFLINE},
        "methods": ["simulator_only"],
    }
    (folder / "study.yaml").write_text(json.dumps(config))
    call("run", "study.yaml", "--out", "study", "--no-report")
    rows = read_rows(folder / "study/observations.csv")
    truth = {row["arm_name"]: float(row["true_value"]) for row in rows if row["trial_type"] == "online"}
    for row in rows:
        for column in ("scenario", "method", "seed", "round", "true_value"):
            del row[column]

    write_rows(folder / "offline.csv", [row for row in rows if row["trial_type"] != "online"])
    (problem,) = (folder / "study/problems").iterdir()
    flags = ["--rho2", str(RHO**2), "--online-noise", str(NOISE), "--target-mse", "0.1", "--out", "size"]
    call("size", str(problem), "offline.csv", *flags)
    sizes = read_rows(folder / "size/size.csv")
    expected = {int(row["num_online"]): float(row["mse"]) for row in sizes if int(row["num_offline"]) == OFFLINE}

    errors = []
    for count in ONLINE:
        known = list(truth)[:count]
        held = [row for row in predict(program, rows, known) if row["arm_name"] not in known]
        error = statistics.fmean((float(row["mean"]) - truth[row["arm_name"]]) ** 2 for row in held)
        errors.append((expected[count], error / statistics.variance(truth.values())))
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default="build/mtbo")
    parser.add_argument("--worlds", type=int, default=40)
    options = parser.parse_args()
    worlds = []
    for world in range(1000, 1000 + options.worlds):
        with tempfile.TemporaryDirectory() as folder:
            worlds.append(errors_in_world(str(options.program.resolve()), world, Path(folder)))
    print("| Online tests | Mean MSE that `size` predicts | Of real fits |\n|---|---|---|")
    for count, pairs in zip(ONLINE, zip(*worlds)):
        expected, real = map(statistics.fmean, zip(*pairs))
        print(f"| {count} | {expected:.3f} | {real:.3f} |")


if __name__ == "__main__":
    main()
