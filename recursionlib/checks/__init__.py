"""How sure is a verdict? Each check takes grammars and a corpus, as `compare` does, and returns a DataFrame.

Checks score the sentences that all the grammars parse. `Fit`s to those sentences may stand for the grammars,
which spares fitting them again.
"""

from recursionlib.checks.alternatives import ablation, baselines
from recursionlib.checks.marginal import evidence
from recursionlib.checks.prediction import cross_validate
from recursionlib.checks.priors import prior_flips, vary_prior
from recursionlib.checks.reweighting import accumulate, bootstrap, jackknife, thresholds, token_weights
from recursionlib.checks.simulation import recovery

__all__ = [
    "ablation",
    "accumulate",
    "baselines",
    "bootstrap",
    "cross_validate",
    "evidence",
    "jackknife",
    "prior_flips",
    "recovery",
    "thresholds",
    "token_weights",
    "vary_prior",
]
