"""The rate of going one level deeper, with intervals that allow for documents' differences."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import betaincinv

from recursionlib.inference.streams import Stream

POOLED = "all"  # the relation that stands for all of a site's together
_REPLICATES = 1000
_FEW_UNITS = 10  # under which resampling them says too little
_MOST_UNITS = 2000  # beyond which neighbours are resampled together
_LONGEST_RUN = 25  # sentences
_LEAST_RUNS = 20
_COLUMNS = {"level": int, "links": int, "holding": int, "rate": float, "low": float, "high": float}

Floats = NDArray[np.float64]


def rate_table(sentences: pd.DataFrame, links: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The share of each level's links that hold another, pooled and by relation.

    Its 95% interval is from a bootstrap over units of adjacent sentences.
    """
    rows = []
    if len(links):
        units = _units(sentences)
        count = units.max() + 1
        rng = Stream.BOOTSTRAP.generator(seed)
        draws = rng.multinomial(count, np.full(count, 1 / count), _REPLICATES).astype(float)
        links = links[["relation", "level", "holding"]].assign(unit=units[links["sentence"]])
        for table in (links.assign(relation=POOLED), links):
            for (relation, level), group in table.groupby(["relation", "level"]):
                by_unit = np.bincount(group["unit"], minlength=count).astype(float)
                holding_by_unit = np.bincount(group["unit"], group["holding"], count).astype(float)
                low, high = _interval(holding_by_unit, by_unit, draws)
                holding = group["holding"].sum()
                rows.append((relation, level, len(group), holding, holding / len(group), low, high))
    return pd.DataFrame(rows, columns=["relation", *_COLUMNS]).astype(_COLUMNS)


def binomial_interval(successes: int, trials: int) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval, which is one-sided where none succeed or all do."""
    if successes == 0:
        return 0.0, float(betaincinv(1, trials, 0.95))
    if successes == trials:
        return float(betaincinv(trials, 1, 0.05)), 1.0
    failures = trials - successes
    low = betaincinv(successes, failures + 1, 0.025)
    high = betaincinv(successes + 1, failures, 0.975)
    return float(low), float(high)


def _units(sentences: pd.DataFrame) -> NDArray[np.int64]:
    """Number each sentence by its document, or by its run of sentences if documents are few."""
    documents = sentences.groupby(["treebank", "file", "document"], sort=False)
    units: NDArray[np.int64]
    if documents.ngroups >= _FEW_UNITS:
        units = np.asarray(documents.ngroup(), np.int64)
    else:
        run = min(max(len(sentences) // _LEAST_RUNS, 1), _LONGEST_RUN)
        units = (np.arange(len(sentences)) // run).astype(np.int64)
    neighbours = int(units.max()) // _MOST_UNITS + 1
    return units // neighbours


def _interval(holding: Floats, links: Floats, draws: Floats) -> tuple[float, float]:
    """From the counts in each unit, and how often each replicate draws each unit."""
    binomial_low, binomial_high = binomial_interval(int(holding.sum()), int(links.sum()))
    if holding.sum() in (0, links.sum()):  # every replicate would be the same
        return binomial_low, binomial_high
    drawn_links = draws @ links
    drawn_holding = draws @ holding
    has_links = drawn_links > 0
    low, high = np.quantile(drawn_holding[has_links] / drawn_links[has_links], [0.025, 0.975])
    if np.count_nonzero(links) < _FEW_UNITS:
        return min(low, binomial_low), max(high, binomial_high)
    return low, high
