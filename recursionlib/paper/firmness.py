"""What the checks do to each claim that has a margin in nats."""

import numpy as np
import pandas as pd

from recursionlib.engine.native import Floats
from recursionlib.paper.claims import TIE, margin_table, margins
from recursionlib.paper.robustness import Robustness

DECISIVE = 0.975  # the share of replicates at which a margin's 95% interval excludes zero


def claim_table(checked: Robustness) -> pd.DataFrame:
    """The study's claims with further columns; `not_confirmed_by` is empty for a firm verdict."""
    study, scores = checked.study, checked.study.scores.set_index("grammar")
    priors, likelihoods = scores["log_prior"], scores["log_likelihood"]
    holds = study.claims.set_index("claim")["holds"].loc[1:8]

    def first_flip(posteriors: pd.DataFrame) -> pd.Series:
        flipped = margin_table(posteriors, priors).gt(TIE).ne(holds)
        return flipped.idxmax().where(flipped.any())

    def flip_along(factors: Floats) -> dict[int, float]:
        """The first factor on the log prior at which each margin is zero. Margins are piecewise linear in it."""
        scaled = pd.DataFrame(np.outer(factors, priors), columns=priors.index)
        found = {}
        for claim, values in enumerate(margin_table(scaled + likelihoods, scaled).to_numpy().T, 1):
            if i := int(((values > 0) != (values[0] > 0)).argmax()):
                found[claim] = factors[i] - values[i] * (factors[i] - factors[i - 1]) / (values[i] - values[i - 1])
        return found

    replicates, integrated = margin_table(checked.bootstrap, priors), checked.evidence.set_index("grammar")
    # Claim 1 is about the prior alone, which prediction does without.
    held_out, no_prior = checked.held_out, priors * 0
    weights = np.random.default_rng([study.seed, 5]).dirichlet(np.ones(len(held_out)), 1000) * len(held_out)
    predicted = margin_table(pd.DataFrame(weights, columns=held_out.index) @ held_out, no_prior).loc[:, 2:]
    left_out = None if checked.jackknife is None else margin_table(checked.jackknife, priors)
    columns = {
        "low": replicates.quantile(0.025),
        "high": replicates.quantile(0.975),
        "win_share": replicates.gt(TIE).mean(),
        "bootstrap_se": replicates.std(),
        "jackknife_se": np.nan if left_out is None else left_out.std(ddof=0) * np.sqrt(len(left_out) - 1),
        "evidence_margin": margins(integrated["log_prior"].to_dict(), integrated["estimate"].to_dict()),
        "cross_validated_margin": {**margins(no_prior.to_dict(), held_out.sum().to_dict()), 1: np.nan},
        "cross_validated_share": predicted.gt(0).mean(),
        "prior_share": margin_table(checked.priors, checked.priors - likelihoods).gt(TIE).mean(),
        "flips_below_prior_factor": flip_along(np.geomspace(1, 1e-4, 4000)),
        "flips_above_prior_factor": flip_along(np.geomspace(1, 1e4, 4000)),
        "flips_at_power": first_flip(checked.powers.sort_index()),
        "flips_at_threshold": first_flip(checked.thresholds.droplevel("types").sort_index()),
    }
    table = pd.DataFrame(columns, holds.index)

    def agreeing(column: str) -> pd.Series:
        return table[column].where(holds, 1 - table[column])

    doubts = pd.DataFrame(
        {
            "resampling": agreeing("win_share") < DECISIVE,
            "other priors": agreeing("prior_share") < 1,
            "the marginal likelihood": table["evidence_margin"].gt(0).ne(holds),
            "prediction": agreeing("cross_validated_share") < DECISIVE,
            "token weights": table["flips_at_power"].notna(),
            "dropping the types seen once": table["flips_at_threshold"] <= 2,
        }
    )
    table["not_confirmed_by"] = ["; ".join(doubts.columns[row]) for row in doubts.to_numpy()]
    return study.claims.join(table, on="claim")
