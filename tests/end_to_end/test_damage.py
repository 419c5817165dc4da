"""No command loses a result, and none takes a damaged one for sound."""

import json
import shutil

from harness import SOURCE, Case

TINY = "seeds: 4\nscenario: forrester\nbudget: {rounds: 1}\nmethods: [mtbo, online_only]\n"


class Damage(Case):
    def setUp(self):
        super().setUp()
        self.study(TINY, "out")
        self.whole = self.tables("out")

    def test_a_table_may_be_the_only_copy_of_its_runs(self):
        shutil.copytree(SOURCE / "tests/baseline", self.folder / "baseline")
        (self.folder / "baseline/timings.csv").unlink()
        before = self.rows("baseline/trace.csv")
        self.mtbo("report", "baseline")
        self.assertEqual([{key: row[key] for key in before[0]} for row in self.rows("baseline/trace.csv")], before)

        self.study(TINY, "more", "--seeds", "6-7")
        self.study(TINY, "unbroken", "--seeds", 8)
        shutil.rmtree(self.folder / "out/runs")
        self.study(TINY, "out", "--seeds", "4-5")
        shutil.rmtree(self.folder / "out/runs")
        self.mtbo("merge", "more", "--out", "out", "--no-report")
        self.assertEqual(self.tables("out"), self.tables("unbroken"))

    def test_statistics_stay_when_the_runs_behind_them_are_gone(self):
        shutil.rmtree(self.folder / "out/runs")
        (self.folder / "out/trace.csv").unlink()
        for _ in range(2):
            self.assertIn("left as it is", self.mtbo("report", "out").stderr)
        for name in ("summary.csv", "observations.csv"):
            self.assertEqual(self.tables("out")[name], self.whole[name])

    def test_the_same_config_recovers_a_damaged_or_missing_manifest(self):
        kept = self.records("out")
        for damage in ("", "{", '{"format_version": 2}', None):
            (self.folder / "out/manifest.json").unlink()
            if damage is not None:
                self.write("out/manifest.json", damage)
                self.refused("report", "out", saying="recovers")
            self.refused("run", "study.yaml", "--out", "out", "--set", "budget.rounds=2", saying="other settings")
            self.refused("run", "study.yaml", "--out", "out", "--set", "methods=[mtbo]", saying="online_only")
            self.assertIn("written again", self.study(TINY, "out", "--seeds", 2).stderr)
            self.assertEqual((self.tables("out"), self.records("out")), (self.whole, kept))

    def test_a_record_copied_over_another_is_noticed_and_done_again(self):
        first = min(self.records("out"))
        shutil.copy(first, first.with_name("1.json"))
        self.assertIn("1.json: is the record of seed 0", self.mtbo("report", "out").stderr)
        self.assertEqual(self.tables("out"), self.whole)
        self.study(TINY, "out")
        self.assertEqual((self.mtbo("report", "out").stderr, self.tables("out")), ("", self.whole))

    def test_the_same_in_version_1_whose_records_do_not_name_their_seed(self):
        shutil.copytree(SOURCE / "tests/formats/version_1/optimization", self.folder / "old")
        before = [row["score"] for row in self.rows("old/trace.csv")]
        first = min(self.records("old"))
        shutil.copy(first, first.with_name("1.json"))
        self.assertIn("1.json: is a copy", self.mtbo("report", "old").stderr)
        self.assertEqual([row["score"] for row in self.rows("old/trace.csv")], before)

    def test_a_cut_or_edited_table_is_noticed_set_aside_and_restored(self):
        for name in ("summary.csv", "trace.csv", "observations.csv"):
            lines = self.whole[name].splitlines(keepends=True)
            for damaged in (b"".join(lines[:3]), self.whole[name][:-9], self.whole[name].replace(b"mtbo,", b"mtbo,1")):
                self.write(f"out/{name}", damaged)
                self.assertIn(name, self.mtbo("report", "out").stderr)
                self.assertEqual(self.tables("out"), self.whole)
                self.assertIn(damaged, [path.read_bytes() for path in self.folder.glob(f"out/{name}.old*")])

    def test_a_column_added_to_a_table_without_a_digest_is_kept_aside(self):
        shutil.copytree(SOURCE / "tests/formats/version_1/optimization", self.folder / "old")
        header, *rows = (self.folder / "old/timings.csv").read_text().splitlines()
        edited = header + ",note\n" + "".join(row + ',"slow,\nbut right"\n' for row in rows)
        self.write("old/timings.csv", edited)
        self.assertIn("timings.csv.old", self.mtbo("report", "old").stderr)
        self.assertEqual((self.folder / "old/timings.csv.old").read_text(), edited)

    def test_an_altered_best_score_is_refused_until_a_run_measures_it_again(self):
        shutil.copytree(SOURCE / "tests/formats/version_1/optimization", self.folder / "old")
        for name in ("out", "old"):
            manifest = self.json(f"{name}/manifest.json")
            manifest["cells"][0]["survey"]["worlds"][0]["best_score"] += 1
            self.write(f"{name}/manifest.json", json.dumps(manifest))
            self.refused("report", name, saying="best_score")
            self.refused("merge", name, "--out", "merged", saying="best_score")
        self.study(TINY, "out")
        self.assertEqual(self.tables("out"), self.whole)

    def test_a_mistyped_count_of_seeds_is_reported_and_then_forgotten(self):
        process = self.start("run", "study.yaml", "--out", "out", "--seeds", 5000, "--threads", 1)
        self.wait_until(lambda: len(self.records("out")) > 12)
        process.kill()
        process.wait()
        self.assertIn("are missing", self.mtbo("report", "out").stdout)
        self.assertEqual(len(self.rows("out/timings.csv")), len(self.records("out")))
        kept = self.records("out")
        self.study(TINY, "out")
        self.assertNotIn("are missing", self.mtbo("report", "out").stdout)
        self.assertEqual(self.records("out"), kept)

    def test_two_processes_with_disjoint_seeds_both_succeed(self):
        processes = [
            self.start("run", "study.yaml", "--out", "out", "--no-report", "--quiet", "--seeds", seeds)
            for seeds in ("4-9", "10-99")
        ]
        self.assertEqual([process.wait() for process in processes], [0, 0])
        self.study(TINY, "unbroken", "--seeds", 100)
        self.assertEqual(self.tables("out"), self.tables("unbroken"))

    def test_a_swept_value_is_one_cell_however_it_is_spelled(self):
        for out, value, seeds in (("a", "0.1", "0-1"), ("a", "0.10", "2-2"), ("b", "1e-1", "3-3")):
            self.study(TINY + f"sweep: {{scenario.online_noise: [{value}]}}", out, "--seeds", seeds)
        self.mtbo("merge", "b", "--out", "a", "--no-report")
        self.assertEqual([row["scenario.online_noise"] for row in self.rows("a/timings.csv")], ["0.1"] * 8)
        self.mtbo("compare", "b", "a", status=3)

    def test_each_worlds_own_problem_is_stored(self):
        self.study("{seeds: 2, scenario: {name: gp_sample, constraints: 1, worlds: 2}, methods: [sobol]}", "worlds")
        self.assertEqual(len({path.read_text() for path in self.folder.glob("worlds/problems/*")}), 2)
