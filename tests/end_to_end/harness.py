"""Runs the built program, which MTBO_PROGRAM names, in a scratch folder."""

import csv
import json
import os
import pathlib
import resource
import subprocess
import tempfile
import time
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("MTBO_PROGRAM", str(SOURCE / "build" / "mtbo"))
SANITIZED = bool(os.environ.get("MTBO_SANITIZE"))
SMALL_WORLD = ["--set", "scenario.users=64", "--set", "scenario.training_sessions=200"]
QUICK = "seeds: 4\nscenario: hartmann6\nbudget: {rounds: 2, candidates: 6}\nmethods: [mtbo, online_only]\n"


def cap_memory():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def json(self, name):
        return json.loads(self.text(name))

    def rows(self, name, **where):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return [row for row in csv.DictReader(file) if all(row[key] == str(where[key]) for key in where)]

    def tables(self, name):
        """The bytes of every table that must repeat."""
        found = {path.name: path.read_bytes() for path in (self.folder / name).glob("*.csv")}
        del found["timings.csv"]
        return found

    def records(self, name):
        """Each record with the identity of its file, which changes if the run is done again."""
        return {
            path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in (self.folder / name).glob("runs/*/*.json")
        }

    def mtbo(self, *arguments, status=0, **options):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, capture_output=True, errors="replace", **options
        )
        self.assertEqual(done.returncode, status, done.stderr + done.stdout)
        return done

    def start(self, *arguments):
        process = subprocess.Popen(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(process.stderr.close)
        self.addCleanup(process.kill)
        return process

    def study(self, config, out, *more, status=0):
        return self.mtbo("run", self.write("study.yaml", config), "--out", out, "--no-report", *more, status=status)

    def refused(self, *arguments, saying):
        """Exit 2 within 2 GiB, with each of the given pieces in the message."""
        message = self.mtbo(*arguments, status=2, preexec_fn=cap_memory, timeout=300).stderr
        for piece in [saying] if isinstance(saying, str) else saying:
            self.assertIn(piece, message)

    def wait_until(self, condition):
        deadline = time.monotonic() + 300
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
