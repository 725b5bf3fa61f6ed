"""How much a verdict owes to the prior."""

from collections.abc import Sequence
from itertools import permutations, product

import pandas as pd

from recursionlib.corpus.loading import CorpusLike
from recursionlib.inference.comparison import Comparison, Grammars, fit_grammars
from recursionlib.prior import Prior


def vary_prior(
    grammars: Grammars,
    corpus: CorpusLike,
    ps: Sequence[float] = (0.001, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999),
    grids: Sequence[int] = (1, 10, 100, 1000, 10_000, 100_000, 1_000_000),
    *,
    seed: int = 0,
) -> pd.DataFrame:
    """Log posteriors for each geometric parameter, grid and convention for the vocabulary V.

    V counts the terminals and: the grammar's "own" non-terminals, as by default; those of the "largest" grammar
    compared, so that all pay alike for a symbol; or "none".
    """
    fitted = fit_grammars(grammars, corpus, common=True, seed=seed)
    terminals = len(fitted.terminals)
    sizes = {
        "own": None,
        "largest": terminals + max(len(g.nonterminals) for g in fitted.grammars.values()),
        "none": terminals,
    }
    index = pd.MultiIndex.from_tuples(product(sizes, ps, grids), names=["vocabulary", "p", "grid"])
    priors = pd.DataFrame(
        [fitted.log_priors(Prior(p, grid, sizes[name])) for name, p, grid in index], index
    )
    return priors + _log_likelihoods(fitted)


def prior_flips(
    grammars: Grammars, corpus: CorpusLike, *, prior: Prior | None = None, seed: int = 0
) -> pd.DataFrame:
    """For each pair, the `factor` on the log prior at which the loser draws level; missing if none would do."""
    fitted = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed)
    priors, likelihoods = fitted.log_priors(), _log_likelihoods(fitted)
    rows = []
    for winner, loser in permutations(fitted.fits, 2):
        simpler, closer = priors[winner] - priors[loser], likelihoods[winner] - likelihoods[loser]
        if simpler + closer > 0:
            rows.append(
                (
                    winner,
                    loser,
                    simpler + closer,
                    -closer / simpler if simpler * closer < 0 else float("nan"),
                )
            )
    return pd.DataFrame(rows, columns=["winner", "loser", "margin", "factor"])


def _log_likelihoods(comparison: Comparison) -> "pd.Series[float]":
    return pd.Series({name: fitted.log_likelihood for name, fitted in comparison.fits.items()})
