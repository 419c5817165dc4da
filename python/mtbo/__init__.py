"""A testbed for online-offline Bayesian optimization.

`run` compares methods on scenarios, `Method` is the base of your own, `runs` lets you keep the loop, and `world`
queries one scenario. `fit` and `suggest` advise on your own data. Bad input raises ValueError or TypeError.
"""

# pandas loads the C++ library of its own environment, which may be newer than the one that mtbo was built with.
import pandas  # noqa: F401

from . import _core
from .advice import Advice, fit, suggest
from .functions import Scenario, scenario
from .loop import Run, Runs, runs
from .method import Method, Offer, Remainder, Request
from .model import Model
from .problem import Budget, Problem
from .results import Comparison, Explanation, Results, compare, load, report
from .study import run
from .worlds import World, world

__version__ = _core.version
__all__ = [
    "Advice",
    "Budget",
    "Comparison",
    "Explanation",
    "Method",
    "Model",
    "Offer",
    "Problem",
    "Remainder",
    "Request",
    "Results",
    "Run",
    "Runs",
    "Scenario",
    "World",
    "compare",
    "fit",
    "load",
    "report",
    "run",
    "runs",
    "scenario",
    "suggest",
    "world",
]
