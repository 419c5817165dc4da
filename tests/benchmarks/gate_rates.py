#!/usr/bin/env python3
"""Measures the error rates of `mtbo compare` at the size of the `regression` config.

A pool of real runs differs only in method_seed. Each trial gives every seed two different runs
from the pool, one as baseline and one as candidate, and asks the program for its verdict.
"""

import argparse
import collections
import csv
import json
import pathlib
import random
import subprocess
import tempfile

Row = dict[str, str]
VERDICTS = {0: "pass", 1: "regression", 3: "inconclusive"}


def final_rows(pool: pathlib.Path) -> list[list[Row]]:
    """For each scenario and seed, the last round of each of its runs."""
    runs: dict[tuple[str, str], dict[str, Row]] = collections.defaultdict(dict)
    with open(pool / "trace.csv", newline="") as file:
        for row in csv.DictReader(file):
            runs[row["scenario"], row["seed"]][row["method"]] = row | {"method": "0"}
    return [list(by_method.values()) for by_method in runs.values()]


def write_side(folder: pathlib.Path, manifest: str, rows: list[Row]) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "manifest.json").write_text(manifest)
    with open(folder / "trace.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/mtbo")
    parser.add_argument("--pool", type=pathlib.Path, default="results/gate_pool")
    parser.add_argument("--trials", type=int, default=1000)
    options = parser.parse_args()
    methods = json.dumps([{"name": "mtbo", "label": str(seed), "method_seed": seed} for seed in range(10)])
    run = [options.program, "run", "regression", "--out", options.pool, "--no-report", "--set", f"methods={methods}"]
    subprocess.run(run, check=True, stdout=subprocess.DEVNULL)
    manifest = json.loads((options.pool / "manifest.json").read_text())
    for cell in manifest["cells"]:
        del cell["methods"][1:]
    pool = final_rows(options.pool)
    generator = random.Random(0)
    losses = [("", 0.0)] + [(cell["scenario"], 2 * cell["margin"]) for cell in manifest["cells"]]
    print("| Change | " + " | ".join(VERDICTS.values()) + " |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        sides = [pathlib.Path(scratch, name) for name in ("baseline", "candidate")]
        for scenario, loss in losses:
            counts: collections.Counter[str] = collections.Counter()
            for _ in range(options.trials):
                pairs = [generator.sample(runs, 2) for runs in pool]
                changed = [
                    row | {"score": str(float(row["score"]) - loss)} if row["scenario"] == scenario else row
                    for _, row in pairs
                ]
                write_side(sides[0], json.dumps(manifest), [row for row, _ in pairs])
                write_side(sides[1], json.dumps(manifest), changed)
                done = subprocess.run([options.program, "compare", *sides], stdout=subprocess.DEVNULL)
                counts[VERDICTS[done.returncode]] += 1
            shares = " | ".join(f"{counts[verdict] / options.trials:.1%}" for verdict in VERDICTS.values())
            print(f"| {f'a loss of {loss} on {scenario}' if scenario else 'harmless'} | {shares} |")


if __name__ == "__main__":
    main()
