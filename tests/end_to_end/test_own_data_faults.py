"""Faults that users of Bayesian-optimization libraries report, reached through files."""

import math
import random
import subprocess

from harness import PROGRAM
from own_data import OwnData, grid, rows


def hill(x):
    return -((x - 0.7) ** 2)


class Faults(OwnData):
    def test_the_incumbent_is_not_the_simulators(self):
        first, second = (
            self.suggest(rows("online", [0.1, 0.4, 0.9], hill) + rows("offline", grid(11), lambda x: hill(x) + shift))[
                0
            ]
            for shift in (0, 100)
        )
        self.assertAlmostEqual(first, second, delta=0.005)
        self.assertAlmostEqual(first, 0.7, delta=0.1)

    def test_two_online_points_give_no_certainty(self):
        result = self.fit(
            rows("offline", grid(50), lambda x: math.sin(6 * x)) + rows("online", [0.2, 0.8], lambda x: math.sin(6 * x))
        )
        self.assertGreater(result["metrics"]["f"]["rho_high"] - result["metrics"]["f"]["rho_low"], 0.8)
        self.assertIn("too few online points", result["warnings"][0])

    def test_the_search_moves_when_nothing_is_feasible(self):
        self.problem(constraints=[{"metric": "c", "at_least": 0.9}])
        points = [0.1, 0.2, 0.3, 0.4]
        proposals = []
        for shift in (0, -1000):
            lines = rows("online", points, lambda x: shift - x) + rows("online", points, lambda x: x, metric="c")
            proposals += self.suggest(lines)
            self.assertIn("nothing is feasible yet", self.notes)
        self.assertGreater(proposals[0], 0.6)
        self.assertAlmostEqual(*proposals, delta=0.005)

    def test_the_recommendation_keeps_its_limits(self):
        points = [0.1, 0.5, 0.9]
        lines = rows("online", points, {0.1: 5, 0.5: 4, 0.9: 3}.get, sem=0)
        lines += rows("online", points, {0.1: 120, 0.5: 90, 0.9: 50}.get, sem=0, metric="latency")
        self.problem(constraints=[{"metric": "latency", "at_most": 100}])
        self.assertEqual(self.fit(lines)["recommendation"]["arm_name"], "at_0.5")
        self.problem(constraints=[{"metric": "latency", "at_most": 90, "relative": True}], status_quo="at_0.9")
        self.assertEqual(self.fit(lines)["recommendation"]["arm_name"], "at_0.5")
        self.problem(constraints=[{"metric": "latency", "at_most": 10}])
        self.assertIn("none feasible", self.fit(lines)["text"])

    def test_the_status_quo_meets_a_guardrail_of_no_loss(self):
        self.problem(constraints=[{"metric": "c", "at_least": 0, "relative": True}], status_quo="at_0.5")
        for seed in range(6):
            generator = random.Random(seed)
            lines = []
            for source, count in (("online", 11), ("offline", 21)):
                lines += rows(source, grid(count), lambda x: 10 + hill(x + 0.2) + generator.gauss(0, 0.01))
                lines += rows(source, grid(count), lambda x: 50 + 5 * x + generator.gauss(0, 0.3), 0.3, metric="c")
            result = self.fit(lines)
            self.assertNotIn("breaks a constraint", result["text"])
            self.assertIn("keep the status quo", result["text"])

    def test_a_percent_of_zero_is_refused(self):
        self.problem(constraints=[{"metric": "f", "at_least": -5, "relative": True}], status_quo="at_0.0")
        self.refused(
            "fit", "problem.yaml", self.data(rows("online", grid(5), float)), "--out", "o", saying="`relative`"
        )

    def test_a_trial_that_shares_no_arm_is_pointed_out(self):
        lines = rows("online", [0.1, 0.5], hill) + rows("online", [0.5, 0.6], hill, trial=1)
        self.assertNotIn("share no arm", self.fit(lines)["text"])
        self.assertIn("trial(s) 2 share no arm", self.fit(lines + rows("online", [0.9], hill, trial=2))["text"])

    def test_a_batch_is_appended_to_a_file_without_a_last_line_break(self):
        before = self.text(self.data(rows("online", grid(3), hill)))
        self.write("data.csv", before.rstrip())
        with open(self.folder / "data.csv", "a") as file:
            command = [PROGRAM, "suggest", "problem.yaml", "data.csv", "--for", "online", "-n", "1"]
            subprocess.run(command, cwd=self.folder, stdout=file, check=True)
        self.assertTrue(self.text("data.csv").startswith(before + "arm_name,"))

    def test_a_lucky_reading_does_not_win(self):
        result = self.fit(rows("online", grid(10), lambda x: -((x - 0.5) ** 2)) + ["lucky,online,0,f,1.0,5,0.95"])
        self.assertAlmostEqual(result["recommendation"]["parameters"]["x"], 0.5, delta=0.1)
        for word in ("Rule:", "observed", "predicted"):
            self.assertIn(word, result["text"])

    def test_unknown_noise_is_not_taken_for_none(self):
        generator = random.Random(0)
        noise = {x: generator.gauss(0, 0.3) for x in grid(21)}
        sds = {
            sem: self.fit(rows("online", noise, lambda x: x + noise[x], sem), [[0.5]])["sds"][0]
            for sem in (0.3, "", "NaN", 0)
        }
        self.assertEqual(sds[""], sds["NaN"])
        self.assertAlmostEqual(sds[""], sds[0.3], delta=0.06)
        self.assertLess(sds[0], 0.01)
        self.refused(
            "fit", "problem.yaml", self.data(rows("online", [0], hill, -1)), "--out", "o", saying=["data.csv:2", "sem"]
        )

    def test_exact_data(self):
        result = self.fit(rows("online", [0.1, 0.5, 0.5 + 1e-9], hill, sem=0), [[0.5]])
        self.assertAlmostEqual(result["means"][0], hill(0.5), places=3)
        conflict = self.data(["a,online,0,f,1,0,0.5", "b,online,0,f,2,0,0.5"])
        self.refused("fit", "problem.yaml", conflict, "--out", "o", saying=["data.csv:3", "line 2"])
        lines = rows("online", grid(30), float, sem=0) + rows("offline", grid(30), float, sem=0)
        result = self.fit(lines, [[x] for x in grid(59)])
        self.assertTrue(all(0 <= sd < 0.05 for sd in result["sds"]))
        self.assertEqual(len(set(self.suggest(lines, 3))), 3)

    def test_online_drift_is_not_credited_to_an_arm(self):
        self.problem(status_quo="control")
        lines = [
            "control,online,0,f,10,0.1,0.5",
            "A,online,0,f,11,0.1,0.2",
            "control,online,1,f,20,0.1,0.5",
            "B,online,1,f,21,0.1,0.8",
        ]
        result = self.fit(lines, [[0.2], [0.8]])
        self.assertAlmostEqual(*result["means"], delta=0.5)
        self.assertAlmostEqual(result["recommendation"]["metrics"]["f"]["effect"], 1, delta=0.4)
        self.assertAlmostEqual(result["metrics"]["f"]["batch_shifts"][0]["offset"], 10, delta=0.5)

    def test_tasks_are_not_mixed_up(self):
        for online, offline in ((0, 1), (42, 7)):
            lines = rows("online", grid(6), float, trial=online) + rows(
                "offline", grid(11), lambda x: 10 - 3 * x, trial=offline
            )
            random.Random(online).shuffle(lines)
            result = self.fit(lines, [[0.5]])
            self.assertAlmostEqual(result["means"][0], 0.5, delta=0.02)
            self.assertLess(result["metrics"]["f"]["slope"], 0)

    def test_a_metric_that_one_source_lacks(self):
        lines = rows("online", grid(5), hill) + rows("offline", grid(9), hill, metric="g")
        result = self.fit(lines)
        self.assertIsNone(result["metrics"]["f"]["rho"])
        self.assertIn("'g' has no online result", result["text"])
        self.problem(constraints=[{"metric": "g", "at_least": 0}])
        self.refused("fit", "problem.yaml", "data.csv", "--out", "o", saying="constraint 'g'")

    def test_scale_changes_nothing(self):
        def lines(online, offline, shift):
            return rows("online", [0.1, 0.3, 0.5, 0.9], lambda x: online * hill(x), 0.01 * online) + rows(
                "offline", grid(11), lambda x: offline * (hill(x) + 0.05 * x) + shift, 0.01 * offline
            )

        plain, scaled = lines(1, 1, 0), lines(1e-9, 1e6, 1e9)
        self.assertAlmostEqual(self.suggest(plain)[0], self.suggest(scaled)[0], delta=0.005)
        first, second = self.fit(plain, [[0.2]]), self.fit(scaled, [[0.2]])
        self.assertAlmostEqual(first["metrics"]["f"]["rho"], second["metrics"]["f"]["rho"], delta=0.01)
        self.assertAlmostEqual(first["means"][0], 1e9 * second["means"][0], delta=0.002)
        constant = rows("online", grid(9), lambda x: 7) + rows("offline", [0.5], hill)
        self.assertAlmostEqual(self.fit(constant, [[0.3]])["means"][0], 7, delta=0.01)
        self.assertAlmostEqual(self.fit(rows("online", [0.5], hill), [[0.5]])["means"][0], hill(0.5), delta=0.02)

    def test_a_batch_is_distinct_whole_and_repeatable_and_avoids_pending_arms(self):
        lines = rows("online", grid(3), hill)
        batch = self.suggest(lines, 8)
        self.assertEqual((len(set(batch)), batch), (8, self.suggest(lines, 8)))
        self.assertNotAlmostEqual(self.suggest(lines + [f"p,online,1,f,,,{batch[0]}"])[0], batch[0], delta=0.02)
        self.problem(parameters=[{"name": "x", "lower": 1, "upper": 30, "type": "integer", "scale": "log"}])
        lines = rows("online", [1, 10, 30], math.log)
        self.assertEqual(set(self.suggest(lines, 27)), set(range(2, 30)) - {10})
        self.refused("suggest", "problem.yaml", "data.csv", "--for", "online", "-n", 28, saying="only 27")
