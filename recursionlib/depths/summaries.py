"""What the two tables show: growth with the amount of text, centre embedding, and the verdict."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import gammaln

from recursionlib.depths.bounds import BoundTest, abrupt_end
from recursionlib.depths.positions import CENTRAL, FINAL, INITIAL
from recursionlib.depths.sites import TOP
from recursionlib.tables import counted, listed

_LEAST_DEGREES = 4  # rows of the table of centre embedding, so that treebanks can be summed
_LAST_STRATUM = 4  # deeper levels are too thin to have a rate of their own
_ENOUGH_LINKS = 20  # for a level's rate to be worth quoting
_LEVELS_QUOTED = 4


def expected_deepest(sentences: Sequence[int], size: int) -> float:
    """The mean deepest level in `size` sentences drawn at random, given the counts by depth.

    It is the sum, over the levels, of the chance that some sentence drawn goes that deep. That is
    one less the hypergeometric chance that all of them are shallower.
    """
    total = sum(sentences)
    expected = 0.0
    for level in range(1, len(sentences)):
        shallower = sum(sentences[:level])
        chance_of_none = 0.0
        if shallower >= size:
            chance_of_none = np.exp(_log_draws(shallower, size) - _log_draws(total, size))
        expected += 1 - chance_of_none
    return expected


def _log_draws(items: int, size: int) -> float:
    """The log of the number of ways to draw `size` of the items, in order."""
    return float(gammaln(items + 1) - gammaln(items - size + 1))


def growth(sentences: Sequence[int]) -> pd.DataFrame:
    """The expected deepest level in 10, 100, ... sentences, as far as there are that many."""
    rows = []
    size = 10
    while size <= sum(sentences):
        rows.append((size, expected_deepest(sentences, size)))
        size *= 10
    columns = {"sentences": int, "deepest": float}
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def centre(sentences: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame | None:
    """For each degree: its `sentences`, and the runs of that many central clauses.

    `expected` takes each clause to be central by chance, at one rate for all. `stratified` gives a
    rate to each treebank, relation, level and relation above. None if these are not UD's clauses.
    """
    is_clause = links["position"].isin([INITIAL, CENTRAL, FINAL])
    if not is_clause.any():
        return None
    is_central = links["position"] == CENTRAL
    treebanks = sentences["treebank"].to_numpy()[links["sentence"]]
    relations = links["relation"].to_numpy()
    relations_above = np.where(links["above"] == TOP, "", relations[links["above"]])
    strata = [treebanks, relations, links["level"].clip(upper=_LAST_STRATUM), relations_above]
    own_rates = is_central.groupby(strata).transform("mean").to_numpy(float)
    one_rate = np.where(is_clause, is_central.sum() / is_clause.sum(), 0)

    rows = []
    for degree in range(1, max(links["degree"].max() + 1, _LEAST_DEGREES) + 1):
        rows.append(
            {
                "degree": degree,
                "sentences": (sentences["degree"] == degree).sum(),
                "observed": (links["degree"] >= degree).sum(),
                "expected": _expected_runs(links, one_rate, degree),
                "stratified": _expected_runs(links, own_rates, degree),
            }
        )
    return pd.DataFrame(rows)


def _expected_runs(links: pd.DataFrame, chances: NDArray[np.float64], length: int) -> float:
    """The runs of so many central links to expect, if each is central by its own chance."""
    above = links["above"].to_numpy()
    of_run = chances  # that a run of the length so far ends in each link
    for _ in range(length - 1):
        of_run = chances * np.where(above == TOP, 0, of_run[above])
    return float(of_run.sum())


def verdict(sentences: list[int], links: list[int], holding: list[int], test: BoundTest) -> str:
    """How deep the trees go, how often a level holds another, and how depth grows with text."""
    total = counted(sum(sentences), "sentence")
    if test.deepest == 0:
        return f"The site does not occur in {total}."
    if test.deepest == 1:
        return test.verdict
    nested = f"{sum(sentences[2:]):,} of {total}" if sum(sentences) > 1 else "their one sentence"
    said = [
        f"The trees go {test.deepest} levels deep, with nesting in {nested}.",
        _on_rates(links, holding),
        _on_growth(sentences),
        abrupt_end(test),
    ]
    return " ".join(sentence for sentence in said if sentence)


def _on_rates(links: list[int], holding: list[int]) -> str:
    if links[0] == 1:
        return ""
    if links[0] < _ENOUGH_LINKS:
        return f"Another link lies below {holding[0]} of the {links[0]} links at level 1."
    rates = []
    for level, (count, held) in enumerate(zip(links, holding, strict=True), 1):
        if count >= _ENOUGH_LINKS and level <= _LEVELS_QUOTED:
            rates.append(f"{held / count:.1%} at level {level}")
    return f"The share of links that hold another is {listed(rates)}."


def _on_growth(sentences: list[int]) -> str:
    table = growth(sentences)
    if len(table) < 2:
        return ""
    steps = [f"{deepest:.1f} in {size:,}" for size, deepest in table.itertuples(index=False)]
    steps[0] += " sentences"
    return f"On average, the deepest level is {listed(steps)}."
