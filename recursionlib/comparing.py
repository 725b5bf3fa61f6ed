"""`compare`: a comparison as one table, with the checks that were asked for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from recursionlib.corpus import CorpusLike
from recursionlib.em import MAX_ITER, TOL
from recursionlib.errors import InputError
from recursionlib.grammar import GrammarLike
from recursionlib.grammar.lookup import load_grammars
from recursionlib.inference.comparison import Comparison, Row, fit_grammars
from recursionlib.inference.fitting import RESTARTS
from recursionlib.prior import Prior

if TYPE_CHECKING:
    import pandas as pd


def compare(
    grammars: Iterable[GrammarLike],
    corpus: CorpusLike,
    *,
    common: bool = False,
    prior: Prior | None = None,
    interval: bool = False,
    evidence: bool = False,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    restarts: int = RESTARTS,
    seed: int = 0,
) -> pd.DataFrame:
    """Each grammar's log prior, log likelihood and their sum, best first, all on the same sentences.

    Sentences that no grammar parses are set aside. A grammar that fails on any other is eliminated, with log
    likelihood -inf, unless `common` restricts all of them to what all parse. A warning reports each of these.

    `interval` adds `low` and `high`, a 95% bootstrap interval for `behind`, and `win_share`. `evidence` adds the
    log marginal likelihood (`evidence`, `standard_error`, `bound`), and `evidence_posterior`: its sum with the
    prior less the theta term.
    """
    import pandas as pd

    comparison = fit_grammars(
        load_grammars(grammars),
        corpus,
        common=common,
        prior=prior,
        max_iter=max_iter,
        tol=tol,
        restarts=restarts,
        seed=seed,
    )
    table = pd.DataFrame(full_rows(comparison, interval, evidence))
    table.attrs["coverage"] = comparison.coverage
    return table


def full_rows(comparison: Comparison, interval: bool = False, evidence: bool = False) -> list[Row]:
    """The rows of `compare`."""
    rows = comparison.rows()
    for row in rows:
        row["set_aside"], row["left_out"] = len(comparison.set_aside), len(comparison.left_out)
        row["failures"] = [" ".join(sentence) for sentence in comparison.failures(row["grammar"])]
    if interval or evidence:
        for row, checked in zip(
            rows, _checked(comparison, interval, evidence).to_dict("records"), strict=True
        ):
            row.update({str(column): value for column, value in checked.items()})
    for row in rows:
        row["type_share"] = comparison.scored.types / comparison.corpus.types
        row["token_share"] = comparison.scored.tokens / comparison.corpus.tokens
        row["note"] = comparison.fits[row["grammar"]].initial.note
    return rows


def _checked(comparison: Comparison, interval: bool, evidence: bool) -> pd.DataFrame:
    """Further columns for `comparison.scores`. An eliminated grammar wins no replicate, and has no other value."""
    import pandas as pd

    from recursionlib import checks

    standing = comparison.among(
        name for name, fitted in comparison.fits.items() if not fitted.failures
    )
    if not standing.fits:
        raise InputError(
            "every grammar is eliminated, so nothing is left to check; compare on common sentences"
        )
    scores = comparison.scores.set_index("grammar")
    fits, corpus, prior, seed = (
        standing.fits.values(),
        standing.scored,
        standing.prior,
        standing.seed,
    )
    # The table's priors count the terminals of eliminated grammars too.
    shift = scores["log_prior"][list(standing.fits)] - pd.Series(standing.log_priors())
    extra = scores[[]]
    if interval:
        posteriors = checks.bootstrap(fits, corpus, prior=prior, seed=seed) + shift
        extra = extra.join(checks.intervals(posteriors, scores.index[0])).fillna({"win_share": 0.0})
    if evidence:
        found = checks.evidence(fits, corpus, prior=prior, seed=seed).set_index("grammar")
        found = found.assign(
            evidence=found["estimate"], evidence_posterior=found["log_posterior"] + shift
        )
        extra = extra.join(found[["evidence", "standard_error", "bound", "evidence_posterior"]])
    return extra
