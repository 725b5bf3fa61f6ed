"""Can the method tell? Sample corpora from a known grammar, and count how often each grammar is chosen."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from recursionlib.checks.refitting import REFIT_TOL, warn_unsettled
from recursionlib.corpus import Sentence
from recursionlib.corpus.loading import CorpusLike
from recursionlib.em import em
from recursionlib.errors import InputError, InputWarning
from recursionlib.grammar import Grammar
from recursionlib.inference.comparison import Grammars, fit_grammars
from recursionlib.inference.fitting import fit
from recursionlib.inference.sampling import draw
from recursionlib.inference.streams import Stream
from recursionlib.parser import Forest
from recursionlib.prior import Prior
from recursionlib.progress import progress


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
    """The `share` of corpora sampled from each `truth` in which each grammar is `chosen`, at each `size`.

    `sizes` maps a size, in "types" or "tokens", to how many corpora to draw. Each truth is first fitted to the
    corpus's tokens. A sample is scored as the corpus is, on its types. A grammar that fails on one of them is
    eliminated, and `eliminated` is the share of corpora in which that happened.
    """
    fitted = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)
    names, priors = list(fitted.fits), np.array(list(fitted.log_priors().values()))
    if not isinstance(sizes, Mapping) or not sizes or min(*sizes, *sizes.values()) < 1:
        raise InputError(
            "sizes must map each size to a number of corpora, as in {100: 50, 1000: 20}"
        )
    if unit not in ("types", "tokens"):
        raise InputError(f'the unit must be "types" or "tokens", not {unit!r}')
    if unknown := set(truths or ()) - set(names):
        raise InputError(f"{min(unknown)} is not among the grammars: {', '.join(names)}")
    tokens = list(fitted.scored.counts.values())
    sources = {
        n: fit(fitted.fits[n].grammar, fitted.scored, weights=tokens, seed=seed).grammar
        for n in truths or names
    }
    draws = [(name, size, i) for name, size in product(sources, sizes) for i in range(sizes[size])]
    rows: list[tuple[object, ...]] = []
    too_long = 0
    for truth, size, i in progress(draws, "sampling", "corpus"):
        rng = Stream.RECOVERY.generator(seed, names.index(truth), size, i)
        drawn = draw(sources[truth], rng, **{unit: size})
        too_long += drawn.pop((), 0)
        sentences = tuple(drawn)
        scores = priors + [
            best_log_likelihood(grammar, sentences) for grammar in fitted.grammars.values()
        ]
        wins = scores == scores.max()
        rows += zip(
            [truth] * len(names),
            [size] * len(names),
            names,
            wins / wins.sum(),
            np.isinf(scores),
            strict=True,
        )
    if too_long:
        warnings.warn(
            f"{too_long:,} draws grew past limits.max_length and were not scored", InputWarning, 2
        )
    table = pd.DataFrame(rows, columns=["truth", "size", "chosen", "share", "eliminated"])
    table = table.groupby(["truth", "size", "chosen"], sort=False).mean().reset_index()
    return table.assign(corpora=table["size"].map(sizes))


def best_log_likelihood(grammar: Grammar, sentences: Sequence[Sentence]) -> float:
    """The better of two runs: from uniform probabilities, and from the grammar's own, smoothed."""
    forest = Forest(grammar, sentences)
    if not forest.parsed.all():
        return -np.inf
    starts = np.array([np.ones(len(grammar.rules)), np.array(grammar.probabilities) + 1e-3])
    result = em(
        forest, starts, np.ones((1, len(sentences))), np.zeros(2, np.int64), tol=10 * REFIT_TOL
    )
    warn_unsettled(int(not result.converged[result.values.argmax()]))
    return float(result.values.max())
