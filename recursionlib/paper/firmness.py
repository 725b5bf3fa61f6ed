"""What the checks do to each margin: the paper's claims, and the winner's leads."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from recursionlib.engine.native import Floats
from recursionlib.paper.alternatives import Alternatives
from recursionlib.paper.claims import TIE, margin_table
from recursionlib.paper.robustness import Robustness

DECISIVE = 0.975  # the share of replicates at which a margin's 95% interval excludes zero


# From rows of log posteriors and the log priors in them, to rows of margins.
Measure = Callable[[pd.DataFrame, Any], pd.DataFrame]


def claim_table(checked: Robustness, tried: Alternatives) -> pd.DataFrame:
    """The study's claims with further columns; `not_confirmed_by` is empty for a firm verdict."""
    table, confirmed = _judge(checked, margin_table)
    # Claim 1 is about the prior alone, which prediction does without.
    table.loc[1, ["cross_validated_margin", "cross_validated_share"]] = np.nan
    confirmed.loc[1, "prediction"] = True
    confirmed["one NN for both roles"] = tried.shared_claims.eq(checked.study.claims.set_index("claim")["holds"])
    table["not_confirmed_by"] = ["; ".join(confirmed.columns[~row]) for row in confirmed.to_numpy(bool)]
    return checked.study.claims.join(table, on="claim")


def leads(checked: Robustness) -> pd.DataFrame:
    """For each rival of the best unsplit grammar, whether each check confirms that it is behind."""
    best, *rivals = checked.study.figure1["grammar"]
    return _judge(checked, lambda posteriors, _: posteriors[rivals].rsub(posteriors[best], axis=0))[1]


def _judge(checked: Robustness, measure: Measure) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each margin: what the checks make of it, and which of them confirm its sign."""
    scores, integrated = checked.study.scores.set_index("grammar"), checked.evidence.set_index("grammar")
    priors, likelihoods, held_out = scores["log_prior"], scores["log_likelihood"], checked.held_out

    def single(posteriors: pd.Series, its_priors: pd.Series) -> pd.Series:
        return measure(posteriors.to_frame().T, its_priors).iloc[0]

    holds = single(scores["log_posterior"], priors) > TIE

    def first_flip(posteriors: pd.DataFrame) -> pd.Series:
        flipped = measure(posteriors, priors).gt(TIE).ne(holds)
        return flipped.idxmax().where(flipped.any())

    def flip_along(factors: Floats) -> dict[Any, float]:
        """The first factor on the log prior at which each margin is zero. Margins are piecewise linear in it."""
        scaled = pd.DataFrame(np.outer(factors, priors), columns=priors.index)
        found = {}
        for name, values in zip(holds.index, measure(scaled + likelihoods, scaled).to_numpy().T, strict=True):
            if i := int(((values > 0) != (values[0] > 0)).argmax()):
                found[name] = factors[i] - values[i] * (factors[i] - factors[i - 1]) / (values[i] - values[i - 1])
        return found

    replicates = measure(checked.bootstrap, priors)
    weights = np.random.default_rng([checked.study.seed, 5]).dirichlet(np.ones(len(held_out)), 1000) * len(held_out)
    predicted = measure(pd.DataFrame(weights, columns=held_out.index) @ held_out, priors * 0)
    left_out = None if checked.jackknife is None else measure(checked.jackknife, priors)
    columns = {
        "low": replicates.quantile(0.025),
        "high": replicates.quantile(0.975),
        "win_share": replicates.gt(TIE).mean(),
        "bootstrap_se": replicates.std(),
        "jackknife_se": np.nan if left_out is None else left_out.std(ddof=0) * np.sqrt(len(left_out) - 1),
        "evidence_margin": single(integrated["log_posterior"], integrated["log_prior"]),
        "cross_validated_margin": single(held_out.sum(), priors * 0),
        "cross_validated_share": predicted.gt(0).mean(),
        "prior_share": measure(checked.priors, checked.priors - likelihoods).gt(TIE).mean(),
        "repeated_share": np.nan if checked.repeated is None else measure(checked.repeated, priors).gt(TIE).mean(),
        "flips_below_prior_factor": flip_along(np.geomspace(1, 1e-4, 4000)),
        "flips_above_prior_factor": flip_along(np.geomspace(1, 1e4, 4000)),
        "flips_at_power": first_flip(checked.powers.sort_index()),
        "flips_at_threshold": first_flip(checked.thresholds.droplevel("types").sort_index()),
    }
    table = pd.DataFrame(columns, holds.index)

    def agreeing(column: str) -> pd.Series:
        return table[column].where(holds, 1 - table[column])

    confirmed = {
        "resampling": agreeing("win_share") >= DECISIVE,
        "other priors": agreeing("prior_share") == 1,
        "the marginal likelihood": table["evidence_margin"].gt(0).eq(holds),
        "prediction": agreeing("cross_validated_share") >= DECISIVE,
        "token weights": table["flips_at_power"].isna(),
        "dropping the types seen once": agreeing("repeated_share") >= DECISIVE,
    }
    return table, pd.DataFrame(confirmed)
