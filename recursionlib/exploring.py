"""Questions about a comparison: why a grammar wins, what it misses, and what it overgenerates."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from html import escape

import numpy as np
import pandas as pd

from recursionlib.comparison import contest
from recursionlib.corpus import Corpus, Sentence, load_corpus
from recursionlib.corpus.loading import CorpusLike
from recursionlib.engine import parses
from recursionlib.engine.derivations import Derivations
from recursionlib.errors import InputError
from recursionlib.fitting import RESTARTS, Fit, fit
from recursionlib.grammar import Grammar
from recursionlib.loading import GrammarLike, load_grammar
from recursionlib.parsing import why_not
from recursionlib.prior import Prior, shared_terminals
from recursionlib.sampling import sample
from recursionlib.tree import Tree

_COLUMNS = ("term", "sentence", "count", "difference", "example")
_SHOWN = 8  # rows of a long table that are drawn
_LONG = 40  # longer samples are not parsed for their depth, unless the corpus has some as long


@dataclass(frozen=True, repr=False)
class Explanation:
    """Where two grammars' log posteriors differ. A positive `difference` favours the first."""

    names: tuple[str, str]
    prior: pd.DataFrame  # a row for each term of Equation 2
    sentences: pd.DataFrame  # a row for each type that both parse, the largest differences first
    notices: tuple[str, ...]  # about the types that they do not both parse

    @property
    def margin(self) -> float:
        return float(self.prior["difference"].sum() + self.sentences["difference"].sum())

    def __repr__(self) -> str:
        sign = 1 if self.margin >= 0 else -1
        winner, loser = self.names[::sign]
        prior, likelihood = (sign * table["difference"].sum() for table in (self.prior, self.sentences))
        summary = (
            f"On the {len(self.sentences):,} types that both parse, {winner} leads {loser} by "
            f"{abs(self.margin):.1f} nats: {prior:+.1f} in the prior and {likelihood:+.1f} in the likelihood."
        )
        return " ".join([summary, *self.notices])

    def _repr_html_(self) -> str:
        tables = {"By prior term": self.prior}
        for name, sign in zip(self.names, (1, -1), strict=True):
            favouring = self.sentences[sign * self.sentences["difference"] > 0]
            tables[f"The sentences that most favour {name}"] = favouring.head(_SHOWN)
        return _html(repr(self), tables)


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
    field = contest([first, second], corpus, common=True)
    a, b = (fit(grammar, field.corpus, restarts=restarts, seed=seed) for grammar in field.grammars)
    return replace(explain_fits(a, b, prior or Prior(), shared_terminals(field.grammars)), notices=(*field.notices(),))


def explain_fits(first: Fit, second: Fit, prior: Prior, terminals: set[str]) -> Explanation:
    """`explain` for two fits to one corpus, in a comparison whose grammars have these terminals between them."""
    names = first.grammar.name, second.grammar.name
    a, b = (f"{name} (grammar)" if name in _COLUMNS else name for name in names)
    by_term = pd.DataFrame({a: prior.terms(first.grammar, terminals), b: prior.terms(second.grammar, terminals)})
    by_term = by_term.fillna(0.0)
    by_term["difference"] = by_term[a] - by_term[b]
    scores = {a: first.log_probabilities, b: second.log_probabilities}
    table = sentence_table(first.corpus, first.corpus.sentences, {**scores, "difference": scores[a] - scores[b]})
    table = table.sort_values("difference", key=lambda column: -column.abs(), kind="stable", ignore_index=True)
    return Explanation(names, by_term.reset_index(names="term"), table, ())


def uncovered(grammar: GrammarLike, corpus: CorpusLike) -> pd.DataFrame:
    """What does the grammar not cover? The types that it cannot parse and why, most frequent first."""
    grammar, corpus = load_grammar(grammar), load_corpus(corpus)
    failures = [s for s, ok in zip(corpus, parses(grammar, corpus.sentences), strict=True) if not ok]
    return sentence_table(corpus, failures, {"why": why_not(grammar, failures)})


@dataclass(frozen=True, repr=False)
class Overgeneration:
    """A fitted grammar's samples against its corpus. `observed` and `predicted` are shares."""

    samples: Corpus
    unseen: pd.DataFrame  # the sampled types that the corpus lacks, most frequent first
    lengths: pd.DataFrame
    depths: pd.DataFrame  # of best parses; samples too long to parse have no depth

    def __repr__(self) -> str:
        share = 1 - (self.samples.tokens - self.unseen["count"].sum()) / self.samples.utterances
        return f"Of {self.samples.utterances:,} draws, {share:.0%} are not in the corpus."

    def _repr_html_(self) -> str:
        from recursionlib.plots.predictions import predictions
        from recursionlib.plots.style import embedded

        picture = embedded(predictions(self.lengths, self.depths))
        return _html(repr(self), {"The commonest of them": self.unseen.head(_SHOWN)}) + picture


