"""Does nesting end abruptly? A Bayes factor, from how many links at each level hold another.

At level d, the links that hold another are binomial with rate p r^(d-1), and p is Beta(1/2, 1/2).
With weight one half the rate is steady (r is 1), and otherwise it fades (r is uniform). A bound at
k, whose prior is 1 / (k (k + 1)), makes the rate zero from level k on.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from recursionlib.errors import InputError, whole_number
from recursionlib.tables import counted

Floats = NDArray[np.float64]
BOUNDED_ABOVE = 20  # the Bayes factor over which the trees are called bounded
_WEAK_SIGN_ABOVE = 3
_RULE_OF_THREE = 3  # with no case in n trials, the rate is under 3 / n with 95% confidence
_CASES_NEEDED = 10  # deeper cases that must be expected, for their absence to tell
_CASES_NEEDED_AT_2 = 80  # one level alone can hardly tell a bound from a rate that fades fast
_LARGEST_LOG = 700  # that a float can hold

# The grid on which the rates' log odds are integrated.
_POINTS = 120  # on each axis
_WIDEST = 45.0
_NEGLIGIBLE = 18  # nats below the peak
_MARGIN = 2  # points kept beyond that
_WELL_FILLED = 0.7


@dataclass(frozen=True)
class BoundTest:
    """`needed` is the number of sentences at which a bound at the deepest level would show."""

    deepest: int
    bayes_factor: float | None
    bounded: bool
    needed: int | None
    verdict: str


def bound_test(links: Sequence[int], holding: Sequence[int], sentences: int) -> BoundTest:
    """Test for a bound, given each level's links and those that hold another."""
    links = [whole_number(count, "the links at a level", 1) for count in links]
    holding = [whole_number(count, "the links that hold another", 0) for count in holding]
    _check_possible(links, holding)
    deepest = len(links)
    if deepest == 0:
        return BoundTest(0, None, False, None, "The site does not occur.")
    sentences = whole_number(sentences, "the number of sentences", 1)
    if deepest == 1:
        return BoundTest(1, None, False, None, _no_nesting(links[0]))

    # A bound here spares the model the last level's zero. A deeper bound predicts as none does.
    log_ratio = log_marginal(links[:-1], holding[:-1]) - log_marginal(links, holding)
    bound_here = math.exp(min(log_ratio, _LARGEST_LOG)) / (deepest * (deepest + 1))
    factor = bound_here + 1 / (deepest + 1)

    deeper_cases = links[-1] * sum(holding[:-1]) / sum(links[:-1])  # at the rate of those above
    enough = _CASES_NEEDED_AT_2 if deepest == 2 else _CASES_NEEDED
    needed = math.ceil(sentences * enough / deeper_cases)
    test = BoundTest(deepest, factor, factor > BOUNDED_ABOVE, needed, verdict="")
    if test.bounded:
        return replace(test, verdict=abrupt_end(test))
    return replace(test, verdict=f"The deepest level is {deepest}. {abrupt_end(test)}")


def abrupt_end(test: BoundTest) -> str:
    """What the Bayes factor says, in a sentence."""
    assert test.bayes_factor is not None
    factor = f"(Bayes factor {test.bayes_factor:.3g})"
    if test.bounded:
        return f"Bounded at depth {test.deepest}: a bound, or an abrupt collapse {factor}."
    if test.bayes_factor > _WEAK_SIGN_ABOVE:
        return f"There is only a weak sign of an abrupt end {factor}."
    return f"There is no sign of an abrupt end {factor}."


def _check_possible(links: list[int], holding: list[int]) -> None:
    if len(holding) != len(links):
        raise InputError("give links and holding for each level from 1, and as many of each")
    links_below = [*links[1:], 0]
    for level, (count, held, below) in enumerate(zip(links, holding, links_below, strict=False), 1):
        if held > count:
            raise InputError(f"at level {level}, more links hold another than there are links")
        if (held > 0) != (below > 0):
            raise InputError("holding must be zero at the deepest level, and only there")
        if held > below:
            raise InputError(
                f"at level {level}, {held:,} links hold another, so level {level + 1} must have "
                f"at least that many links, not {below:,}"
            )


def _no_nesting(links: int) -> str:
    seen = f"No nesting was seen in {counted(links, 'link')}."
    if links <= _RULE_OF_THREE:
        return f"{seen} That is too few to judge."
    limit = _RULE_OF_THREE / links
    decimals = max(2, -math.floor(math.log10(100 * limit)) + 1)  # two digits, however small
    return f"{seen} Its rate is under {limit:.{decimals}%} (95% limit)."


def log_marginal(links: Sequence[int], holding: Sequence[int]) -> float:
    """The log likelihood of the counts if there is no bound, with p and r integrated out.

    The binomial coefficients are left out, since they cancel in the Bayes factor.
    """

    def log_joint(logit_p: Floats, log_r: Floats | float) -> Floats:
        log_p = _log_sigmoid(logit_p)
        log_prior = (log_p + _log_sigmoid(-logit_p)) / 2 - math.log(math.pi)  # on this scale
        total: Floats = log_prior
        for levels_down, (count, held) in enumerate(zip(links, holding, strict=True)):
            log_rate = log_p + levels_down * log_r
            total = total + held * log_rate + (count - held) * np.log(-np.expm1(log_rate))
        return total

    def steady(logit_p: Floats) -> Floats:
        return log_joint(logit_p, log_r=0.0)

    def fading(logit_p: Floats, logit_r: Floats) -> Floats:
        log_r = _log_sigmoid(logit_r)
        return log_joint(logit_p, log_r) + log_r + _log_sigmoid(-logit_r)

    either = np.logaddexp(_log_integral(steady, dimensions=1), _log_integral(fading, dimensions=2))
    return float(either) - math.log(2)


def _log_sigmoid(x: Floats) -> Floats:
    result: Floats = -np.logaddexp(0, -x)
    return result


def _log_integral(log_density: Callable[..., Floats], dimensions: int) -> float:
    """Integrate on a grid that closes in on the mass, since a large corpus makes a narrow peak."""
    axes = [np.linspace(-_WIDEST, _WIDEST, _POINTS)] * dimensions
    while True:
        values = log_density(*np.meshgrid(*axes, indexing="ij", sparse=True))
        peak = values.max()
        closer = []
        is_well_filled = True
        for axis, places in zip(axes, np.nonzero(values > peak - _NEGLIGIBLE), strict=True):
            first = max(places.min() - _MARGIN, 0)
            last = min(places.max() + _MARGIN, _POINTS - 1)
            closer.append(np.linspace(axis[first], axis[last], _POINTS))
            is_well_filled &= last - first > _WELL_FILLED * _POINTS
        if is_well_filled:
            cell = math.prod(axis[1] - axis[0] for axis in axes)
            return float(peak + np.log(np.exp(values - peak).sum() * cell))
        axes = closer
