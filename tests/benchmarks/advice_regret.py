#!/usr/bin/env python3
"""Compares the advice of `mtbo.fit` with picking the best row, in families of simulated experiments.

Each experiment has a control and 10 to 30 arms in three dimensions. Regret is the true value of the best arm
minus that of the chosen one, in standard errors of one result. The second table counts false claims in A/A tests.
Seeds below 1,000 are for development.
"""

import argparse
import dataclasses
import math
import random
import statistics
import warnings
from collections.abc import Callable

import mtbo
import pandas as pd

Point = list[float]
Truth = Callable[[random.Random, list[Point]], list[float]]
NAMES = ["x", "y", "z"]


def bowl(generator: random.Random, points: list[Point], depth: float = 8) -> list[float]:
    centre = [generator.uniform(0.1, 0.9) for _ in NAMES]
    return [-depth * math.dist(point, centre) ** 2 for point in points]


def unrelated(generator: random.Random, points: list[Point], sd: float = 2) -> list[float]:
    return [generator.gauss(0, sd) for _ in points]


def one_winner(generator: random.Random, points: list[Point]) -> list[float]:
    values = unrelated(generator, points, 0.3)
    values[generator.randrange(1, len(points))] += 10 ** generator.uniform(0.7, 2)
    return values


def better_control(generator: random.Random, points: list[Point], lead: float | None = None) -> list[float]:
    values = unrelated(generator, points, 0.3)
    values[0] += lead or 10 ** generator.uniform(1, 2)
    return values


def heavy_tailed(generator: random.Random, points: list[Point]) -> list[float]:
    return [2 * math.tan(math.pi * (generator.random() - 0.5)) for _ in points]


def ripples(generator: random.Random, points: list[Point]) -> list[float]:
    return [a + b for a, b in zip(bowl(generator, points, 30), unrelated(generator, points, 3))]


def cliff(generator: random.Random, points: list[Point]) -> list[float]:
    edge = generator.uniform(0.55, 0.85)
    return [10 * x if x < edge else -200 * x for x, _, _ in points]


def valley(generator: random.Random, points: list[Point]) -> list[float]:
    """Returns minus the logarithm of a Rosenbrock function, in units of a noise of 5%."""
    shift = generator.uniform(-0.5, 0.5)
    places = [[4 * value - 2 + shift for value in point] for point in points]
    losses = [0.1 + sum(100 * (b - a * a) ** 2 + (1 - a) ** 2 for a, b in zip(p, p[1:])) for p in places]
    return [-20 * math.log(loss) for loss in losses]


@dataclasses.dataclass
class Family:
    truth: Truth
    has_sem: bool = True
    # The results are then losses, exp(-value / 20).
    is_loss: bool = False
    # The level rises by this many standard errors with each run, and every fourth run is the control.
    drift: float = 0


FAMILIES = {
    "a smooth bowl": Family(bowl),
    "a smooth bowl, without sem": Family(bowl, has_sem=False),
    "unrelated to the parameters": Family(unrelated),
    "unrelated, without sem": Family(unrelated, has_sem=False),
    "one large winner": Family(one_winner),
    "a far better control": Family(better_control),
    "a control that is 4 better": Family(lambda generator, points: better_control(generator, points, 4)),
    "heavy-tailed": Family(heavy_tailed),
    "heavy-tailed, without sem": Family(heavy_tailed, has_sem=False),
    "a rough bowl": Family(ripples),
    "a rough bowl, without sem": Family(ripples, has_sem=False),
    "a slope that ends in a cliff": Family(cliff),
    "a loss that spans decades": Family(valley, is_loss=True),
    "decades, without sem": Family(valley, has_sem=False, is_loss=True),
    "a bowl with drift over runs": Family(bowl, drift=0.3),
}


def advise(generator: random.Random, family: Family, points: list[Point], values: list[float]) -> tuple[int, bool, int]:
    """Returns the arm that `fit` names, whether it calls that clear, and the arm of the best row."""
    order = list(range(len(points)))
    if family.drift:
        order = [arm for first in range(1, len(points), 3) for arm in [0, *order[first:][:3]]] + [0]
    rows, readings = [], []
    for run, arm in enumerate(order):
        readings.append(values[arm] + generator.gauss(0, 1) + family.drift * run)
        mean = math.exp(-readings[-1] / 20) if family.is_loss else readings[-1]
        sem = (mean / 20 if family.is_loss else 1) if family.has_sem else None
        rows.append([str(arm), run if family.drift else 0, "score", mean, sem, *points[arm]])
    problem = {
        "parameters": [{"name": name, "lower": 0, "upper": 1} for name in NAMES],
        "objective": {"metric": "score", "goal": "minimize" if family.is_loss else "maximize"},
        "status_quo": "0",
    }
    data = pd.DataFrame(rows, columns=["arm_name", "trial_index", "metric_name", "mean", "sem", *NAMES])
    advice = mtbo.fit(problem, data, threads=1).recommendation
    return int(advice.arm_name or 0), advice.evidence == "clear", order[readings.index(max(readings))]


def random_points(generator: random.Random, count: int) -> list[Point]:
    return [[0.5] * len(NAMES)] + [[round(generator.random(), 4) for _ in NAMES] for _ in range(count)]


def compare_families(seeds: range) -> None:
    print("| True values | Regret of `fit` | Of the best row | Difference | Harmful | Clear and better |")
    print("|---|---|---|---|---|---|")
    for name, family in FAMILIES.items():
        regrets, claims, harmful = [], [], 0
        for seed in seeds:
            generator = random.Random(f"{name} {seed}")
            points = random_points(generator, generator.randint(10, 30))
            values = family.truth(generator, points)
            chosen, is_clear, best_row = advise(generator, family, points, values)
            regrets.append((max(values) - values[chosen], max(values) - values[best_row]))
            harmful += values[chosen] <= values[0] - 3
            claims += [values[chosen] > values[0]] * is_clear
        ours, theirs = (statistics.fmean(column) for column in zip(*regrets))
        error = statistics.stdev(first - second for first, second in regrets) / math.sqrt(len(regrets))
        print(
            f"| {name} | {ours:.2f} | {theirs:.2f} | {ours - theirs:+.2f} ± {error:.2f} | {harmful} "
            f"| {sum(claims)} of {len(claims)} |",
            flush=True,
        )


def count_false_claims(seeds: range) -> None:
    print("\n| Arms in an A/A test | Called clear | Without sem |\n|---|---|---|")
    for count in (2, 3, 5, 10, 20, 50):
        shares = []
        for has_sem in (True, False):
            generators = (random.Random(f"A/A {count} {has_sem} {seed}") for seed in seeds)
            family = Family(unrelated, has_sem)
            found = [advise(one, family, random_points(one, count - 1), [0] * count)[1] for one in generators]
            shares.append(statistics.fmean(found))
        print(f"| {count} | {shares[0]:.1%} | {shares[1]:.1%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--experiments", type=int, default=300)
    parser.add_argument("--first-seed", type=int, default=1000)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    seeds = range(options.first_seed, options.first_seed + options.experiments)
    compare_families(seeds)
    count_false_claims(seeds)


if __name__ == "__main__":
    main()
