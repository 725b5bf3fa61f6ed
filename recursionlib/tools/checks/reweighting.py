"""Checks that refit the grammars under other weights on the types. A weight of 0 leaves one out.

All but cross-validation return log posteriors: a column for each grammar, and a row for each
weighting.
"""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from recursionlib.comparison import Comparison, Grammars
from recursionlib.corpus import Corpus
from recursionlib.fitting import Fit
from recursionlib.parser import Forest
from recursionlib.parser.native import Flags, Floats
from recursionlib.plumbing.errors import InputError, whole_number
from recursionlib.plumbing.progress import progress
from recursionlib.prior import Prior
from recursionlib.readers.loading import CorpusLike
from recursionlib.tools.checks.factoring import FactoredForest
from recursionlib.tools.checks.refits import (
    fit_by_types,
    refit,
    refuse_tied,
    warm_starts,
    win_shares,
)
from recursionlib.tools.streams import Stream

WEIGHTS_AT_ONCE = 30_000_000  # the bootstrap holds no more than these in memory
FAR_RESTARTS = 3  # for weightings far from the corpus's own, whose optimum may lie elsewhere

# All the checks share a fit's forest, for as long as the fit lives.
_forests: WeakKeyDictionary[Fit, FactoredForest] = WeakKeyDictionary()


