"""Draws the charts of a report with matplotlib. The library decides what they hold, in experiments/plot/chart.h."""

from __future__ import annotations

import base64
import io
import json
import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

Figure = dict[str, Any]
# A section has a title, a table, its opening sentences, its notes and its figures.
Section = tuple[str, dict[str, Any], list[str], list[str], list[Figure]]

_MOST_PANELS = 12
# These are matplotlib's markers for gnuplot's point types from 1 on. The even ones from 4 on are hollow.
_MARKERS = ["+", "x", (6, 2, 0), "s", "s", "o", "o", "^", "^", "v", "v", "D", "D", "p", "p"]


def decoded(sections: Sequence[tuple[str, dict[str, Any], list[str], list[str], str]]) -> list[Section]:
    """Returns the library's sections with their charts read from JSON."""
    return [(title, table, opening, notes, json.loads(charts)) for title, table, opening, notes, charts in sections]


def choose(sections: Sequence[Section], name: str | None) -> list[Figure]:
    """Returns the figures whose names start with `name`, or without one the first figure of each section."""
    drawn = [figures for title, *_, figures in sections if figures and (name or title != "Across scenarios")]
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


def _wrapped(label: str) -> str:
    return _text(textwrap.fill(label, 40))


def _line(stroke: dict[str, Any]) -> dict[str, Any]:
    dashes = stroke["dashes"]
    return {"color": stroke["colour"], "linewidth": stroke["width"], "linestyle": (0, dashes) if dashes else "-"}


def _draw_layer(layer: dict[str, Any], has_rows: bool, axes: Any) -> Any:
    """Returns the artist that stands for the layer in a legend."""
    positions, values, lows, highs = (layer[key] for key in ("positions", "values", "lows", "highs"))
    style = _line(layer["stroke"])
    if layer["has_band"]:
        axes.fill_between(positions, lows, highs, color=style["color"], alpha=0.16, linewidth=0)
    if layer["has_error_bars"]:
        (axes.hlines if has_rows else axes.vlines)(positions, lows, highs, color=style["color"], linewidth=1)
    if not layer["has_line"]:
        style["linestyle"] = "none"
    if marker := layer["marker"]:
        style["marker"], style["markersize"] = _MARKERS[marker - 1], 4.5 * layer["marker_scale"]
        style["fillstyle"] = "none" if marker % 2 == 0 else "full"
        style["markevery"] = (layer["first_marker"], layer["marker_step"])
    points = (values, positions) if has_rows else (positions, values)
    return axes.plot(*points, label=_text(layer["label"]), **style)[0]


def _draw_tiles(chart: Figure, axes: Any) -> None:
    from matplotlib.colors import LinearSegmentedColormap

    shades = np.full((len(chart["y"]["names"]), len(chart["x"]["names"])), np.nan)
    for tile in chart["tiles"]:
        shades[int(tile["y"]), int(tile["x"])] = tile["shade"]
        axes.text(tile["x"], tile["y"], tile["text"], ha="center", va="center", fontsize="small")
    palette = LinearSegmentedColormap.from_list("shades", chart["palette"])
    axes.imshow(shades, cmap=palette, vmin=-1, vmax=1, origin="lower", aspect="auto")


def _draw(chart: Figure, axes: Any) -> None:
    from matplotlib.collections import LineCollection

    if chart["palette"]:
        _draw_tiles(chart, axes)
    for rule in chart["rules"]:
        ends = list(zip(rule["x"], rule["y"]))
        axes.add_collection(LineCollection([ends], zorder=3 if rule["is_in_front"] else 1, **_line(rule["stroke"])))
    artists = [_draw_layer(layer, chart["has_rows"], axes) for layer in chart["layers"]]
    for key, drawn in (("x", axes.xaxis), ("y", axes.yaxis)):
        axis = chart[key]
        if axis["is_logarithmic"]:
            axes.set(**{f"{key}scale": "log"})
        if axis["names"]:
            drawn.set_ticks(range(len(axis["names"])), [_text(name) for name in axis["names"]])
        if axis["has_grid"]:
            drawn.grid(color="#dddddd", linewidth=0.5)
        limits = axis["limits"][::-1] if key == "y" and chart["has_rows"] else axis["limits"]
        axes.set(**{f"{key}lim": limits, f"{key}label": _wrapped(axis["label"])})
    axes.set_title(_wrapped(chart["title"]), fontsize="medium")
    axes.set_axisbelow(True)
    if chart["has_legend"]:
        axes.legend(handles=artists, fontsize="small", frameon=False)


def _panels(figures: list[Figure], make: Any) -> Any:
    columns = max(1, min(len(figures), 3))
    rows = max(1, math.ceil(len(figures) / columns))
    # A unit of a row's height is a font of 10 points.
    row_inches = [len(chart["y"]["names"]) * chart["row_height"] / 7.2 for chart in figures if chart["has_rows"]]
    page = make(figsize=(4.4 * columns, (1 + max([2.3, *row_inches])) * rows), constrained_layout=True)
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
