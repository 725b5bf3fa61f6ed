"""Functions that the library calls too, as users get them: with a warning of mistyped symbols.

The library itself imports the bare functions. So a warning comes once, from the user's own call,
and never from the fits inside a comparison, a check or a search.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from recursionlib.inference import fitting, parsing, unrolling
from recursionlib.inference.mismatches import load_and_check

P = ParamSpec("P")
R = TypeVar("R")


def _with_warnings(function: Callable[P, R]) -> Callable[P, R]:
    """Make a function of a `grammar` and a `corpus` warn if their symbols seem not to match."""
    signature = inspect.signature(function)

    @wraps(function)
    def entry(*args: P.args, **kwargs: P.kwargs) -> R:
        call = signature.bind(*args, **kwargs)
        given = call.arguments
        if given.get("corpus") is not None:
            grammar, corpus = load_and_check(given["grammar"], given["corpus"])
            given.update(grammar=grammar, corpus=corpus)  # so that neither is read twice
        return function(*call.args, **call.kwargs)

    entry.__module__ = __name__  # where pickle looks for it
    return entry


best_parses = _with_warnings(parsing.best_parses)
fit = _with_warnings(fitting.fit)
fit_many = _with_warnings(fitting.fit_many)
measure_parses = _with_warnings(parsing.measure_parses)
unroll = _with_warnings(unrolling.unroll)
