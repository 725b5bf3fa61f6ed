"""What a fitted grammar says that its corpus does not."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.errors import InputError
from recursionlib.grammar import Grammar, Rule
from recursionlib.grammar.depth import Reach, reach
from recursionlib.grammar.graph import components
from recursionlib.inference.explaining import sentence_table, titled_table
from recursionlib.inference.fitting import Fit
from recursionlib.inference.sampling import sample
from recursionlib.parser.derivations import Derivations
from recursionlib.tables import html_block

_LONG = 40  # longer samples are not parsed for their depth, unless the corpus has some as long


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
        from recursionlib.plots.images import embedded
        from recursionlib.plots.predictions import predictions

        picture = embedded(predictions(self.lengths, self.depths))
        return html_block(repr(self), titled_table("The commonest of them", self.unseen), picture)


def overgeneration(
    fitted: Fit, symbol: str | None = None, *, draws: int = 5000, seed: int = 0
) -> Overgeneration:
    """What does the grammar overgenerate? Seeded samples, and predicted against observed lengths and depths.

    Depth is how often `symbol` (by default, whichever does so most) recurs inside itself in the best parse.
    A derived grammar's copies of a symbol count as the symbol. The corpus's types are weighted as they were in the fit.
    """
    if not isinstance(fitted, Fit) or fitted.failures:
        raise InputError(
            "overgeneration takes a fit without failures: fit(grammar, corpus.parsed_by(grammar))"
        )
    grammar, corpus = fitted.grammar, fitted.corpus
    if symbol and not any(symbol in symbols for symbols in grammar.sources.values()):
        grammar.rules_for(symbol)
    samples = sample(grammar, draws, seed=seed)
    seen = {s: float(weight) for s, weight in zip(corpus, fitted.weights, strict=True) if weight}
    longest = max([_LONG, *map(len, seen)])
    sentences = [s for s in dict.fromkeys([*seen, *samples]) if len(s) <= longest]
    derivations = Derivations(grammar, sentences)
    recursive = {head for head, members in components(grammar.rules).items() if members}
    symbols = [symbol] if symbol else recursive.union(*grammar.sources.values(), [grammar.start])
    deepest = np.max([_recurrences(derivations, grammar, one) for one in symbols], axis=0)
    depths = dict(zip(sentences, deepest.tolist(), strict=True))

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


def _recurrences(derivations: Derivations, grammar: Grammar, symbol: str) -> list[int]:
    """For each best parse, the depth of the links into the symbol that lie below its first occurrence."""

    def measure(rule: Rule, below: tuple[Reach, ...]) -> Reach:
        is_step = len(rule.body) == 1 and symbol in grammar.stands_for(
            rule.head
        )  # into a shadow: no recursion
        links = [
            symbol in grammar.stands_for(child) and not is_step
            for child in rule.body
            if isinstance(child, str)
        ]
        return reach(zip(links, below, strict=True))

    first = 0 if symbol in grammar.stands_for(grammar.start) else 1  # no link enters the root
    return [max(found.depth - first, 0) for (found,) in derivations.values(measure, best=True)]
