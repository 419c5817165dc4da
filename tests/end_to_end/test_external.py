import json
import os
import pathlib
import signal
import sys

from harness import SOURCE, Case

# Misbehaves on seed 1 alone, when first asked for arms.
CLIENT = """
import json, os, subprocess, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        seed, names = message["seed"], [parameter["name"] for parameter in message["parameters"]]
    elif message["type"] == "recommend":
        print('{"arm_name": null, "unknown": 1, "diagnostics": {"=answer": 42, "lost": NaN}}', flush=True)
    elif message["type"] == "ask":
        arms = [dict.fromkeys(names, 0.3)]
        if seed == 1:
            print("last words", file=sys.stderr, flush=True)
            exec(sys.argv[1])
        print(json.dumps({"arms": arms}), flush=True)
"""

FAULTS = {
    "sys.exit(7)": "status 7",
    "os.kill(os.getpid(), 9)": "signal 9",
    "while True: print('x' * 9999, end='')": "flooded",
    "print('hello', flush=True)": "stray line, 'hello'",
    "arms[0][names[0]] = float('nan')": "NaN",
    "arms[0][names[0]] = 1.5": "out of bounds",
    "arms[0][names[0]] = '0.3'": "not a number",
    "del arms[0][names[0]]": "has no",
    "arms *= 99": "too many arms",
}


def alive(process):
    try:
        return pathlib.Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


class External(Case):
    def config(self, fault, timeout=120):
        command = [sys.executable, self.write("client.py", CLIENT), fault]
        method = {"name": "external", "command": command, "timeout": timeout}
        return json.dumps({"seeds": 3, "scenario": "hartmann6", "methods": [method]})

    def test_a_bad_child_fails_only_its_own_run(self):
        for number, (fault, cause) in enumerate(FAULTS.items()):
            with self.subTest(fault):
                self.study(self.config(fault), number, status=4)
                (failure,) = self.rows(f"{number}/failures.csv")
                self.assertEqual((failure["seed"], failure["round"]), ("1", "1"))
                self.assertIn(cause, failure["message"])
                self.assertIn("last words", failure["message"])
                (log,) = (self.folder / f"{number}/logs").glob("*/*")
                self.assertEqual((log.name, log.read_text()), ("1.stderr.txt", "last words\n"))
                (row,) = self.rows(f"{number}/summary.csv", round=3, measure="score")
                self.assertEqual((row["num_runs"], row["num_failed"], row["mean"]), ("2", "1", "0"))

    def test_a_hanging_child_is_killed_with_its_own_children(self):
        fault = "open('pid', 'w').write(str(subprocess.Popen(['sleep', '999']).pid)); time.sleep(999)"
        self.study(self.config(fault, timeout=8), "out", status=4)
        self.assertIn("timeout", self.rows("out/failures.csv")[0]["message"])
        self.wait_until(lambda: not alive(self.text("pid")))

    def test_no_child_outlives_a_stopped_study(self):
        self.write("study.yaml", self.config("os.rename('pid', str(os.getpid()) + '.pid'); time.sleep(999)"))
        for number in (signal.SIGINT, signal.SIGKILL):
            self.write("pid", "")
            process = self.start("run", "study.yaml", "--out", "out")
            self.wait_until(lambda: list(self.folder.glob("*.pid")))
            process.send_signal(number)
            (marker,) = self.folder.glob("*.pid")
            self.wait_until(lambda: not alive(marker.stem))
            marker.unlink()

    def test_sigquit_leaves_no_grandchild(self):
        fault = "os.symlink('.', str(subprocess.Popen(['sleep', '999']).pid) + '.pid'); time.sleep(999)"
        process = self.start("run", self.write("study.yaml", self.config(fault)), "--out", "out")
        self.wait_until(lambda: list(self.folder.glob("*.pid")))
        process.send_signal(signal.SIGQUIT)
        self.wait_until(lambda: not alive(next(self.folder.glob("*.pid")).stem))

    def test_the_gate_does_not_pass_on_a_few_survivors(self):
        self.study(self.config("sys.exit(1)"), "out", status=4)
        done = self.mtbo("compare", "out", "out", "--junit", "gate.xml", status=4)
        self.assertIn("1 of 3 runs failed", done.stdout)
        self.assertIn(">1 of 3 runs failed", self.text("gate.xml"))

    def test_a_failed_run_is_done_again_and_a_changed_script_is_refused(self):
        config = self.config("assert os.path.exists('fixed')")
        self.study(config, "out", status=4)
        self.write("fixed", "")
        self.study(config, "out")
        self.assertEqual(self.rows("out/diagnostics.csv")[0]["name"], "'=answer")
        kept = self.records("out")
        self.write("client.py", CLIENT + "# a comment\n")
        self.mtbo("run", "study.yaml", "--out", "out", "--no-report")
        self.write("client.py", CLIENT.replace("0.3", "0.4"))
        self.refused("run", "study.yaml", "--out", "out", saying=["'external'", "client.py"])
        self.assertEqual(self.records("out"), kept)

    def test_a_longer_timeout_keeps_the_folder(self):
        self.study(self.config("assert os.path.exists('fixed')"), "out", status=4)
        self.write("fixed", "")
        self.study(self.config("assert os.path.exists('fixed')", timeout=500), "out")

    def test_a_changed_program_on_the_path_is_refused(self):
        (self.folder / "bin").mkdir()
        client = self.folder / self.write("bin/mine", f"#!{sys.executable}{CLIENT}")
        client.chmod(0o755)
        self.write("study.yaml", "{seeds: 1, scenario: forrester, methods: [{name: external, command: [mine]}]}")
        run = ["run", "study.yaml", "--out", "out", "--no-report"]
        environment = dict(os.environ, PATH=str(client.parent))
        self.mtbo(*run, env=environment)
        client.write_text(client.read_text().replace("0.3", "0.4"))
        self.assertIn("'mine' has changed", self.mtbo(*run, env=environment, status=2).stderr)

    def test_the_example_client_improves_on_its_initial_design(self):
        command = [sys.executable, str(SOURCE / "examples/clients/local_search.py")]
        self.study(
            json.dumps({"seeds": 8, "scenario": "hartmann6", "methods": [{"name": "external", "command": command}]}),
            "out",
        )
        scores = [float(row["mean"]) for row in self.rows("out/summary.csv", measure="score")]
        self.assertGreater(scores[-1], scores[0] + 0.3)
