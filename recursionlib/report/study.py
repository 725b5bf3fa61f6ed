"""The replication that notebooks share: the first to ask computes it, and others read it back."""

from collections.abc import Callable
from typing import Any, TypeVar

from recursionlib.files import StrPath
from recursionlib.paper import Study, replicate
from recursionlib.prior import Prior
from recursionlib.report.cache import remember, remember_call

T = TypeVar("T")


def load_study(
    corpus: StrPath, base: StrPath, depth: int, p: float, grid: int, restarts: int, seed: int
) -> Study:
    """`paper.replicate` with the notebooks' parameters."""
    prior = Prior(p, grid)
    return remember(
        replicate, corpus=corpus, base=base, depth=depth, prior=prior, restarts=restarts, seed=seed
    )


def derive(analysis: Callable[..., T], study: Study, **options: Any) -> T:
    """`analysis(study, **options)`, kept as `cache.remember` keeps a result."""
    return remember_call(analysis, (study,), options)
