"""Is there a bound on depth? A Bayes factor, from how many links at each level hold another.

`holding[d]` is binomial in `links[d]`, with rate p r^(d-1), and p is Beta(1/2, 1/2). With weight
one half the rate is steady (r is 1); otherwise it fades (r is uniform). A bound at k, with prior
1 / (k (k + 1)), makes the rate zero from level k on.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recursionlib.errors import InputError
from recursionlib.tables import counted

Floats = NDArray[np.float64]
BOUNDED_ABOVE = 20  # the Bayes factor over which the trees are called bounded
_POINTS, _NEGLIGIBLE = 120, 18  # of the grid on each axis; nats below the peak at which it may end


@dataclass(frozen=True)
class BoundTest:
    """`needed` is the number of sentences at which a bound at the deepest level would show."""

    deepest: int
    bayes_factor: float | None
    bounded: bool
    needed: int | None
    verdict: str


def bound_test(links: Sequence[int], holding: Sequence[int], sentences: int) -> BoundTest:
    """Test for a bound, given the links and those that hold another at each level from 1, in so
    many sentences.
    """
    links, holding, deepest = [*map(int, links)], [*map(int, holding)], len(links)
    if len(holding) != deepest or any(
        not 0 <= h <= n > 0 for n, h in zip(links, holding, strict=True)
    ):
        raise InputError(
            "give links and holding for each level from 1: at least one link, and no more holding"
        )
    if [count > 0 for count in holding] != [level < deepest for level in range(1, deepest + 1)]:
        raise InputError("holding must be zero at the deepest level, and only there")
    if deepest == 0:
        return BoundTest(0, None, False, None, "The site does not occur.")
    if deepest == 1:
        limit = (
            f"Its rate is under {3 / links[0]:.2%} (95% limit)."
            if links[0] > 3
            else "That is too few to judge."
        )
        return BoundTest(
            1, None, False, None, f"No nesting was seen in {counted(links[0], 'link')}. {limit}"
        )

    ratio = math.exp(
        min(log_marginal(links[:-1], holding[:-1]) - log_marginal(links, holding), 700)
    )
    factor = ratio / (deepest * (deepest + 1)) + 1 / (deepest + 1)
    expected = (
        links[-1] * sum(holding[:-1]) / sum(links[:-1])
    )  # deeper cases, at the rate of the levels above
    enough = (
        80 if deepest == 2 else 10
    )  # one level alone cannot tell a bound from a rate that fades fast
    needed = math.ceil(sentences * enough / expected)
    if factor > BOUNDED_ABOVE:
        verdict = (
            f"Bounded at depth {deepest}: a bound, or an abrupt collapse "
            f"(Bayes factor {factor:.3g})."
        )
    else:
        sign = "no sign" if factor <= 3 else "only a weak sign"
        verdict = (
            f"No bound below {deepest}, and {sign} of one at {deepest} (Bayes factor {factor:.3g})."
        )
        if needed > sentences:
            verdict += f" It would take about {float(f'{needed:.2g}'):,.0f} sentences to tell."
    return BoundTest(deepest, factor, factor > BOUNDED_ABOVE, needed, verdict)


def log_marginal(links: Sequence[int], holding: Sequence[int]) -> float:
    """The log likelihood of the counts without a bound, less the binomial coefficients, with p and
    r integrated out.
    """

    def log_joint(logit_p: Floats, log_r: Floats | float) -> Floats:
        log_p = _log_sigmoid(logit_p)
        total: Floats = (log_p + _log_sigmoid(-logit_p)) / 2 - math.log(
            math.pi
        )  # the prior, on this scale
        for level, (n, held) in enumerate(zip(links, holding, strict=True)):
            log_rate = log_p + level * log_r
            total = total + held * log_rate + (n - held) * np.log(-np.expm1(log_rate))
        return total

    def fading(logit_p: Floats, logit_r: Floats) -> Floats:
        return (
            log_joint(logit_p, _log_sigmoid(logit_r))
            + _log_sigmoid(logit_r)
            + _log_sigmoid(-logit_r)
        )

    steady = _log_integral(lambda logit_p: log_joint(logit_p, 0.0), dimensions=1)
    return float(np.logaddexp(steady, _log_integral(fading, dimensions=2))) - math.log(2)


def _log_sigmoid(x: Floats) -> Floats:
    result: Floats = -np.logaddexp(0, -x)
    return result


def _log_integral(log_density: Callable[..., Floats], dimensions: int) -> float:
    """By a grid that closes in on where the mass is, since a large corpus makes the peak narrow."""
    ranges = [(-45.0, 45.0)] * dimensions
    while True:
        axes = [np.linspace(low, high, _POINTS) for low, high in ranges]
        values = log_density(*np.meshgrid(*axes, indexing="ij", sparse=True))
        places = np.nonzero(values > values.max() - _NEGLIGIBLE)
        ends = [(max(along.min() - 2, 0), min(along.max() + 2, _POINTS - 1)) for along in places]
        if all(last - first > 0.7 * _POINTS for first, last in ends):
            cell = math.prod(axis[1] - axis[0] for axis in axes)
            return float(values.max() + np.log(np.exp(values - values.max()).sum() * cell))
        ranges = [(axis[first], axis[last]) for axis, (first, last) in zip(axes, ends, strict=True)]
