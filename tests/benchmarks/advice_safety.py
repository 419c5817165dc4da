#!/usr/bin/env python3
"""Measures how often arms that `mtbo fit` calls 95% feasible are so, in simulated experiments.

Each has three trials whose levels drift, wild values among its rows, and a guardrail relative to the control.
"""

import argparse
import csv
import json
import math
import pathlib
import random
import subprocess
import tempfile
from collections.abc import Callable

BOUND = -2


def random_surface(generator: random.Random, dimensions: int) -> Callable[[list[float]], float]:
    """Smooth, with an sd of about 1."""
    waves = [([generator.gauss(0, 2.5) for _ in range(dimensions)], generator.uniform(0, 7)) for _ in range(8)]
    return lambda x: sum(math.cos(sum(a * b for a, b in zip(slopes, x)) + phase) for slopes, phase in waves) / 2


def simulate(folder: pathlib.Path, seed: int, wild_share: float) -> tuple[dict[str, bool], set[tuple[str, str, int]]]:
    """Writes the two files. Gives whether each arm is feasible, and the wild rows."""
    generator = random.Random(seed)
    names = [f"x{j}" for j in range(generator.randint(1, 4))]
    gain, harm = (random_surface(generator, len(names)) for _ in range(2))
    control = [0.5] * len(names)
    noise = generator.uniform(0.1, 1)
    lines = [["arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem", *names]]
    feasible, wild = {}, set()
    for trial in range(3):
        level = 100 * math.exp(generator.gauss(0, 0.25))
        arms = {f"{trial}_{i}": [round(generator.random(), 4) for _ in names] for i in range(generator.randint(6, 12))}
        for name, x in ({"control": control} | arms).items():
            # What gains also harms, so the best arms lie near the bound.
            change = 2 * (harm(x) - harm(control)) - 1.5 * (gain(x) - gain(control))
            feasible[name] = change >= BOUND
            for metric, percent in (("score", 3 * gain(x)), ("clicks", change)):
                mean = level * (1 + (percent + generator.gauss(0, noise)) / 100)
                if generator.random() < wild_share:
                    mean += level * generator.choice([-1, 1]) * 10 ** generator.uniform(-1, 2)
                    wild.add((name, metric, trial))
                lines.append([name, "online", str(trial), metric, *map(str, [mean, level * noise / 100, *x])])
    problem = {
        "parameters": [{"name": name, "lower": 0, "upper": 1} for name in names],
        "objective": {"metric": "score"},
        "constraints": [{"metric": "clicks", "at_least": BOUND, "relative": True}],
        "status_quo": "control",
    }
    (folder / "problem.yaml").write_text(json.dumps(problem))
    (folder / "data.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    return feasible, wild


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=pathlib.Path, default="build/mtbo")
    parser.add_argument("--experiments", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--wild-share", type=float, default=0.02)
    options = parser.parse_args()
    shares: dict[str, list[bool]] = {
        name: []
        for name in ("safe arms feasible", "safe recommendations feasible", "wild rows doubted", "doubted rows wild")
    }
    for seed in range(options.first_seed, options.first_seed + options.experiments):
        with tempfile.TemporaryDirectory() as name:
            folder = pathlib.Path(name)
            feasible, wild = simulate(folder, seed, options.wild_share)
            command = [options.program.resolve(), "fit", "problem.yaml", "data.csv", "--out", "out"]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            result = json.loads((folder / "out/fit.json").read_text())
            with open(folder / "out/arms.csv", newline="") as file:
                safe = [row["arm_name"] for row in csv.DictReader(file) if float(row["probability_feasible"]) >= 0.95]
        doubted = {
            (row["arm_name"], metric, row["trial_index"])
            for metric, found in result["metrics"].items()
            for row in found["doubted"]
        }
        shares["safe arms feasible"] += [feasible[arm] for arm in safe]
        shares["safe recommendations feasible"] += [
            feasible[arm] for arm in safe if arm == result["recommendation"]["arm_name"]
        ]
        shares["wild rows doubted"] += [row in doubted for row in wild]
        shares["doubted rows wild"] += [row in wild for row in doubted]
    for name, hits in shares.items():
        print(f"{name}: {sum(hits)} of {len(hits)}")


if __name__ == "__main__":
    main()
