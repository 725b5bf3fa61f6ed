"""How well a grammar predicts types that it was not fitted to. This needs no prior over grammars."""

import numpy as np
import pandas as pd

from recursionlib.checks.panel import TOL, Grammars, best_runs, panel, untied, warn_unsettled
from recursionlib.corpus.loading import CorpusLike
from recursionlib.engine import Forest
from recursionlib.engine.em import Ascent, ascend
from recursionlib.engine.native import Floats, Ints
from recursionlib.errors import InputError
from recursionlib.fitting import MAX_ITER
from recursionlib.progress import progress

_RESTARTS = 3


def cross_validate(
    grammars: Grammars, corpus: CorpusLike, folds: int = 10, *, smoothing: float = 1.0, seed: int = 0
) -> pd.DataFrame:
    """Each type's log probability when its fold is held out: a row for each type, a column for each grammar.

    EM adds `smoothing` to every rule's expected count. All grammars get the same folds.
    """
    fitted = panel(grammars, corpus, seed)
    types = fitted.corpus.types
    if not 2 <= folds <= types or not smoothing > 0:
        raise InputError(
            f"cross-validation needs 2 folds or more, a type for each (there are {types:,}), and smoothing"
        )
    fold = np.random.default_rng([seed, 2]).permutation(types) % folds
    training = (fold != np.arange(folds)[:, None]).astype(np.float64)
    table = {}
    for grammar in progress(fitted.grammars, "cross-validating", "grammar"):
        forest = Forest(untied(grammar, "smoothing"), fitted.corpus.sentences)
        starts = fitted.starts(grammar.name, _RESTARTS)
        starts[0] = 1  # the fitted probabilities have seen the held-out types
        rows = np.repeat(np.arange(folds), len(starts))
        result = smoothed_em(forest, np.tile(starts, (folds, 1)), training, rows, smoothing)
        best = best_runs(result, len(starts))
        warn_unsettled(int((~result.converged[best]).sum()))
        table[grammar.name] = forest.log_probabilities(result.points[best])[fold, np.arange(types)]
    return pd.DataFrame(table, pd.Index([" ".join(sentence) for sentence in fitted.corpus], name="sentence"))


def smoothed_em(forest: Forest, starts: Floats, data: Floats, rows: Ints, smoothing: float) -> Ascent:
    """EM for the likelihood times the product of the rule probabilities to the power `smoothing`."""

    def update(theta: Floats, runs: Ints) -> tuple[Floats, Floats]:
        log_likelihood, counts = forest.expect(theta, data, rows[runs])
        return log_likelihood + smoothing * np.log(theta).sum(axis=1), forest.normalize(counts + smoothing, theta)

    return ascend(update, forest.normalize(starts, starts), MAX_ITER, TOL, forest.normalize, "fitting")
