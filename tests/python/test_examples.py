"""The examples and the manual's Python samples run."""

import re
import shutil
import sys

import nbclient
import nbformat
import pytest
from conftest import SOURCE, program

import mtbo

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def samples_of(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize("page", [page for page in PAGES if samples_of(page)], ids=lambda page: page.name)
def test_the_samples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    shutil.copytree(SOURCE / "examples", "examples")
    (tmp_path / "samples.py").write_text(re.sub(r"seeds=\d+", "seeds=2", samples_of(page)))
    program("samples.py", command=[sys.executable])


def test_the_method_in_20_lines():
    assert "LocalSearch" in program(SOURCE / "examples/python/local_search.py", command=[sys.executable]).stdout


def test_the_notebook_ends_in_a_figure():
    notebook = nbformat.read(SOURCE / "examples/python/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, kernel_name="python3").execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("runs" in str(output) and "100%" in str(output) for output in outputs)
    assert "image/png" in outputs[-1]["data"]


def test_the_optuna_example_recommends_feasible_arms(monkeypatch):
    pytest.importorskip("optuna")
    monkeypatch.syspath_prepend(SOURCE / "examples/python")
    results = mtbo.run(scenario={"name": "hartmann6", "noise_sd": 0}, methods=["optuna_method:Optuna"], seeds=4)
    assert results.final.recommended_feasible.all() and (results.final.cost == results.final.num_online).all()
