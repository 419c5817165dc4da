#!/usr/bin/env python3
"""Runs the commands of docs/install.md and docs/extending.md as they are written, in a clone of HEAD.

Each way builds mtbo afresh, and one downloads a compiler, so ctest leaves this out. Name a test to run it alone.
"""

import os
import pathlib
import re
import subprocess
import tempfile
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]


def commands(page: str, heading: str) -> str:
    text = (SOURCE / "docs" / page).read_text().split(f"\n## {heading}\n")[1]
    return str(re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[0])


class Install(unittest.TestCase):
    def shell(self, *scripts: str) -> None:
        with tempfile.TemporaryDirectory() as home:
            subprocess.run(["git", "clone", "--quiet", SOURCE, f"{home}/mtbo"], check=True)
            environment = os.environ | {"HOME": home, "MAMBA_ROOT_PREFIX": f"{home}/conda", "MAMBA_ALWAYS_YES": "true"}
            done = subprocess.run(["bash", "-ec", "\n".join(scripts)], cwd=f"{home}/mtbo", env=environment)
        self.assertEqual(done.returncode, 0)

    def test_prefix_and_deb(self) -> None:
        self.shell(
            commands("install.md", "Into a folder of your choice"),
            "~/.local/bin/mtbo run hartmann6 --seeds 2 --out ~/installed",
            commands("extending.md", "In your own project"),
            # Leaves the system as it is.
            'sudo() { "$@" --simulate; }',
            commands("install.md", "A .deb and a tarball"),
        )

    def test_conda_and_pip(self) -> None:
        self.shell(
            'eval "$(micromamba shell hook --shell bash)"',
            commands("install.md", "Without root: conda"),
            commands("install.md", "The Python package"),
            "cd; mtbo list; python -c 'import mtbo; print(mtbo.run(scenario=\"currin\", seeds=2))'",
        )


if __name__ == "__main__":
    unittest.main()
