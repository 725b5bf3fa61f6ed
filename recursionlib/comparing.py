"""`compare`: a comparison as one table, with the checks that were asked for.

The fitting is done in `inference/comparison.py`, on which `checks/` is built. This file stands
above both, because `compare` can call on the checks for an interval or for the evidence. They and
pandas are imported only when needed, so that the `compare` command starts quickly.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from recursionlib.corpus import CorpusLike
from recursionlib.em import MAX_ITER, TOL
from recursionlib.errors import InputError
from recursionlib.grammar import GrammarLike
from recursionlib.grammar.lookup import load_grammars
from recursionlib.inference.comparison import Comparison, Row, as_list, fit_grammars
from recursionlib.inference.counting import refuse_unless_types, warn_if_recounted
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
    count: str = "types",
) -> pd.DataFrame:
    """Give each grammar's log prior, log likelihood and their sum, best first.

    All are scored on the same sentences. Those that no grammar parses are set aside. A grammar that
    fails on any other is eliminated, with log likelihood -inf, unless `common` restricts all of
    them to what all parse. A warning reports each of these.

    `count` is "types", "tokens" or "two-stage". The last adds `discount` and `concentration`.

    `interval` adds `low` and `high`, a 95% bootstrap interval for `behind`, and `win_share`.
    `evidence` adds the log marginal likelihood (`evidence`, `standard_error`, `bound`), and
    `evidence_posterior`: its sum with the prior less the theta term. Both need types.
    """
    import pandas as pd

    check_options(count, interval, evidence)
    given = as_list(grammars)
    warn_if_recounted(given, count)
    comparison = fit_grammars(
        load_grammars(given),  # type: ignore[arg-type]
        corpus,
        common=common,
        prior=prior,
        max_iter=max_iter,
        tol=tol,
        restarts=restarts,
        seed=seed,
        count=count,
    )
    table = pd.DataFrame(full_rows(comparison, interval, evidence))
    table.attrs.update(coverage=comparison.coverage, count=comparison.count)
    return table


def check_options(count: str, interval: bool, evidence: bool) -> None:
    """Refuse a check that cannot honour `count`, which is best done before anything is fitted."""
    if interval:
        refuse_unless_types(count, "the bootstrap interval")
    if evidence:
        refuse_unless_types(count, "the evidence")


def full_rows(comparison: Comparison, interval: bool = False, evidence: bool = False) -> list[Row]:
    """Give the rows of `compare` as dictionaries: the scores, what was scored, and the checks."""
    check_options(comparison.count, interval, evidence)
    rows = comparison.rows()
    checked = _checked(comparison, interval, evidence) if interval or evidence else {}
    for row in rows:
        name = row["grammar"]
        row["set_aside"] = len(comparison.set_aside)
        row["left_out"] = len(comparison.left_out)
        row["failures"] = [" ".join(sentence) for sentence in comparison.failures(name)]
        if checked:
            row.update(checked[name])
        row["type_share"] = comparison.scored.types / comparison.corpus.types
        row["token_share"] = comparison.scored.tokens / comparison.corpus.tokens
        row["note"] = comparison.fits[name].initial.note
    return rows


def _checked(comparison: Comparison, interval: bool, evidence: bool) -> dict[str, Row]:
    """For each grammar, the columns that the checks add to its row.

    An eliminated grammar is not checked: it wins no replicate, and its other values are missing.
    """
    import pandas as pd

    from recursionlib import checks

    survivors = comparison.among(name for name, fit in comparison.fits.items() if not fit.failures)
    if not survivors.fits:
        raise InputError(
            "every grammar is eliminated, so nothing is left to check; compare on common sentences"
        )
    fits = survivors.fits.values()
    scores = comparison.scores.set_index("grammar")
    # The table's priors count the terminals of eliminated grammars too, and the checks' do not.
    prior_shift = scores["log_prior"][list(survivors.fits)] - pd.Series(survivors.log_priors())

    table = pd.DataFrame(index=scores.index)
    if interval:
        replicates = checks.bootstrap(
            fits, comparison.scored, prior=comparison.prior, seed=comparison.seed
        )
        table = table.join(checks.intervals(replicates + prior_shift, best=scores.index[0]))
        table["win_share"] = table["win_share"].fillna(0.0)
    if evidence:
        marginal = checks.evidence(
            fits, comparison.scored, prior=comparison.prior, seed=comparison.seed
        ).set_index("grammar")
        table["evidence"] = marginal["estimate"]
        table["standard_error"] = marginal["standard_error"]
        table["bound"] = marginal["bound"]
        table["evidence_posterior"] = marginal["log_posterior"] + prior_shift
    return cast("dict[str, Row]", table.to_dict("index"))