def overgeneration(fitted: Fit, symbol: str | None = None, *, draws: int = 5000, seed: int = 0) -> Overgeneration:
    """What does the grammar overgenerate? Seeded samples, and predicted against observed lengths and depths.

    Depth is how often `symbol` (by default, whichever does so most) recurs inside itself in the best parse.
    A derived grammar's copies of a symbol count as the symbol. The corpus's types are weighted as they were in the fit.
    """
    if not isinstance(fitted, Fit) or fitted.failures:
        raise InputError("overgeneration takes a fit without failures: fit(grammar, corpus.parsed_by(grammar))")
    grammar, corpus = fitted.grammar, fitted.corpus
    if symbol and not any(symbol in symbols for symbols in grammar.sources.values()):
        grammar.rules_for(symbol)
    samples = sample(grammar, draws, seed=seed)
    seen = {s: float(weight) for s, weight in zip(corpus, fitted.weights, strict=True) if weight}
    longest = max([_LONG, *map(len, seen)])
    sentences = [s for s in dict.fromkeys([*seen, *samples]) if len(s) <= longest]
    derivations = Derivations(grammar, sentences)
    depths = {s: _recurrences(next(derivations.trees(i)), symbol, grammar) for i, s in enumerate(sentences)}

    drawn: dict[Sentence, float] = {**samples.counts, (): draws - samples.tokens}

    def shares(name: str, value: Mapping[Sentence, int]) -> pd.DataFrame:
        columns: dict[str, dict[float, float]] = {"observed": {}, "predicted": {}}
        for column, weights in zip(columns.values(), (seen, drawn), strict=True):
            total = sum(weights.values())
            for sentence, weight in weights.items():
                if weight:
                    key = value.get(sentence, np.inf)
                    column[key] = column.get(key, 0) + weight / total
        table = pd.DataFrame(columns).fillna(0.0).sort_index().reset_index(names=name)
        return table.assign(**{name: table[name].replace(np.inf, np.nan).astype("Int64")})

    lengths = shares("length", {s: len(s) for s in (*seen, *samples)})
    unseen = sentence_table(samples, [s for s in samples if s not in seen], {})
    return Overgeneration(samples, unseen, lengths, shares("depth", depths))


def _recurrences(tree: Tree, symbol: str | None, grammar: Grammar) -> int:
    """One less than the most times that a symbol stands on a path from the root to a leaf."""
    paths: list[Counter[str]] = []
    for node in tree.subtrees():
        most: Counter[str] = Counter()
        for child in node.children:
            if isinstance(child, Tree):
                most |= paths.pop()
        symbols = grammar._stands_for(node.label)
        if len(node.children) == 1 and isinstance(only := node.children[0], Tree):
            symbols -= grammar._stands_for(only.label)  # the step into a shadow is no recursion
        most.update(symbols)
        paths.append(most)
    return max(paths[0][symbol] if symbol else max(paths[0].values()), 1) - 1


def sentence_table(corpus: Corpus, sentences: Iterable[Sentence], columns: Mapping[str, object]) -> pd.DataFrame:
    """Types with their counts, these columns, and a real utterance if the corpus has any."""
    sentences = list(sentences)
    table = {"sentence": [" ".join(s) for s in sentences], "count": [corpus.counts[s] for s in sentences], **columns}
    if corpus.examples:
        table["example"] = [corpus._example(s) for s in sentences]
    return pd.DataFrame(table)


def _html(summary: str, tables: Mapping[str, pd.DataFrame]) -> str:
    def draw(table: pd.DataFrame) -> str:
        """Text on the left, and never cut short."""
        sides = ["right" if pd.api.types.is_numeric_dtype(kind) else "left" for kind in table.dtypes]

        def row(tag: str, values: Iterable[object]) -> str:
            texts = (f"{value:z.2f}" if isinstance(value, float) else escape(str(value)) for value in values)
            cells = (f'<{tag} style="text-align:{s}">{text}</{tag}>' for s, text in zip(sides, texts, strict=True))
            return f"<tr>{''.join(cells)}</tr>"

        body = "".join(row("td", values) for values in table.itertuples(index=False))
        return f'<table style="margin-left:0"><thead>{row("th", table.columns)}</thead><tbody>{body}</tbody></table>'

    drawn = (f"<p><b>{escape(title)}</b></p>{draw(table)}" for title, table in tables.items() if len(table))
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(summary)}</p>{"".join(drawn)}</div>'
