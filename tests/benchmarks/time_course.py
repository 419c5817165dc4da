#!/usr/bin/env python3
"""Holds the recommender's clock against the A/B tests of the ASOS dataset (Liu et al. 2021).

Usage: PYTHONPATH=build/python time_course.py [KEY=VALUE...], with keys of the scenario. It runs small changes of the
status quo for 45 days, which is the median length of those tests, and prints how well early readings foretell the last.
"""

import sys
from typing import Any

import numpy as np
import pandas as pd

import mtbo

LAST_DAY = 45
# A small change moves each parameter by this sd. Its effect is then about as large as its error after 14 days.
STEP = 0.03
ASOS_COVERAGE = {2: 0.86, 4: 0.87, 7: 0.90, 14: 0.77}


class SmallChanges(mtbo.Method):
    uses_simulators = False

    def plan(self, left: mtbo.Remainder) -> tuple[int, int]:
        return left.tests, 0

    def ask(self, request: mtbo.Request) -> Any:
        if request.round > 1:
            return request.running
        status_quo = self.observations[self.problem.names].to_numpy()[0]
        return np.clip(status_quo + STEP * self.rng.normal(size=(request.count, len(status_quo))), 0, 1)

    def recommend(self) -> None:
        return None


def main() -> None:
    keys = {key: float(value) for key, value in (word.split("=") for word in sys.argv[1:])}
    # Each arm has a control of its own, so that the series are independent.
    scenario = {"name": "recommender", "diversity": 1, "worlds": 10, "control_noise": False, **keys}
    budget = {"days": LAST_DAY, "days_per_round": 1, "slots": 20, "initial_offline": 0}
    rows = mtbo.run(scenario=scenario, budget=budget, methods=[SmallChanges], seeds=10).observations
    by_day = rows.pivot_table(["mean", "sem"], ["seed", "arm_name", "metric_name"], "days_running")
    last, last_sem = by_day["mean"][LAST_DAY], by_day["sem"][LAST_DAY]
    table = []
    for day, real_coverage in ASOS_COVERAGE.items():
        early, reach = by_day["mean"][day], 1.96 * np.sqrt(by_day["sem"][day] ** 2 - last_sem**2)
        table.append(
            {
                "day": day,
                "r2": early.corr(last) ** 2,
                "mse": ((early - last) ** 2).mean(),
                "mse_of_0": (last**2).mean(),
                "coverage": ((early - last).abs() <= reach).mean(),
                "asos_coverage": real_coverage,
            }
        )
    print(f"{len(by_day)} series\n{pd.DataFrame(table).round(2).to_string(index=False)}")


if __name__ == "__main__":
    main()
