"""Cases in which a model could do worse than picking the best row, each with seeded variants."""

import json
import math

from cases import AdviceCase, Variant


class Surprises(AdviceCase):
    def feasibilities(self):
        return {row["arm_name"]: float(row["probability_feasible"]) for row in self.rows(f"{self.out}/arms.csv")}

    def test_tuned_control(self):
        self.assertIsNone(self.fit("tuned-control"))
        for case, trials in zip(self.variants(), (1, 1, 2, 3, 2)):
            case.problem["status_quo"] = "control"
            lead = 10 ** case.random.uniform(0, 3)
            for trial in range(trials):
                case.add("control", 0.5, "score", 8 + lead + 2 * trial, 0.02, trial)
            for i, x in enumerate(case.spread()):
                case.add(f"a{i}", x, "score", 7 + 0.4 * x + 2 * (i % trials), 0.05, i % trials)
            self.assertIsNone(self.fit(case))
            self.assertNotIn("evidence", self.advice)

    def test_tuned_control_in_a_guardrail(self):
        cases = list(self.variants())
        for case in cases:
            case.problem["status_quo"] = "control"
            case.add("control", 0.5, "score", 10, 0.05)
            case.add("control", 0.5, "clicks", 100, 0.1)
            for i, x in enumerate(case.spread()):
                case.add(f"a{i}", x, "score", 9 + 2 * x, 0.05)
                case.add(f"a{i}", x, "clicks", 80 + x, 0.2)
            case.bound("clicks", relative=True, at_least=-2)
        for case in ["tuned-control-in-a-guardrail", *cases]:
            self.assertIsNone(self.fit(case))
            self.assertLess(max(self.feasibilities().values()), 0.01)
            self.suggest(case, 2)
            self.assertNotIn("keeps away", self.said)

    def test_a_surprise_never_makes_an_arm_look_safer(self):
        for case, surprising in zip(self.variants(), ("control", "a11", "control", "a11", "a11")):
            case.problem["status_quo"] = "control"
            for name, x in [("control", 0), *((f"a{i}", x) for i, x in enumerate(case.spread(12)))]:
                error = (-40 if name == "control" else 40) * (name == surprising)
                case.add(name, x, "score", 10 * x, 0.05)
                case.add(name, x, "clicks", 100 - 5 * x + error, 0.05)
            case.bound("clicks", relative=True, at_least=-2)
            self.assertLess(self.fit(case), 0.45)
            self.assertLess(self.feasibilities()["a11"], 0.01)

    def test_one_winning_variant(self):
        self.fit("one-winning-variant")
        self.assertEqual((self.advice["arm_name"], self.advice["evidence"]), ("layout_6", "clear"))
        self.assertIn("surprising", self.said)
        self.assertIn("no better than their mean", self.said)

    def test_a_lone_winner_or_loser_keeps_its_result_and_informs_no_neighbour_at_any_size(self):
        for case, size, error in zip(self.variants(), (8, 30, 260, 400, 900), (3, 1e6, 2, -2, 2)):
            points = case.spread(size)
            lone = size // 8
            for i, x in enumerate(points):
                case.add(f"a{i}", x, "score", case.hill(x) + error * (i == lone), 0.02)
            x = self.fit(case)
            self.assertEqual(self.doubted("score"), [f"a{lone}"])
            means = [case.sign * float(row["mean"]) / case.scale for row in self.rows(f"{self.out}/arms.csv")]
            self.assertAlmostEqual(means[lone], case.hill(points[lone]) + error, delta=0.08)
            self.assertAlmostEqual(means[lone + 1], case.hill(points[lone + 1]), delta=0.08)
            self.assertEqual(x == points[lone], error > 0)

    def test_lone_peak_never_retested(self):
        self.assertEqual(self.suggest("lone-peak-never-retested", 8)[0], [0.27, 0.68])
        for case in self.variants():
            points = case.spread()
            peak = points[3]
            for i, x in enumerate(points):
                case.add(f"a{i}", x, "score", 4 if x == peak else 1 + 0.2 * x, 0.02)
            self.assertEqual(self.suggest(case, 1), [[peak]])
            case.add("a3", peak, "score", "", 0)
            self.assertNotIn([peak], self.suggest(case, 4))
            case.rows.pop()
            case.add("a3", peak, "score", 4, 0.02)
            self.assertEqual(self.fit(case), peak)
            self.assertNotIn("Its result is surprising", self.said)
            case.rows.pop()
            case.add("a3", peak, "score", 1 + 0.2 * peak, 0.02)
            self.assertGreater(self.fit(case), 0.6)

    def test_many_crash_costs(self):
        self.assertEqual(self.fit("many-crash-costs"), 0.191)
        for case, share, cost in zip(self.variants(), (0.4, 0.7, 0.2, 0.5, 0.4), (1e9, 999, 1e30, 50, -1)):
            points = case.spread(30)
            crashed = case.random.sample(points, round(30 * share))
            for i, x in enumerate(points):
                case.add(f"a{i}", x, "score", -cost if x in crashed else -0.1 - (x - case.peak) ** 2, 0, known=False)
            best = min((x for x in points if x not in crashed), key=lambda x: abs(x - case.peak))
            self.assertEqual(self.fit(case), best)
            self.assertAlmostEqual(case.sign * self.advice["metrics"]["score"]["mean"] / case.scale, -0.11, delta=0.02)


