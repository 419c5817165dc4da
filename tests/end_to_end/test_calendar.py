"""Tests that take days, in studies and in advice."""

import collections
import json
import math
import random
import statistics
import sys

from harness import SOURCE, Case

SMALL = {"name": "recommender", "users": 128, "training_sessions": 500}
# The client keeps its first arms running. With an argument, it names that many more.
KEEPER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "ask":
        arms = [{name: value * (1 - 1e-15) for name, value in arm["parameters"].items()} for arm in message["running"]]
        print(json.dumps({"arms": arms + arms[: int(sys.argv[1])]}), flush=True)
    elif message["type"] == "recommend":
        print('{"arm_name": null}', flush=True)
"""


class Calendar(Case):
    def config(self, out="out", **keys):
        return "run", self.write("study.yaml", json.dumps({"seeds": 1, **keys})), "--out", out

    def keeper(self, more=0):
        command = [sys.executable, self.write("keeper.py", KEEPER), str(more)]
        return {"name": "external", "command": command, "uses_simulators": False}

    def long_tests(self, scenario, budget, seeds=1, out="out"):
        """Returns the online rows of arms that all run to the end."""
        methods = [{"name": "long_tests", "test_days": budget["days"]}]
        budget = budget | {"initial_offline": 0}
        self.mtbo(*self.config(out, scenario=scenario, budget=budget, methods=methods, seeds=seeds), "--no-report")
        return [row for row in self.rows(f"{out}/observations.csv") if row["days_running"]]

    def test_a_reading_is_the_mean_of_the_published_ramp_over_its_days(self):
        rows = self.long_tests({"name": "hartmann6", "ramp_days": 5}, {"days": 7, "slots": 3})
        long_run = {row["arm_name"]: float(row["true_value"]) for row in self.rows("out/spells.csv")}
        self.assertEqual([row["day"] for row in self.rows("out/trace.csv")], ["0", "2", "4", "6", "7"])
        for row in rows:
            days = int(row["days_running"])
            self.assertAlmostEqual(float(row["sem"]), 0.1 * math.sqrt(14 / days))
            width, start = min(0.05 + 0.5 * float(row["x1"]), 0.5), 0.8 * float(row["x2"])
            ramp = [1 / (1 + math.exp(-(2 * min(day, 5) / 5 - 1 + start) / width)) for day in range(1, 8)]
            if row["metric_name"] == "hartmann":
                expected = long_run[row["arm_name"]] * statistics.mean(ramp[:days]) / ramp[-1]
                self.assertAlmostEqual(float(row["true_value"]), expected)

    def test_the_recommenders_days_approach_its_truth_and_equal_it_without_a_clock(self):
        def gaps(out, **keys):
            rows = self.long_tests(SMALL | keys, {"days": 400, "days_per_round": 100, "slots": 3}, out=out)
            long_run = {row["arm_name"]: float(row["true_value"]) for row in self.rows(f"{out}/spells.csv")}
            sums = collections.Counter()
            for row in rows:
                if row["metric_name"] == "msi":
                    sums[row["days_running"]] += abs(float(row["true_value"]) - long_run[row["arm_name"]])
            return list(sums.values())

        self.assertLess(max(gaps("none", habit_days=0, novelty=0)), 1e-9)
        for out, keys in (("habit", {"novelty": 0}), ("novelty", {"habit_days": 0})):
            first, *_, last = gaps(out, **keys)
            # After the first hundred days nothing is added, so the mean's gap falls in proportion.
            self.assertGreater(first, 0.01)
            self.assertAlmostEqual(last / first, 1 / 4, 2)

    def test_noise_is_cumulative_and_shared_through_the_control(self):
        rows = self.long_tests(SMALL, {"days": 8, "slots": 2}, seeds=150)
        errors = collections.defaultdict(list)
        for row in rows:
            error = (float(row["mean"]) - float(row["true_value"])) / float(row["sem"])
            errors[row["arm_name"][-1], row["days_running"]].append(error)
        for own in errors.values():
            self.assertAlmostEqual(statistics.stdev(own), 1, delta=0.12)
        self.assertAlmostEqual(statistics.correlation(errors["0", "2"], errors["0", "8"]), math.sqrt(2 / 8), delta=0.12)
        shared = statistics.mean((float(row["control_sem"]) / float(row["sem"])) ** 2 for row in rows)
        self.assertAlmostEqual(shared, 0.5, delta=0.1)
        self.assertAlmostEqual(statistics.correlation(errors["0", "8"], errors["1", "8"]), shared, delta=0.12)
        rows = self.long_tests(SMALL | {"control_noise": False}, {"days": 2, "slots": 2}, out="own")
        self.assertEqual({row["control_sem"] for row in rows}, {"0"})

    def test_each_method_keeps_the_arms_that_it_says(self):
        methods = [
            "online_only",
            "advisor",
            {"name": "long_tests", "test_days": 4},
            "fast_and_slow",
            "auto",
            self.keeper(),
        ]
        budget = {"days": 8, "slots": 4, "initial_offline": 20, "candidates": 5}
        self.mtbo(*self.config(scenario=SMALL, budget=budget, methods=methods))
        lengths = collections.defaultdict(collections.Counter)
        for row in self.rows("out/spells.csv"):
            lengths[row["method"]][int(row["to_day"]) - int(row["from_day"])] += 1
        self.assertEqual(lengths["online_only"], {2: 16})
        self.assertEqual(lengths["long_tests"], {4: 8})
        self.assertEqual(lengths["fast_and_slow"], {8: 2, 2: 8})
        self.assertEqual(lengths["external"], {8: 4})
        self.assertEqual(sum(days * count for days, count in lengths["auto"].items()), 32)
        self.assertGreater(len(lengths["auto"]), 1)
        self.assertIn("days", self.text("out/figures/score_recommender.svg"))
        self.assertTrue((self.folder / "out/figures/spells_recommender_auto.svg").exists())
        before = self.tables("out")
        for record in self.records("out"):
            record.unlink()
        self.mtbo("report", "out")
        self.assertEqual(self.tables("out"), before)

    def test_what_cannot_work_gets_a_clear_error(self):
        budgets = {
            "more than days": {"days": 3, "days_per_round": 4},
            "needs 'days'": {"slots": 3},
            "'cost'": {"days": 4, "cost": 30},
            "limit": {"days": 1000, "days_per_round": 1},
        }
        for cause, budget in budgets.items():
            self.refused(*self.config(budget=budget), saying=["study.yaml:1", cause])
        table = {
            "problem": str(SOURCE / "examples/table/problem.yaml"),
            "data": str(SOURCE / "examples/table/results.csv"),
        }
        self.refused(*self.config(scenario={"name": "table"} | table, budget={"days": 4}), saying="calendar")
        self.mtbo(*self.config(scenario="currin", budget={"days": 4, "slots": 3}, methods=[self.keeper(1)]), status=4)
        self.assertIn("4 for 3 slots", self.rows("out/failures.csv")[0]["message"])

    def fit(self, arms, seed, novelty=6.0):
        """Each arm is a pair of its x and its age. It is read every second day, and its long-run value is 4x(1-x)."""
        generator = random.Random(seed)
        lines = []
        for name, (x, age) in arms.items():
            total, size = 0, novelty * (1 + 0.2 * generator.gauss(0, 1))
            for day in range(1, age + 1):
                total += 4 * x * (1 - x) + size * math.exp((0.5 - day) / 4) + generator.gauss(0, 0.3)
                if day % 2 == 0:
                    lines.append(f"{name},f,{total / day},{0.3 / math.sqrt(day)},{day},{x}")
        generator.shuffle(lines)
        problem = {"parameters": [{"name": "x", "lower": 0, "upper": 1}], "objective": {"metric": "f"}}
        self.write("data.csv", "\n".join(["arm_name,metric_name,mean,sem,Days Running,x", *lines]))
        self.write("arms.csv", "x\n0.1\n0.5\n0.8\n")
        out = f"fit_{seed}_{novelty}"
        self.mtbo(
            "fit", self.write("problem.yaml", json.dumps(problem)), "data.csv", "--out", out, "--predict", "arms.csv"
        )
        return self.json(f"{out}/fit.json"), self.rows(f"{out}/predictions.csv")

    def test_fit_predicts_the_long_run_and_is_not_dazzled_by_a_young_arm(self):
        arms = {f"old_{i}": (i / 8, 20) for i in range(9)} | {"young": (0.95, 2)}
        covered = []
        for seed in range(12):
            found, predictions = self.fit(arms, seed)
            self.assertIn(found["recommendation"]["arm_name"], ("old_3", "old_4", "old_5"))
            self.assertEqual(found["metrics"]["f"]["num_online"], len(arms))
            for x, row in zip((0.1, 0.5, 0.8), predictions):
                # At face value, even the old arms are 1.2 too high.
                self.assertAlmostEqual(float(row["mean"]), 4 * x * (1 - x), delta=0.5)
                covered.append(float(row["low"]) < 4 * x * (1 - x) < float(row["high"]))
        self.assertGreater(statistics.mean(covered), 0.85)

    def test_fit_is_not_sure_of_a_young_arm_if_the_ages_are_unclear(self):
        ages = {"control": (0, 28, 0), "a": (0.2, 28, 2.6), "b": (0.4, 28, 3.8), "c": (0.6, 14, 4), "d": (0.9, 1, 7)}
        rows = "".join(f"\n{name},{x},{age},{mean},{0.5 / age**0.5}" for name, (x, age, mean) in ages.items())
        problem = "parameters: [{name: x, lower: 0, upper: 1}]\nobjective: {metric: f}\nstatus_quo: control"
        command = ["fit", self.write("problem.yaml", problem), "data.csv", "--out", "out"]
        self.write("data.csv", "arm_name,x,days_running,f,f_sem" + rows)
        self.assertIn("no arm was read on two days", self.mtbo(*command).stderr)
        advice = self.json("out/fit.json")["recommendation"]
        self.assertFalse(advice["arm_name"] == "d" and advice["evidence"] == "clear")
        self.write("data.csv", "arm_name,x,days,f,f_sem" + rows + "\na,0.2,14,3,0.2")
        self.refused(*command, saying="head that column 'days_running'")
        self.write("data.csv", "arm_name,x,days_running,f,f_sem" + rows + "\ne,0.3,0,3,0.2")
        self.refused(*command, saying=["data.csv:7", "above 0"])

    def test_fit_does_not_take_readings_for_independent_repeats(self):
        _, predictions = self.fit({"a": (0.5, 20), "b": (0.1, 20)}, 0, novelty=0)
        self.assertGreater(float(predictions[1]["sd"]), 0.9 * 0.3 / math.sqrt(20))
        self.write("data.csv", self.text("data.csv") + "\na,f,9,0.1,20,0.5")
        self.refused("fit", "problem.yaml", "data.csv", saying=["data.csv:22", "two readings"])
