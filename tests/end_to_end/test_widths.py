"""One program for every processor: the widths of vector agree, and wide instructions stay in their own functions."""

import os
import re
import subprocess
import unittest

from harness import PROGRAM, SMALL_WORLD, Case

STUDY = "seeds: 1\nbudget: {initial_offline: 30, rounds: 1, candidates: 10}\nmethods: [mtbo, auto]\n"


class Widths(Case):
    def at(self, bits, out, *more, status=0):
        arguments = "run", self.write("study.yaml", STUDY), "--out", out, "--no-report", *SMALL_WORLD, *more
        return self.mtbo(*arguments, status=status, env=os.environ | {"MTBO_VECTOR_BITS": str(bits)})

    def widths(self):
        version = self.mtbo("--version", env=os.environ | {"MTBO_VECTOR_BITS": ""}).stdout
        return [bits for bits in (128, 256, 512) if bits <= int(re.search(r"(\d+)-bit", version)[1])]

    def test_every_width_is_recorded_repeats_and_sees_the_same_world(self):
        for bits in self.widths():
            self.at(bits, bits)
            self.at(bits, f"again{bits}", "--threads", "1")
            self.assertEqual(self.json(f"{bits}/manifest.json")["program"]["vector_bits"], bits)
            self.assertEqual(self.tables(str(bits)), self.tables(f"again{bits}"))
            rows, narrow = (self.rows(f"{folder}/observations.csv", round=0) for folder in (bits, 128))
            self.assertGreater(len(rows), 100)
            for row, other in zip(rows, narrow):
                self.assertAlmostEqual(float(row["mean"]), float(other["mean"]), delta=1e-3)

    def test_a_folder_refuses_the_runs_of_another_width(self):
        if len(self.widths()) == 1:
            self.skipTest("this processor has one width")
        self.at(128, "out")
        self.assertIn("other results", self.at(256, "out", "--seeds", "2", status=2).stderr)
        self.at(128, "out", "--seeds", "2")

    def test_a_bad_width_is_refused(self):
        self.assertIn("MTBO_VECTOR_BITS must be 128", self.at("wide", "out", status=2).stderr)
        self.assertFalse((self.folder / "out").exists())

    @unittest.skipUnless(os.environ.get("MTBO_PORTABLE_X86"), "the build may use any instruction anywhere")
    def test_only_wide_functions_have_wide_instructions(self):
        listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", PROGRAM], text=True)
        seen = set()
        for name, body in re.findall(r"^\w+ <(.*)>:\n((?:.+\n)*)", listing, re.MULTILINE):
            if "%zmm" in body:
                self.assertIn("lanes8", name)
                seen.add(512)
            elif re.search(r":\tv[a-z]{3}", body):
                self.assertRegex(name, "lanes[48]")
                seen.add(256)
        self.assertEqual(seen, {256, 512})
