"""Space-filling designs under linear constraints, and choices that look like numbers."""

import csv
import io
import json
import math
import statistics

from harness import Case


def real(name, lower=0, upper=1, **more):
    return {"name": name, "lower": lower, "upper": upper, **more}


def chain(count, gap):
    return [{"weights": {f"p{j + 1}": 1, f"p{j}": -1}, "at_least": gap} for j in range(count - 1)]


class Designs(Case):
    def problem(self, parameters, constraints):
        problem = {"parameters": parameters, "parameter_constraints": constraints, "objective": {"metric": "f"}}
        return self.write("problem.yaml", json.dumps(problem))

    def design(self, parameters, constraints, count=100):
        text = self.mtbo("suggest", self.problem(parameters, constraints), "--for", "online", "-n", count).stdout
        arms = [{p["name"]: float(row[p["name"]]) for p in parameters} for row in csv.DictReader(io.StringIO(text))]
        self.assertEqual(len({tuple(arm.values()) for arm in arms}), count)
        for arm in arms:
            for rule in constraints:
                total = sum(weight * arm[name] for name, weight in rule["weights"].items())
                self.assertGreaterEqual(total, rule.get("at_least", rule.get("equals", -math.inf)) - 1e-6)
                self.assertLessEqual(total, rule.get("at_most", rule.get("equals", math.inf)) + 1e-6)
        return arms

    def median_decade(self, arms, name="lr"):
        return statistics.median(math.log10(arm[name]) for arm in arms)

    def test_a_log_scale_survives_constraints(self):
        rate = real("lr", 1e-6, 1, scale="log")
        mixture = [{"weights": {"a": 1, "b": 1}, "equals": 1}]
        self.assertAlmostEqual(self.median_decade(self.design([rate, real("a"), real("b")], mixture)), -3, delta=0.15)

    def test_narrow_regions_are_found_and_filled(self):
        narrow = [{"weights": {"a": 1, "b": 1}, "at_most": 0.5}, {"weights": {"a": 1, "b": -1}, "at_least": 0}]
        arms = self.design([real("a", 0, 10), real("b")], narrow)
        # The centroid of the triangle is (1/4, 1/12).
        self.assertAlmostEqual(statistics.mean(arm["a"] for arm in arms), 1 / 4, delta=0.04)
        self.assertAlmostEqual(statistics.mean(arm["b"] for arm in arms), 1 / 12, delta=0.025)

    def test_ordered_parameters_are_uniform_order_statistics(self):
        for count in (16, 40):
            arms = self.design([real(f"p{j}") for j in range(count)], chain(count, 0))
            for j in (0, count // 2, count - 1):
                share = (j + 1) / (count + 1)
                sd = math.sqrt(share * (1 - share) / (count + 2))
                self.assertAlmostEqual(statistics.mean(arm[f"p{j}"] for arm in arms), share, delta=0.4 * sd)
                self.assertAlmostEqual(statistics.stdev(arm[f"p{j}"] for arm in arms), sd, delta=0.4 * sd)

    def test_a_solver_decides_among_integers(self):
        integers = [real(f"p{j}", 1, 12, type="integer") for j in range(13)]
        self.design(integers[:10], chain(10, 1), 30)
        self.design(integers[:12], chain(12, 1), 1)
        self.design(integers[:3], [{"weights": {"p0": 7, "p1": 11, "p2": 13}, "equals": 200}], 5)
        sizes = [{"name": f"p{j}", "values": [1, 2, 8, 64, 512]} for j in range(3)]
        self.design(sizes, [{"weights": {"p0": 1, "p1": 1, "p2": 1}, "equals": 521}], 6)
        for parameters, rules in (
            (integers, chain(13, 1)),
            (integers[:2], [{"weights": {"p0": 2, "p1": 4}, "equals": 9}]),
        ):
            self.refused("suggest", self.problem(parameters, rules), "--for", "online", "-n", 1, saying="no arm")

    def test_an_equality_may_be_given_as_two_inequalities(self):
        rules = [{"weights": {"a": 1, "b": 2}, side: 1} for side in ("at_least", "at_most")]
        self.assertAlmostEqual(
            statistics.mean(arm["a"] for arm in self.design([real("a"), real("b")], rules)), 0.5, delta=0.1
        )

    def test_quoted_choices_stay_text(self):
        problem = self.problem([{"name": "python", "values": ["3.1", "3.9", "3.10", "007"]}], [])
        text = self.mtbo("suggest", problem, "--for", "online", "-n", 4).stdout
        self.assertEqual(
            sorted(row["python"] for row in csv.DictReader(io.StringIO(text))), ["007", "3.1", "3.10", "3.9"]
        )
        self.mtbo("fit", problem, self.write("data.csv", "python,f,sem\n3.1,1,0\n3.9,2,0\n3.10,3,0\n"), "--out", "fit")
        self.assertEqual(self.json("fit/fit.json")["recommendation"]["parameters"], {"python": "3.10"})
