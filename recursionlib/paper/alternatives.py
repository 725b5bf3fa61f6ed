"""Grammars that the paper did not try: why B wins, how deep, and against what."""

from dataclasses import dataclass

import pandas as pd

from recursionlib import checks
from recursionlib.comparison import score
from recursionlib.corpus import Corpus
from recursionlib.fitting import Fit, fit
from recursionlib.grammar import Grammar
from recursionlib.paper.claims import TIE, margins
from recursionlib.paper.grammars import three_way
from recursionlib.paper.robustness import scaled
from recursionlib.paper.study import Study
from recursionlib.prior import log_prior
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
        alone = f"brings only {inside / both:.0%} of it" if inside > 0 else "gains nothing"
        opening = f"The gain of B-CFG over R-CFG is not from cheaper recursion alone, which by itself {alone}."
        rates = "A rate of modification for each position"
        if outside <= 0:
            return f"{opening} {rates} does not pay by itself either: the gain takes both."
        if outside >= both:
            return f"{opening} {rates} brings all of the gain."
        return (
            f"{opening} {rates} brings {outside / both:.0%} of the gain, and with that in place cheaper recursion "
            f"brings the other {1 - outside / both:.0%}."
        )

    @property
    def shared_claims(self) -> pd.Series:
        """Whether each of claims 1 to 8 holds with one NN for both roles."""
        scores = self.shared.set_index("grammar")
        return pd.Series(margins(scores["log_prior"].to_dict(), scores["log_likelihood"].to_dict())) > TIE

    def unrolled(self, name: str, tied: bool) -> pd.Series:
        """An unrolled grammar's rules, and its scores less those of the grammar `name` that it came from."""
        table = self.others.set_index("grammar")
        row = table.filter(regex=rf"^{name} \(unrolled to \d+{', tied' * tied}\)", axis=0).iloc[0]
        scores = ["log_prior", "log_likelihood", "log_posterior"]
        return pd.Series({"rules": row["rules"], **(row[scores] - table[scores].T[name]).to_dict()}, dtype=object)


def alternatives(study: Study, effort: float = 1) -> Alternatives:
    def fitted(grammar: Grammar, corpus: Corpus, share: float = 1) -> Fit:
        return fit(grammar, corpus, restarts=scaled(study.restarts, min(effort, 1) * share, 0), seed=study.seed)

    def table(grammars: list[Grammar], corpus: Corpus, *ready: Fit) -> pd.DataFrame:
        fits = {f.grammar.name: f for f in (*ready, *(fitted(g, corpus) for g in grammars))}
        scores = pd.DataFrame(score(fits, study.prior))
        return scores.assign(fails_on=[len(fits[name].failures) for name in scores["grammar"]])

    def best_tied(grammar: Grammar) -> Fit:
        """The least depth that parses everything still cuts off likely parses, so go deeper while that pays."""
        best = fitted(unroll(grammar, corpus=study.covered, tied=True), study.covered, 0.5)
        while effort >= 1 and best.grammar.tie:
            deeper = fitted(unroll(grammar, best.grammar.tie.depth + 1, tied=True), study.covered, 0.5)
            old, new = (f.log_likelihood + log_prior(f.grammar, study.prior) for f in (best, deeper))
            if new <= old:
                break
            best = deeper
        return best

    r, b = study.grammars["R-CFG"], study.grammars["B-CFG"]
    merging = {name: g for name, g in study.grammars.items() if {"NN_S", "NN_O"} <= set(g.nonterminals)}
    merged = [rename(g, {"NN_S": "NN", "NN_O": "NN"}, name) for name, g in merging.items()]
    limited = [three_way(r, depth)[2].named(f"stacking limit {depth}") for depth in range(1, 6)]
    others = [r, b, unroll(r, corpus=study.covered), *checks.baselines(study.covered)]
    return Alternatives(
        table(checks.ablation(r, "NP"), study.common),
        table(merged, study.common, *(f for name, f in study.fits.items() if name not in merging)),
        table([r, b, *limited], study.covered),
        table([r, b, *limited], study.covered.parsed_by(limited[0])),
        table(others, study.covered, best_tied(r), best_tied(b)),
    )
