"""Draws the report's figures, whose numbers the library gives, with matplotlib."""

from __future__ import annotations

import base64
import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

Figure = dict[str, Any]
Section = tuple[str, dict[str, Any], list[str], list[Figure]]

_MOST_PANELS = 12


def choose(sections: Sequence[Section], name: str | None) -> list[Figure]:
    """The first of each section, or else all whose names start so."""
    drawn = [figures for title, _, _, figures in sections if figures and (name or title != "Across scenarios")]
    if name is None:
        return [figures[0] for figures in drawn][:_MOST_PANELS]
    everything = [figure for figures in drawn for figure in figures]
    chosen = [figure for figure in everything if figure["name"].startswith(name)]
    if not chosen:
        raise ValueError(f"no figure starts with {name!r}; there are {[figure['name'] for figure in everything]}")
    return chosen


def _text(label: str) -> str:
    """matplotlib reads dollars as mathematics, and leaves a label with a leading underscore out of the legend."""
    return ("\u200b" if label.startswith("_") else "") + label.replace("$", r"\$")


def _draw(figure: Figure, axes: Any) -> None:
    categories = figure["categories"]
    for label, is_line, marks, (colour, dashes) in figure["series"]:
        x, y, low, high = marks.T
        errors = np.maximum(0, np.nan_to_num([y - low, high - y]))
        look = {"label": _text(label), "color": colour, "markersize": 4}
        if categories:
            axes.errorbar(y, x, xerr=errors, fmt="o", **look)
        elif is_line and len(x) > 1:
            axes.plot(x, y, marker="o" if len(x) < 15 else None, linestyle=(0, dashes) if dashes else "-", **look)
            axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
        else:
            axes.errorbar(x, y, yerr=errors, fmt="o", **look)
    if math.isfinite(figure["rule"]):
        (axes.axvline if categories else axes.axhline)(figure["rule"], color="grey", linestyle=":")
    axes.set_title(_text(figure["title"]))
    if categories:
        axes.set_yticks(range(len(categories)), map(_text, categories))
        axes.set(xlabel=_text(figure["y_label"]), ylim=(len(categories) - 0.5, -0.5))
    else:
        axes.set(xlabel=_text(figure["x_label"]), ylabel=_text(figure["y_label"]))
    if figure["series"] and figure["series"][0][0] not in categories:
        axes.legend(frameon=False)


def _panels(figures: list[Figure], make: Any) -> Any:
    columns = max(1, min(len(figures), 3))
    rows = max(1, math.ceil(len(figures) / columns))
    page = make(figsize=(4.4 * columns, 3.3 * rows), constrained_layout=True)
    for place, figure in enumerate(figures):
        _draw(figure, page.add_subplot(rows, columns, place + 1))
    return page


def plot(figures: list[Figure], given: Any) -> Any:
    if given is None:
        from matplotlib import pyplot

        all_axes = _panels(figures, pyplot.figure).axes
    else:
        all_axes = list(np.ravel(given))
        if len(all_axes) != len(figures):
            raise ValueError(f"there are {len(figures)} figures for {len(all_axes)} axes")
        for figure, axes in zip(figures, all_axes):
            _draw(figure, axes)
    return all_axes[0] if len(all_axes) == 1 else np.array(all_axes)


def as_image(figures: list[Figure]) -> str:
    from matplotlib.figure import Figure as Page

    image = io.BytesIO()
    _panels(figures, Page).savefig(image, format="png")
    encoded = base64.b64encode(image.getvalue()).decode()
    return f'<img alt="the first figure of the report" src="data:image/png;base64,{encoded}">'
