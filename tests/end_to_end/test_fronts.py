"""Several objectives, in studies and in advice."""

import collections
import json
import math
import random
import sys

from harness import Case

PROBLEM = {
    "parameters": [{"name": "x", "lower": 0, "upper": 1}, {"name": "y", "lower": 0, "upper": 1}],
    "objectives": [
        {"metric": "gain", "goal": "maximize", "threshold": 0},
        {"metric": "loss", "goal": "minimize", "threshold": 1.5},
    ],
    "constraints": [{"metric": "load", "at_most": 0.85}],
}
CLIENT = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        assert len(message["objectives"]) == 2 and message["budget"]["shortlist"] == 2
    elif message["type"] == "ask":
        print('{"arms": []}', flush=True)
    elif message["type"] == "recommend":
        print(sys.argv[1], flush=True)
"""


def area(outcomes):
    """Returns the hypervolume of pairs of gains on the thresholds, by a sweep."""
    total = height = 0
    for first, second in sorted(outcomes, reverse=True):
        if first > 0 and second > height:
            total += first * (second - height)
            height = second
    return total


def truth(x, y):
    return {"gain": x, "loss": x * x + y, "load": x}


class Fronts(Case):
    def config(self, **keys):
        return "run", self.write("study.yaml", json.dumps({"seeds": 2, **keys})), "--out", "out"

    def data(self, arms, sources=("online",), **changes):
        lines = ["arm_name,trial_type,x,y,gain,loss,load,gain_sem,loss_sem,load_sem"]
        for name, arm in arms.items():
            cells = ",".join(map(str, [*arm, *truth(*arm).values(), 0.002, 0.002, 0.002]))
            lines += [f"{name},{source},{cells}" for source in sources]
        return self.write("problem.yaml", json.dumps(PROBLEM | changes)), self.write("data.csv", "\n".join(lines))

    def grid(self):
        return {f"a{i}_{j}": (i / 5, j / 3) for i in range(6) for j in range(4)}

    def test_scores_follow_from_the_true_values_of_the_shortlist(self):
        scenario = {"name": "recommender", "users": 256, "objectives": ["msi", "hides"], "online_noise": 4}
        budget = {"rounds": 1, "shortlist": 3, "initial_offline": 30, "candidates": 10}
        methods = ["auto", "adaptive", "mtbo", "online_only", "sobol", "advisor"]
        self.mtbo(*self.config(scenario=scenario, budget=budget, methods=methods, seeds=1))
        values = collections.defaultdict(dict)
        for row in self.rows("out/observations.csv", trial_type="online"):
            values[row["method"], row["arm_name"]][row["metric_name"]] = float(row["true_value"])
        for row in self.rows("out/fronts.csv"):
            self.assertEqual(float(row["true_value"]), values[row["method"], row["arm_name"]][row["metric_name"]])

        def feasible(arms):
            return [(arm["msi"], -arm["hides"]) for arm in arms if min(arm["clicks"], arm["long_views"]) >= -8]

        last = self.rows("out/trace.csv", round=1)
        for row in last:
            shortlist = [values[row["method"], name] for name in row["recommended_arm"].split()]
            tested = [arm for (method, _), arm in values.items() if method == row["method"]]
            self.assertLessEqual(len(shortlist), 3)
            self.assertAlmostEqual(float(row["score"]), area(feasible(shortlist)))
            self.assertEqual(row["strict_score"], row["score"])
            self.assertAlmostEqual(float(row["best_tested"]), area(feasible(tested)))
            self.assertAlmostEqual(float(row["harmful"]) * len(shortlist), len(shortlist) - len(feasible(shortlist)))
            self.assertGreater(float(row["regret"]), 0)
        self.assertGreater(max(float(row["score"]) for row in last), 0)
        self.assertTrue((self.folder / "out/figures/front_recommender_msi_hides.svg").exists())
        self.mtbo("compare", "out", "out", status=3)

    def test_the_best_known_shortlist_of_a_quarter_circle_is_the_closed_form(self):
        scenario = {"name": "dtlz2", "objectives": 2, "dimensions": 3}
        self.mtbo(*self.config(scenario=scenario, budget={"shortlist": 1, "rounds": 0}, methods=["sobol"]))
        row = self.rows("out/trace.csv")[0]
        self.assertAlmostEqual(float(row["score"]) + float(row["regret"]), (1.1 - math.sqrt(0.5)) ** 2, 5)

    def test_the_best_known_shortlist_of_branin_currin_nears_the_published_front(self):
        self.mtbo(*self.config(scenario="branin_currin", budget={"shortlist": 100, "rounds": 0}, methods=["sobol"]))
        row = self.rows("out/trace.csv")[0]
        self.assertTrue(58.8 < float(row["score"]) + float(row["regret"]) < 59.41)

    def test_every_kind_of_budget_and_acquisition_finds_much_of_the_front(self):
        budgets = {"cost": {"cost": 22}, "tests": {"tests": 20, "rounds": 4}, "days": {"days": 8, "slots": 6}}
        methods = [{"name": "auto", "label": label, "budget": budget} for label, budget in budgets.items()]
        methods += [{"name": name, "acquisition": "parego"} for name in ("auto", "mtbo", "online_only")]
        scenario = {"name": "branin_currin", "online_noise": 0.02}
        self.mtbo(*self.config(scenario=scenario, methods=methods, seeds=1), "--no-report")
        for method, row in {row["method"]: row for row in self.rows("out/trace.csv")}.items():
            self.assertGreater(float(row["normalized_score"]), 0.6, method)

    def test_a_table_whose_thresholds_no_arm_reaches_scores_0_and_is_still_searched(self):
        random.seed(1)
        arms = {f"a{i}": (random.random(), random.random()) for i in range(150)}
        objectives = [PROBLEM["objectives"][0] | {"threshold": 0.5}, PROBLEM["objectives"][1] | {"threshold": -1}]
        problem, data = self.data(arms, ("online", "offline"), objectives=objectives)
        scenario = {"name": "table", "problem": problem, "data": data}
        self.mtbo(*self.config(scenario=scenario, methods=["auto", "online_only"], seeds=1))
        self.assertEqual({(row["score"], row["normalized_score"]) for row in self.rows("out/trace.csv")}, {("0", "")})
        for method in ("auto", "online_only"):
            rows = self.rows("out/observations.csv", method=method, trial_type="online", metric_name="loss", round=2)
            self.assertLess(sum(float(row["true_value"]) for row in rows) / len(rows), 0.6, method)

    def test_a_client_answers_with_a_shortlist(self):
        answers = {
            "good": {"arm_names": ["0_0", "0_1"]},
            "one": {"arm_name": "0_0"},
            "long": {"arm_names": ["0_0", "0_1", "0_2"]},
            "twice": {"arm_names": ["0_0", "0_0"]},
            "untested": {"arm_names": ["1_0"]},
        }
        command = [sys.executable, self.write("client.py", CLIENT)]
        methods = [
            {"name": "external", "label": label, "command": [*command, json.dumps(answer)]}
            for label, answer in answers.items()
        ]
        budget = {"shortlist": 2, "rounds": 1}
        self.mtbo(*self.config(scenario="branin_currin", methods=methods, budget=budget, seeds=1), status=4)
        self.assertEqual([row["recommended_arm"] for row in self.rows("out/trace.csv")], ["0_0 0_1"] * 2)
        causes = {"one": "arm_names", "long": "allows 2", "twice": "twice", "untested": "not tested online"}
        for label, cause in causes.items():
            self.assertIn(cause, self.rows("out/failures.csv", method=label)[0]["message"])

    def test_what_cannot_work_is_refused_before_any_run(self):
        for method, name in (("mf_kg", "mf_kg"), ({"name": "mtbo", "acquisition": "upper_bound"}, "upper_bound")):
            self.refused(*self.config(scenario="dtlz2", methods=["sobol", method]), saying=[name, "several objectives"])
            self.assertEqual(self.records("out"), {})
        lists = {
            "2 to 4": ["msi", "clicks", "likes", "shares", "hides"],
            "twice": ["msi", "msi"],
            "valid": ["msi", "a"],
        }
        for cause, names in lists.items():
            self.refused(
                *self.config(scenario={"name": "recommender", "objectives": names}), saying=["study.yaml:1", cause]
            )
        first = PROBLEM["objectives"][0]
        problems = {
            "2 to 4": [first | {"metric": name} for name in "abcde"],
            "twice": [first, first | {"metric": "GAIN"}],
            "threshold": [first, {"metric": "loss"}],
        }
        for cause, objectives in problems.items():
            self.refused("fit", *self.data({}, objectives=objectives), saying=["problem.yaml:1", cause])

    def test_fit_lists_the_feasible_arms_that_no_other_dominates(self):
        self.mtbo("fit", *self.data(self.grid()), "--out", "fit")
        found = self.json("fit/fit.json")
        self.assertEqual([arm["arm_name"] for arm in found["front"]], [f"a{i}_0" for i in range(5)])
        for arm in found["front"]:
            for metric, value in truth(**arm["parameters"]).items():
                self.assertTrue(arm["metrics"][metric]["low"] < value < arm["metrics"][metric]["high"])
        self.assertEqual(found["recommendation"]["arm_name"], "a4_0")
        self.assertTrue((self.folder / "fit/figures/trade_off_gain_loss.svg").exists())

    def test_the_status_quo_gives_the_thresholds_and_may_be_on_the_front(self):
        objectives = [{"metric": "gain"}, {"metric": "loss", "goal": "minimize"}]
        for status_quo, best in (("a2_0", None), ("a1_2", "a3_0")):
            self.mtbo("fit", *self.data(self.grid(), objectives=objectives, status_quo=status_quo), "--out", status_quo)
            found = self.json(f"{status_quo}/fit.json")
            self.assertEqual([arm["arm_name"] for arm in found["front"]], [f"a{i}_0" for i in range(5)])
            self.assertEqual(found["recommendation"]["arm_name"], best)

    def test_suggest_improves_the_front(self):
        arms = {name: arm for name, arm in self.grid().items() if arm[1] > 0}

        def volume(points):
            return area([(x, 1.5 - truth(x, y)["loss"]) for x, y in points if x <= 0.85])

        for method, source in (("adaptive", "online"), ("auto", "online"), ("auto", "best")):
            files = self.data(arms, ("online", "offline"))
            self.write("batch.csv", self.mtbo("suggest", *files, "-n", 4, "--method", method, "--for", source).stdout)
            batch = [(float(row["x"]), float(row["y"])) for row in self.rows("batch.csv")]
            self.assertGreater(volume([*arms.values(), *batch]), 1.25 * volume(arms.values()), method)
