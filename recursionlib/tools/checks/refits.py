"""What the checks share: fitting a grammar again, many times over."""

import warnings

import numpy as np
import pandas as pd

from recursionlib.comparison import (
    Comparison,
    Grammars,
    as_list,
    counts_among,
    fit_grammars,
    refuse_unless_types,
)
from recursionlib.em import Ascent, em
from recursionlib.fitting import starting_points
from recursionlib.grammar import Grammar
from recursionlib.parser import Forest
from recursionlib.parser.native import Floats
from recursionlib.plumbing.errors import InputError, InputWarning
from recursionlib.prior import Prior
from recursionlib.readers.loading import CorpusLike

REFIT_TOL = 1e-8  # leaves a refit within a few hundredths of a nat of its optimum
NUDGE = 1e-3  # is added to fitted probabilities, since EM cannot raise a rule from zero


def fit_by_types(
    check: str, grammars: Grammars, corpus: CorpusLike, prior: Prior | None, seed: int
) -> Comparison:
    """Fit the grammars to the types that all parse, and refuse any that counted otherwise."""
    grammars = as_list(grammars)
    for count in counts_among(grammars):
        refuse_unless_types(count, f"checks.{check}")
    return fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)


def refit(
    forest: Forest, starts: Floats, weights: Floats, smoothing: float = 0
) -> tuple[Floats, Floats]:
    """For each row of weights on the types, run EM from every start, and give the `best_runs`."""
    every_start = np.tile(starts, (len(weights), 1))
    rows = np.arange(len(weights)).repeat(len(starts))
    runs = em(forest, every_start, weights, rows, smoothing=smoothing, tol=REFIT_TOL)
    return best_runs(runs, len(starts), forest.grammar)


def best_runs(runs: Ascent, starts: int, grammar: Grammar) -> tuple[Floats, Floats]:
    """The runs come in groups of `starts`. Give the probabilities and objective of each best."""
    objectives = runs.values
    firsts = np.arange(0, len(objectives), starts)
    best = firsts + objectives.reshape(-1, starts).argmax(axis=1)
    if not runs.converged[best].all():
        message = f"some refits of {grammar.name} have not converged, and may score too low"
        warnings.warn(message, InputWarning, stacklevel=2)
    return runs.points[best], objectives[best]


def warm_starts(fitted: Grammar, restarts: int, seed: int) -> Floats:
    """Give starting points for EM: the fitted probabilities, and then `restarts` random ones."""
    starts = starting_points(fitted, restarts, seed)
    starts[0] += NUDGE
    return starts


def win_shares(scores: pd.DataFrame) -> pd.DataFrame:
    """One for the best in each row, and zero for the others. Those that tie share the win."""
    is_winner = scores.eq(scores.max(axis=1), axis=0)
    return is_winner.div(is_winner.sum(axis=1), axis=0)


def refuse_tied(grammar: Grammar, check: str) -> None:
    if grammar.tie:
        raise InputError(
            f"{check} puts a Dirichlet prior on each head's rules, which a tied grammar lacks",
            grammar.name,
        )
