"""What the checks share: fitting a comparison's grammars again, many times over."""

import warnings

import numpy as np
import pandas as pd

from recursionlib.em import Ascent, em
from recursionlib.errors import InputError, InputWarning
from recursionlib.grammar import Grammar
from recursionlib.inference.comparison import Comparison
from recursionlib.inference.fitting import starting_points
from recursionlib.parser import Forest
from recursionlib.parser.native import Floats, Ints
from recursionlib.progress import progress

REFIT_TOL = 1e-8  # leaves a refit within a few hundredths of a nat of its optimum


def refit(comparison: Comparison, weights: Floats, restarts: int = 0) -> pd.DataFrame:
    """Each grammar's greatest log posterior under each row of weights on the types."""
    if not len(weights) or not np.isfinite(weights).all():
        raise InputError("a check needs at least one setting, and each must be a finite number")
    table, unsettled = {}, 0
    for grammar in progress(list(comparison.grammars.values()), "refitting", "grammar"):
        forest, starts = (
            Forest(grammar, comparison.scored.sentences),
            warm_starts(grammar, restarts, comparison.seed),
        )
        rows = np.repeat(np.arange(len(weights)), len(starts))
        result = em(forest, np.tile(starts, (len(weights), 1)), weights, rows, tol=REFIT_TOL)
        best = best_runs(result, len(starts))
        table[grammar.name] = result.values[best]
        unsettled += int((~result.converged[best]).sum())
    warn_unsettled(unsettled)
    return pd.DataFrame(table) + pd.Series(comparison.log_priors())


def warm_starts(fitted: Grammar, restarts: int, seed: int) -> Floats:
    """The fitted probabilities, then random ones. A rule fitted to zero could not grow, so none is zero."""
    starts = starting_points(fitted, restarts, seed)
    starts[0] += 1e-3
    return starts


def best_runs(result: Ascent, starts: int) -> Ints:
    """Where each problem has that many runs in a row, the number of its best."""
    best: Ints = result.values.reshape(-1, starts).argmax(axis=1) + np.arange(
        0, len(result.points), starts
    )
    return best


def warn_unsettled(count: int) -> None:
    if count:
        warnings.warn(
            f"{count:,} refits have not converged, so their scores may be too low", InputWarning, 3
        )


def untied(grammar: Grammar, check: str) -> Grammar:
    if grammar.tie:
        raise InputError(
            f"{check} puts a Dirichlet prior on each head's rules, which a tied grammar lacks",
            grammar.name,
        )
    return grammar
