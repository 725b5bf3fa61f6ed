"""The paper's comparisons on other English corpora, at their own sizes and at matched ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from recursionlib import checks
from recursionlib.checks.panel import Panel
from recursionlib.checks.reweighting import intervals
from recursionlib.corpus import Corpus, load_corpus
from recursionlib.corpus.options import OTHER_AGE
from recursionlib.corpus.speakers import CHILD, NOT_ADULT, NOT_CHOSEN
from recursionlib.grammar import Grammar
from recursionlib.paper.claims import TIE, margin_table
from recursionlib.paper.firmness import DECISIVE
from recursionlib.paper.grammars import three_way
from recursionlib.paper.study import Study, replicate
from recursionlib.prior import Prior

TAGGINGS = ("adam-2012", "adam", "adam-2025")
HELD_OUT = ("eve", "sarah", "kuczaj", "sachs", "suppes", "weist", "wells")
FAMILIES = ("adam", *HELD_OUT)
# In months. Both ends are included, and the tables give ages to two decimal places.
AGES = {"children-under-30m": (None, 29.99), "children-30-41m": (30, 41.99), "children-from-42m": (42, None)}


def corpora() -> dict[str, Corpus]:
    """Adam under each tagging, the other families' adults alone and pooled, GUM, and all the children by age."""
    found = {name: load_corpus(name) for name in (*TAGGINGS, *HELD_OUT)}
    found |= {"pooled": load_corpus(*HELD_OUT), "gum": load_corpus("gum")}
    children = load_corpus(*(f"{name}-child" for name in FAMILIES))
    return found | {name: load_corpus(children, ages=ages) for name, ages in AGES.items()}


@dataclass(frozen=True, repr=False)
class Survey:
    """Tables over the corpora that could be scored. Each has a `corpus` column."""

    coverage: pd.DataFrame  # a row for each corpus
    scores: pd.DataFrame  # and grammar
    claims: pd.DataFrame  # and claim
    margins: pd.DataFrame  # and size and margin
    unparsed: list[str]  # the corpora in which no sentence is parsed by all the grammars


def survey(
    corpora: Mapping[str, Corpus],
    base: Grammar,
    *,
    depth: int,
    prior: Prior,
    restarts: int,
    seed: int,
    replicates: int,
    draws: int,
) -> Survey:
    """Replicate the paper on each corpus. The matched sizes are those of the two smallest."""
    limited = three_way(base, depth)[2]
    types = {name: corpus.parsed_by(limited).types for name, corpus in corpora.items()}
    sizes = sorted(set(types.values()) - {0})[:2]
    found = {}
    for name, corpus in corpora.items():
        if types[name]:
            study = replicate(corpus, base, depth=depth, prior=prior, restarts=restarts, seed=seed)
            found[name] = _tables(study, [size for size in sizes if size <= types[name]], replicates, draws)

    def stacked(i: int) -> pd.DataFrame:
        tables = {name: tables[i] for name, tables in found.items()}
        return pd.concat(tables, names=["corpus"]).reset_index("corpus").reset_index(drop=True)

    coverage, scores, claims, margins = (stacked(i) if found else pd.DataFrame() for i in range(4))
    return Survey(coverage, scores, claims, margins, [name for name in corpora if name not in found])


def coverage(study: Study) -> dict[str, float]:
    """How much of the corpus is scored. `utterance_coverage` also counts what the paper's exclusions removed."""
    corpus, common = study.corpus, study.common
    spoken = corpus.utterances - sum(corpus.ledger.get(line, 0) for line in (CHILD, NOT_ADULT, NOT_CHOSEN))
    by_age = OTHER_AGE in corpus.ledger  # the ledger does not say at what age a line was excluded
    return {
        "types": common.types,
        "token_coverage": common.tokens / corpus.tokens,
        "type_coverage": common.types / corpus.types,
        "utterance_coverage": np.nan if by_age else common.tokens / spoken,
        "only_recursive": study.covered.types - common.types,
    }


def subsets(study: Study, size: int, draws: int) -> pd.DataFrame:
    """Log posteriors on random subsets of `size` types: a row for each draw, and a column for each grammar."""
    chosen = np.tile(np.arange(study.common.types) < size, (draws, 1))
    weights = np.random.default_rng([study.seed, size]).permuted(chosen, axis=1).astype(np.float64)
    panel = Panel(study.fits, study.common, study.seed)
    return panel.refit(weights) + panel.log_priors(study.prior)


def leads(posteriors: pd.DataFrame, priors: "pd.Series[float]") -> pd.DataFrame:
    """From rows of log posteriors: B-CFG's two leads, and the margins of claims 1 to 8."""
    over = {f"B over {kind}": posteriors["B-CFG"] - posteriors[f"{kind}-CFG"] for kind in "RN"}
    return pd.DataFrame(over).join(margin_table(posteriors, priors).add_prefix("claim "))


def _tables(study: Study, sizes: Sequence[int], replicates: int, draws: int) -> list[pd.DataFrame]:
    scores, covered = study.scores.set_index("grammar"), coverage(study)
    resampled = checks.bootstrap(study.fits.values(), study.common, replicates, prior=study.prior, seed=study.seed)
    priors = scores["log_prior"]
    whole = leads(scores[["log_posterior"]].T, priors).iloc[0]
    margins = [_spread(leads(resampled, priors)).assign(value=whole, size=study.common.types, matched=False)]
    for size in sizes:
        # A corpus of just that size has one subset, so its spread is the bootstrap's.
        spread = margins[0] if size == study.common.types else _spread(leads(subsets(study, size, draws), priors))
        margins.append(spread.assign(size=size, matched=True))

    claims = study.claims[["claim", "holds", "margin", "unit"]]
    share = ("claim " + claims["claim"].astype(str)).map(margins[0]["share"])
    claims = claims.assign(win_share=share, unsure=share.where(claims["holds"], 1 - share) < DECISIVE)

    nine = {f"nine-way {fragments}": table for fragments, table in study.figure2.groupby("fragments", sort=False)}
    compared = [
        table[list(study.figure1)]
        .join(intervals(resampled[list(table["grammar"])], table["grammar"].iloc[0]), on="grammar")
        .assign(comparison=name, **covered)
        for name, table in {"three-way": study.figure1, **nine}.items()
    ]
    first = [*covered, "comparison"]
    rows = pd.concat(compared)
    rows = rows[first + [column for column in rows if column not in first]]
    return [pd.DataFrame([covered]), rows, claims, pd.concat(margins).reset_index(names="margin")]


def _spread(margins: pd.DataFrame) -> pd.DataFrame:
    """Each column's mean, its middle 95%, and the share of rows in which it is positive."""
    low, high = margins.quantile(0.025), margins.quantile(0.975)
    return pd.DataFrame({"value": margins.mean(), "low": low, "high": high, "share": margins.gt(TIE).mean()})
