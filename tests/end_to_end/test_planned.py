"""The budget of tests, under which a method plans its rounds, and the strict score."""

import collections
import json
import sys

from harness import Case

BUDGET = {"tests": 10, "rounds": 3, "simulations": 20}
PLANNER = """
import json, random, sys
random.seed(0)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "plan":
        print(json.dumps(json.loads(sys.argv[1])), flush=True)
    elif message["type"] == "start":
        name = message["parameters"][0]["name"]
    elif message["type"] == "ask":
        print(json.dumps({"arms": [{name: random.random()} for _ in range(message["count"])]}), flush=True)
    elif message["type"] == "recommend":
        print('{"arm_name": null}', flush=True)
"""


class Planned(Case):
    def study(self, methods, scenario="hartmann6", budget=BUDGET, seeds=1):
        config = {"scenario": scenario, "methods": methods, "budget": budget, "seeds": seeds}
        return "run", self.write("study.yaml", json.dumps(config)), "--out", "out", "--no-report"

    def counts(self, method):
        rows = self.rows("out/trace.csv", method=method)
        return [(int(row["num_online"]), int(row["num_offline"])) for row in rows]

    def planner(self, label, answer):
        command = [sys.executable, str(self.write("planner.py", PLANNER)), json.dumps(answer)]
        return {"name": "external", "label": label, "command": command, "plans": True}

    def test_a_method_that_does_not_plan_gets_equal_rounds(self):
        self.mtbo(*self.study(["mtbo", "adaptive", "online_only", "advisor"]))
        for method in ("mtbo", "adaptive", "advisor"):
            self.assertEqual(self.counts(method), [(0, 0), (4, 7), (7, 14), (10, 20)])
        self.assertEqual(self.counts("online_only"), [(0, 0), (4, 0), (7, 0), (10, 0)])
        first = collections.defaultdict(list)
        for row in self.rows("out/observations.csv", round="1", trial_type="online"):
            first[row["method"]].append(row["true_value"])
        self.assertEqual(first["mtbo"], first["online_only"])

    def test_auto_spends_any_budget_of_tests_exactly(self):
        for tests, rounds, simulations in ((10, 3, 40), (6, 1, 20), (8, 4, 0), (3, 3, 1)):
            budget = {"tests": tests, "rounds": rounds, "simulations": simulations}
            self.mtbo(*self.study(["auto"], budget=budget)[:2], "--out", f"out{rounds}_{tests}", "--no-report")
            last = self.rows(f"out{rounds}_{tests}/trace.csv")[-1]
            self.assertEqual([int(last[name]) for name in ("num_online", "round", "num_offline")], [*budget.values()])

    def test_a_client_plans_within_the_budget(self):
        answers = {"greedy": {"tests": 6, "simulations": [4, 5]}, "plain": {"tests": 1, "simulations": 2}}
        clients = [self.planner(*entry) for entry in (answers | {"equal": {"tests": None}}).items()]
        self.mtbo(*self.study(clients, "forrester"))
        self.assertEqual(self.counts("greedy"), [(0, 0), (6, 9), (10, 18), (10, 20)])
        self.assertEqual(self.counts("plain"), [(0, 0), (1, 2), (2, 4), (3, 6)])
        self.assertEqual(self.counts("equal"), [(0, 0), (4, 7), (7, 14), (10, 20)])
        rows = self.rows("out/observations.csv", method="greedy", round="1", trial_type="offline")
        self.assertEqual(len({row["trial_index"] for row in rows}), 1)
        self.assertEqual(len({round(float(row["mean"]) - float(row["true_value"]), 9) for row in rows}), 9)

    def test_an_impossible_budget_is_refused(self):
        budgets = {"cost": {"tests": 5, "cost": 9}, "tests": {"simulations": 5}, "round": {"tests": 5, "rounds": 0}}
        for cause, budget in budgets.items():
            self.refused(*self.study(["auto"], budget=budget), saying=["study.yaml:1", cause])

    def test_the_strict_score_and_harm_follow_from_the_recommended_arms_true_values(self):
        self.mtbo(*self.study(["sobol"], {"name": "recommender", "users": 512, "online_noise": 8}, {"rounds": 1}, 12))
        truths = {
            (row["seed"], row["arm_name"], row["metric_name"]): float(row["true_value"])
            for row in self.rows("out/observations.csv", trial_type="online")
        }
        kinds = set()
        for row in self.rows("out/trace.csv"):
            arm = row["seed"], row["recommended_arm"]
            gain, *guardrails = (truths[(*arm, metric)] for metric in ("msi", "clicks", "long_views"))
            is_feasible = min(guardrails) >= -8
            self.assertEqual(float(row["strict_score"]), max(gain, 0) if is_feasible else 0)
            self.assertEqual(int(row["harmful"]), not is_feasible or gain < 0)
            kinds.add((is_feasible, gain < 0))
        self.assertLessEqual({(True, True), (True, False), (False, False)}, kinds)

    def test_target_aware_uses_the_further_metrics_of_a_simulator(self):
        methods = ["target_aware", {"name": "target_aware", "label": "all", "offline_metrics": "all"}]
        budget = {"tests": 12, "rounds": 2, "simulations": 40}
        self.mtbo(*self.study(methods, {"name": "recommender", "users": 512}, budget))
        own, every = (
            [row["true_value"] for row in self.rows("out/observations.csv", method=name, trial_type="online")]
            for name in ("target_aware", "all")
        )
        self.assertEqual(len(own), len(every))
        self.assertNotEqual(own, every)