class Scales(AdviceCase):
    def decades(self, case, sem=0, known=False):
        points = case.spread()
        losses = [10 ** (8 * abs(x - case.peak) + case.random.uniform(0, 1)) for x in points]
        for i, (x, loss) in enumerate(zip(points, losses)):
            case.add(f"a{i}", x, "score", -loss, sem * loss, known=known)
        return dict(zip(points, losses))

    def test_orders_of_magnitude(self):
        self.assertEqual(self.fit("orders-of-magnitude"), -0.318)
        for case, sem, known in zip(self.variants(), (0, 0, 0, 0.03, 0.03), (False, False, True, True, False)):
            losses = self.decades(case, sem, known)
            self.assertLess(losses[self.fit(case)], 1.2 * min(losses.values()))
            self.assertEqual(self.result["metrics"]["score"]["scale"], "log")
            arms = self.write("arms.csv", "x\n" + "".join(f"{i / 50}\n" for i in range(51)))
            self.mtbo("fit", *self.files(case), "--predict", arms, "--out", f"{self.out}_all")
            for row in self.rows(f"{self.out}_all/predictions.csv"):
                ends = [float(row[name]) for name in ("result_low", "low", "mean", "high", "result_high")]
                self.assertEqual(ends, sorted(ends))
                self.assertTrue(all(case.sign * end < 0 for end in ends))

    def test_the_problem_can_settle_the_scale(self):
        case = Variant(0)
        self.decades(case)
        case.problem["metrics"] = {"Score": {"scale": "linear"}}
        self.fit(case)
        self.assertEqual(self.result["metrics"]["score"]["scale"], "linear")
        case = Variant(1)
        for i, x in enumerate(case.spread()):
            case.add(f"a{i}", x, "score", case.hill(x), 0.01)
        self.fit(case)
        self.assertEqual(self.result["metrics"]["score"]["scale"], "linear")
        case.problem["metrics"] = {"score": {"scale": "log"}}
        self.assertAlmostEqual(self.fit(case), case.peak, delta=0.07)
        self.assertEqual(self.result["metrics"]["score"]["scale"], "log")
        case.rows[3][4] *= -1
        self.refused("fit", *self.files(case), "--out", "o", saying=["d.csv:5", "scale: log"])
        case.problem["metrics"] = {"scroe": {"scale": "log"}}
        self.refused("fit", *self.files(case), "--out", "o", saying=["p.yaml:1", "'score'"])

    def test_bounds_mean_the_same_on_a_logarithmic_scale(self):
        for side in (1, -1):
            for limit, edge in (({"relative": True}, math.log(3)), ({}, math.log(4))):
                case = Variant(side)
                case.problem |= {"status_quo": "a0", "metrics": {"time": {"scale": "log"}}}
                for i in range(21):
                    case.add(f"a{i}", i / 20, "score", i, 0.01)
                    case.add(f"a{i}", i / 20, "time", side * 50 * math.exp(4 * i / 20), 0.05)
                case.bound("time", **limit, **{"at_most" if side > 0 else "at_least": side * 200})
                x = self.fit(case)
                self.assertEqual(x, math.floor(5 * edge) / 20)
                percent = self.advice["metrics"]["time"]["percent_effect"]
                self.assertAlmostEqual(percent, side * 100 * math.expm1(4 * x), delta=1)


