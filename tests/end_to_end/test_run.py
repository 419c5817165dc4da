import math
import statistics

from harness import QUICK, SMALL_WORLD, Case


class Run(Case):
    def test_threads_do_not_change_the_tables(self):
        for threads in (1, 2, 5):
            self.mtbo(
                "run",
                "default",
                "--out",
                f"t{threads}",
                "--seeds",
                1,
                "--threads",
                threads,
                "--no-report",
                "--set",
                "methods=[mtbo, adaptive, simulator_only]",
                "--set",
                "budget.rounds=1",
                *SMALL_WORLD,
            )
        self.assertEqual(self.tables("t1"), self.tables("t2"))
        self.assertEqual(self.tables("t1"), self.tables("t5"))

    def test_summary_and_comparisons_follow_from_the_trace(self):
        self.study(QUICK, "out")
        scores = {
            method: [float(row["score"]) for row in self.rows("out/trace.csv", method=method, round=2)]
            for method in ("mtbo", "online_only")
        }
        differences = [first - second for first, second in zip(scores["mtbo"], scores["online_only"])]
        (summary,) = self.rows("out/summary.csv", method="mtbo", round=2, measure="score")
        (comparison,) = self.rows("out/comparisons.csv", method="mtbo", measure="score")
        for row, column, values in ((summary, "mean", scores["mtbo"]), (comparison, "difference", differences)):
            reach = 3.182446 * statistics.stdev(values) / math.sqrt(4)  # Student's t with 3 degrees of freedom
            self.assertAlmostEqual(float(row[column]), statistics.mean(values))
            self.assertAlmostEqual(float(row["high"]), statistics.mean(values) + reach, places=5)
        for row in self.rows("out/trace.csv"):
            self.assertAlmostEqual(float(row["regret"]) + float(row["score"]), 3.32237, places=4)

    def test_runs_without_a_feasible_arm_are_counted_and_kept(self):
        self.study("seeds: 20\nscenario: hartmann6\nmethods: [sobol]\nbudget: {initial_online: 1, rounds: 0}", "out")
        values = [row["best_tested"] for row in self.rows("out/trace.csv")]
        (row,) = self.rows("out/summary.csv", measure="best_tested")
        self.assertGreater(values.count(""), 0)
        self.assertEqual((row["num_runs"], row["num_empty"]), ("20", str(values.count(""))))
        self.assertAlmostEqual(float(row["mean"]), sum(float(value or 0) for value in values) / 20)

    def test_a_run_depends_neither_on_later_rounds_nor_on_the_rest_of_the_study(self):
        self.study(QUICK, "short")
        self.study(QUICK, "long", "--set", "budget.rounds=4", "--set", "methods=[mtbo]", "--seeds", "2-2")
        self.assertEqual(self.rows("short/trace.csv", method="mtbo", seed=2), self.rows("long/trace.csv")[:3])

    def test_methods_meet_the_same_design_and_method_seed_changes_only_the_search(self):
        self.study(QUICK, "out", "--set", "methods=[mtbo, {name: mtbo, label: other, method_seed: 1}]")

        def readings(method, trial):
            return [row["mean"] for row in self.rows("out/observations.csv", method=method, trial_index=trial)]

        self.assertEqual([readings("mtbo", 0), readings("mtbo", 1)], [readings("other", 0), readings("other", 1)])
        self.assertNotEqual(readings("mtbo", 2), readings("other", 2))

    def test_the_schedule_has_the_status_quo_and_the_anchors(self):
        self.study(
            "seeds: 1\nmethods: [mtbo]\nbudget: {initial_offline: 12, rounds: 1, candidates: 10}", "out", *SMALL_WORLD
        )
        arms = [
            [row["arm_name"] for row in self.rows("out/observations.csv", metric_name="msi", trial_index=trial)]
            for trial in range(4)
        ]
        self.assertEqual([len(names) for names in arms], [21, 12, 15, 10])
        self.assertEqual(arms[0][0], "status_quo")
        self.assertEqual(arms[2][10:], arms[1][:5])
        self.assertLessEqual(set(arms[3]), set(arms[2]))
        self.assertEqual([row["num_online"] for row in self.rows("out/trace.csv")], ["20", "30"])

    def test_a_sweep_is_the_full_grid_and_leaves_sobols_scenarios_out_of_the_ranks(self):
        config = """
seeds: 3
scenarios: [{name: forrester, budget: {initial_online: 60}}, {name: gp_sample, label: sample}]
budget: {rounds: 0}
methods: [sobol, mtbo]
sweep: {scenario.online_noise: [0.01, 0.02], methods.mtbo.kernel: [rbf, matern52]}
"""
        output = self.study(config, "out").stdout
        cells = {
            (row["scenario"], row["scenario.online_noise"], row["methods.mtbo.kernel"])
            for row in self.rows("out/trace.csv")
        }
        self.assertEqual(len(cells), 8)
        self.assertEqual({row["scenario"] for row in self.rows("out/ranks.csv", solved_by_sobol=1)}, {"forrester"})
        self.assertIn("The ranks leave out", output)

    def test_every_rival_of_the_benchmark_finishes(self):
        self.mtbo("run", "benchmark", "--out", "out", "--no-report", "--set", "scenarios=[park]", "--seeds", 1)
        self.assertEqual(len(self.rows("out/trace.csv", round=1)), 13)

    def test_a_dry_run_writes_nothing(self):
        self.assertIn("Estimated time", self.mtbo("run", "bias_sweep", "--dry-run", "--out", "out").stdout)
        self.assertFalse((self.folder / "out").exists())

    def test_a_twin_of_the_baseline_saves_no_tests(self):
        methods = "[online_only, {name: online_only, label: twin}]"
        self.study(f"seeds: 6\nscenario: park\nbudget: {{rounds: 10}}\nmethods: {methods}", "out")
        (row,) = self.rows("out/savings.csv")
        self.assertEqual([float(row[column]) for column in ("tests_saved", "low", "high")], [0, 0, 0])
