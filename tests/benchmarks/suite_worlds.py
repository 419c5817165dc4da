#!/usr/bin/env python3
"""Measures whether a suite's worlds differ, and are neither trivial nor hopeless.

Usage: PYTHONPATH=build/python suite_worlds.py suite|suite_2 FIGURE.svg. It takes about 10 CPU minutes.
"""

import sys
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import mtbo

SUITE = sys.argv[1]
FIRST_WORLD = {"suite": 1000, "suite_2": 8000}[SUITE]
PROFILED = {"profile": "kuairand", "online_users": 200000, "min_clicks": -2, "min_long_views": -2}
FAMILY: dict[str, Any] = {"diversity": 1} | (PROFILED | {"box_shift": 0.5} if SUITE == "suite_2" else {})
WORLDS = 20


class Ridge(mtbo.Method):
    """A linear model of each metric, from the online tests alone. It tests, and recommends, what that finds best."""

    def tell(self, observations: pd.DataFrame) -> None:
        online = self.observations.query("trial_type == 'online'")
        self.arms = online.drop_duplicates("arm_name").set_index("arm_name")[self.problem.names]
        values = online.pivot_table(index="arm_name", columns="metric_name", values="mean").loc[self.arms.index]
        inputs = self.features(self.arms.to_numpy())
        self.weights = np.linalg.solve(
            inputs.T @ inputs + 0.1 * np.eye(inputs.shape[1]), inputs.T @ values[self.problem.metrics].to_numpy()
        )

    def features(self, arms: np.ndarray) -> np.ndarray:
        return np.column_stack([np.full(len(arms), 10), arms - 0.5])

    def merit(self, arms: np.ndarray) -> np.ndarray:
        values = self.features(arms) @ self.weights
        bounds = np.array([constraint.at_least for constraint in self.problem.constraints])
        return values[:, 0] - self.penalty * np.maximum(0, bounds - values[:, 1:]).sum(axis=1)

    def ask(self, request: mtbo.Request) -> np.ndarray:
        arms = self.rng.uniform(size=(4000 if request.source == "online" else 0, len(self.problem.names)))
        return arms[np.argsort(-self.merit(arms))[: request.count]]

    def recommend(self) -> str:
        return self.arms.index[self.merit(self.arms.to_numpy()).argmax()]


def rank_correlations(**keys: float) -> np.ndarray:
    values = []
    for seed in range(FIRST_WORLD, FIRST_WORLD + WORLDS):
        world = mtbo.world("recommender", world_seed=seed, **FAMILY | keys)
        values.append(world.truth(world.problem.design(256)).msi)
    return pd.concat(values, axis=1).corr("spearman").to_numpy()[np.triu_indices(WORLDS, 1)]


def best_constant() -> np.ndarray:
    """Of the first 10 development worlds, by the cross-entropy method on the mean score."""
    worlds = [mtbo.world("recommender", world_seed=seed, **FAMILY) for seed in range(10)]
    rng, centre, spread = np.random.default_rng(0), np.full(10, 0.5), np.full(10, 0.25)
    best: tuple[float, np.ndarray] = (-1, centre)
    for _ in range(20):
        arms = np.clip(rng.normal(centre, spread, (150, 10)), 0, 1)
        scores = np.mean([world.score(arms) for world in worlds], axis=0)
        elite = arms[np.argsort(-scores)[:12]]
        centre, spread = elite.mean(axis=0), 0.3 * spread + 0.7 * elite.std(axis=0)
        best = max(best, (scores.max(), elite[0]), key=lambda pair: pair[0])
    print(f"The best single policy scores {best[0]:.2f} in its own worlds: {best[1].round(3).tolist()}")
    return best[1].round(3)


def main() -> None:
    shifted, unshifted = rank_correlations(), rank_correlations(box_shift=0)
    print(f"Median Spearman between worlds: {np.median(shifted):.2f}, and {np.median(unshifted):.2f} with box_shift 0")
    methods = ["online_only", "sobol", Ridge, {"name": "constant", "parameters": best_constant()}]
    worlds = mtbo.run(SUITE, methods=methods, seeds=range(FIRST_WORLD, FIRST_WORLD + 100)).worlds
    worlds["share"] = 100 * worlds.score / worlds.best_score
    print(worlds.groupby("method")[["score", "share"]].mean().round(2))
    print(worlds[["rho2", "best_score"]].agg(["min", "max"]).round(2))

    _, (alike, gains, shares) = plt.subplots(1, 3, figsize=(10, 2.8), constrained_layout=True)
    bins = np.linspace(-0.5, 1, 16)
    alike.hist(shifted, bins, label="diversity 1", color="#0072b2")
    alike.hist(unshifted, bins, label="with box_shift 0", histtype="step", color="black")
    alike.set(xlabel="Spearman correlation of two worlds", ylabel="pairs of worlds")
    alike.margins(y=0.4)
    alike.legend(frameon=False, loc="upper left")
    gains.scatter(worlds.rho2, worlds.best_score, color="#0072b2")
    gains.set(xlabel="the simulator's ρ²", ylabel="best known gain (%)", xlim=(0, 1), ylim=(0, None))
    shares.scatter(worlds.share, worlds.method, color="#0072b2", alpha=0.5)
    shares.set(xlabel="share of the best gain (%), by world", xlim=(-3, 100))
    plt.savefig(sys.argv[2], metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
