#!/usr/bin/env python3
"""An outside optimizer that needs only the standard library: random steps from the best arm so far."""

import json
import random
import sys
from typing import Any

Json = dict[str, Any]


def best_arm(problem: Json, arms: dict[str, Json]) -> str | None:
    """The arm with the best online reading among those that read as feasible."""
    sign = 1 if problem["objective"]["goal"] == "maximize" else -1

    def feasible(means: Json) -> bool:
        return all(
            rule.get("at_least", float("-inf")) <= means[rule["metric"]] <= rule.get("at_most", float("inf"))
            for rule in problem["constraints"]
        )

    names = [name for name, arm in arms.items() if feasible(arm["means"])]
    metric = problem["objective"]["metric"]
    return max(names, key=lambda name: sign * arms[name]["means"][metric]) if names else None


def step(problem: Json, centre: Json | None) -> Json:
    arm = {}
    for parameter in problem["parameters"]:
        name, lower, upper = parameter["name"], parameter["lower"], parameter["upper"]
        value = random.gauss(centre[name], 0.15 * (upper - lower)) if centre else random.uniform(lower, upper)
        arm[name] = min(upper, max(lower, value))
    return arm


def main() -> None:
    problem: Json = {}
    arms: dict[str, Json] = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            problem = message
            random.seed(message["seed"])
        elif message["type"] == "tell":
            for row in message["observations"]:
                if row["trial_type"] == "online":
                    arm = arms.setdefault(row["arm_name"], {"parameters": row["parameters"], "means": {}})
                    arm["means"][row["metric_name"]] = row["mean"]
        elif message["type"] == "ask":
            best = best_arm(problem, arms)
            count = message["count"] if message["trial_type"] == "online" else 0
            batch = [step(problem, arms[best]["parameters"] if best else None) for _ in range(count)]
            print(json.dumps({"arms": batch}), flush=True)
        elif message["type"] == "recommend":
            print(json.dumps({"arm_name": best_arm(problem, arms)}), flush=True)
        elif message["type"] == "stop":
            return


if __name__ == "__main__":
    main()
