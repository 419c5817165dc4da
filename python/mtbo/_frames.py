"""DataFrames made from the library's columns, and users' DataFrames made plain."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd


def _column_of(cells: Any) -> Any:
    """Returns the cells as a column. Mixed cells get the object dtype, since pandas would otherwise convert them."""
    if isinstance(cells, np.ndarray):
        return cells
    types = set(map(type, cells))
    if types == {int, float} and all(type(cell) is int or math.isnan(cell) for cell in cells):
        types = {float}
    if types in (set(), {int}, {float}):
        return np.array(cells)
    return cells if types == {str} else pd.Series(cells, dtype=object)


def frame_of(columns: Mapping[str, Any]) -> pd.DataFrame:
    return pd.DataFrame({name: _column_of(cells) for name, cells in columns.items()})


def with_plain_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Returns the frame with each named level of its index as a column, and with nested headers joined."""
    if isinstance(frame.columns, pd.MultiIndex):
        frame = frame.set_axis(["_".join(filter(None, map(str, header))) for header in frame.columns], axis=1)
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return frame.reset_index(levels) if levels else frame
