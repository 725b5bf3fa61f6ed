"""Can the method tell? Sample corpora from a known grammar, and see which grammar is chosen."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from recursionlib.checks.refitting import (
    NUDGE,
    REFIT_TOL,
    counted_by_types,
    refit,
    warn_unconverged,
)
from recursionlib.corpus import Sentence
from recursionlib.corpus.loading import CorpusLike
from recursionlib.errors import InputError, InputWarning
from recursionlib.grammar import Grammar
from recursionlib.inference.comparison import Grammars, fit_grammars
from recursionlib.inference.fitting import fit
from recursionlib.inference.sampling import draw
from recursionlib.inference.streams import Stream
from recursionlib.parser import Forest
from recursionlib.prior import Prior
from recursionlib.progress import progress

SAMPLE_TOL = 10 * REFIT_TOL  # looser, since only the winner on a sample is kept


def recovery(
    grammars: Grammars,
    corpus: CorpusLike,
    sizes: Mapping[int, int],
    *,
    truths: Sequence[str] | None = None,
    unit: str = "types",
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Give the `share` of corpora sampled from each `truth` in which each grammar is `chosen`.

    `sizes` maps a `size`, in "types" or "tokens", to how many corpora to draw. Each truth is first
    fitted to the corpus's tokens. A sample is scored as the corpus is, on its types. A grammar that
    fails on one of them is eliminated, and `eliminated` is the share of corpora in which it was.
    """
    grammars = counted_by_types(grammars, "recovery")
    comparison = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)
    candidates = comparison.grammars
    names = list(candidates)
    truths = truths or names
    _check_options(sizes, unit, truths, names)
    log_priors = np.array(list(comparison.log_priors().values()))

    tokens = list(comparison.scored.counts.values())
    true_grammars = {
        truth: fit(candidates[truth], comparison.scored, weights=tokens, seed=seed).grammar
        for truth in truths
    }
    trials = [
        (truth, size, replicate)
        for truth, size in product(true_grammars, sizes)
        for replicate in range(sizes[size])
    ]

    rows = []
    too_long = 0
    for truth, size, replicate in progress(trials, "sampling", "corpus"):
        rng = Stream.RECOVERY.generator(seed, names.index(truth), size, replicate)
        sample = draw(true_grammars[truth], rng, **{unit: size})
        too_long += sample.pop((), 0)  # `draw` counts such a sentence as the empty one
        sentences = tuple(sample)
        log_likelihoods = [_log_likelihood(grammar, sentences) for grammar in candidates.values()]
        log_posteriors = log_priors + log_likelihoods
        is_winner = log_posteriors == log_posteriors.max()
        shares = is_winner / is_winner.sum()  # grammars that tie share the win
        for name, share, log_posterior in zip(names, shares, log_posteriors, strict=True):
            rows.append((truth, size, name, share, np.isinf(log_posterior)))
    if too_long:
        message = f"{too_long:,} draws grew past limits.max_length and were not scored"
        warnings.warn(message, InputWarning, stacklevel=2)

    outcomes = pd.DataFrame(rows, columns=["truth", "size", "chosen", "share", "eliminated"])
    table = outcomes.groupby(["truth", "size", "chosen"], sort=False).mean().reset_index()
    return table.assign(corpora=table["size"].map(sizes))


def _check_options(
    sizes: Mapping[int, int], unit: str, truths: Sequence[str], names: Sequence[str]
) -> None:
    if not isinstance(sizes, Mapping) or not sizes or min(*sizes, *sizes.values()) < 1:
        raise InputError(
            "sizes must map each size to a number of corpora, as in {100: 50, 1000: 20}"
        )
    if unit not in ("types", "tokens"):
        raise InputError(f'the unit must be "types" or "tokens", not {unit!r}')
    unknown = set(truths) - set(names)
    if unknown:
        raise InputError(f"{min(unknown)} is not among the grammars: {', '.join(names)}")


def _log_likelihood(grammar: Grammar, sentences: Sequence[Sentence]) -> float:
    """The better of two fits: from uniform probabilities, and from the grammar's own."""
    forest = Forest(grammar, sentences)
    if not forest.parsed.all():
        return -np.inf
    uniform = np.ones(len(grammar.rules))
    own = np.array(grammar.probabilities) + NUDGE
    each_type_once = np.ones((1, len(sentences)))
    refits = refit(forest, np.array([uniform, own]), each_type_once, tol=SAMPLE_TOL)
    warn_unconverged(refits.unconverged)
    return float(refits.objectives[0])
