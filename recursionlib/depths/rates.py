"""The rate of going one level deeper, with intervals allowing for sentences sharing documents."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from recursionlib.inference.streams import Stream

POOLED = "all"
_REPLICATES = 1000
_FEW = 10  # units, under which resampling them says too little
_MOST = 2000  # units: beyond that, neighbours are resampled together


def units(documents: Sequence[str]) -> list[int]:
    """What each sentence is resampled with: its document, or a run of adjacent sentences if there
    are few documents.
    """
    numbers = pd.factorize(np.array(documents, dtype=object))[0]
    if numbers.max() + 1 < _FEW:
        numbers = np.arange(len(documents)) // int(np.clip(len(documents) // 20, 1, 25))
    return list((numbers // (numbers.max() // _MOST + 1)).tolist())


def rate_table(links: pd.DataFrame, unit_count: int, seed: int) -> pd.DataFrame:
    """From a row for each link (`unit`, `relation`, `level`, `holding`): each level's rate, pooled
    and by relation.
    """
    draws = Stream.BOOTSTRAP.generator(seed).multinomial(
        unit_count, np.full(unit_count, 1 / unit_count), _REPLICATES
    )
    groups = [
        *links.assign(relation=POOLED).groupby(["relation", "level"]),
        *links.groupby(["relation", "level"]),
    ]
    rows = []
    for (relation, level), group in groups:
        total = np.bincount(group["unit"], minlength=unit_count)
        held = np.bincount(group["unit"], group["holding"], minlength=unit_count)
        n, holding = int(total.sum()), int(held.sum())
        low, high = _binomial(holding, n)
        if 0 < holding < n:
            totals = draws @ total
            ends = np.quantile((draws @ held)[totals > 0] / totals[totals > 0], [0.025, 0.975])
            low, high = (
                ends if np.count_nonzero(total) >= _FEW else (min(low, ends[0]), max(high, ends[1]))
            )
        rows.append((relation, level, n, holding, holding / n, low, high))
    kinds = {"level": int, "links": int, "holding": int, "rate": float, "low": float, "high": float}
    return pd.DataFrame(rows, columns=["relation", *kinds]).astype(kinds)  # even with no rows


def _binomial(holding: int, links: int) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval, one-sided where no link holds another or all do."""
    tail = 0.025 if 0 < holding < links else 0.05
    low = betaincinv(holding, links - holding + 1, tail) if holding else 0.0
    high = betaincinv(holding + 1, links - holding, 1 - tail) if holding < links else 1.0
    return float(low), float(high)
