"""Converts Python values to the text that the library reads."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Union

import numpy as np
import pandas as pd

PathLike = Union[str, os.PathLike]


def _plain(value: Any) -> Any:
    if isinstance(value, (np.ndarray, np.generic, pd.Index)):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "to_dict") and not isinstance(value, type):
        return value.to_dict()
    raise TypeError(f"{value!r} cannot be part of a config; give numbers, text, lists and dicts")


def as_json(value: Any) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def read_bytes(path: PathLike) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise ValueError(f"{path}: cannot be read: {error.strerror}") from error


def whole_number(name: str, value: Any, least: int = 0) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, but is {value!r}") from None
    if not least <= number <= 10**9:
        raise ValueError(f"{name} must be from {least} to 1000000000, but is {number}")
    return number
