#!/usr/bin/env python3
"""Measures `mtbo fit` on a real long table, against a straight line through each arm's offline value.

Each split keeps a few random online arms and every offline row, and predicts the other arms that both sources ran.
"""

import argparse
import collections
import csv
import json
import pathlib
import random
import statistics
import subprocess
import tempfile

Row = dict[str, str]
LONG = ("arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem")


def read_rows(path: pathlib.Path) -> list[Row]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: pathlib.Path, rows: list[Row]) -> None:
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def problem_of(rows: list[Row]) -> str:
    columns = {name: [float(row[name]) for row in rows] for name in rows[0] if name not in LONG}
    parameters = [{"name": name, "lower": min(values), "upper": max(values)} for name, values in columns.items()]
    return json.dumps({"parameters": parameters, "objective": {"metric": rows[0]["metric_name"]}})


def predict(program: str, rows: list[Row], known: list[str]) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        (folder / "problem.yaml").write_text(problem_of(rows))
        write_rows(
            folder / "data.csv", [row for row in rows if row["trial_type"] != "online" or row["arm_name"] in known]
        )
        write_rows(folder / "arms.csv", [row for row in rows if row["trial_type"] == "online"])
        command = [program, "fit", "problem.yaml", "data.csv", "--predict", "arms.csv", "--out", "out"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return read_rows(folder / "out/predictions.csv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=pathlib.Path)
    parser.add_argument("--program", type=pathlib.Path, default="build/mtbo")
    parser.add_argument("--online", type=int, default=15)
    parser.add_argument("--splits", type=int, default=20)
    parser.add_argument("--first-split", type=int, default=1000)
    options = parser.parse_args()
    rows = read_rows(options.table)
    values = {(row["trial_type"], row["metric_name"], row["arm_name"]): float(row["mean"]) for row in rows}
    paired = sorted(
        {arm for source, metric, arm in values if ("offline", metric, arm) in values and source == "online"}
    )
    found: dict[str, list[tuple[float, float, float]]] = collections.defaultdict(list)
    for split in range(options.first_split, options.first_split + options.splits):
        known = random.Random(split).sample(paired, options.online)
        predictions = predict(str(options.program.resolve()), rows, known)
        for metric in sorted({row["metric_name"] for row in rows}):
            slope, intercept = statistics.linear_regression(
                *([values[source, metric, arm] for arm in known] for source in ("offline", "online"))
            )
            held = [
                row
                for row in predictions
                if row["metric_name"] == metric and row["arm_name"] in set(paired) - set(known)
            ]
            truth = [values["online", metric, row["arm_name"]] for row in held]
            line = [intercept + slope * values["offline", metric, row["arm_name"]] for row in held]
            fit_error, line_error = (
                statistics.fmean((mean - value) ** 2 for mean, value in zip(means, truth)) / statistics.variance(truth)
                for means in ([float(row["mean"]) for row in held], line)
            )
            inside = [
                float(row.get("result_low", "nan")) <= y <= float(row.get("result_high", "nan"))
                for row, y in zip(held, truth)
            ]
            found[metric].append((fit_error, line_error, statistics.fmean(inside)))
    print("| Metric | Median MSE of `fit` | Of the line | New results inside: mean, median |\n|---|---|---|---|")
    for metric, splits in found.items():
        errors, line_errors, shares = zip(*splits)
        print(
            f"| `{metric}` | {statistics.median(errors):.4f} | {statistics.median(line_errors):.4f} "
            f"| {statistics.fmean(shares):.1%}, {statistics.median(shares):.1%} |"
        )


if __name__ == "__main__":
    main()
