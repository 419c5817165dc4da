"""Scores, costs and verdicts that default settings must get right."""

import json
import shutil
import sys

from harness import SOURCE, Case

HEADER = "arm_name,trial_type,trial_index,metric_name,mean,x"
# It always recommends the first online arm that it is told of, and takes its other arms from a module.
CLIENT = """
import json, sys
import helper
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "ask":
        print(json.dumps({"arms": [{"x1": helper.arm()}]}), flush=True)
    elif message["type"] == "recommend":
        print(json.dumps({"arm_name": None}), flush=True)
"""


class Scores(Case):
    def table(self, lines, methods, out, budget=None, seeds=3, **more):
        problem = {"parameters": [{"name": "x", "lower": 0, "upper": 1}], "objective": {"metric": "f"}, **more}
        files = {
            "problem": self.write("p.yaml", json.dumps(problem)),
            "data": self.write("d.csv", "\n".join([HEADER, *lines])),
        }
        config = {"seeds": seeds, "scenario": {"name": "table", **files}, "methods": methods, "budget": budget or {}}
        self.said = self.study(json.dumps(config), out).stderr
        return self.json(f"{out}/manifest.json")["cells"][0]["survey"]["worlds"][0]

    def finals(self, out):
        return {(row["method"], row["seed"]): row for row in self.rows(f"{out}/trace.csv")}

    def test_a_constraints_units_change_no_arm_and_no_score(self):
        methods = ["auto", "mtbo", "mf_kg", {"name": "constant", "parameters": [1]}]
        for factor in (2**-10, 1, 2**10):
            lines = [
                f"a{i},{source},0,{metric},{value},{i / 50}"
                for i in range(51)
                for source in ("online", "offline")
                for metric, value in (("f", i / 5), ("c", factor * i / 4096))
            ]
            bound = [{"metric": "c", "at_most": factor * 35 / 4096}]
            budget = {"initial_online": 3, "initial_offline": 5, "online_per_round": 2}
            # The feasible arms run from 0 to 7, so their median is 3.5.
            self.assertEqual(self.table(lines, methods, f"{factor}", budget, constraints=bound)["best_score"], 3.5)
            self.assertEqual(self.text(f"{factor}/trace.csv"), self.text(f"{2**-10}/trace.csv"))
        for (method, _), last in self.finals("1").items():
            if method == "auto":
                self.assertEqual(last["normalized_score"], "1")
            self.assertTrue(last["recommended_feasible"] == "1" or float(last["normalized_score"]) < 1)

    def test_a_barely_infeasible_arm_scores_below_the_best_feasible_one(self):
        arms = [(0, 0, 0), (0.1, 0, 0.5), (0.2, 0, 9), (0.3, 1, 0.9), (0.4, -1, 30), (1, 10, 1.0001)]
        lines = [
            f"a{x},{s},0,{m},{v},{x}"
            for x, f, c in arms
            for s in ("online", "offline")
            for m, v in (("f", f), ("c", c))
        ]
        method = [{"name": "constant", "parameters": [1]}]
        self.table(lines, method, "out", {"initial_online": 1}, constraints=[{"metric": "c", "at_most": 1}])
        for last in self.finals("out").values():
            self.assertEqual(last["recommended"], "10")
            self.assertTrue(0.9 < float(last["normalized_score"]) < 1 and float(last["online_regret"]) > 0)

    def test_a_relative_bound_scores_alike_with_the_status_quo_in_the_pool_or_not(self):
        scores = []
        for x in ("0", ""):
            arms = [("control", x, 10, 2000), *((f"a{i}", i / 16, 10 + i, 2000 - i**3 / 5) for i in range(1, 13))]
            lines = [
                f"{n},{s},0,{m},{v},{at}"
                for n, at, f, c in arms
                for s in ("online", "offline")
                for m, v in (("f", f), ("c", c))
            ]
            keys = {"status_quo": "control", "constraints": [{"metric": "c", "at_least": -5.1, "relative": True}]}
            self.table(lines, [{"name": "constant", "parameters": [0.5]}], f"at{x}", {"initial_online": 1}, 1, **keys)
            scores.append(float(self.finals(f"at{x}")["constant", "0"]["score"]))
        self.assertTrue(0 < scores[0] < 7)
        self.assertAlmostEqual(*scores)

    def test_a_table_takes_out_the_levels_of_its_trials(self):
        results = [
            ("control", 0, 100, 0),
            ("a", 0, 105, 0.2),
            ("control", 1, 120, 0),
            ("b", 1, 118, 0.4),
            ("c", 1, 121, 0.6),
        ]
        lines = [f"{name},online,{trial},f,{value},{x}" for name, trial, value, x in results]
        lines += [f"{name},offline,2,f,{x},{x}" for name, trial, _, x in results[1:]] + ["lone,online,1,f,119,0.9"]
        world = self.table(lines, ["sobol"], "out", {"rounds": 0}, 8, status_quo="control")
        self.assertEqual((world["baseline"], world["best_score"]), (120, 5))
        self.assertIn("1 of 5 arms", self.said)
        for seed in range(8):
            tested = [row["x"] for row in self.rows("out/observations.csv", seed=seed, trial_type="online")]
            self.assertEqual(sorted(tested), ["0", "0.2", "0.4", "0.6"])

    def test_a_table_levels_a_trial_that_only_a_later_one_links_to_the_control(self):
        results = [("control", 0, 100, 0), ("a", 0, 105, 0.2), ("c", 1, 118, 0.4), ("d", 1, 110, 0.6)]
        results += [("d", 2, 140, 0.6), ("control", 2, 150, 0)]
        lines = [f"{name},online,{trial},f,{value},{x}" for name, trial, value, x in results]
        lines += [f"{name},offline,3,f,{x},{x}" for name, _, _, x in results[:4]]
        world = self.table(lines, ["sobol"], "out", {"rounds": 0}, 1, status_quo="control")
        self.assertEqual((world["baseline"], world["best_score"]), (150, 5))

    def test_screen_tests_on_until_it_can_judge_its_simulator(self):
        lines = [
            f"a{i},{source},0,f,{sign * i},{i / 60}"
            for i in range(61)
            for source, sign in (("online", 1), ("offline", -1))
        ]
        for out, budget in (("rounds", {"online_per_round": 2, "rounds": 4}), ("cost", {"cost": 11})):
            self.table(lines, ["screen"], out, {"initial_online": 2, **budget})
            for last in self.finals(out).values():
                self.assertEqual(last["num_offline"], "20")
                self.assertGreater(float(last["normalized_score"]), 0.9)

    def test_a_method_pays_only_for_the_sources_that_it_uses(self):
        scenario = {"name": "gp_sample", "simulators": [{"name": "a", "cost": 0.125}, {"name": "b", "cost": 0.25}]}
        config = {"seeds": 1, "scenario": scenario, "methods": ["online_only", "sobol", "mtbo", "target_aware"]}
        budget = {"initial_online": 4, "initial_offline": 8, "rounds": 0}
        self.study(json.dumps({**config, "budget": budget}), "rounds")
        self.assertEqual([last["cost"] for last in self.finals("rounds").values()], ["4", "4", "5", "7"])
        self.study(json.dumps({**config, "budget": {**budget, "cost": 9}}), "cost")
        self.assertEqual(self.finals("cost")["online_only", "0"]["num_online"], "9")

    def test_equal_cost_drops_no_round_and_leaves_out_what_it_cannot_match(self):
        dear = {"name": "mtbo", "label": "dear", "budget": {"initial_online": 30}}
        longer = {"name": "sobol", "label": "longer", "budget": {"rounds": 6}}
        self.study(
            json.dumps({"seeds": 3, "scenario": "hartmann6", "methods": ["mtbo", dear, longer, "online_only"]}), "out"
        )
        found = {row["method"]: row for row in self.rows("out/equal_cost.csv")}
        (final,) = self.rows("out/comparisons.csv", method="mtbo", versus="online_only", measure="score")
        self.assertEqual(found["mtbo"]["difference"], final["difference"])
        self.assertEqual({name: row["method_cost"] for name, row in found.items()}, {"mtbo": "21.6", "longer": "20"})

    def test_the_gate_fails_a_weak_method_that_stops_working(self):
        # On this scenario the margin is 5, and the better arm gains less than that.
        for out, radius in (("before", 0.102), ("after", 0.1)):
            arm = [radius, 25050, 89335, 1050, 89.55, 760, 1400, 10950]
            method = {"name": "constant", "parameters": arm}
            self.study(json.dumps({"seeds": 5, "scenario": "borehole", "methods": [method]}), out)
        self.assertTrue(0 < float(self.finals("before")["constant", "0"]["score"]) < 5)
        self.mtbo("compare", "before", "after", status=1)
        self.mtbo("compare", "before", "after", "--margin", 5)
        for out in ("before", "after"):
            self.mtbo("compare", out, out)

    def test_the_problem_file_of_20_simulators_is_readable(self):
        scenario = {"name": "forrester", "simulators": [{"name": f"s{k}"} for k in range(20)]}
        self.study(json.dumps({"seeds": 1, "scenario": scenario, "methods": ["sobol"]}), "out")
        self.mtbo("suggest", "out/problems/forrester.yaml", "--for", "s19", "-n", 1)
        self.mtbo("merge", "out", "--out", "merged", "--no-report")

    def test_a_joint_report_names_folders_by_the_end_of_their_paths(self):
        for out, kernel in (("a/x/out", "rbf"), ("b/x/out", "matern52")):
            self.study(
                json.dumps({"seeds": 2, "scenario": "forrester", "methods": [{"name": "mtbo", "kernel": kernel}]}), out
            )
        self.mtbo("report", self.folder / "a/x/out", self.folder / "b/x/out", "--out", "paper")
        self.assertEqual(
            {row["method"] for row in self.rows("paper/summary.csv")}, {"mtbo (a/x/out)", "mtbo (b/x/out)"}
        )
        for path in (self.folder / "paper").rglob("*.*"):
            self.assertNotIn(str(self.folder).encode(), path.read_bytes(), path)

    def test_a_folder_notices_a_change_in_a_module_that_a_client_imports(self):
        command = [sys.executable, "-B", self.write("client.py", CLIENT)]
        config = json.dumps(
            {"seeds": 1, "scenario": "forrester", "methods": [{"name": "external", "command": command}]}
        )
        self.write("helper.py", "def arm(): return 0.25")
        self.study(config, "out")
        self.write("helper.py", "def arm(): return 1 / 4")
        self.study(config, "out", "--seeds", 2)
        self.write("helper.py", "def arm(): return 0.75")
        self.refused("run", "study.yaml", "--out", "out", saying="other results")
        self.write("helper.py", "from random import random as arm")
        self.study(config, "random")
        self.study(config, "random", "--seeds", 2)

    def test_an_old_folder_without_a_simulator_keeps_its_regrets(self):
        shutil.copytree(SOURCE / "tests/formats/version_2/python_scenario", self.folder / "old")
        before = [row["regret"] for row in self.rows("old/trace.csv")]
        for _ in range(2):
            self.mtbo("report", "old")
            self.assertEqual([row["regret"] for row in self.rows("old/trace.csv")], before)
