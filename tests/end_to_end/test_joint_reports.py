import json
import os
import shutil
import subprocess
import unittest
import xml.etree.ElementTree

from harness import Case

HOSTILE = ["a]]>b_%", "\\input{x}", "[1] $#&~^ é ρ 字 \uffff"]
PAPER = r"""\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}
\begin{figure}\includegraphics[width=\linewidth]{both/figures/score_forrester.pdf}\end{figure}
\noindent\input{both/summary}\par\noindent\input{both/comparisons}\end{document}"""


class JointReports(Case):
    def folder_of(self, name, methods, **keys):
        self.study(json.dumps({"seeds": 4, "scenario": "forrester", "methods": methods, **keys}), name)

    def contents(self, name):
        return {path: path.read_bytes() for path in (self.folder / name).rglob("*") if path.is_file()}

    def test_two_folders_give_the_statistics_of_one_study_and_stay_untouched(self):
        self.folder_of("a", ["mtbo", "online_only"])
        self.folder_of("b", ["online_only", "sobol"])
        self.folder_of("whole", ["mtbo", "online_only", "sobol"])
        before = self.contents("a"), self.contents("b")
        self.assertNotIn("Not paired", self.mtbo("report", "a", "b", "--out", "both").stdout)
        self.assertEqual((self.contents("a"), self.contents("b")), before)
        for name in ("summary.csv", "comparisons.csv", "ranks.csv"):
            self.assertEqual(self.text(f"both/{name}"), self.text(f"whole/{name}"))
        self.refused("report", "a", "b", "--out", "whole", saying="never overwritten")
        self.refused("report", "a", "b", saying="--out")

    def test_what_differs_is_told_apart(self):
        self.folder_of("a", ["mtbo"])
        self.folder_of("b", [{"name": "mtbo", "kernel": "matern52"}], seeds="2-5")
        self.folder_of("c", ["sobol"], budget={"rounds": 1})
        said = self.mtbo("report", "a", "b", "c", "--out", "all").stdout
        self.assertIn("budget.rounds is 3 in a and 1 in c", said)
        self.assertIn("only those of both", said)
        (row,) = self.rows("all/comparisons.csv", method="mtbo (a)", measure="score")
        self.assertEqual((row["versus"], row["num_pairs"]), ("mtbo (b)", "2"))

    def test_options_choose_and_name_methods(self):
        self.folder_of("a", ["mtbo", "online_only", "sobol"])
        options = ["--methods", "sobol,mtbo", "--name", "mtbo=Ours", "--baseline", "sobol", "--width", 6.8]
        self.mtbo("report", "a", "--out", "paper", *options)
        self.assertEqual([row["method"] for row in self.rows("paper/ranks.csv")], ["sobol", "Ours"])
        self.assertEqual([row["versus"] for row in self.rows("paper/savings.csv")], ["sobol"])
        self.assertIn('width="884"', self.text("paper/figures/score_forrester.svg"))
        best = max(self.rows("paper/summary.csv", round=3, measure="score"), key=lambda row: float(row["mean"]))
        self.assertRegex(self.text("paper/summary.tex"), best["method"] + r" & \\textbf")
        self.assertEqual(list((self.folder / "paper/figures").glob("infeasible*")), [])
        self.refused("report", "a", "--methods", "mtob", saying="did you mean 'mtbo'")

    def draw_hostile_labels(self):
        self.folder_of("a", [{"name": "sobol", "label": label} for label in HOSTILE])
        self.folder_of("b", ["online_only"])
        self.mtbo("report", "a", "b", "--out", "both", env=dict(os.environ, GNUTERM="qt"))

    def test_any_label_gives_valid_markup(self):
        self.draw_hostile_labels()
        text = "".join(
            xml.etree.ElementTree.parse(self.folder / "both/figures/score_forrester.svg").getroot().itertext()
        )
        self.assertTrue(HOSTILE[0] in text and HOSTILE[1] in text)
        self.mtbo("compare", "a", "a", "--junit", "gate.xml")
        xml.etree.ElementTree.parse(self.folder / "gate.xml")

    @unittest.skipUnless(shutil.which("pdflatex") or os.environ.get("MTBO_REQUIRE_LATEX"), "needs pdflatex")
    def test_a_two_column_paper_compiles(self):
        self.draw_hostile_labels()
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", self.write("paper.tex", PAPER)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertNotIn("Overfull", done.stdout)

    def test_one_figure_that_fails_costs_no_other(self):
        self.folder_of("a", ["sobol"])
        (self.folder / "a/figures/regret_forrester.pdf").mkdir(parents=True)
        self.assertIn("failed on 1 of", self.mtbo("report", "a", status=2).stderr)
        self.assertIn("score_forrester.svg", self.text("a/report.html"))

    def test_a_narrow_range_has_distinct_tics(self):
        self.write("p.yaml", "parameters: [{name: x, lower: 0, upper: 1}]\nobjective: {metric: y, goal: maximize}")
        rows = [f"{i / 20},{source},{1000 + i * 1e-9!r}" for i in range(20) for source in ("online", "offline")]
        self.write("d.csv", "x,trial_type,y\n" + "\n".join(rows))
        self.mtbo(
            "run",
            self.write("s.yaml", "{seeds: 2, scenario: {name: table, problem: p.yaml, data: d.csv}}"),
            "--out",
            "out",
        )
        self.assertIn(">1000.000000010<", self.text("out/figures/effects_table.svg"))

    def test_ranks_that_never_change_have_an_interval(self):
        self.study("{seeds: 3, scenarios: [currin, park], methods: [mtbo, constant]}", "out")
        for row in self.rows("out/ranks.csv"):
            self.assertLess(float(row["low"]), float(row["high"]))
        self.mtbo("report", "out")
        # Two methods: Nemenyi's difference is 1.96 / sqrt(scenarios).
        self.assertIn("Critical difference: 1.39", self.text("out/figures/critical_difference.svg"))
        self.assertEqual(
            {row["share"] for row in self.rows("out/targets.csv", method="constant", scenario="park")}, {"0"}
        )
