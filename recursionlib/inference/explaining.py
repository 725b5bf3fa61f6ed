"""Why a grammar wins, and what it misses."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from itertools import compress

import pandas as pd

from recursionlib.corpus import Corpus, CorpusLike, Sentence
from recursionlib.errors import InputWarning
from recursionlib.grammar import GrammarLike
from recursionlib.grammar.lookup import load_grammars
from recursionlib.inference.comparison import Comparison, fit_grammars
from recursionlib.inference.counting import how_counted, warn_if_recounted
from recursionlib.inference.fitting import RESTARTS
from recursionlib.inference.mismatches import load_and_check
from recursionlib.inference.parsing import why_not
from recursionlib.parser import parses
from recursionlib.prior import Prior
from recursionlib.tables import html_block, html_frame

_FIXED_COLUMNS = ("term", "sentence", "count", "difference", "example")
_ROWS_SHOWN = 8


def explain(
    first: GrammarLike,
    second: GrammarLike,
    corpus: CorpusLike,
    *,
    prior: Prior | None = None,
    restarts: int = RESTARTS,
    seed: int = 0,
    count: str = "types",
) -> Explanation:
    """Split the difference between two grammars' posteriors by prior term and by sentence.

    The grammars are compared on the types that both parse. `count` is as in `fit`.
    """
    warn_if_recounted([first, second], count)
    grammars = load_grammars([first, second])
    with warnings.catch_warnings():
        # The explanation itself carries these notices.
        warnings.filterwarnings("ignore", "Set aside|Left out", InputWarning)
        comparison = fit_grammars(
            grammars, corpus, common=True, prior=prior, restarts=restarts, seed=seed, count=count
        )
    return explain_pair(comparison, *comparison.fits)


def explain_pair(comparison: Comparison, *names: str) -> Explanation:
    """Explain two grammars of a comparison. The parts add up to their distance in its `scores`."""
    fits = [comparison.fits[name] for name in names]
    # Only in the two-stage model can two fits weight a type differently.
    weights = (fits[0].weights + fits[1].weights) / 2
    terms = {}
    scores = {}
    columns = [_column_for(name) for name in names]
    for fitted, column in zip(fits, columns, strict=True):
        terms[column] = comparison.prior.terms(fitted.grammar, comparison.terminals)
        scores[column] = weights * fitted.log_probabilities
    first, second = columns

    by_term = pd.DataFrame(terms).fillna(0.0).reset_index(names="term")
    by_term["difference"] = by_term[first] - by_term[second]

    scores["difference"] = scores[first] - scores[second]
    corpus = fits[0].corpus
    by_sentence = sentence_table(corpus, corpus.sentences, scores).sort_values(
        "difference", key=lambda difference: -difference.abs(), kind="stable", ignore_index=True
    )
    remainder = 0.0
    if comparison.count == "two-stage":
        lead = fits[0].log_likelihood - fits[1].log_likelihood
        remainder = float(lead - scores["difference"].sum())
    notices = tuple(comparison.notices)
    return Explanation(names, by_term, by_sentence, notices, comparison.count, remainder)


def _column_for(name: str) -> str:
    """Name a grammar's column so that it cannot replace one of the table's own."""
    return f"{name} (grammar)" if name in _FIXED_COLUMNS else name


@dataclass(frozen=True, repr=False)
class Explanation:
    """Where two grammars' log posteriors differ. A positive `difference` favours the first."""

    names: tuple[str, ...]
    prior: pd.DataFrame  # a row for each term of Equation 2
    sentences: pd.DataFrame  # a row for each type that both parse, the largest differences first
    notices: tuple[str, ...]  # about the types that they do not both parse
    count: str = "types"
    remainder: float = 0.0  # the two-stage likelihood is no sum over types, and this is the rest

    @property
    def margin(self) -> float:
        """The first grammar's log posterior less the second's."""
        return float(self.prior["difference"].sum()) + self._in_likelihood

    @property
    def _in_likelihood(self) -> float:
        return float(self.sentences["difference"].sum()) + self.remainder

    def __repr__(self) -> str:
        if self.margin >= 0:
            winner, loser = self.names
            sign = 1
        else:
            loser, winner = self.names
            sign = -1
        in_prior = sign * self.prior["difference"].sum()
        in_likelihood = sign * self._in_likelihood
        counted = how_counted(self.count, self.sentences["count"].sum())
        summary = (
            f"On the {len(self.sentences):,} types that both parse{counted}, "
            f"{winner} leads {loser} by {abs(self.margin):.1f} nats: "
            f"{in_prior:+.1f} in the prior and {in_likelihood:+.1f} in the likelihood."
        )
        if self.count == "two-stage":
            summary += (
                f" Of the latter, {sign * self.remainder:+.1f} belongs to no one sentence, "
                "but to the repetition that each grammar needs."
            )
        return " ".join([summary, *self.notices])

    def _repr_html_(self) -> str:
        first, second = self.names
        difference = self.sentences["difference"]
        favour = "The sentences that most favour"
        return html_block(
            repr(self),
            titled_table("By prior term", self.prior),
            titled_table(f"{favour} {first}", self.sentences[difference > 0]),
            titled_table(f"{favour} {second}", self.sentences[difference < 0]),
        )


def uncovered(grammar: GrammarLike, corpus: CorpusLike) -> pd.DataFrame:
    """List the types that the grammar cannot parse, and why, the most frequent first."""
    grammar, corpus = load_and_check(grammar, corpus)
    parsed = parses(grammar, corpus.sentences)
    failures = list(compress(corpus.sentences, ~parsed))
    return sentence_table(corpus, failures, {"why": why_not(grammar, failures)})


def sentence_table(
    corpus: Corpus, sentences: Iterable[Sentence], columns: Mapping[str, object]
) -> pd.DataFrame:
    """Tabulate types with their counts, these columns, and an utterance if the corpus has any."""
    sentences = list(sentences)
    table = {
        "sentence": [" ".join(sentence) for sentence in sentences],
        "count": [corpus.counts[sentence] for sentence in sentences],
        **columns,
    }
    if corpus.examples:
        table["example"] = [corpus.example(sentence) for sentence in sentences]
    return pd.DataFrame(table)


def titled_table(title: str, table: pd.DataFrame) -> str:
    """Write the first rows of a table under a title, as HTML. An empty table gives nothing."""
    if not len(table):
        return ""
    return f"<p><b>{escape(title)}</b></p>{html_frame(table.head(_ROWS_SHOWN), decimals=2)}"
