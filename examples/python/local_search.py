"""A method in 20 lines: steps around the best arm that was seen online."""

import numpy as np

import mtbo


class LocalSearch(mtbo.Method):
    def recommend(self) -> str:
        rows = self.observations.query("trial_type == 'online' and metric_name == @self.problem.objective.metric")
        self.best = rows.loc[(self.problem.objective.sign * rows["mean"]).idxmax()]
        return self.best["arm_name"]

    def ask(self, request: mtbo.Request) -> np.ndarray:
        lower, upper = np.array([(p.lower, p.upper) for p in self.problem.parameters]).T
        steps = self.rng.normal(0, 0.1, (request.count if request.source == "online" else 0, len(lower)))
        return np.clip(self.best[self.problem.names].to_numpy(float) + steps * (upper - lower), lower, upper)


if __name__ == "__main__":
    print(mtbo.run(scenario="currin", methods=["mtbo", "sobol", LocalSearch], seeds=10))
