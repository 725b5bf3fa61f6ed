"""How well a grammar predicts types that it was not fitted to. This needs no prior over grammars."""

import numpy as np
import pandas as pd

from recursionlib.checks.refitting import REFIT_TOL, best_runs, untied, warm_starts, warn_unsettled
from recursionlib.corpus.loading import CorpusLike
from recursionlib.em import em
from recursionlib.errors import InputError
from recursionlib.inference.comparison import Grammars, fit_grammars
from recursionlib.inference.streams import Stream
from recursionlib.parser import Forest
from recursionlib.progress import progress

_RESTARTS = 3


def cross_validate(
    grammars: Grammars,
    corpus: CorpusLike,
    folds: int = 10,
    *,
    smoothing: float = 1.0,
    seed: int = 0,
) -> pd.DataFrame:
    """Each type's log probability when its fold is held out: a row for each type, a column for each grammar.

    EM adds `smoothing` to every rule's expected count. All grammars get the same folds.
    """
    fitted = fit_grammars(grammars, corpus, common=True, seed=seed)
    types = fitted.scored.types
    if not 2 <= folds <= types or not smoothing > 0:
        raise InputError(
            f"cross-validation needs 2 folds or more, a type for each (there are {types:,}), and smoothing"
        )
    fold = Stream.FOLDS.generator(seed).permutation(types) % folds
    training = (fold != np.arange(folds)[:, None]).astype(np.float64)
    table = {}
    for grammar in progress(list(fitted.grammars.values()), "cross-validating", "grammar"):
        forest = Forest(untied(grammar, "smoothing"), fitted.scored.sentences)
        starts = warm_starts(grammar, _RESTARTS, seed)
        starts[0] = 1  # the fitted probabilities have seen the held-out types
        rows = np.repeat(np.arange(folds), len(starts))
        result = em(
            forest, np.tile(starts, (folds, 1)), training, rows, smoothing=smoothing, tol=REFIT_TOL
        )
        best = best_runs(result, len(starts))
        warn_unsettled(int((~result.converged[best]).sum()))
        table[grammar.name] = forest.log_probabilities(result.points[best])[fold, np.arange(types)]
    return pd.DataFrame(
        table, pd.Index([" ".join(sentence) for sentence in fitted.scored], name="sentence")
    )


def reweighted_sums(
    held_out: pd.DataFrame, replicates: int = 1000, *, seed: int = 0
) -> pd.DataFrame:
    """The column sums of `cross_validate` under bootstrap weights on the types, without refitting."""
    weights = Stream.HELD_OUT.generator(seed).dirichlet(np.ones(len(held_out)), replicates) * len(
        held_out
    )
    return pd.DataFrame(weights, columns=held_out.index) @ held_out
