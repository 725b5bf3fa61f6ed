"""What a fitted grammar says that its corpus does not."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.fitting import Fit
from recursionlib.grammar import Grammar, Rule
from recursionlib.grammar.graph import components
from recursionlib.grammar.tree import reach
from recursionlib.parser.derivations import Derivations
from recursionlib.plumbing.display import Section, Shown
from recursionlib.plumbing.errors import InputError
from recursionlib.sampling import sample
from recursionlib.tools.explanations import first_rows, sentence_table

# Longer samples are not parsed for their depth, unless the corpus has sentences as long.
_LONGEST_PARSED = 40

Weights = Mapping[Sentence, float]


def overgeneration(
    fitted: Fit, symbol: str | None = None, *, draws: int = 5000, seed: int = 0
) -> Overgeneration:
    """Sample from a fitted grammar, and set the samples' lengths and depths against the corpus's.

    Depth is how often `symbol` (by default, whichever does so most) recurs inside itself in the
    best parse. A derived grammar's copies of a symbol count as the symbol. The corpus's types are
    weighted as they were in the fit.
    """
    if not isinstance(fitted, Fit) or fitted.failures:
        raise InputError(
            "overgeneration takes a fit without failures: fit(grammar, corpus.parsed_by(grammar))"
        )
    grammar = fitted.grammar
    symbols = _symbols_to_measure(grammar, symbol)
    samples = sample(grammar, draws, seed=seed)
    weights = zip(fitted.corpus, fitted.weights, strict=True)
    observed = {sentence: float(weight) for sentence, weight in weights if weight}
    predicted = dict(samples.counts)
    if samples.tokens < draws:
        predicted[()] = draws - samples.tokens  # the draws that grew too long to keep

    lengths = {sentence: len(sentence) for sentence in [*observed, *samples]}
    longest = max([_LONGEST_PARSED, *map(len, observed)])
    short_enough = [sentence for sentence in lengths if len(sentence) <= longest]
    depths = _depths(grammar, short_enough, symbols)
    unseen = [sentence for sentence in samples if sentence not in observed]
    return Overgeneration(
        samples,
        unseen=sentence_table(samples, unseen, {}),
        lengths=_share_table("length", lengths, observed, predicted),
        depths=_share_table("depth", depths, observed, predicted),
    )


@dataclass(frozen=True, repr=False)
class Overgeneration(Shown):
    """A fitted grammar's samples against its corpus. `observed` and `predicted` are shares."""

    samples: Corpus
    unseen: pd.DataFrame  # the sampled types that the corpus lacks, most frequent first
    lengths: pd.DataFrame
    depths: pd.DataFrame  # of best parses; samples too long to parse have no depth

    def sections(self) -> list[Section]:
        from recursionlib.tools.plots.grammars import predictions
        from recursionlib.tools.plots.images import embedded

        draws = self.samples.utterances
        in_corpus = self.samples.tokens - self.unseen["count"].sum()
        summary = f"Of {draws:,} draws, {1 - in_corpus / draws:.0%} are not in the corpus."
        return [
            Section(caption=summary),
            first_rows("The commonest of them", self.unseen),
            Section(drawing=embedded(predictions(self.lengths, self.depths))),
        ]

    def __repr__(self) -> str:
        return f"<Overgeneration in a {self.samples.name}>"


def _symbols_to_measure(grammar: Grammar, symbol: str | None) -> set[str]:
    """Take the symbol that was asked for, or else all that can recur, themselves or as copies."""
    copied = {source for sources in grammar.sources.values() for source in sources}
    if not symbol:
        on_a_cycle = {head for head, members in components(grammar.rules).items() if members}
        return on_a_cycle | copied | {grammar.start}
    if symbol not in copied:
        grammar.rules_for(symbol)  # refuses a symbol that the grammar lacks
    return {symbol}


def _depths(grammar: Grammar, sentences: list[Sentence], symbols: set[str]) -> dict[Sentence, int]:
    """Find the depth of each sentence's best parse, in whichever of the symbols goes deepest."""
    derivations = Derivations(grammar, sentences)
    by_symbol = [_recurrences(derivations, grammar, symbol) for symbol in symbols]
    return dict(zip(sentences, np.max(by_symbol, axis=0).tolist(), strict=True))


def _recurrences(derivations: Derivations, grammar: Grammar, symbol: str) -> list[int]:
    """Count how often the symbol recurs below its first occurrence, in each best parse."""

    def is_symbol(nonterminal: str) -> bool:
        return symbol in grammar.stands_for(nonterminal)

    def measure(rule: Rule, below: tuple[int, ...]) -> int:
        # A unary step from the symbol into its own shadow is no recursion.
        is_step = len(rule.body) == 1 and is_symbol(rule.head)
        children = [child for child in rule.body if isinstance(child, str)]
        links = [is_symbol(child) and not is_step for child in children]
        return reach(zip(links, below, strict=True))

    # The link into the first occurrence is no recurrence, but no link enters the root.
    first_link = 0 if is_symbol(grammar.start) else 1
    return [max(links - first_link, 0) for (links,) in derivations.values(measure, best=True)]


def _share_table(
    name: str, values: Mapping[Sentence, int], observed: Weights, predicted: Weights
) -> pd.DataFrame:
    """Tabulate the shares of each length or depth, with sentences that have none in a last row."""
    columns = {"observed": _shares(values, observed), "predicted": _shares(values, predicted)}
    table = pd.DataFrame(columns).fillna(0.0).sort_index().reset_index(names=name)
    table[name] = table[name].replace(np.inf, np.nan).astype("Int64")
    return table


def _shares(values: Mapping[Sentence, int], weights: Weights) -> pd.Series:
    groups = np.array([values.get(sentence, np.inf) for sentence in weights])
    return pd.Series(list(weights.values())).groupby(groups).sum() / sum(weights.values())