def bootstrap(
    grammars: Grammars,
    corpus: CorpusLike,
    replicates: int = 1000,
    *,
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Run the Bayesian bootstrap: weight the types by flat Dirichlet draws, with mean one.

    No type is ever lost, as a third of the rare ones would be if utterances were drawn with
    replacement.
    """
    replicates = whole_number(replicates, "replicates", 1)
    comparison = fit_by_types("bootstrap", grammars, corpus, prior, seed)
    types = comparison.scored.types
    rng = Stream.BOOTSTRAP.generator(seed)
    batch_size = WEIGHTS_AT_ONCE // types
    batches = []
    for done in range(0, replicates, batch_size):
        # Exponential draws, divided by their total, are a draw from the flat Dirichlet.
        weights = rng.standard_exponential((min(batch_size, replicates - done), types))
        weights /= weights.mean(axis=1, keepdims=True)
        batches.append(_log_posteriors(comparison, weights))
    return pd.concat(batches, ignore_index=True).rename_axis("replicate")


def jackknife(
    grammars: Grammars, corpus: CorpusLike, *, prior: Prior | None = None, seed: int = 0
) -> pd.DataFrame:
    """Leave out each transcript in turn, and with it the types that no other has.

    Over n transcripts, a margin's standard error is `margin.std(ddof=0) * (n - 1) ** 0.5`.
    """
    comparison = fit_by_types("jackknife", grammars, corpus, prior, seed)
    transcripts, has_type = _transcripts(comparison.scored)
    if len(transcripts) < 2:
        raise InputError("a jackknife needs at least two transcripts", comparison.scored.name)
    # Each transcript's row is taken from the column totals, which leaves, for each type, how many
    # other transcripts have it.
    others_with_type = has_type.sum(axis=0) - has_type
    index = pd.Index(transcripts["transcript"])
    return _log_posteriors(comparison, others_with_type > 0).set_axis(index)


def token_weights(
    grammars: Grammars,
    corpus: CorpusLike,
    powers: Sequence[float] = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
    *,
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Weight each type by its count to a power: 0 scores types, and 1 scores tokens."""
    comparison = fit_by_types("token_weights", grammars, corpus, prior, seed)
    tokens = np.array(list(comparison.scored.counts.values()), np.float64)
    weights = tokens ** np.array(powers)[:, None]
    index = pd.Index(powers, name="power")
    return _log_posteriors(comparison, weights, FAR_RESTARTS).set_axis(index)


def thresholds(
    grammars: Grammars,
    corpus: CorpusLike,
    counts: Sequence[int] = (500, 300, 100, 50, 30, 20, 10, 5, 4, 3, 2, 1),
    *,
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Keep only the types with at least so many tokens, and count each once.

    The index has each threshold, and the number of types that it keeps.
    """
    comparison = fit_by_types("thresholds", grammars, corpus, prior, seed)
    tokens = np.array(list(comparison.scored.counts.values()))
    kept = tokens >= np.array(counts)[:, None]
    types = kept.sum(axis=1)
    index = pd.MultiIndex.from_arrays([list(counts), types], names=["threshold", "types"])
    return _log_posteriors(comparison, kept, FAR_RESTARTS).set_axis(index)


def accumulate(
    grammars: Grammars, corpus: CorpusLike, *, prior: Prior | None = None, seed: int = 0
) -> pd.DataFrame:
    """Score the types heard so far, as transcripts are added one at a time.

    They come in order of age and then of name, and those with no age come last.
    """
    comparison = fit_by_types("accumulate", grammars, corpus, prior, seed)
    transcripts, has_type = _transcripts(comparison.scored)
    heard = has_type.cumsum(axis=0) > 0
    index = pd.MultiIndex.from_frame(transcripts.assign(types=heard.sum(axis=1)))
    return _log_posteriors(comparison, heard, FAR_RESTARTS).set_axis(index)


def subsets(
    grammars: Grammars,
    corpus: CorpusLike,
    size: int,
    draws: int = 16,
    *,
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Score random subsets of `size` types, so that corpora of different sizes can be compared."""
    comparison = fit_by_types("subsets", grammars, corpus, prior, seed)
    types = comparison.scored.types
    if not 1 <= size <= types:
        raise InputError(
            f"a subset has from 1 to {types:,} types, not {size}", comparison.scored.name
        )
    first_types = np.tile(np.arange(types) < size, (draws, 1))
    chosen = np.random.default_rng([seed, size]).permuted(first_types, axis=1)
    return _log_posteriors(comparison, chosen).rename_axis("draw")


def cross_validate(
    grammars: Grammars,
    corpus: CorpusLike,
    folds: int = 10,
    *,
    smoothing: float = 1.0,
    seed: int = 0,
) -> pd.DataFrame:
    """Give each type's log probability under grammars that were fitted without its fold.

    The table has a row for each type and a column for each grammar. All grammars get the same
    folds, and EM adds `smoothing` to every rule's expected count. No prior over grammars is needed.
    """
    comparison = fit_by_types("cross_validate", grammars, corpus, prior=None, seed=seed)
    types = comparison.scored.types
    if not 2 <= folds <= types or not smoothing > 0:
        raise InputError(
            "cross-validation needs 2 folds or more, "
            f"a type for each (there are {types:,}), and smoothing"
        )
    fold_of_type = Stream.FOLDS.generator(seed).permutation(types) % folds
    training = (fold_of_type != np.arange(folds)[:, None]).astype(np.float64)  # [fold, type]

    held_out = {}
    for grammar in progress(list(comparison.grammars.values()), "cross-validating", "grammar"):
        refuse_tied(grammar, "smoothing")
        forest = Forest(grammar, comparison.scored.sentences)
        starts = warm_starts(grammar, FAR_RESTARTS, seed)
        starts[0] = 1  # uniform, since the fitted probabilities have seen the held-out types
        theta, _ = refit(forest, starts, training, smoothing)
        log_probabilities = forest.log_probabilities(theta)  # [fold, type]
        held_out[grammar.name] = log_probabilities[fold_of_type, np.arange(types)]
    sentences = [" ".join(sentence) for sentence in comparison.scored]
    return pd.DataFrame(held_out, pd.Index(sentences, name="sentence"))


def reweighted_sums(
    held_out: pd.DataFrame, replicates: int = 1000, *, seed: int = 0
) -> pd.DataFrame:
    """Sum the columns of `cross_validate` under bootstrap weights, without refitting."""
    types = len(held_out)
    weights = Stream.HELD_OUT.generator(seed).dirichlet(np.ones(types), replicates) * types
    return pd.DataFrame(weights, columns=held_out.index) @ held_out


def intervals(posteriors: pd.DataFrame, best: str) -> pd.DataFrame:
    """Sum up a bootstrap: each grammar's 95% interval behind `best`, and its share of the wins."""
    behind = posteriors.rsub(posteriors[best], axis=0)
    return spread(behind).assign(win_share=win_shares(posteriors).mean())


def spread(replicates: pd.DataFrame) -> pd.DataFrame:
    """For each column, give the `low` and `high` ends of its middle 95%."""
    return pd.DataFrame({"low": replicates.quantile(0.025), "high": replicates.quantile(0.975)})


def _log_posteriors(
    comparison: Comparison, weights: Floats | Flags, restarts: int = 0
) -> pd.DataFrame:
    """Each grammar's greatest log posterior under each row of weights on the types."""
    if not len(weights) or not np.isfinite(weights).all():
        raise InputError("a check needs at least one setting, and each must be a finite number")
    weights = np.asarray(weights, np.float64)
    log_likelihoods = {}
    for name, fitted in progress(list(comparison.fits.items()), "refitting", "grammar"):
        if fitted not in _forests:
            _forests[fitted] = FactoredForest(fitted.initial, fitted.corpus.sentences)
        forest = _forests[fitted]
        starts = warm_starts(fitted.grammar, restarts, comparison.seed)
        _, log_likelihoods[name] = refit(forest, starts, forest.factor_weights(weights))
    return pd.DataFrame(log_likelihoods) + pd.Series(comparison.log_priors())


def _transcripts(corpus: Corpus) -> tuple[pd.DataFrame, Flags]:
    """Each `transcript` and its `age`, the undated last, and [transcript, type]: if it has it."""
    occurrences = pd.DataFrame(corpus.occurrences).astype({"age": float})
    groups = occurrences.groupby(["age", "transcript"], dropna=False)
    column = {sentence: i for i, sentence in enumerate(corpus)}
    columns = [column[sentence] for sentence in occurrences["sentence"]]
    has_type = np.zeros((groups.ngroups, corpus.types), np.bool_)
    has_type[groups.ngroup(), columns] = True
    return groups.size().reset_index()[["transcript", "age"]], has_type
