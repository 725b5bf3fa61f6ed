"""Why a grammar wins, what it misses, and what its symbols stand for."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape

import pandas as pd

from recursionlib.corpus import Corpus, CorpusLike, Sentence, load_corpus
from recursionlib.errors import InputWarning
from recursionlib.grammar import GrammarLike, load_grammar
from recursionlib.grammar.lookup import load_grammars
from recursionlib.inference.comparison import Comparison, fit_grammars
from recursionlib.inference.fitting import RESTARTS
from recursionlib.inference.parsing import best_parses, why_not
from recursionlib.parser import parses
from recursionlib.prior import Prior
from recursionlib.tables import html_block, html_frame

_COLUMNS = ("term", "sentence", "count", "difference", "example")
_SHOWN = 8  # rows of a long table that are drawn


@dataclass(frozen=True, repr=False)
class Explanation:
    """Where two grammars' log posteriors differ. A positive `difference` favours the first."""

    names: tuple[str, ...]
    prior: pd.DataFrame  # a row for each term of Equation 2
    sentences: pd.DataFrame  # a row for each type that both parse, the largest differences first
    notices: tuple[str, ...]  # about the types that they do not both parse

    @property
    def margin(self) -> float:
        return float(self.prior["difference"].sum() + self.sentences["difference"].sum())

    def __repr__(self) -> str:
        sign = 1 if self.margin >= 0 else -1
        winner, loser = self.names[::sign]
        prior, likelihood = (
            sign * table["difference"].sum() for table in (self.prior, self.sentences)
        )
        summary = (
            f"On the {len(self.sentences):,} types that both parse, {winner} leads {loser} by "
            f"{abs(self.margin):.1f} nats: {prior:+.1f} in the prior and {likelihood:+.1f} in the likelihood."
        )
        return " ".join([summary, *self.notices])

    def _repr_html_(self) -> str:
        tables = [titled_table("By prior term", self.prior)]
        for name, sign in zip(self.names, (1, -1), strict=True):
            favouring = self.sentences[sign * self.sentences["difference"] > 0]
            tables.append(titled_table(f"The sentences that most favour {name}", favouring))
        return html_block(repr(self), *tables)


def explain(
    first: GrammarLike,
    second: GrammarLike,
    corpus: CorpusLike,
    *,
    prior: Prior | None = None,
    restarts: int = RESTARTS,
    seed: int = 0,
) -> Explanation:
    """Why does one grammar win? The difference by prior term and by sentence, on the types that both parse."""
    grammars = load_grammars([first, second])
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Set aside|Left out", InputWarning
        )  # the explanation itself says so
        comparison = fit_grammars(
            grammars, corpus, common=True, prior=prior, restarts=restarts, seed=seed
        )
    return explain_pair(comparison, *comparison.fits)


def explain_pair(comparison: Comparison, *names: str) -> Explanation:
    """`explain` for two grammars of a comparison. The parts add up to their distance in its `scores`."""
    first, second = (comparison.fits[name] for name in names)
    prior, terminals = comparison.prior, comparison.terminals
    a, b = (f"{name} (grammar)" if name in _COLUMNS else name for name in names)
    by_term = pd.DataFrame(
        {a: prior.terms(first.grammar, terminals), b: prior.terms(second.grammar, terminals)}
    )
    by_term = by_term.fillna(0.0)
    by_term["difference"] = by_term[a] - by_term[b]
    scores = {a: first.log_probabilities, b: second.log_probabilities}
    table = sentence_table(
        first.corpus, first.corpus.sentences, {**scores, "difference": scores[a] - scores[b]}
    )
    table = table.sort_values(
        "difference", key=lambda column: -column.abs(), kind="stable", ignore_index=True
    )
    return Explanation(names, by_term.reset_index(names="term"), table, tuple(comparison.notices))


def uncovered(grammar: GrammarLike, corpus: CorpusLike) -> pd.DataFrame:
    """What does the grammar not cover? The types that it cannot parse and why, most frequent first."""
    grammar, corpus = load_grammar(grammar), load_corpus(corpus)
    failures = [
        s for s, ok in zip(corpus, parses(grammar, corpus.sentences), strict=True) if not ok
    ]
    return sentence_table(corpus, failures, {"why": why_not(grammar, failures)})


def describe(grammar: GrammarLike, corpus: CorpusLike, most: int = 3) -> pd.DataFrame:
    """What does each symbol stand for? Its `rules`, its `uses` in the best parses, and its commonest `yields`."""
    grammar = load_grammar(grammar)
    yields: dict[str, Counter[str]] = {head: Counter() for head in grammar.nonterminals}
    for tree in best_parses(grammar, corpus).values():
        for node in tree.subtrees():
            yields[node.label][" ".join(node.leaves())] += 1
    rows = [
        (
            head,
            " | ".join(" ".join(map(str, rule.body)) for rule in grammar.rules_for(head)),
            found.total(),
            "; ".join(text for text, _ in found.most_common(most)),
        )
        for head, found in yields.items()
    ]
    return pd.DataFrame(rows, columns=["symbol", "rules", "uses", "yields"])


def sentence_table(
    corpus: Corpus, sentences: Iterable[Sentence], columns: Mapping[str, object]
) -> pd.DataFrame:
    """Types with their counts, these columns, and a real utterance if the corpus has any."""
    sentences = list(sentences)
    table = {
        "sentence": [" ".join(s) for s in sentences],
        "count": [corpus.counts[s] for s in sentences],
        **columns,
    }
    if corpus.examples:
        table["example"] = [corpus.example(s) for s in sentences]
    return pd.DataFrame(table)


def titled_table(title: str, table: pd.DataFrame) -> str:
    """The first rows of a table under a title, as HTML. An empty table gives nothing."""
    return (
        f"<p><b>{escape(title)}</b></p>{html_frame(table.head(_SHOWN), decimals=2)}"
        if len(table)
        else ""
    )
