"""Folders that earlier releases wrote, in tests/formats, open whole."""

import csv
import json
import shutil

from harness import SOURCE, Case

FIXTURES = sorted(path.parent for path in (SOURCE / "tests/formats").glob("*/*/manifest.json"))


class Formats(Case):
    def assert_whole(self, fixture, copy):
        """Every stored column is there with every row. Statistics may round otherwise on another processor."""
        # Release 1.1 wrongly dropped a last round to compare at equal cost.
        for table in set(fixture.glob("*.csv")) - {fixture / "equal_cost.csv"}:
            with open(table, newline="", encoding="utf-8") as file:
                stored = list(csv.DictReader(file))
            written = self.rows(f"{copy}/{table.name}")
            if stored and "run.round" in stored[0]:
                renamed = {"run.round": "round", "round": "parameter.round"}
                stored = [{renamed.get(column, column): value for column, value in row.items()} for row in stored]
            if table.name in ("summary.csv", "comparisons.csv"):
                written = [row for row in written if row["measure"] in {old["measure"] for old in stored}]
            self.assertEqual(len(written), len(stored), table)
            for old, new in zip(stored, written):
                if table.name == "ranks.csv" and old["low"] == old["high"]:
                    # Release 1.0 wrongly gave these no width.
                    del old["low"], old["high"]
                for column, value in old.items():
                    if new[column] != value:
                        self.assertAlmostEqual(float(new[column]), float(value), 9, (table, column))

    def test_each_kind_of_study_reports_and_merges_with_or_without_its_records(self):
        self.assertEqual(len({path.name for path in FIXTURES}), 11)
        for number, fixture in enumerate(FIXTURES):
            for name, left_out in ((f"all{number}", ""), (f"tables{number}", "runs"), (f"runs{number}", "*.csv")):
                # Only the trace of release 1.1 has the best score of a scenario without a simulator.
                if (fixture.name, left_out) == ("python_scenario", "*.csv"):
                    continue
                with self.subTest(fixture=fixture.name, left_out=left_out):
                    shutil.copytree(fixture, self.folder / name, ignore=shutil.ignore_patterns(left_out))
                    status = 4 if fixture.name.startswith("shard") else 0
                    self.mtbo("merge", name, "--out", name + "-merged", "--no-report", status=status)
                    self.assertEqual(self.mtbo("report", name).stderr, "")
                    self.assertTrue(list((self.folder / name / "figures").glob("*.svg")))
                    self.assert_whole(fixture, name)
                    self.assert_whole(fixture, name + "-merged")
                    if fixture.name in ("optimization", "rounds", "cost_budget", "python_method"):
                        self.mtbo("compare", fixture, name + "-merged", "--margin", 0)

    def test_old_shards_merge(self):
        self.mtbo("merge", *(path for path in FIXTURES if path.name.startswith("shard")), "--out", "whole")
        self.assertEqual(len(self.rows("whole/timings.csv")), 4)

    def test_an_old_folder_compares_with_a_new_run_of_its_config(self):
        for fixture in (path for path in FIXTURES if path.name in ("optimization", "rounds")):
            self.study(json.dumps(json.loads((fixture / "manifest.json").read_text())["config"]), fixture.parent.name)
            self.mtbo("compare", fixture, fixture.parent.name, "--margin", 1000)

    def test_a_reproduction_is_judged_again(self):
        fixture = SOURCE / "tests/formats/version_1/reproduction"
        shutil.copytree(fixture, self.folder / "paper")
        self.mtbo("report", "paper")
        self.assert_whole(fixture, "paper")

    def as_version_1(self, name):
        """Takes out of a manifest what version 1 did not have."""
        manifest = self.json(f"{name}/manifest.json")
        manifest["format_version"], manifest["program"]["digest"] = 1, "an older program"
        del manifest["tables"]
        for cell in manifest["cells"]:
            del cell["defaults"], cell["inputs"], cell["survey_digest"], cell["survey"]["penalty"]
            for method in cell["methods"]:
                method["digest"] = method.pop("digests")[0]
                del method["defaults"], method["version"], method["inputs"], method["program"]
                del method["settings"]["method_seed"]
        self.write(f"{name}/manifest.json", json.dumps(manifest))

    def test_a_manifest_of_version_1_that_lacks_an_option_takes_new_seeds(self):
        # Only this method has kept its version since then.
        config = "{seeds: 2, scenario: forrester, methods: [constant]}"
        self.study(config, "old")
        self.as_version_1("old")
        kept = self.records("old")
        other = ["--set", "methods.constant.method_seed=1"]
        self.refused("run", "study.yaml", "--out", "old", *other, saying="method_seed")
        self.study(config, "old", "--seeds", 3)
        self.study(config, "new", "--seeds", 3)
        self.assertEqual(self.tables("old"), self.tables("new"))
        self.assertLessEqual(kept.items(), self.records("old").items())