class Counts(AdviceCase):
    def fit_counts(self, lines, header="arm_name,x,clicks,impressions", **more):
        problem = {
            "parameters": [{"name": "x", "lower": 0, "upper": 1}],
            "objective": {"metric": "ctr"},
            "metrics": {"ctr": {"successes": "clicks", "trials": "impressions", **more}},
            "status_quo": "control",
        }
        self.given = self.write("p.yaml", json.dumps(problem)), self.write("d.csv", "\n".join([header, *lines]))
        return self.given

    def files(self, case):
        return case

    def test_a_rate_has_its_binomial_error_in_either_layout(self):
        lines = ["control,0,500,10000", "b,0.5,700,10000", "lucky,0.7,1,3", "none,1,0,40"]
        lines += ["later,0.9,,", "idle,0.2,0,0"]
        self.fit(self.fit_counts(lines))
        wide = self.advice
        self.assertEqual((wide["arm_name"], wide["evidence"]), ("b", "clear"))
        effect = wide["metrics"]["ctr"]
        self.assertAlmostEqual(effect["effect"], 0.02, delta=0.001)
        self.assertAlmostEqual(effect["effect_sd"], math.sqrt((0.05 * 0.95 + 0.07 * 0.93) / 10000), delta=2e-4)
        self.fit(self.fit_counts([line + ",CTR" for line in lines], "arm_name,x,Clicks,impressions,metric_name"))
        self.assertEqual(self.advice, wide)
        self.assertEqual(len(self.suggest(self.given, 2)), 2)

    def test_no_successes_are_uncertain_and_no_interval_leaves_the_range(self):
        for scale in ({}, {"scale": "log"}):
            self.fit(self.fit_counts(["control,0,0,20", "a,0.5,0,20", "b,1,1,20"], **scale))
            self.assertEqual(self.advice["evidence"], "unclear")
            rate = self.advice["metrics"]["ctr"]
            self.assertTrue(0 <= rate["result_low"] <= rate["low"] < rate["high"] <= rate["result_high"] <= 1)

    def test_impossible_counts_are_refused(self):
        for counts, cause in (("11,10", "at most"), ("-1,10", "count"), ("0.05,10", "whole"), ("3,", "impressions")):
            files = self.fit_counts(["control,0,5,100", f"b,1,{counts}"])
            self.refused("fit", *files, "--out", "o", saying=["d.csv:3", cause])


class Certainty(AdviceCase):
    def ab_test(self, case, values, known=True):
        case.problem["status_quo"] = "a0"
        points = case.random.sample(case.spread(len(values)), len(values))
        for i, (x, value) in enumerate(zip(points, values)):
            case.add(f"a{i}", x, "score", value, 0)
            case.rows[-1][5] = case.scale if known else ""
        return case

    def test_clear_win_called_unsure(self):
        cases = [
            self.ab_test(case, [50, 50 + 4 * math.sqrt(2), *(case.random.gauss(50, 1) for _ in range(count - 2))])
            for case, count in zip(self.variants(), (2, 3, 4, 7, 10))
        ]
        for case in ["clear-win-called-unsure", *cases]:
            self.fit(case)
            self.assertEqual(self.advice["evidence"], "clear")
            effect = self.advice["metrics"]["score"]
            self.assertGreater(effect["effect_low"] * effect["effect_high"], 0)
            self.assertNotRegex(self.said, "unclear|cannot")

    def test_two_means_without_errors(self):
        for case in ["two-means-without-errors", *(self.ab_test(case, [3, 9], False) for case in self.variants())]:
            self.fit(case)
            self.assertEqual(self.advice["probability_better"], 0.5)
            self.assertIsNone(self.advice["metrics"]["score"]["effect_low"])
            self.assertIn("`sem`", self.said)

    def test_repeats_stand_in_for_a_missing_sem(self):
        for lead, evidence in ((0, "unclear"), (4, "clear")):
            case = Variant(0)
            case.problem["status_quo"] = "control"
            for _ in range(8):
                case.add("control", 0, "score", 0, 1, known=False)
                case.add("b", 1, "score", lead, 1, known=False)
            self.fit(case)
            self.assertEqual(self.advice.get("evidence", "unclear"), evidence)

    def test_all_arms_equal(self):
        self.fit("all-arms-equal")
        self.assertEqual(self.advice["evidence"], "unclear")
        self.assertIn("cannot be told from control", self.said)

    def test_the_same_lead_is_less_sure_among_more_arms(self):
        chances = []
        for count in (2, 40):
            case = Variant(0)
            self.fit(self.ab_test(case, [0, 3.4, *(case.random.gauss(0, 0.7) for _ in range(count - 2))]))
            chances.append(self.advice["probability_better"])
        self.assertTrue(chances[0] > 0.95 > 0.9 > chances[1], chances)


