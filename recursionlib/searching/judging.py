"""Two questions to ask of a found grammar: where does it recur, and how lax is it?"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.grammar import Grammar
from recursionlib.grammar.graph import components
from recursionlib.grammar.tree import Tree
from recursionlib.inference.describing import Span, phrases, plainest_utterance
from recursionlib.inference.streams import Stream
from recursionlib.parser import parses

SIDES = ("left", "right", "centre")
_TAGS_TO_SHUFFLE = 20_000  # a smaller corpus is shuffled several times, for a steadier share
_MOST_SHUFFLES_OF_A_TYPE = 20


class Recurrence(NamedTuple):
    """A node of a parse below another of the same symbol, with no third between them."""

    sentence: Sentence
    symbol: str
    outer: Span
    inner: Span

    @property
    def side(self) -> str:
        """The inner node is on the left if they begin together, and on the right if they end so.

        They never do both, since a best parse does not go round a unary cycle.
        """
        if self.inner[0] == self.outer[0]:
            return "left"
        if self.inner[1] == self.outer[1]:
            return "right"
        return "centre"

    def tags(self, span: Span) -> Sentence:
        start, end = span
        return self.sentence[start:end]

    def bracketed(self) -> str:
        """Write the sentence with brackets round the two nodes."""
        items = [unmistakable(tag) for tag in self.sentence]
        for start, end in (self.inner, self.outer):
            items[start] = "[" + items[start]
            items[end - 1] += "]"
        return " ".join(items)


def quoted(tag: str) -> str:
    """Put a tag in quotes of a kind that it does not hold."""
    if "'" not in tag:
        return f"'{tag}'"
    if '"' not in tag:
        return f'"{tag}"'
    return f"«{tag}»"


def unmistakable(tag: str) -> str:
    """Quote a tag only if it could be taken for the punctuation of an example."""
    if any(mark in tag for mark in "[];'\""):
        return quoted(tag)
    return tag


def recurrences(trees: Mapping[Sentence, Tree]) -> list[Recurrence]:
    """Find every place where a symbol recurs in these parses."""
    found = []
    for sentence, tree in trees.items():
        for phrase in phrases(tree):
            if phrase.outer:
                found.append(Recurrence(sentence, phrase.symbol, phrase.outer, phrase.span))
    return found


def recursion_table(grammar: Grammar, corpus: Corpus, found: list[Recurrence]) -> pd.DataFrame:
    """Count the sentences in which each symbol recurs on each side, the commonest first.

    A symbol that the rules let recur, but that never does, has one row with the side "none".
    """
    groups = defaultdict(list)
    for recurrence in found:
        groups[recurrence.symbol, recurrence.side].append(recurrence)
    rows = []
    for (symbol, side), group in groups.items():
        sentences = {recurrence.sentence for recurrence in group}
        tokens = sum(corpus.counts[sentence] for sentence in sentences)
        example = _best_example(group, corpus)
        words = plainest_utterance(corpus, example.sentence)
        rows.append((symbol, side, len(sentences), tokens, example.bracketed(), words))

    recurring = {symbol for symbol, _ in groups}
    component = components(grammar.rules)
    for symbol in grammar.nonterminals:
        if component[symbol] and symbol not in recurring:
            rows.append((symbol, "none", 0, 0, "", ""))
    table = pd.DataFrame(rows, columns=["symbol", "side", "types", "tokens", "example", "words"])
    table = table.astype({"types": int, "tokens": int})  # even if there are no rows
    return table.sort_values("types", ascending=False, kind="stable", ignore_index=True)


def _best_example(group: list[Recurrence], corpus: Corpus) -> Recurrence:
    """Take the commonest of the outer phrases, in its commonest sentence.

    An inner phrase of one tag, alone or repeated, shows little, so it comes last.
    """
    uses = Counter(recurrence.tags(recurrence.outer) for recurrence in group)

    def rank(recurrence: Recurrence) -> tuple[bool, int, int, int]:
        shows_little = len(set(recurrence.tags(recurrence.inner))) == 1
        phrase_uses = uses[recurrence.tags(recurrence.outer)]
        tokens = corpus.counts[recurrence.sentence]
        return shows_little, -phrase_uses, -tokens, len(recurrence.sentence)

    return min(group, key=rank)


class Shuffles(NamedTuple):
    """How many shuffled sentences a grammar was tried on, and how many it parsed."""

    tried: int
    accepted: int

    @property
    def share(self) -> float:
        if not self.tried:
            return math.nan
        return self.accepted / self.tried


def try_shuffles(grammar: Grammar, corpus: Corpus) -> Shuffles:
    """Parse the corpus's types with their tags in random orders, which are the same on each call.

    An order that the corpus has is passed over, since the grammar was made to accept it.
    """
    rng = Stream.SHUFFLES.generator(0)
    repeats = max(_TAGS_TO_SHUFFLE // sum(map(len, corpus)), 1)
    repeats = min(repeats, _MOST_SHUFFLES_OF_A_TYPE)
    unseen = []
    for sentence in corpus.sentences * repeats:
        shuffled = tuple(sentence[place] for place in rng.permutation(len(sentence)))
        if shuffled not in corpus.counts:
            unseen.append(shuffled)
    if not unseen:
        return Shuffles(0, 0)
    return Shuffles(len(unseen), int(parses(grammar, unseen).sum()))
