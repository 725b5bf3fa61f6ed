"""The analysis of other English corpora, which two notebooks share."""

from dataclasses import dataclass

import pandas as pd

from recursionlib.beyond import children, english
from recursionlib.corpus import load_corpus
from recursionlib.files import StrPath
from recursionlib.loading import load_grammar
from recursionlib.paper.robustness import scaled
from recursionlib.prior import Prior
from recursionlib.report.cache import remember
from recursionlib.report.prose import fill, listed

BEST_RECORDED = 12  # the children whose onsets are summed up
_DRAFT = 0.2  # under this effort, even one fit of each grammar to each corpus takes too long
_RESTARTS = 7  # at most: with the grammar's own weights, that fills one sweep of the engine


@dataclass(frozen=True, repr=False)
class English:
    survey: english.Survey
    onsets: pd.DataFrame
    rates: pd.DataFrame  # the children's, by age
    adult_rates: pd.DataFrame  # the adults' in the same transcripts
    credits: pd.DataFrame
    replicates: int
    draws: int
    draft: bool  # only Eve and GUM were read

    @property
    def winners(self) -> "pd.Series[str]":
        """The best unsplit grammar in each corpus."""
        scores = self.survey.scores
        return scores[scores["comparison"] == "three-way"].groupby("corpus", sort=False)["grammar"].first()

    @property
    def summary(self) -> str:
        """A few sentences of plain text."""
        if self.survey.scores.empty or not (names := [name for name in english.HELD_OUT if name in self.winners]):
            return "The grammars parse nothing in the other corpora of speech to children."
        claims = self.survey.claims
        holds = claims[claims["corpus"].isin(names)].groupby("claim")["holds"].mean()
        covered = self.survey.coverage.set_index("corpus")["type_coverage"][names]
        wins = self.winners[names].value_counts()
        children = self.onsets.nlargest(BEST_RECORDED, "tokens")
        return fill(
            "{best} wins in {wins} of {n} other corpora of speech to children, on the {low:.0%} to {high:.0%} of "
            "their types that parse. Claims that hold in all of them: {always}; in none: {never}."
            + (" In {gum:type} of adults' conversation the winner is {winner}." if "gum" in self.winners else "")
            + " Of the {children} best recorded children, {nest} seem to put one noun phrase inside another.",
            gum=self.survey.coverage.set_index("corpus")["types"].get("gum"),
            winner=self.winners.get("gum"),
            children=len(children),
            nest=children["nesting 1"].count() or "none",
            best=wins.index[0],
            wins=wins.iloc[0],
            n=len(names),
            low=covered.min(),
            high=covered.max(),
            always=listed(holds.index[holds == 1]),
            never=listed(holds.index[holds == 0]),
        )


def load_english(base: StrPath, depth: int, p: float, grid: int, restarts: int, seed: int, effort: float) -> English:
    """The analysis with the notebooks' parameters."""
    restarts = min(scaled(restarts, effort / 2, 0), _RESTARTS)
    return remember(_english, base=base, depth=depth, prior=Prior(p, grid), restarts=restarts, seed=seed, effort=effort)


def _english(base: StrPath, depth: int, prior: Prior, restarts: int, seed: int, effort: float) -> English:
    grammar, draft = load_grammar(base), effort < _DRAFT
    corpora = {name: load_corpus(name) for name in ("eve", "gum")} if draft else english.corpora()
    adults = {name: corpora[name] for name in english.FAMILIES if name in corpora}
    young = {name: load_corpus(f"{name}-child") for name in adults}
    replicates, draws = scaled(100, effort, 8), scaled(16, effort, 2)
    survey = english.survey(
        corpora, grammar, depth=depth, prior=prior, restarts=restarts, seed=seed, replicates=replicates, draws=draws
    )
    said = children.speech(young, grammar)
    rates = children.rates(said), children.rates(children.speech(adults, grammar))
    sources = [(name, c.credit, c.licence) for name, c in corpora.items() if name not in ("pooled", *english.AGES)]
    credits = pd.DataFrame(sources, columns=["corpus", "credit", "licence"])
    return English(survey, children.onsets(said), *rates, credits, replicates, draws, draft)
