"""The results of a study, and the gate between two of them."""

from __future__ import annotations

import functools
import html
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from . import _core, _figures
from ._frames import frame_of
from ._host import Host
from ._text import PathLike, as_json, whole_number
from ._watch import watching


class Explanation(pd.DataFrame):
    """The rows of explain.csv, one for each round of a run.

    `text` is the explanation in words, and `arms` has a row for each result, with its true values.
    """

    _metadata = ["arms", "text", "_sections"]

    arms: pd.DataFrame
    text: str
    _sections: Sequence[_figures.Section]

    def figure(self, name: str | None = None, ax: Any = None) -> Any:
        """Draws the page's figures whose names start with `name`, such as "slice". The default is the regret."""
        return _figures.plot(_figures.choose(self._sections, name), ax)


class Results:
    """The runs of a study. Each table of a result folder is an attribute, as a DataFrame with the file's columns."""

    trace: pd.DataFrame
    summary: pd.DataFrame
    observations: pd.DataFrame
    comparisons: pd.DataFrame
    failures: pd.DataFrame

    def __init__(self, source: _core.Results | _core.Folder, host: Host | None = None) -> None:
        self._source = source
        self._host = host

    @functools.cached_property
    def _runs(self) -> _core.Results:
        """All the runs, which are read from a folder when they are first needed."""
        if isinstance(self._source, _core.Results):
            return self._source
        with watching() as watch:
            return self._source.read(watch)

    @property
    def tables(self) -> list[str]:
        """The names of the tables."""
        return self._source.table_names()

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name not in self.tables:
            raise AttributeError(f"results have no {name!r}; `tables` names their tables")
        with watching() as watch:
            stored = self._source.stored_table(name, watch) if isinstance(self._source, _core.Folder) else None
            return self.__dict__.setdefault(name, frame_of(stored or self._runs.table(name, watch)))

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.tables})

    def __reduce__(self) -> tuple[type, tuple[_core.Results]]:
        return Results, (self._runs,)

    @property
    def final(self) -> pd.DataFrame:
        """The last row of `trace` for each run."""
        run = list(self.trace.columns[: self.trace.columns.get_loc("round")])
        return self.trace.drop_duplicates(run, keep="last").reset_index(drop=True)

    def plot(self, figure: str | None = None, ax: Any = None) -> Any:
        """Draws one of the report's figures with matplotlib, and gives the axes: an array, for several scenarios.

        `figure` is the start of its file's name, such as "regret" or "by_cost_score". The default is the score.
        """
        return _figures.plot(_figures.choose(self._sections(), figure), ax)

    def explain(
        self, method: str, seed: int, where: Mapping[str, Any] | None = None, out: PathLike | None = None
    ) -> Explanation:
        """Explains one run, as `mtbo explain` does. `where` picks the scenario and the values of swept keys.

        `out` gets the page, with its figures and tables.
        """
        filters = [
            f"{key}={value if isinstance(value, str) else as_json(value)}" for key, value in (where or {}).items()
        ]
        folder = "" if out is None else os.fspath(out)
        label = method.__name__ if isinstance(method, type) else method
        with watching() as watch:
            host = self._host or Host(None, {})
            rounds, arms, text, sections = self._runs.explain(
                host, label, whole_number("seed", seed), filters, folder, watch
            )
        explanation = Explanation(frame_of(rounds))
        explanation.arms, explanation.text, explanation._sections = frame_of(arms), text, _figures.decoded(sections)
        return explanation

    def save(self, folder: PathLike, report: bool = True) -> None:
        """Writes an ordinary result folder. One that holds other results is refused."""
        with watching() as watch:
            self._runs.save(os.fspath(folder), watch)
            if report:
                _core.Folder(os.fspath(folder)).read(watch).report(os.fspath(folder), watch)

    def _sections(self) -> Sequence[_figures.Section]:
        with watching() as watch:
            return _figures.decoded(self._runs.sections(watch))

    def __repr__(self) -> str:
        with watching() as watch:
            return self._runs.text(watch).rstrip()

    def _repr_html_(self) -> str:
        sections = self._sections()
        parts = []
        for title, table, opening, notes, _ in sections:
            parts.append(f"<h4>{html.escape(title)}</h4>")
            parts += [f"<p>{html.escape(sentence)}</p>" for sentence in opening]
            parts += [frame_of(table).to_html(index=False)] if table else []
            parts += [f"<p>{html.escape(note)}</p>" for note in notes]
        return "\n".join([*parts, _figures.as_image(_figures.choose(sections, None))])


def load(folder: PathLike) -> Results:
    """Opens a result folder of any release, and changes nothing in it. A table is read when it is first used."""
    opened = _core.Folder(os.fspath(folder))
    if opened.is_finished():
        return Results(opened)
    # The study may still be running, or its folder may be damaged, so its runs are checked at once.
    with watching() as watch:
        return Results(opened.read(watch))


def report(
    *results: Results | PathLike,
    out: PathLike | None = None,
    methods: Sequence[str] = (),
    names: Mapping[str, str] | None = None,
    latex_names: Mapping[str, str] | None = None,
    baseline: str = "",
    width: float = 3.4,
    font_size: float = 8,
) -> Results:
    """Joins results or their folders, as `mtbo report` does. `out` gets the figures and the LaTeX tables.

    `methods` chooses labels and their order, and `names` what to show for them. `latex_names` gives LaTeX, such
    as mathematics, for the tables. The width is in inches.
    Saving or pickling the joined results keeps their runs and names, and not the baseline.
    """
    parts = [(part if isinstance(part, Results) else load(part))._runs for part in results]
    with watching() as watch:
        folder = "" if out is None else os.fspath(out)
        shown, latex = dict(names or {}), dict(latex_names or {})
        return Results(_core.report(parts, folder, list(methods), shown, latex, baseline, width, font_size, watch))


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """`verdict` is "pass", "regression", "inconclusive" or "missing"; `cells` has one for each scenario and method."""

    verdict: str
    cells: pd.DataFrame
    notes: list[str]
    text: str

    def __repr__(self) -> str:
        return self.text.rstrip()


def compare(baseline: Results | PathLike, candidate: Results | PathLike, margin: float | None = None) -> Comparison:
    """The regression gate, over results or their folders. `margin` is the loss of score to tolerate."""
    before, after = (side if isinstance(side, Results) else load(side) for side in (baseline, candidate))
    with watching() as watch:
        found, text = _core.compare(before._runs, after._runs, margin, watch)
    keys = json.loads(found)
    return Comparison(keys["verdict"], pd.DataFrame(keys["cells"]), keys["notes"], text)
