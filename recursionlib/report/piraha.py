"""The Pirahã analysis that the notebooks share: the first to ask computes it, and the others read it back."""

from collections.abc import Sequence
from typing import Any

from recursionlib.beyond.piraha import GRAMMAR, SITES, STRINGS, Piraha, analyse
from recursionlib.beyond.sites import Site
from recursionlib.files import StrPath
from recursionlib.prior import Prior
from recursionlib.report.cache import remember


def load_piraha(
    p: float,
    grid: int,
    seed: int,
    effort: float,
    grammar: StrPath = GRAMMAR,
    sites: Sequence[Site] = SITES,
    strings: str = STRINGS,
) -> Piraha:
    """`analyse` with the notebooks' parameters."""
    settings = {"sites": tuple(sites), "strings": strings, "effort": effort, "prior": Prior(p, grid), "seed": seed}
    return remember(_piraha, base=str(grammar), **settings)


def _piraha(base: str, **settings: Any) -> Piraha:
    return analyse(base, **settings)  # the cache follows the contents of a file that is passed as `base`
