"""Every check in `checks`, run on the paper's grammars."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from recursionlib import checks
from recursionlib.checks.reweighting import intervals
from recursionlib.errors import InputError
from recursionlib.paper.grammars import UNSPLIT
from recursionlib.paper.study import Study


def scaled(count: int, effort: float, least: int = 1) -> int:
    """A Monte Carlo count at this effort, where 1 is the report's."""
    if not 0 < effort < float("inf"):
        raise InputError(f"effort must be above zero, not {effort}")
    return max(round(count * effort), least)


@dataclass(frozen=True, repr=False)
class Robustness:
    """What `checks` returns for the 21 grammars; `doubled` and `ages` are for the three unsplit ones."""

    study: Study
    bootstrap: pd.DataFrame
    jackknife: pd.DataFrame | None  # a corpus of one transcript has none
    priors: pd.DataFrame
    evidence: pd.DataFrame
    doubled: pd.DataFrame  # the evidence again, with twice the steps
    held_out: pd.DataFrame
    powers: pd.DataFrame
    thresholds: pd.DataFrame
    repeated: pd.DataFrame | None  # a bootstrap of the types seen more than once, if there are any
    ages: pd.DataFrame

    @property
    def intervals(self) -> pd.DataFrame:
        """Each unsplit grammar's distance behind the best of them, and its share of wins."""
        table = self.study.figure1.set_index("grammar")
        return table[["behind"]].join(intervals(self.bootstrap[list(UNSPLIT)], table.index[0]))


def robustness(study: Study, effort: float = 1) -> Robustness:
    fits, three, corpus = list(study.fits.values()), [study.fits[name] for name in UNSPLIT], study.common
    options: dict[str, Any] = {"prior": study.prior, "seed": study.seed}
    steps, chains = scaled(200, effort, 20), 32 if effort >= 1 else 8
    powers: dict[str, Any] = {} if effort >= 1 else {"powers": (0, 1)}
    counts: dict[str, Any] = {} if effort >= 1 else {"counts": (500, 5, 2, 1)}
    repeated = corpus.without([sentence for sentence, n in corpus.counts.items() if n == 1], "seen once")
    # The 18 split grammars get a quarter of the work each, and so larger standard errors.
    evidence = [
        checks.evidence(three, corpus, steps=steps, chains=chains, **options),
        checks.evidence(fits[len(three) :], corpus, steps=steps // 2, chains=chains // 2, **options),
    ]
    return Robustness(
        study,
        checks.bootstrap(fits, corpus, scaled(1000, effort, 10), **options),
        checks.jackknife(fits, corpus, **options) if len({o.transcript for o in corpus.occurrences}) > 1 else None,
        checks.vary_prior(fits, corpus, seed=study.seed),
        pd.concat(evidence, ignore_index=True),
        checks.evidence(three, corpus, steps=2 * steps, chains=chains, prior=study.prior, seed=study.seed + 1),
        checks.cross_validate(fits, corpus, min(10 if effort >= 1 else 2, corpus.types), seed=study.seed),
        checks.token_weights(fits, corpus, **powers, **options),
        checks.thresholds(fits, corpus, **counts, **options),
        checks.bootstrap(fits, repeated, scaled(400, effort, 10), **options) if repeated.types else None,
        checks.accumulate(three, corpus, **options),
    )


def recovery(study: Study, effort: float = 1) -> pd.DataFrame:
    """Recovery of R, B and N, at sizes from 100 types up to the corpus's own."""
    most = study.common.types
    sizes = [*(size for size in (100, 300, 1000, 1500, 2000) if size < most), most]
    corpora = {size: scaled(100 if size <= 1000 else 20, effort) for size in sizes}
    three = [study.fits[name] for name in UNSPLIT]
    return checks.recovery(three, study.common, corpora, prior=study.prior, seed=study.seed)
