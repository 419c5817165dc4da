"""More offline rows than an exact GP takes."""

import json
import math
import random

from harness import Case

PROBLEM = {
    "parameters": [{"name": name, "lower": 0, "upper": 1} for name in "ab"],
    "objective": {"metric": "y", "goal": "maximize"},
}


def hill(a, b):
    return math.exp(-20 * ((a - 0.3) ** 2 + (b - 0.6) ** 2))


class LargeData(Case):
    def files(self, online, offline):
        generator = random.Random(0)
        lines = ["arm_name,trial_type,trial_index,metric_name,mean,sem,a,b"]
        for i in range(online + offline):
            a, b = generator.random(), generator.random()
            # One offline row says little, so only their number finds the hill.
            source, value, sem = ("online,0", hill(a, b), 0.01) if i < online else ("offline,1", 2 * hill(a, b), 0.5)
            lines.append(f"arm{i},{source},y,{generator.gauss(value, sem)},{sem},{a},{b}")
        return self.write("problem.yaml", json.dumps(PROBLEM)), self.write("data.csv", "\n".join(lines))

    def test_advice_uses_every_row_and_says_how(self):
        files = self.files(25, 8000)
        arms = self.write("arms.csv", "arm_name,a,b\npeak,0.3,0.6\n")
        done = self.mtbo("fit", *files, "--predict", arms, "--out", "fit")
        self.assertIn("inducing points", done.stdout)
        # Two online arms lie on the hill, far from the rest, and the simulator foresees them.
        self.assertNotIn("doubted", done.stderr)
        (peak,) = self.rows("fit/predictions.csv", arm_name="peak")
        self.assertAlmostEqual(float(peak["mean"]), 1, delta=0.1)
        for method in ("adaptive", "auto"):
            done = self.mtbo("suggest", *files, "--for", "online", "-n", "1", "--method", method)
            self.assertIn("inducing points", done.stderr)
            (arm,) = self.rows(self.write("batch.csv", done.stdout))
            self.assertGreater(hill(float(arm["a"]), float(arm["b"])), 0.85)
        sized = self.mtbo("size", *files, "--rho2", "0.9", "--online-noise", "0.1", "--target-mse", "0.1")
        self.assertIn("taken as repeats", sized.stdout)

    def test_small_data_are_exact(self):
        self.assertNotIn("inducing points", self.mtbo("fit", *self.files(10, 800), "--out", "fit").stdout)

    def test_each_source_has_its_limit(self):
        self.refused("fit", *self.files(3001, 0), "--out", "fit", saying="limit of 3000")
        self.refused("fit", *self.files(5, 100001), "--out", "fit", saying="limit of 100000")

    def test_methods_take_a_large_design(self):
        budget = "budget: {initial_online: 6, initial_offline: 3200, rounds: 1, candidates: 4, online_per_round: 2}"
        done = self.study(f"seeds: 1\nscenario: currin\n{budget}\nmethods: [mtbo, auto, simulator_only]", "out")
        self.assertIn("inducing points", done.stderr)
        best = float(self.rows("out/worlds.csv")[0]["best_score"])
        for method in ("mtbo", "auto", "simulator_only"):
            self.assertGreater(float(self.rows("out/trace.csv", method=method)[-1]["score"]), 0.8 * best)
