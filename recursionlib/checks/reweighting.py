"""Checks that refit the grammars under other weights on the types.

Each returns log posteriors: a column for each grammar, and a row for each weighting.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from recursionlib.checks.refitting import refit
from recursionlib.corpus.loading import CorpusLike
from recursionlib.errors import InputError
from recursionlib.inference.comparison import Comparison, Grammars, fit_grammars
from recursionlib.inference.streams import Stream
from recursionlib.parser.native import Floats
from recursionlib.prior import Prior

_CELLS = 30_000_000  # of bootstrap weights held at one time
_RESTARTS = 3  # for weightings far from the corpus's own, whose optimum may lie elsewhere


def bootstrap(
    grammars: Grammars,
    corpus: CorpusLike,
    replicates: int = 1000,
    *,
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The Bayesian bootstrap over types: each replicate weights them by a flat Dirichlet draw, with mean one.

    No type is ever lost, as a third of the rare ones would be if utterances were drawn with replacement.
    """
    if replicates < 1:
        raise InputError(f"the bootstrap needs at least one replicate, not {replicates}")
    fitted = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)
    rng, parts = Stream.BOOTSTRAP.generator(seed), []
    step = _CELLS // fitted.scored.types
    for first in range(0, replicates, step):
        weights = rng.standard_exponential((min(step, replicates - first), fitted.scored.types))
        weights /= weights.mean(axis=1, keepdims=True)
        parts.append(refit(fitted, weights))
    return (pd.concat(parts, ignore_index=True)).rename_axis("replicate")


def jackknife(
    grammars: Grammars, corpus: CorpusLike, *, prior: Prior | None = None, seed: int = 0
) -> pd.DataFrame:
    """Each transcript left out in turn, and with it the types that no other has.

    Over n transcripts, a margin's standard error is `margin.std(ddof=0) * (n - 1) ** 0.5`.
    """
    fitted = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)
    transcripts, has = _transcripts(fitted)
    if len(transcripts) < 2:
        raise InputError("a jackknife needs at least two transcripts", fitted.scored.name)
    table = refit(fitted, (has.sum(axis=0) - has > 0).astype(np.float64))
    return table.set_axis(pd.Index([name for _, name in transcripts], name="transcript"))


def token_weights(
    grammars: Grammars,
    corpus: CorpusLike,
    powers: Sequence[float] = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
    *,
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Each type weighted by its count to a power: 0 scores types, and 1 scores tokens."""
    fitted = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)
    weights = np.array([*fitted.scored.counts.values()], np.float64) ** np.array(powers)[:, None]
    return (refit(fitted, weights, _RESTARTS)).set_axis(pd.Index(powers, name="power"))


def thresholds(
    grammars: Grammars,
    corpus: CorpusLike,
    counts: Sequence[int] = (500, 300, 100, 50, 30, 20, 10, 5, 4, 3, 2, 1),
    *,
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Only the types with at least so many tokens, each counted once. The index also has how many they are."""
    fitted = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)
    kept = np.array([*fitted.scored.counts.values()]) >= np.array(counts)[:, None]
    index = pd.MultiIndex.from_arrays(
        [list(counts), kept.sum(axis=1)], names=["threshold", "types"]
    )
    return (refit(fitted, kept.astype(np.float64), _RESTARTS)).set_axis(index)


def accumulate(
    grammars: Grammars, corpus: CorpusLike, *, prior: Prior | None = None, seed: int = 0
) -> pd.DataFrame:
    """The types heard so far, as transcripts are added in order of age (then of name; those with no age last)."""
    fitted = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)
    transcripts, has = _transcripts(fitted)
    heard = has.cumsum(axis=0) > 0
    rows = [
        (name, age if age < np.inf else np.nan, n)
        for (age, name), n in zip(transcripts, heard.sum(1), strict=True)
    ]
    index = pd.MultiIndex.from_tuples(rows, names=["transcript", "age", "types"])
    return (refit(fitted, heard.astype(np.float64), _RESTARTS)).set_axis(index)


def subsets(
    grammars: Grammars,
    corpus: CorpusLike,
    size: int,
    draws: int = 16,
    *,
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Random subsets of `size` types, by which corpora of different sizes can be compared."""
    fitted = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)
    if not 1 <= size <= fitted.scored.types:
        raise InputError(
            f"a subset has from 1 to {fitted.scored.types:,} types, not {size}", fitted.scored.name
        )
    chosen = np.tile(np.arange(fitted.scored.types) < size, (draws, 1))
    weights = np.random.default_rng([seed, size]).permuted(chosen, axis=1)
    return refit(fitted, weights.astype(np.float64)).rename_axis("draw")


def intervals(posteriors: pd.DataFrame, best: str) -> pd.DataFrame:
    """From a bootstrap: the 95% interval of each grammar's distance behind `best`, and its share of wins."""
    behind = spread(posteriors.rsub(posteriors[best], axis=0))
    wins = posteriors.eq(posteriors.max(axis=1), axis=0)
    shares = wins.div(wins.sum(axis=1), axis=0).mean()
    return behind.assign(win_share=shares)


def spread(replicates: pd.DataFrame) -> pd.DataFrame:
    """For each column, the `low` and `high` ends of its middle 95%."""
    return pd.DataFrame({"low": replicates.quantile(0.025), "high": replicates.quantile(0.975)})


def _transcripts(fitted: Comparison) -> tuple[list[tuple[float, str]], Floats]:
    """Ages and names in order, and [transcript, type]: one where it has the type."""
    rows = fitted.scored.occurrences
    keys = [(np.inf if row.age is None else row.age, row.transcript) for row in rows]
    place = {key: i for i, key in enumerate(sorted(set(keys)))}
    column = {sentence: i for i, sentence in enumerate(fitted.scored)}
    has = np.zeros((len(place), len(column)))
    has[[place[key] for key in keys], [column[row.sentence] for row in rows]] = 1
    return list(place), has
