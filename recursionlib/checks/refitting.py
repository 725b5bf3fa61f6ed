"""What the checks share: fitting a grammar again, many times over."""

import warnings
from typing import NamedTuple

import numpy as np

from recursionlib.em import em
from recursionlib.errors import InputError, InputWarning
from recursionlib.grammar import Grammar
from recursionlib.inference.comparison import Grammars, as_list
from recursionlib.inference.counting import counts_among, refuse_unless_types
from recursionlib.inference.fitting import starting_points
from recursionlib.parser import Forest
from recursionlib.parser.native import Floats

REFIT_TOL = 1e-8  # leaves a refit within a few hundredths of a nat of its optimum
NUDGE = 1e-3  # is added to fitted probabilities, since EM cannot raise a rule from zero


def counted_by_types(grammars: Grammars, check: str) -> Grammars:
    """Give back the grammars, but refuse a fit or a search that did not count types."""
    grammars = as_list(grammars)
    for count in counts_among(grammars):
        refuse_unless_types(count, f"checks.{check}")
    return grammars


class Refits(NamedTuple):
    """The best fit of one grammar under each weighting of the types."""

    probabilities: Floats  # [weighting, rule]
    objectives: Floats  # the log likelihoods, if there is no smoothing
    unconverged: int  # how many of these fits ran out of iterations


def refit(
    forest: Forest, starts: Floats, weights: Floats, *, smoothing: float = 0, tol: float = REFIT_TOL
) -> Refits:
    """For each row of weights on the types, run EM from every start and keep the best run."""
    weightings = np.arange(len(weights))
    runs = em(
        forest,
        np.tile(starts, (len(weights), 1)),
        weights,
        np.repeat(weightings, len(starts)),
        smoothing=smoothing,
        tol=tol,
    )
    objectives = runs.values
    best_start = objectives.reshape(len(weights), len(starts)).argmax(axis=1)
    best = weightings * len(starts) + best_start
    unconverged = int(np.count_nonzero(~runs.converged[best]))
    return Refits(runs.points[best], objectives[best], unconverged)


def warm_starts(fitted: Grammar, restarts: int, seed: int) -> Floats:
    """Give starting points for EM: the fitted probabilities, and then `restarts` random ones."""
    starts = starting_points(fitted, restarts, seed)
    starts[0] += NUDGE
    return starts


def warn_unconverged(count: int) -> None:
    if count:
        message = f"{count:,} refits have not converged, so their scores may be too low"
        warnings.warn(message, InputWarning, stacklevel=3)


def refuse_tied(grammar: Grammar, check: str) -> None:
    if grammar.tie:
        raise InputError(
            f"{check} puts a Dirichlet prior on each head's rules, which a tied grammar lacks",
            grammar.name,
        )
