"""The replication that the notebooks share: the first to ask computes it, and the others read it back."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from recursionlib import paper
from recursionlib.files import StrPath
from recursionlib.prior import Prior
from recursionlib.report.cache import fingerprint, remember

T = TypeVar("T")


def load_study(
    corpus: StrPath, base: StrPath, depth: int, p: float, grid: int, restarts: int, seed: int
) -> paper.Study:
    """`paper.replicate` with the notebooks' parameters."""
    settings = {"depth": depth, "prior": Prior(p, grid), "restarts": restarts, "seed": seed}
    return remember(_with_tables, corpus=corpus, base=base, **settings)


def derive(analysis: Callable[..., T], study: paper.Study, **options: Any) -> T:
    """`analysis(study, **options)`, computed once for all the notebooks."""
    source = study.corpus.name, study.corpus.occurrences, study.corpus.ledger, str(study.grammars["R-CFG"])
    identity = fingerprint((source, study.depth, study.prior, study.restarts, study.seed), [])
    return remember(wraps(analysis)(lambda **_: analysis(study, **options)), study=identity, **options)


def _with_tables(**arguments: Any) -> paper.Study:
    study = paper.replicate(**arguments)
    _ = study.figure1_full, study.claims  # these take further fits, which are worth keeping too
    return study
