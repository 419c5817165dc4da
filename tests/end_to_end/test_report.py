import json
import os
import re
import shutil
import subprocess
import xml.etree.ElementTree
import zlib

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

    def test_the_report_opens_with_its_answer_and_files_every_figure_under_a_question(self):
        self.mtbo("run", self.write("study.yaml", QUICK), "--out", "out", "--seeds", 12)
        page = self.text("out/report.html")
        head, rest = page.split("<nav>")
        (lead,) = self.rows("out/comparisons.csv", method="mtbo", measure="score")
        interval = "{:.2f} [{:.2f}, {:.2f}]".format(*(float(lead[key]) for key in ("difference", "low", "high")))
        self.assertLess(head.index("mtbo leads"), head.index("<img"))
        self.assertEqual((head.count(interval), head.count("<img"), head.count("<table")), (2, 1, 1))
        (drawn,) = self.rows("out/figures/differences_hartmann6.csv")
        self.assertEqual((drawn["low"], drawn["high"]), (lead["low"], lead["high"]))
        headings = re.findall(r'<h3 id="(.*?)">(.*?)</h3>', rest)
        self.assertEqual(headings, re.findall(r'<a href="#(.*?)">(.*?)</a>', rest))
        self.assertTrue(len(headings) > 3 and all(title.endswith("?") for _, title in headings))
        self.assertTrue(all(len(caption) > 40 for caption in re.findall("<figcaption>(.*?)<a ", page)))
        regret = self.rows("out/summary.csv", method="mtbo", measure="regret")[-1]["mean"]
        self.assertAlmostEqual(
            sum(float(row["mean"]) for row in self.rows("out/losses.csv", method="mtbo")), float(regret)
        )

    def test_each_world_has_its_own_point_in_the_figure_of_rho(self):
        config = "seeds: 6\nscenario: {name: gp_sample, from_prior: true, worlds: 3}\nmethods: [adaptive]"
        self.mtbo("run", self.write("study.yaml", config), "--out", "out")
        worlds = self.json("out/manifest.json")["cells"][0]["survey"]["worlds"]
        drawn = [float(row["x"]) for row in self.rows("out/figures/correlation.csv")]
        self.assertEqual(drawn, [world["rho"] for world in worlds])

    def test_a_figure_with_nothing_to_show_is_left_out(self):
        config = "seeds: 2\nscenario: recommender\nmethods: [constant]"
        self.mtbo("run", self.write("study.yaml", config), "--out", "out", *SMALL_WORLD)
        self.assertIn("No final recommendation broke a constraint", self.text("out/report.html"))
        for name in ("infeasible", "savings", "differences", "spending"):
            self.assertEqual(list((self.folder / "out/figures").glob(f"{name}*")), [])

    def test_names_reach_latex_as_mathematics_only_on_request_and_codes_are_never_split(self):
        self.study(QUICK, "runs")
        self.mtbo("report", "runs", "--out", "text", "--name", r"mtbo=$\alpha$-UCB", "--name", "online_only=在线实验方法")
        self.assertIn(r"\$\textbackslash{}alpha\$-UCB", self.text("text/summary.tex"))
        self.assertEqual(len(re.findall(r"\(U\+[0-9A-F]{4}\)", self.text("text/summary.tex"))), 6)
        if shutil.which("fc-list") and subprocess.run(["fc-list", "--quiet", ":charset=5728"]).returncode == 0:
            # A box stands for a missing glyph, and then no font with these letters is embedded.
            families = subprocess.check_output(["fc-list", "--format=%{family[0]}\n", ":charset=5728"], text=True)
            pdf = (self.folder / "text/figures/score_hartmann6.pdf").read_bytes()
            streams = re.findall(rb"/FlateDecode.*?stream\n(.*?)endstream", pdf, re.DOTALL)
            fonts = b" ".join(re.findall(rb"/BaseFont (\S+)", b"".join([pdf, *map(zlib.decompress, streams)]))).decode()
            self.assertTrue(any(family.replace(" ", "") in fonts for family in families.splitlines()), fonts)
        self.mtbo("report", "runs", "--out", "math", "--latex-name", r"mtbo=$\alpha$-UCB")
        self.assertIn(r"{$\alpha$-UCB} &", self.text("math/summary.tex"))
        self.refused("report", "runs", "--out", "bad", "--latex-name", r"mtbo=$\alpha", saying="closes every brace")

    def test_reproductions_are_shown_side_by_side(self):
        for name in ("first", "second"):
            self.mtbo("reproduce", "--out", name, "--only", "hartmann6", "--seeds", 2 if name == "first" else 3)
        text = self.mtbo("report", "first", "second", "--out", "both").stdout
        (line,) = [line for line in text.splitlines() if line.startswith("Appendix")]
        for name in ("first", "second"):
            (claim,) = self.rows(f"{name}/claims.csv", kind="paper")
            self.assertIn(f"{float(claim['measured']):.2f} [", line)
        rows = self.rows("first/hartmann6/observations.csv", method="mtbo", round=0, metric_name="hartmann", seed=1)
        for source in ("online", "offline"):
            design = [row["x1"] for row in rows if row["trial_type"] == source]
            self.assertEqual(design[:3], ["0.5", "0.75", "0.25"])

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
        self.assertEqual(len({claim["study"] for claim in claims}), 11)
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
