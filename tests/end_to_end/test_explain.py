"""`mtbo explain` splits a run's regret, and shows its models."""

import itertools
import json
import shutil
import sys

from harness import QUICK, SMALL_WORLD, SOURCE, Case

LOSSES = ("search_loss", "selection_loss", "penalty_loss")
# This client recommends the highest measurement, whatever the constraints say.
GREEDY = """
import json, sys
open("started", "a").write("x")
seen = {}
for line in sys.stdin:
    message = json.loads(line)
    for row in message.get("observations", []):
        if row["trial_type"] == "online" and row["metric_name"] == "msi":
            seen[row["arm_name"]] = row["mean"]
    if message["type"] == "ask":
        print(json.dumps({"arms": []}), flush=True)
    if message["type"] == "recommend":
        print(json.dumps({"arm_name": max(seen, key=seen.get), "diagnostics": {"seen": len(seen)}}), flush=True)
"""


class Explain(Case):
    def explain(self, method, seed, *more, out="page"):
        return self.mtbo("explain", "runs", "--method", method, "--seed", seed, "--out", out, *more).stdout

    def figures(self, out="page"):
        return {path.stem for path in (self.folder / out / "figures").glob("*.svg")}

    def test_the_parts_of_an_outside_methods_regret_follow_from_its_observations(self):
        client = {"name": "external", "command": [sys.executable, self.write("greedy.py", GREEDY)]}
        config = {"seeds": 4, "budget": {"initial_online": 80, "rounds": 1}, "methods": [client]}
        self.study(json.dumps(config), "runs", *SMALL_WORLD)
        best = self.json("runs/manifest.json")["cells"][0]["survey"]["worlds"][0]["best_score"]
        penalties = []
        for seed in range(4):
            self.explain("external", seed, out=seed)
            arms = {}
            for row in self.rows("runs/observations.csv", seed=seed, trial_type="online"):
                arms.setdefault(row["arm_name"], {})[row["metric_name"]] = float(row["true_value"])
            violations = {
                name: sum(max(0, -8 - arm[m]) for m in ("clicks", "long_views")) for name, arm in arms.items()
            }
            attainable = max(arm["msi"] for name, arm in arms.items() if violations[name] == 0)
            last = self.rows(f"{seed}/explain.csv")[-1]
            gain = max(0, arms[last["recommended_arm"]]["msi"])
            penalties.append(min(gain, 2 * violations[last["recommended_arm"]]))
            for name, wanted in zip(LOSSES, (best - attainable, attainable - gain, penalties[-1])):
                self.assertAlmostEqual(float(last[name]), wanted)
            self.assertAlmostEqual(sum(float(last[name]) for name in LOSSES), float(last["regret"]))
        self.assertGreater(max(penalties), 0)
        self.assertEqual(self.text("started"), "xxxx")
        self.assertLessEqual({"simulated_msi", "constraint_clicks", "recorded_seen"}, self.figures("0"))
        self.assertNotIn("lengthscales", self.figures("0"))

    def test_a_built_in_method_shows_its_model_and_a_changed_run_is_named(self):
        self.study(QUICK, "runs")
        before = self.tables("runs")
        self.assertNotIn("no longer", self.explain("mtbo", 1))
        self.assertLessEqual({"predictions_hartmann", "coverage", "lengthscales", "rho", "slice_x6"}, self.figures())
        self.assertEqual(self.tables("runs"), before)
        simulated = self.rows("page/arms.csv", trial_type="offline")
        self.assertTrue(simulated and all(row["true.hartmann"] for row in simulated))
        self.refused("explain", "runs", "--method", "mtbo", "--seed", 2, "--out", "page", saying="never overwritten")
        self.refused("explain", "runs", "--method", "mtbo", "--seed", 2, "--out", "runs", saying="never overwritten")
        self.refused("explain", "runs", "--method", "mtb", "--seed", 2, "--out", "new", saying="did you mean 'mtbo'")
        self.refused("explain", "runs", "--method", "mtbo", "--seed", 9, "--out", "new", saying="0-3")
        manifest = self.text("runs/manifest.json")
        self.write("runs/manifest.json", manifest.replace('"method_seed": 0', '"method_seed": 1'))
        self.assertIn("no longer agree", self.explain("mtbo", 1, out="changed"))

    def test_the_search_loss_of_a_shortlist_is_that_of_the_best_one_tested(self):
        self.study("seeds: 1\nscenario: branin_currin\nbudget: {shortlist: 2, rounds: 3}\nmethods: [adaptive]", "runs")
        self.explain("adaptive", 0)
        tested = self.rows("page/arms.csv", trial_type="online")
        gains = [(max(0, 18 - float(row["true.branin"])), max(0, 6 - float(row["true.currin"]))) for row in tested]
        best = max(a * b + c * d - min(a, c) * min(b, d) for (a, b), (c, d) in itertools.combinations(gains, 2))
        last = self.rows("page/explain.csv")[-1]
        self.assertAlmostEqual(float(last["score"]) + float(last["selection_loss"]), best)
        self.assertIn("trade_off_currin", self.figures())

    def test_every_kind_of_budget_and_old_folders_can_be_explained(self):
        budgets = ["{cost: 9}", "{tests: 8, rounds: 2, simulations: 20}", "{days: 6, slots: 3}"]
        scenarios = ", ".join(f"{{name: currin, label: c{i}, budget: {budget}}}" for i, budget in enumerate(budgets))
        self.study(f"seeds: 1\nscenarios: [{scenarios}]\nmethods: [auto]", "runs")
        self.refused("explain", "runs", "--seed", 0, "--out", "page", saying="--where scenario=c0")
        for i in range(3):
            self.assertNotIn("no longer", self.explain("auto", 0, "--where", f"scenario=c{i}", out=i))
            self.assertIn("lengthscales", self.figures(str(i)))
            trace = self.rows("runs/trace.csv", scenario=f"c{i}")
            self.assertEqual([row["regret"] for row in self.rows(f"{i}/explain.csv")], [row["regret"] for row in trace])
        for old, method in (("version_1/optimization", "mtbo"), ("version_2/python_scenario", "sobol")):
            shutil.rmtree(self.folder / "runs")
            shutil.copytree(SOURCE / "tests/formats" / old, self.folder / "runs")
            self.explain(method, 0, out=method)
            self.assertIn("measured_against_true", self.figures(method))
