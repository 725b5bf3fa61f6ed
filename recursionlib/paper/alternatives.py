"""Grammars that the paper did not try: why B wins, how deep, and against what."""

from dataclasses import dataclass

import pandas as pd

from recursionlib import checks
from recursionlib.comparison import score
from recursionlib.corpus import Corpus
from recursionlib.fitting import fit
from recursionlib.grammar import Grammar
from recursionlib.paper.claims import TIE, margins
from recursionlib.paper.grammars import three_way
from recursionlib.paper.robustness import scaled
from recursionlib.paper.study import Study
from recursionlib.unrolling import unroll
from recursionlib.variants import rename


@dataclass(frozen=True, repr=False)
class Alternatives:
    """Comparison tables."""

    ablation: pd.DataFrame
    shared: pd.DataFrame  # all 21, with one NN for both roles
    limits: pd.DataFrame  # R, B and each stacking limit, on all that the base grammar parses
    shallow: pd.DataFrame  # the same, on what the limit of 1 parses
    others: pd.DataFrame  # R and B, their unrolled forms and the baselines, on all that the base grammar parses

    @property
    def gains(self) -> pd.Series:
        """What each placing of the shadow rules adds to R-CFG's log posterior."""
        posteriors = self.ablation.set_index("grammar")["log_posterior"]
        return posteriors.sub(posteriors["neither"])

    @property
    def reading(self) -> str:
        """Whether B-CFG's gain comes from cheaper recursion, in words."""
        inside, outside, both = self.gains[["inside", "outside", "both"]]
        if both <= 0:
            return "The shadow rules do not pay for themselves."
        if inside >= both / 2:
            return "The gain of B-CFG over R-CFG comes mostly from cheaper recursion, as the paper says."
        alone = f"brings only {inside / both:.0%} of it" if inside > 0 else "does not even pay for its rules"
        opening = f"The gain of B-CFG over R-CFG is not from cheaper recursion, which by itself {alone}."
        if outside <= 0:
            return f"{opening} It needs the rules that give each position its own rate of modification too."
        rest = ", and the rest needs the two together" if both > max(inside, 0) + outside else ""
        return f"{opening} A rate of modification for each position brings {outside / both:.0%} of the gain{rest}."

    @property
    def shared_claims(self) -> pd.Series:
        """Whether each of claims 1 to 8 holds with one NN for both roles."""
        scores = self.shared.set_index("grammar")
        return pd.Series(margins(scores["log_prior"].to_dict(), scores["log_likelihood"].to_dict())) > TIE


def alternatives(study: Study, effort: float = 1) -> Alternatives:
    def table(grammars: list[Grammar], corpus: Corpus) -> pd.DataFrame:
        fits = {
            g.name: fit(g, corpus, restarts=scaled(study.restarts, min(effort, 1), 0), seed=study.seed)
            for g in grammars
        }
        failures = {name: len(fitted.failures) for name, fitted in fits.items()}
        scores = pd.DataFrame(score(fits, study.prior))
        return scores.assign(fails_on=scores["grammar"].map(failures))

    r, b = study.grammars["R-CFG"], study.grammars["B-CFG"]
    shared = [
        rename(g, {"NN_S": "NN", "NN_O": "NN"}, name)
        for name, g in study.grammars.items()
        if {"NN_S", "NN_O"} <= set(g.nonterminals)
    ]
    merged = table(shared, study.common)
    unchanged = study.scores[~study.scores["grammar"].isin(merged["grammar"])]
    shared_scores = pd.concat([merged, unchanged.assign(fails_on=0)]).sort_values("log_posterior", ascending=False)
    shared_scores["behind"] = shared_scores["log_posterior"].max() - shared_scores["log_posterior"]
    limited = [three_way(r, depth)[2].named(f"stacking limit {depth}") for depth in range(1, 6)]
    unrolled = [unroll(r, corpus=study.covered), *(unroll(g, corpus=study.covered, tied=True) for g in (r, b))]
    return Alternatives(
        table(checks.ablation(r, "NP"), study.common),
        shared_scores,
        table([r, b, *limited], study.covered),
        table([r, b, *limited], study.covered.parsed_by(limited[0])),
        table([r, b, *unrolled, *checks.baselines(study.covered)], study.covered),
    )
