import json
import os
import shutil
import xml.etree.ElementTree

from harness import QUICK, SMALL_WORLD, SOURCE, Case


class Report(Case):
    def assert_drawn(self, folder, least):
        figures = list((self.folder / folder / "figures").glob("*.csv"))
        self.assertGreaterEqual(len(figures), least)
        self.assertEqual(self.text(f"{folder}/report.html").count("<img"), len(figures))
        for numbers in figures:
            xml.etree.ElementTree.parse(numbers.with_suffix(".svg"))
            self.assertEqual(numbers.with_suffix(".pdf").read_bytes()[:4], b"%PDF")

    def test_labels_stay_text(self):
        labels = ["<script>x</script>&", "`touch ran`'; !touch ran", "=1+1 %s%n é_^{\\"]
        config = {
            "seeds": 2,
            "scenario": {"name": "forrester", "label": "../<b>"},
            "methods": [{"name": "sobol", "label": label} for label in labels],
        }
        self.mtbo("run", self.write("study.yaml", json.dumps(config)), "--out", "out")
        self.assert_drawn("out", 6)
        self.assertNotIn("<script>", self.text("out/report.html"))
        self.assertNotIn("<b>", self.text("out/report.html"))
        self.assertEqual(list(self.folder.rglob("ran")), [])
        self.assertEqual(self.rows("out/trace.csv")[-1]["method"], "'" + labels[2])
        (score,) = (self.folder / "out/figures").glob("score*.svg")
        self.assertIn(labels[0], "".join(xml.etree.ElementTree.parse(score).getroot().itertext()))

    def test_without_gnuplot_the_tables_are_kept_and_redrawn_later_without_records(self):
        done = self.mtbo("run", self.write("study.yaml", QUICK), "--out", "out", env=dict(os.environ, PATH="/absent"))
        self.assertIn("mtbo report out", done.stderr)
        tables = self.tables("out")
        shutil.rmtree(self.folder / "out/runs")
        self.mtbo("report", "out")
        self.assert_drawn("out", 8)
        self.assertEqual(self.tables("out"), tables)

    def test_every_study_runs_on_another_scenario(self):
        for study in ("bias", "drift", "cross_validation", "learning_curves"):
            with self.subTest(study):
                self.mtbo("run", self.write("s.yaml", f"study: {study}\nseeds: 2\nscenario: hartmann6"), "--out", study)
                self.assert_drawn(study, 2)

    def test_format_version_1_always_opens(self):
        shutil.copytree(SOURCE / "tests/formats/version_1/optimization", self.folder / "old")
        self.mtbo("report", "old")
        self.assert_drawn("old", 8)
        self.mtbo("merge", "old", "--out", "merged", "--no-report")
        for name in ("trace.csv", "observations.csv", "diagnostics.csv"):
            old, merged = self.rows(f"old/{name}"), self.rows(f"merged/{name}")
            self.assertEqual(old, [{column: row[column] for column in old[0]} for row in merged])
        self.mtbo("compare", "old", "merged")

    def test_reproduce_judges_every_claim_and_resumes(self):
        command = [
            "reproduce",
            "--out",
            "out",
            "--seeds",
            2,
            "--set",
            "draws=1",
            "--set",
            "scenario.worlds=2",
            *SMALL_WORLD,
            "--set",
            "budget.rounds=1",
            "--set",
            "budget.candidates=10",
        ]
        self.mtbo(*command)
        claims = self.rows("out/claims.csv")
        self.assertEqual(len({claim["study"] for claim in claims}), 10)
        self.assertTrue(all(claim["control"] for claim in claims))
        self.assertGreaterEqual(sum(claim["kind"] == "paper" for claim in claims), 10)
        self.assertTrue(all(claim["measured"] for claim in claims if "closes_gap" not in claim["claim"]))
        self.assert_drawn("out", 50)
        kept = self.records("out/learning_curves")
        self.mtbo("run", "out/learning_curves/config.yaml", "--out", "out/learning_curves", "--no-report")
        self.mtbo(*command, "--only", "drift")
        self.assertEqual((self.records("out/learning_curves"), self.rows("out/claims.csv")), (kept, claims))

    def test_a_perfect_simulator_does_not_overstate(self):
        for blindness, verdict in ((1, "reproduced"), (0, "not_reproduced")):
            self.mtbo(
                "reproduce",
                "--out",
                blindness,
                "--only",
                "bias",
                "--set",
                f"scenario.blindness={blindness}",
                *SMALL_WORLD,
            )
            self.assertEqual(
                self.rows(f"{blindness}/claims.csv", claim="replay_overstates_effects")[0]["verdict"], verdict
            )
