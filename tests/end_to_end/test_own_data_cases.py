"""The faults of tests/cases: each file as it is, and five seeded variants with other scales, signs and sizes."""

import itertools
import math
import re

from cases import CASES, VARIANTS, AdviceCase, Variant
from harness import SOURCE


class Cases(AdviceCase):
    def test_every_case_has_a_test(self):
        names = [path.name for path in CASES.iterdir() if path.is_dir()]
        tests = "".join(path.read_text() for path in SOURCE.glob("tests/end_to_end/test_own_data_*.py"))
        self.assertGreater(len(names), 20)
        for name in names:
            self.assertIn(f'"{name}"', tests)

    def test_timeout_in_a_constraint(self):
        self.assertAlmostEqual(self.fit("timeout-in-a-constraint"), 0.38, delta=0.02)
        self.assertEqual(len(self.doubted("latency")), 1)
        for case in self.variants():
            points, side = case.spread(), case.random.choice([-1, 1])
            wild = case.random.randrange(case.size)
            for i, x in enumerate(points):
                case.add(f"a{i}", x, "score", 10 * x, 0.1)
                latency = 10 ** case.random.uniform(3.3, 7) if i == wild else 50 + 120 * x
                case.add(f"a{i}", x, "latency", side * latency, 1)
            case.bound("latency", **{"at_most" if side > 0 else "at_least": side * 100})
            self.assertTrue(0.42 - 2.6 / case.size < self.fit(case) < 0.425)
            self.assertEqual(self.doubted("latency"), [f"a{wild}"])
            self.assertIn(f"'a{wild}'", self.said)

    def test_diverged_run(self):
        self.assertAlmostEqual(self.fit("diverged-run"), 0.3, delta=0.06)
        self.assertEqual(len(self.doubted("loss")), 1)
        for case in self.variants():
            wild = case.random.randrange(case.size)
            for i, x in enumerate(case.spread()):
                error = -(10 ** case.random.uniform(1.5, 9)) * (i == wild)
                case.add(f"a{i}", x, "score", case.hill(x) + error, 0.01, known=False)
            self.assertAlmostEqual(self.fit(case), case.peak, delta=0.11)
            self.assertEqual(self.doubted("score"), [f"a{wild}"])

    def two_trials(self, case, metric, value_at, sem, second_control="control"):
        """x = 0 is the control, and the score rises with x."""
        case.problem["status_quo"] = "control"
        arms = [(f"a{i}", x, i % 2) for i, x in enumerate(case.spread())]
        for name, x, trial in [("control", 0, 0), (second_control, 0, 1), *arms]:
            if metric != "score":
                case.add(name, x, "score", 10 + 5 * x, 0.02, trial)
            case.add(name, x, metric, value_at(x, trial), sem, trial)

    def test_percent_against_own_control(self):
        self.assertAlmostEqual(self.fit("percent-against-own-control"), 0.53, delta=0.03)
        for case in self.variants():
            factor, side = case.random.choice([0.3, 0.5, 2, 3]), case.random.choice([-1, 1])
            self.two_trials(case, "clicks", lambda x, trial: side * 100 * factor**trial * (1 - 0.04 * x), 0.01)
            case.bound("clicks", relative=True, **{"at_least" if side > 0 else "at_most": -2 * side})
            x = self.fit(case)
            self.assertTrue(0.49 - 1.5 / case.size < x < 0.51, self.said)
            self.assertAlmostEqual(self.advice["metrics"]["clicks"]["percent_effect"], -4 * side * x, delta=0.1)

    def test_cap_at_the_latest_level(self):
        self.assertLess(self.fit("cap-at-the-latest-level"), 0.17)
        self.assertIn("level of the latest trial, 1", self.said)
        for case in self.variants():
            drift = case.random.choice([-1, 1]) * case.random.uniform(20, 60)
            self.two_trials(case, "latency", lambda x, trial: 85 + 50 * x + drift * (trial - 1), 0.2)
            case.bound("latency", at_most=100)
            x = self.fit(case)
            self.assertTrue(0.29 - 1.5 / case.size < x < 0.31)
            self.assertAlmostEqual(self.advice["metrics"]["latency"]["mean"] / case.scale, 85 + 50 * x, delta=1)

    def test_control_never_measured(self):
        self.refused("fit", *self.files("control-never-measured"), "--out", "o", saying=["'control'", "'clicks'"])
        for case in self.variants():
            self.two_trials(case, "views", lambda x, trial: 100 - x, 0.1)
            case.rows = [row for row in case.rows if (row[0], row[3]) != ("control", "views")]
            case.bound("views", relative=True, at_least=-2)
            for command in (["fit", "--out", "o"], ["suggest", "--for", "online", "-n", 1]):
                self.refused(*command, *self.files(case), saying=["'control'", "'views'"])

    def test_control_under_two_names(self):
        self.assertAlmostEqual(self.fit("control-under-two-names"), 0.95, delta=0.03)
        for case in self.variants():
            drift = case.random.uniform(-9, 9)
            self.two_trials(case, "score", lambda x, trial: case.hill(x) + drift * trial, 0.01, "holdout")
            x = self.fit(case)
            self.assertAlmostEqual(x, case.peak, delta=0.08)
            effect = case.sign * self.advice["metrics"]["score"]["effect"] / case.scale
            self.assertAlmostEqual(effect, case.hill(x) - case.hill(0), delta=0.05)

    def assert_helps(self, case):
        self.fit(case)
        self.assertEqual(self.result["metrics"]["score"]["simulator"], "helps")

    def test_a_trial_for_each_run(self):
        self.assert_helps("a-trial-for-each-run")
        for seed in VARIANTS:
            self.assert_helps(Variant(seed).paired_sources(own_trials=True))
            each = self.result["metrics"]
            self.fit(Variant(seed).paired_sources())
            self.assertEqual(each, self.result["metrics"])

    def test_many_one_arm_trials(self):
        self.assertAlmostEqual(self.fit("many-one-arm-trials"), 0.3, delta=0.03)
        for case in self.variants():
            points = case.spread(100 + 5 * case.size)
            for i, x in enumerate(points + points[:3]):
                case.add(f"a{i}", x, "score", case.hill(x), 0.005, i)
            self.assertAlmostEqual(self.fit(case), case.peak, delta=0.03)
            self.assertEqual(self.result["warnings"], [])

    def test_failed_runs(self):
        self.assertLessEqual(sum(x > 0.8 for (x,) in self.suggest("failed-runs", 4)), 1)
        self.assertRegex(self.said, "failed: 'a10'")
        for case in self.variants():
            edge, flip = case.random.uniform(0.6, 0.8), case.random.choice([0, 1])
            points = case.spread()
            for i, x in enumerate(points):
                value = case.random.choice(["FAILED", "failed", "error"]) if x > edge else 10 * x
                case.add(f"a{i}", round(abs(flip - x), 4), "score", value, 0.05)
            batch = [abs(flip - x) for (x,) in self.suggest(case, 4)]
            self.assertLess(max(batch), min(x for x in points if x > edge))
            self.assertGreater(max(batch), edge - 0.1)
            self.assertIn(f"'a{case.size - 1}'", self.said)

    def test_near_copies_in_a_batch(self):
        cases = list(self.variants())
        for case in cases:
            case.names = ["x", "y"]
            for i, x in enumerate(case.spread(2 * case.size)):
                y = round(case.random.random(), 3)
                case.add(f"a{i}", [x, y], "score", case.hill(x) + case.hill(y), 0)
        for case in ["near-copies-in-a-batch", *cases]:
            self.assertGreater(
                min(itertools.starmap(math.dist, itertools.combinations(self.suggest(case, 8), 2))), 0.01
            )

    def test_every_digit(self):
        self.fit("every-digit")
        self.assertIn("size = 1048576.", self.said)
        for case in self.variants():
            unit = 10 ** case.random.randint(-9, 12)
            case.problem["parameters"] = [{"name": "x", "lower": 0, "upper": unit}]
            points = [(x + case.random.random() / 1e5) * unit for x in case.spread()]
            for i, x in enumerate(points):
                case.add(f"a{i}", x, "score", case.hill(x / unit), 0.01)
            self.fit(case)
            self.assertIn(float(re.search(r"Parameters: x = (.*)\.\n", self.said)[1]), points)

    def test_a_large_level(self):
        cases = list(self.variants())
        for case in cases:
            level = 10 ** case.random.uniform(6, 11)
            for i, x in enumerate(case.spread()):
                case.add(f"a{i}", x, "score", level + case.hill(x), 0.01)
        for case in ["a-large-level", *cases]:
            self.fit(case)
            mean, low, high = map(float, re.search(r"\nscore +\S+ +(\S+) \[(\S+), (\S+)\]", self.said).groups())
            self.assertTrue(low < mean < high, self.said)
            self.assertTrue((self.folder / self.out / "figures/held_out_online_only_score.svg").exists())

    def test_data_outside_narrowed_bounds(self):
        self.assertTrue(0.5 < self.fit("data-outside-narrowed-bounds") <= 0.6)
        for case in self.variants():
            case.problem["parameters"] = [{"name": "x", "lower": 0.1, "upper": case.peak}]
            points = case.spread()
            for i, x in enumerate(points):
                case.add(f"a{i}", x, "score", 10 * x, 0.02)
            self.assertEqual(self.fit(case), max(x for x in points if x <= case.peak))
            self.assertEqual(self.result["metrics"]["score"]["num_online"], case.size)
            batch = self.suggest(case, 3)
            self.assertTrue(all(0.1 <= x <= case.peak for (x,) in batch))
            self.assertAlmostEqual(batch[0][0], case.peak, delta=0.02)

    def test_status_quo_outside_the_box(self):
        self.assertGreater(self.fit("status-quo-outside-the-box"), 0.9)
        for case, written in zip(self.variants(), ("", -1, 7, "default", "NA")):
            for i, x in enumerate(case.spread()):
                case.add(f"a{i}", x, "score", case.hill(x), 0.02)
            x = self.fit(case)
            alone = self.advice["metrics"]["score"]["mean"]
            case.problem["status_quo"] = "control"
            case.add("control", written, "score", -30, 0.02)
            self.assertEqual((self.fit(case), self.advice["metrics"]["score"]["mean"]), (x, alone))
            self.assertAlmostEqual(case.sign * self.advice["metrics"]["score"]["effect"] / case.scale, 40, delta=0.2)
            case.rows.pop()
            case.add("control", written, "score", 11, 0.02)
            self.assertIsNone(self.fit(case))
            self.assertIn("keep the status quo", self.said)

    def test_one_imprecise_row(self):
        self.assert_helps("one-imprecise-row")
        for case, sem in zip(self.variants(), (2, 5, 15, 300, 1e6)):
            case.paired_sources().add("vague", [0.5, 0.5, 0.5], "score", sem, sem)
            self.assert_helps(case)

    def test_a_huge_scale(self):
        self.assert_helps("a-huge-scale")
        for seed, scale in zip(VARIANTS, (1e40, 1e-40, 1e70, 1e99, 1e-90)):
            results = []
            for unit in (1, scale):
                case = Variant(seed, unit).paired_sources()
                x = self.fit(case)
                score = self.advice["metrics"]["score"]
                rho = self.result["metrics"]["score"]["rho"]
                results.append([x, score["mean"] / unit, score["sd"] / unit, rho, *self.suggest(case, 1)[0]])
            for plain, scaled in zip(*results):
                self.assertAlmostEqual(plain, scaled, delta=0.02)

    def test_an_arm_whose_own_measurement_breaks_a_bound_is_never_safe(self):
        for case in self.variants():
            points = case.spread()
            for i, x in enumerate(points):
                case.add(f"a{i}", x, "score", 10 * x, 0.05)
                case.add(f"a{i}", x, "latency", 400 if x == points[-1] else 50 + 10 * x, 1)
            case.bound("latency", at_most=100)
            self.assertEqual(self.fit(case), points[-2])
            self.assertIn(f"'latency' of 'a{case.size - 1}'", self.said)
            self.assertLess(float(self.rows(f"{self.out}/arms.csv")[-1]["probability_feasible"]), 0.01)

    def test_a_group_of_far_better_arms_is_no_outlier(self):
        for case in self.variants():
            for i, x in enumerate(case.spread()):
                case.add(f"a{i}", x, "score", 0.9 if x > 0.8 else 0.1, 0.005, known=False)
            self.assertGreater(self.fit(case), 0.8)
            self.assertEqual(self.doubted("score"), [])
