"""The manual's commands run, and its reference is complete."""

import json
import re
import shlex
import shutil
import subprocess

from harness import PROGRAM, SMALL_WORLD, SOURCE, Case

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]
REFERENCE = "".join(page.read_text() for page in PAGES if page.parent.name == "reference")
SMALL_RUN = ["--set", "budget.rounds=1", "--set", "budget.candidates=10", "--quiet"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def without_numbers(text):
    return " ".join(re.sub(r"-?\d[\d.]*", "0", text).split())


class Docs(Case):
    def run_small(self, words):
        """A study is checked at its real size by a dry run, and then run small."""
        if words[0] == "reproduce":
            if "--set" not in words:
                self.mtbo(*words, "--dry-run")
            self.mtbo(*words, "--seeds", 2, *SMALL_RUN, *SMALL_WORLD, "--set", "scenario.worlds=2", "--only", "bias")
            return
        plan = self.mtbo(*words, "--dry-run").stdout
        scenarios = {line.split()[0] for line in plan.splitlines()[1:-2]}
        has_recommenders = scenarios == {"recommender"} or "suite" in words[1] or "schedule" in words[1]
        has_recommenders |= words[1] == "days_sweep"
        seeds = 2 if len(scenarios) == 1 and "sweep" not in words[1] else 1
        self.mtbo(*words, "--seeds", seeds, *SMALL_RUN, *(SMALL_WORLD if has_recommenders else []))

    def test_the_commands_and_configs_of_each_page(self):
        for page in PAGES:
            self.setUp()
            shutil.copytree(SOURCE / "examples", self.folder / "examples")
            for config in blocks(page, "yaml"):
                self.write(re.match(r"# (\S+\.yaml)", config)[1], config)
            printed = ""
            for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
                with self.subTest(page=page.name, line=line):
                    words = shlex.split(line, comments=True)
                    if words[:2] in (["mtbo", "run"], ["mtbo", "reproduce"]):
                        self.run_small(words[1:])
                    elif words[:1] == ["mtbo"] or (words[:1] == ["cp"] and "examples/" in line):
                        done = subprocess.run(
                            re.sub("^mtbo", shlex.quote(PROGRAM), line),
                            shell=True,
                            cwd=self.folder,
                            capture_output=True,
                        )
                        # Two seeds settle no comparison.
                        self.assertIn(done.returncode, (0, 3), done.stderr)
                        printed += done.stdout.decode()

            # Another processor may round the numbers of a sample otherwise.
            for line in "".join(blocks(page, "text")).replace("...\n", "").splitlines():
                self.assertIn(without_numbers(line), without_numbers(printed))

            for document in blocks(page, "latex") if shutil.which("pdflatex") else []:
                command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", self.write("sample.tex", document)]
                done = subprocess.run(command, cwd=self.folder, capture_output=True)
                self.assertEqual(done.returncode, 0, done.stdout)

    def test_compiled_samples_are_lines_of_the_examples(self):
        """extension.cmake builds and runs those, and packaging/install_guide.py the commands that build."""
        examples = [path for name in ("extension", "library") for path in (SOURCE / "examples" / name).iterdir()]
        known = {line.strip() for path in examples for line in path.read_text().splitlines()}
        samples = [block for page in PAGES for language in ("cpp", "cmake") for block in blocks(page, language)]
        self.assertGreater(len(samples), 3)
        for line in "".join(samples).splitlines():
            self.assertIn(line.split("  //")[0].strip(), known)

    def test_the_reference_has_every_key(self):
        listed = self.mtbo("list").stdout
        scenarios, methods = (
            re.findall(r"^  (\w+)", part, re.MULTILINE) for part in re.split("Methods:|Configs:", listed)[:2]
        )
        configs = [{"study": study, "?": 0} for study in ("bias", "drift", "cross_validation", "learning_curves")]
        configs += [{"budget": {"?": 0}}] + [
            {"scenario": {"name": name, "?": 0}} for name in scenarios if name != "table"
        ]
        table = {
            "problem": str(SOURCE / "examples/table/problem.yaml"),
            "data": str(SOURCE / "examples/table/results.csv"),
        }
        configs += [{"scenario": {"name": "table", "?": 0} | table}]
        configs += [
            {"methods": [{"name": name, "?": 0, **({"command": ["sh"]} if name == "external" else {})}]}
            for name in methods
        ]
        for config in configs:
            message = self.mtbo("run", self.write("c.yaml", json.dumps(config)), "--dry-run", status=2).stderr
            keys = re.findall(r"\w+", message.split("(valid:")[1])
            self.assertGreater(len(keys), 4, message)
            for key in keys + scenarios + methods:
                self.assertTrue(f"`{key}`" in REFERENCE, key)

    def test_the_reference_has_every_flag_and_column(self):
        for command in re.findall(r"^  (\w+)", self.mtbo("--help").stdout, re.MULTILINE):
            for flag in re.findall(r"--[\w-]+", self.mtbo(command, "--help").stdout):
                self.assertTrue(flag in REFERENCE, flag)
        for study in ("optimization", "bias", "drift", "cross_validation", "learning_curves"):
            self.study(f"study: {study}\nseeds: 1\nscenario: forrester\nbudget: {{initial_online: 6}}", study)
            for table in (self.folder / study).glob("*.csv"):
                (entry,) = re.findall(rf"^\| `{table.name}`.*", REFERENCE, re.MULTILINE)
                for column in set(table.read_text().split("\n")[0].split(",")) - {"scenario", "x", "x1"}:
                    self.assertIn(column, entry)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name}: {name}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                    anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
                    self.assertIn(anchor, anchors, f"{page.name}: {name}")