class Time(AdviceCase):
    def test_drifting_reference_runs(self):
        self.assertAlmostEqual(self.fit("drifting-reference-runs"), 0.8, delta=0.15)
        drifts = (lambda t: 0.6 * t, lambda t: 5 * math.log1p(t), lambda t: 0.03 * t * t, lambda t: 0.5 * t, float)
        for case, drift, known, control in zip(self.variants(), drifts, (1, 1, 1, 0, 0), (0, "", 0, 0, "")):
            case.problem["status_quo"] = "control"
            points = iter(sorted(case.spread(12), reverse=True))
            for run in range(19):
                name, x = ("control", control) if run % 3 == 0 else (f"a{run}", next(points))
                gain = 0 if name == "control" else 3 - 12 * (x - 0.75) ** 2
                case.add(name, x, "score", 20 + gain + drift(run + 3), 0.03, run, known=known)
            self.assertAlmostEqual(self.fit(case), 0.75, delta=0.15)
            self.assertAlmostEqual(case.sign * self.advice["metrics"]["score"]["effect"] / case.scale, 3, delta=0.4)

    def test_a_steady_control_shows_no_drift(self):
        case = Variant(0)
        case.problem["status_quo"] = "control"
        for run, x in enumerate(case.spread(18)):
            case.add(*(("control", 0) if run % 3 == 0 else (f"a{run}", x)), "score", run % 3 and 5 * x, 0.1, run)
        self.assertGreater(self.fit(case), 0.85)
        self.assertFalse(self.result["metrics"]["score"]["drift_over_runs"])

    def test_a_busy_week(self):
        self.assertAlmostEqual(self.fit("a-busy-week"), 0.635, delta=0.085)
        powers, controls = (1, 0.5, 1, 0.5, 1), (0, 0, 0, "", "")
        for case, power, known, control in zip(self.variants(), powers, (1, 1, 0, 1, 1), controls):
            case.sign, case.problem = 1, {"objective": {"metric": "score"}, "status_quo": "control"}
            weeks = [(1, [0.5, 0.62, 0.7]), (case.random.uniform(2.5, 6), [0.2, 0.3, 0.4]), (1.1, [0.05, 0.25, 0.45])]
            case.random.shuffle(weeks)
            for trial, (level, points) in enumerate(weeks):
                for name, x in [("control", control), *((f"x{x}", x) for x in [0.1, *points])]:
                    count = 200 * level * (1 + 0.1 * (x or 0))
                    case.add(name, x, "score", count, 0.1 * level**power, trial, known=known)
            self.assertEqual(self.fit(case), 0.7)
            self.assertAlmostEqual(self.advice["metrics"]["score"]["percent_effect"], 7, delta=0.3)

    def test_gains_against_a_baseline_are_not_taken_for_drift(self):
        case = Variant(0)
        case.problem["status_quo"] = "control"
        for trial, gain in enumerate((5, 0, 0)):
            case.add("control", "", "score", 10 * trial, 0.05, trial)
            for i in range(5):
                case.add(f"t{trial}_{i}", (trial + i / 5) / 3, "score", 10 * trial + gain, 0.05, trial)
        self.assertLess(self.fit(case), 1 / 3)
        self.assertAlmostEqual(case.sign * self.advice["metrics"]["score"]["effect"] / case.scale, 5, delta=0.2)

    def test_the_optimum_moves(self):
        self.assertGreater(self.fit("the-optimum-moves"), 0.5)
        paths = ([0.2, 0.2, 0.8, 0.8], [0.9, 0.7, 0.5, 0.3, 0.2], [0.1] * 4 + [0.7] * 2, [0.2, 0.75], [0.3] * 4)
        for case, path, known in zip(self.variants(), paths, (1, 1, 0, 1, 1)):
            case.problem["status_quo"] = "control"
            for trial, peak in enumerate(path):
                for i, x in enumerate([0.5, *case.spread(6)]):
                    name = f"t{trial}_{i}" if i else "control"
                    case.add(name, x, "score", 10 - 8 * (x - peak) ** 2, 0.02, trial, known=known)
            self.assertAlmostEqual(self.fit(case), path[-1], delta=0.12)
            self.assertEqual(self.result["metrics"]["score"]["effects_move"], path[0] != path[-1])

    def test_guardrail_not_in_yet(self):
        cases = list(self.variants())
        for case in cases:
            case.problem["status_quo"] = "control"
            for i, x in enumerate([0, *case.spread(10)]):
                case.add(f"a{x}" if i else "control", x, "score", 10 + 2 * x, 0.02)
                if x < 0.5:
                    case.add(f"a{x}" if i else "control", x, "retention", 50 - x / 0.62, 0.03)
            case.bound("retention", relative=True, at_least=-2)
        for case in ["guardrail-not-in-yet", *cases]:
            self.assertTrue(0.4 < self.fit(case) < 0.63)
            last = self.rows(f"{self.out}/arms.csv")[-3:]
            self.assertLess(max(float(row["probability_feasible"]) for row in last), 0.3)
