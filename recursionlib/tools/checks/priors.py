"""How much a verdict owes to the prior. The likelihoods do not change, so nothing is refitted.

These checks therefore suit every way of counting, and they count as the `Fit`s given to them did.
"""

from collections.abc import Sequence
from itertools import permutations, product
from math import nan

import pandas as pd

from recursionlib.comparison import Comparison, Grammars, as_list, counts_among, fit_grammars
from recursionlib.plumbing.errors import InputError
from recursionlib.prior import Prior
from recursionlib.readers.loading import CorpusLike


def vary_prior(
    grammars: Grammars,
    corpus: CorpusLike,
    ps: Sequence[float] = (0.001, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999),
    grids: Sequence[int] = (1, 10, 100, 1000, 10_000, 100_000, 1_000_000),
    *,
    seed: int = 0,
) -> pd.DataFrame:
    """Give the log posteriors for each geometric parameter, grid and way to count the vocabulary.

    The vocabulary V counts the terminals and: the grammar's "own" non-terminals, as by default;
    those of the "largest" grammar compared, so that all pay alike for a symbol; or "none".
    """
    comparison = _fit_as_counted(grammars, corpus, prior=None, seed=seed)
    terminals = len(comparison.terminals)
    most_nonterminals = max(len(grammar.nonterminals) for grammar in comparison.grammars.values())
    vocabularies = {"own": None, "largest": terminals + most_nonterminals, "none": terminals}
    settings = pd.MultiIndex.from_tuples(
        product(vocabularies, ps, grids), names=["vocabulary", "p", "grid"]
    )
    priors = [Prior(p, grid, vocabularies[name]) for name, p, grid in settings]
    log_priors = pd.DataFrame([comparison.log_priors(prior) for prior in priors], settings)
    return log_priors + _log_likelihoods(comparison)


def prior_flips(
    grammars: Grammars, corpus: CorpusLike, *, prior: Prior | None = None, seed: int = 0
) -> pd.DataFrame:
    """For each pair of grammars, find the `factor` on the log prior at which the loser draws level.

    It is missing if no factor would do.
    """
    comparison = _fit_as_counted(grammars, corpus, prior, seed)
    log_priors = comparison.log_priors()
    log_likelihoods = _log_likelihoods(comparison)
    rows = []
    for winner, loser in permutations(comparison.fits, 2):
        prior_lead = log_priors[winner] - log_priors[loser]
        likelihood_lead = log_likelihoods[winner] - log_likelihoods[loser]
        margin = prior_lead + likelihood_lead
        if margin > 0:
            pull_apart = prior_lead * round(likelihood_lead, 9) < 0  # fits may be level
            factor = -likelihood_lead / prior_lead if pull_apart else nan
            rows.append((winner, loser, margin, factor))
    return pd.DataFrame(rows, columns=["winner", "loser", "margin", "factor"])


def _fit_as_counted(
    grammars: Grammars, corpus: CorpusLike, prior: Prior | None, seed: int
) -> Comparison:
    """Fit the grammars by the count of the fits and searches among them, or else by types."""
    grammars = as_list(grammars)
    counts = counts_among(grammars) or ["types"]
    if len(counts) > 1:
        raise InputError(
            f"these fits count in different ways ({', '.join(counts)}); fit all with one count"
        )
    return fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed, count=counts[0])


def _log_likelihoods(comparison: Comparison) -> "pd.Series[float]":
    return pd.Series({name: fit.log_likelihood for name, fit in comparison.fits.items()})
