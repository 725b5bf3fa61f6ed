"""Classes of words, so that a large vocabulary makes the chart no wider than a small one.

A *word* is a tag that only ever stands alone in a rule, as `otter` does in `N -> otter`. Words
that have the same heads parse alike, so they share one state and differ only in their weights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recursionlib.grammar import Grammar, Terminal
from recursionlib.parser.native import Ints


class Lexicon(NamedTuple):
    state: Ints  # [tag] its class
    weights_of: Ints  # [tag] where its weights begin
    weights: Ints  # for each word in turn, the weight of each of its rules


class _Entry(NamedTuple):
    """A rule that has a word as its body.

    Its `rank` counts the head's other kinds of rule before it: in `N -> otter | adj N | newt`,
    otter has 0 and newt 1. Only words of one rank are merged, so that sums keep their order.
    """

    head: str
    rank: int
    rule: int


def classify(
    grammar: Grammar, weights: Sequence[int], merge: bool
) -> tuple[Lexicon, dict[int, int | None]]:
    """The lexicon, and for each rule of a word, its place among that word's rules.

    The place is None where an earlier word of the class stands in for it. `weights` has the weight
    of each rule. Without `merge`, no tag counts as a word.
    """
    entries = _entries(grammar, _words(grammar) if merge else set())
    classes: dict[object, int] = {}
    places: dict[int, int | None] = {}
    states = []
    word_weights = []
    weights_of = [0]
    for tag, own in entries.items():
        own.sort()
        kind: object = tag  # a tag that is no word is a class by itself
        if own:
            kind = tuple([(entry.head, entry.rank) for entry in own])
        is_new = kind not in classes
        if is_new:
            classes[kind] = len(classes)
        states.append(classes[kind])
        for place, entry in enumerate(own):
            places[entry.rule] = place if is_new else None
            word_weights.append(weights[entry.rule])
        weights_of.append(len(word_weights))
    arrays = (np.array(values, np.int64) for values in (states, weights_of, word_weights))
    return Lexicon(*arrays), places


def _words(grammar: Grammar) -> set[str]:
    words = set(grammar.terminals)
    for rule in grammar.rules:
        if len(rule.body) == 1:
            continue
        for symbol in rule.body:
            if isinstance(symbol, Terminal):
                words.discard(symbol.tag)
    return words


def _entries(grammar: Grammar, words: set[str]) -> dict[str, list[_Entry]]:
    """For each tag, its rules if it is a word."""
    entries: dict[str, list[_Entry]] = {tag: [] for tag in grammar.terminals}
    other_rules = dict.fromkeys(grammar.nonterminals, 0)
    for index, rule in enumerate(grammar.rules):
        first = rule.body[0]
        if isinstance(first, Terminal) and first.tag in words:
            entries[first.tag].append(_Entry(rule.head, other_rules[rule.head], index))
        else:
            other_rules[rule.head] += 1
    return entries
