"""The columns that `compare` adds on request."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from recursionlib import checks
from recursionlib.checks.panel import panel
from recursionlib.checks.reweighting import intervals
from recursionlib.comparison import Row
from recursionlib.errors import InputError
from recursionlib.fitting import Fit
from recursionlib.prior import Prior


def extra_columns(
    table: list[Row], fits: Mapping[str, Fit], prior: Prior | None, interval: bool, evidence: bool, seed: int
) -> list[dict[Any, Any]]:
    """For each row of a comparison. An eliminated grammar wins no replicate, and has no other value."""
    scores = pd.DataFrame(table).set_index("grammar")
    standing = [fitted for fitted in fits.values() if not fitted.failures]
    if not standing:
        raise InputError("every grammar is eliminated, so nothing is left to check; compare on common sentences")
    corpus, extra = standing[0].corpus, scores[[]]
    # The table's priors count the terminals of eliminated grammars too.
    own = panel(standing, corpus, seed).log_priors(prior)
    shift = scores["log_prior"][own.index] - own
    if interval:
        posteriors = checks.bootstrap(standing, corpus, prior=prior, seed=seed) + shift
        extra = extra.join(intervals(posteriors, scores.index[0])).fillna({"win_share": 0.0})
    if evidence:
        found = checks.evidence(standing, corpus, prior=prior, seed=seed).set_index("grammar")
        found = found.assign(evidence=found["estimate"], evidence_posterior=found["log_posterior"] + shift)
        extra = extra.join(found[["evidence", "standard_error", "bound", "evidence_posterior"]])
    return extra.to_dict("records")
