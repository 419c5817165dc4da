import json
import os
import pathlib
import subprocess

import matplotlib
import pytest

matplotlib.use("Agg")
SOURCE = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("MTBO_PROGRAM", str(SOURCE / "build" / "mtbo"))
QUICK = {"scenario": "hartmann6", "seeds": 3, "budget": {"rounds": 2, "candidates": 6}}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(*words, config=None, status=0, command=(PROGRAM,)):
    if config:
        pathlib.Path("study.yaml").write_text(json.dumps(config))
    done = subprocess.run([*command, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def tables_of(folder):
    return {path.name: path.read_bytes() for path in pathlib.Path(folder).glob("*.csv") if path.stem != "timings"}
