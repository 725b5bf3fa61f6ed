"""Is a verdict firm? A margin is set against the same margin under other weights, priors or scores."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from recursionlib.paper.claims import TIE

DECISIVE = 0.975  # the share of replicates at which a margin's 95% interval excludes zero


def confirmations(
    margins: pd.Series, resampled: Mapping[str, pd.DataFrame], exact: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """For each margin and each check, whether the check confirms its verdict. A firm verdict has a row of True.

    A check is a table with a column for each margin. It confirms a verdict if all its rows agree with it, or, if it
    is `resampled`, 97.5% of them. A check with no rows confirms nothing.
    """

    def agreeing(check: pd.DataFrame) -> pd.Series:
        return check.gt(TIE).eq(margins > TIE).mean()

    confirmed = {name: agreeing(check) >= DECISIVE for name, check in resampled.items()}
    return pd.DataFrame(confirmed | {name: agreeing(check) == 1 for name, check in exact.items()})


def first_flip(margins: pd.Series, others: pd.DataFrame) -> pd.Series:
    """For each margin, the label of the first row of `others` that gives the opposite verdict, if any does."""
    flipped = others.gt(TIE).ne(margins > TIE)
    return flipped.idxmax().where(flipped.any())


def prior_flip(scaled: pd.DataFrame) -> pd.Series:
    """For each column of margins, the first factor in the index at which it is zero, if there is one.

    A margin is piecewise linear in a factor on the log prior, so the zero is interpolated between two rows.
    """
    factors, found = scaled.index.to_numpy(), {}
    for name, column in scaled.items():
        values = column.to_numpy()
        if i := int(((values > 0) != (values[0] > 0)).argmax()):
            found[name] = factors[i] - values[i] * (factors[i] - factors[i - 1]) / (
                values[i] - values[i - 1]
            )
    return pd.Series({name: found.get(name, np.nan) for name in scaled})
