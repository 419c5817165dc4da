"""Wide tables, the exports of Optuna and Ax, and spaces that are no plain box."""

import csv
import io
import itertools
import json
import math
import random
import statistics

from own_data import OwnData, grid, rows

RANKERS = {"trees": 0.0, "net": -0.6, "linear": 0.4}
TUNING = """
parameters:
  - {name: lr, lower: 0.0001, upper: 1, scale: log%s}
  - {name: ranker, type: choice, values: [trees, net, linear]}
  - {name: slate, lower: 4, upper: 20, step: 4}
  - {name: cache, type: fixed, value: 512}
objective: {metric: loss, goal: minimize}
"""


def tuning_runs():
    generator = random.Random(0)
    for number in range(30):
        lr, ranker, slate = 10 ** generator.uniform(-4, 0), list(RANKERS)[number % 3], generator.randrange(4, 21, 4)
        yield number, lr, ranker, slate, 0.1 * (math.log10(lr) + 2) ** 2 + RANKERS[ranker] + slate / 200


def table(header, lines):
    return "".join(",".join(map(str, line)) + "\n" for line in [header.split(), *lines])


class Spaces(OwnData):
    def advise(self, text, problem=None):
        out = f"fit{next(self.counter)}"
        problem = self.write("problem.yaml", problem) if problem else "problem.yaml"
        self.said = self.mtbo("fit", problem, self.write("data.csv", text), "--out", out).stderr
        return self.json(f"{out}/fit.json")

    def batch(self, *more, source="online", count=6, data=("data.csv",)):
        done = self.mtbo("suggest", "problem.yaml", *data, "--for", source, "-n", count, *more)
        self.said, self.printed = done.stderr, done.stdout
        return list(csv.DictReader(io.StringIO(done.stdout)))

    def test_the_exports_of_optuna_and_ax_and_a_long_table_give_one_answer(self):
        runs = list(tuning_runs())
        odd = [(30, 0.9, "net", 8, ""), (31, 0.02, "net", 4, -99), (32, 0.011, "net", 8, "")]
        optuna = table(
            "_ number value datetime_start duration params_rate params_ranker params_slate state",
            [
                [n, n, loss, "2026-01-02 03:04:05.678", "0 days 00:00:01", lr, ranker, float(slate), state]
                for (n, lr, ranker, slate, loss), state in zip(
                    runs + odd, ["COMPLETE"] * 30 + ["FAIL", "PRUNED", "RUNNING"]
                )
            ]
            + [[33, 33, "", "", "", "", "", "", "FAIL"]],
        )[1:]
        states = ["COMPLETED"] * 30 + ["FAILED", "EARLY_STOPPED", "RUNNING"]
        ax = table(
            "trial_index arm_name trial_status generation_node loss lr ranker slate cache",
            [[n, f"{n}_0", state, "Sobol", loss, *arm, 512] for (n, *arm, loss), state in zip(runs + odd, states)],
        )
        long = table("metric_name mean lr ranker slate", [["loss", loss, *arm] for _, *arm, loss in runs])
        answers = [self.advise(long, TUNING % "")["recommendation"]]
        for text, problem in ((ax, TUNING % ""), (optuna, TUNING % ", column: params_rate" + "columns: {loss: value}")):
            answers.append(self.advise(text, problem)["recommendation"])
            self.assertRegex(self.said, r"failed: '.*' \(line 32\)")
            self.assertRegex(self.said, r"stopped early.* \(line 33\)")
            batch = self.batch()
            self.assertEqual(list(batch[0]), text.split("\n")[0].split(","))
            self.assertEqual({row.get("ranker", row.get("params_ranker")) for row in batch[:2]}, {"net"})
            self.assertLessEqual(
                {row.get("slate", row.get("params_slate")) for row in batch}, set("4 8 12 16 20".split())
            )
            self.assertIn("7 rows have no mean", self.advise(text + self.printed) and self.said)
        _, lr, ranker, slate, _ = min(runs, key=lambda run: run[-1])
        for answer in answers:
            self.assertEqual(answer["parameters"], {"lr": lr, "ranker": ranker, "slate": slate, "cache": 512})
            self.assertEqual(answer["metrics"], answers[0]["metrics"])

    def test_a_wide_table_with_a_column_for_each_source(self):
        self.problem(sources=[{"name": "online", "columns": {"f": "HF"}}, {"name": "cheap", "columns": {"f": "LF"}}])
        truth = [(x, math.sin(9 * x)) for x in grid(41)]
        lines = [[x, y if i % 4 == 0 else "", 0.01, 3 - 2 * y] for i, (x, y) in enumerate(truth)]
        metric = self.advise(table("x HF HF_sem LF", lines))["metrics"]["f"]
        self.assertEqual((metric["num_online"], metric["num_offline"], self.said), (11, 41, ""))
        self.assertEqual(metric["sources"]["cheap"]["simulator"], "helps")
        self.assertAlmostEqual(metric["slope"], -0.5, delta=0.05)

    def test_each_of_several_sources_is_judged_and_can_be_asked_for(self):
        self.problem(sources=[{"name": "noise", "cost": 0.01}, {"name": "epoch_10", "cost": 0.2}])
        generator = random.Random(1)
        lines = rows("online", [generator.random() for _ in range(9)], lambda x: x * math.sin(20 * x))
        lines += rows("epoch_10", grid(40), lambda x: 2 * x * math.sin(20 * x), trial=1)
        lines += rows("noise", grid(40), lambda x: math.cos(3 * x) + math.sin(47 * x), trial=2)
        sources = self.fit(lines)["metrics"]["f"]["sources"]
        self.assertEqual(sources["epoch_10"]["simulator"], "helps")
        self.assertNotEqual(sources["noise"]["simulator"], "helps")
        self.assertGreater(float(self.batch(count=1)[0]["x"]), 0.97)
        self.assertEqual(self.batch(source="Epoch 10")[0]["trial_type"], "epoch_10")
        self.refused("suggest", "problem.yaml", "data.csv", "--for", "offline", "-n", 1, saying="noise or epoch_10")

    def test_a_simulator_that_lacks_a_parameter(self):
        self.problem("xy")
        generator = random.Random(2)
        points = [[round(generator.random(), 3) for _ in "xy"] for _ in range(42)]
        lines = rows("online", points[:12], lambda x, y: math.sin(14 * x) + y)
        lines += [f"s{x},offline,1,f,{math.sin(14 * x)},0.01,{x}," for x in grid(30)]
        result = self.fit(lines, points[12:])
        errors = [mean - math.sin(14 * x) - y for mean, (x, y) in zip(result["means"], points[12:])]
        self.assertLess(statistics.fmean(error**2 for error in errors), 0.01)
        self.assertEqual({row["y"] for row in self.batch(source="offline")}, {""})
        self.refused(
            "fit", "problem.yaml", self.data(lines + ["t,offline,1,f,1,0.1,0.5,0.5"]), "--out", "o", saying="'y'"
        )

    def test_every_suggestion_keeps_to_the_parameter_constraints(self):
        parameters = [{"name": name, "lower": 0, "upper": 1} for name in "abc"]
        parameters += [{"name": "d", "lower": 0, "upper": 1, "step": 0.05}]
        parameters += [{"name": name, "lower": 1, "upper": 1000, "scale": "log", "type": "integer"} for name in "lh"]
        linear = [{"weights": dict.fromkeys("abcd", 1), "equals": 1}, {"weights": {"l": 2, "h": -1}, "at_most": 0}]
        self.problem(parameters=parameters, parameter_constraints=linear)
        lines, best = [], []
        for _ in range(4):
            self.write("data.csv", table("a b c d l h f", lines))
            arms = [[float(row[name]) for name in "abcdlh"] for row in self.batch(count=8)]
            for a, b, c, d, low, high in arms:
                self.assertAlmostEqual(a + b + c + d, 1, delta=1e-6)
                self.assertTrue(min(a, b, c) >= 0 and 2 * low <= high and d == round(20 * d) / 20)
            scaled = [[*arm[:4], *(math.log(value, 1000) for value in arm[4:])] for arm in arms]
            self.assertGreater(min(itertools.starmap(math.dist, itertools.combinations(scaled, 2))), 0.01)
            lines += [[*arm, -math.dist(arm[:4], [0.6, 0.1, 0.1, 0.2]) ** 2] for arm in arms]
            best.append(max(line[-1] for line in lines))
        self.assertGreater(best[-1], max(best[0], -0.005))
        self.problem(parameters=parameters, parameter_constraints=[{"weights": {"a": 1, "b": 1}, "at_least": 3}])
        self.refused("suggest", "problem.yaml", "--for", "online", "-n", 1, saying=["problem.yaml:1", "no arm"])

    def test_a_pool_and_offline_data_alone(self):
        self.data(rows("offline", grid(21), lambda x: -((x - 0.7) ** 2)))
        self.assertAlmostEqual(float(self.batch(count=1)[0]["x"]), 0.7, delta=0.1)
        self.assertIn("not yet checked", self.said)
        self.write("pool.csv", table("arm_name x", [[f"p{i}", i / 7] for i in range(9)]))
        batch = self.batch("--pool", "pool.csv", count=3)
        self.assertEqual(batch[0]["arm_name"], "p5")
        self.assertIn("1 arms of the pool break", self.said)
        self.write("data.csv", self.text("data.csv") + self.printed)
        rest = self.batch("--pool", "pool.csv", count=5)
        self.assertEqual(sorted(float(row["x"]) for row in batch + rest), [i / 7 for i in range(8)])
        self.assertEqual(len(self.batch("--pool", "pool.csv", count=8, data=())), 8)
        self.refused(
            "suggest", "problem.yaml", "data.csv", "--for", "online", "-n", 6, "--pool", "pool.csv", saying="only 5"
        )

    def test_controls_come_with_a_batch_on_request(self):
        self.problem(status_quo="at_0.5")
        self.data(rows("online", grid(5), float) + rows("offline", grid(10), float))
        self.assertEqual([row["arm_name"] for row in self.batch("--with-controls", count=1)], ["2_0", "at_0.5"])
        anchors = self.batch("--with-controls", source="offline", count=1)[1:]
        self.assertEqual(len({row["x"] for row in anchors if row["arm_name"] == f"at_{float(row['x'])}"}), 5)
        self.assertEqual(len(self.batch(count=1)), 1)

    def test_intervals_for_a_new_result_hold_it(self):
        generator = random.Random(3)
        covered = []
        for _ in range(10):
            points = [round(generator.random(), 4) for _ in range(55)]
            offline = {x: math.sin(5 * x) + generator.gauss(0, 0.5) for x in points}
            online = {x: 2 * offline[x] + generator.gauss(0, 0.1) for x in points}
            lines = rows("online", points[:15], online.get, "") + rows("offline", points, offline.get, "")
            self.assertGreater(self.fit(lines, [[x] for x in points[15:]])["metrics"]["f"]["loo_mse"]["regression"], 0)
            for row, x in zip(self.rows(f"fit{next(self.counter) - 1}/predictions.csv"), points[15:]):
                low, high = float(row["result_low"]), float(row["result_high"])
                self.assertTrue(low < float(row["low"]) < float(row["high"]) < high < low + 1.2)
                covered.append(low < online[x] < high)
        self.assertGreater(statistics.fmean(covered), 0.9)

    def test_what_is_ambiguous_is_refused_with_its_cause(self):
        for text, pieces in (
            ('x,f\n0.5,"1,476.65"\n', ["data.csv:2", "thousands"]),
            ("x,f,note\n0.5,1,476.65,\n", ["data.csv:2", "thousands"]),
            ("x,f,fidelity\n0.5,1,online\n0.6,1,offline\n", ["'fidelity'", "trial_type"]),
            ("x,value\n0.5,1\n", ["'f'", "columns:"]),
            ("arm_name,x,f\na,0.2,1\nb,0.3,2\nTotal,0.5,3\n", ["data.csv:4", "totals"]),
            ("x,f\n,1\n", ["data.csv:2", "'x' has no value"]),
        ):
            self.refused("fit", "problem.yaml", self.write("data.csv", text), "--out", "o", saying=pieces)
        self.write("data.csv", "lr,ranker,slate,loss\n0.1,tree,4,1\n")
        for problem, pieces in (
            (TUNING % "", ["data.csv:2", "did you mean 'trees'"]),
            (TUNING.replace("  - ", "\t- ") % "", ["problem.yaml:3", "tab"]),
            ("parameters: [{name: lr, lower: 0, upper: 1}]\nobjective:\n\tmetric: loss\n", ["problem.yaml:3", "tab"]),
            (TUNING % "" + "columns: {loss: lr}", ["'lr'", "two meanings"]),
            (TUNING % "" + "parameter_constraints: [{weights: {ranker: 1}, at_most: 1}]", ["no numbers"]),
        ):
            self.refused("fit", self.write("problem.yaml", problem), "data.csv", "--out", "o", saying=pieces)

    def test_a_column_of_other_states_or_under_a_near_name_is_not_misread(self):
        result = self.advise("x,f,state,f_se\n0.1,1,Ohio,0.1\n0.5,2,Utah,0.1\n")
        self.assertEqual(result["metrics"]["f"]["num_online"], 2)
        self.assertIn("'f_se' is not read", json.dumps(result["warnings"]))
