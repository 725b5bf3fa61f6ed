"""The replication that the notebooks share: the first to ask computes it, and the others read it back."""

from typing import Any

from recursionlib import paper
from recursionlib.files import StrPath
from recursionlib.prior import Prior
from recursionlib.report.cache import remember


def load_study(
    corpus: StrPath, base: StrPath, depth: int, p: float, grid: int, restarts: int, seed: int
) -> paper.Study:
    """`paper.replicate` with the notebooks' parameters."""
    settings = {"depth": depth, "prior": Prior(p, grid), "restarts": restarts, "seed": seed}
    return remember(_with_tables, corpus=corpus, base=base, **settings)


def _with_tables(**arguments: Any) -> paper.Study:
    study = paper.replicate(**arguments)
    _ = study.figure1_full, study.claims  # these take further fits, which are worth keeping too
    return study
