"""Classes of words, so that a large vocabulary makes the chart no wider than a small one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recursionlib.grammar import Grammar, Terminal
from recursionlib.parser.native import Ints


class Lexicon(NamedTuple):
    """A *word* is a tag that only ever stands alone in a rule. Words that have the same heads share one state."""

    state: Ints  # [tag]
    weights_of: Ints  # [tag] where its weights begin
    weights: Ints  # for each word in turn, the weight of each of its rules


def classify(
    grammar: Grammar, weights: Sequence[int], merge: bool
) -> tuple[Lexicon, dict[int, int | None]]:
    """The lexicon, and for each word's rule its place among that word's rules.

    The place is None where an earlier word of the class stands in for it. Without `merge`, no tag is a word.
    """
    others = {
        s.tag
        for rule in grammar.rules
        if len(rule.body) > 1
        for s in rule.body
        if isinstance(s, Terminal)
    }
    rules_of: dict[str, list[int]] = {tag: [] for tag in grammar.terminals}
    # Words must also agree on how many of a head's other rules come first, so that sums keep their order.
    earlier = dict.fromkeys(grammar.nonterminals, 0)
    context = {}
    for index, rule in enumerate(grammar.rules):
        if merge and isinstance(first := rule.body[0], Terminal) and first.tag not in others:
            rules_of[first.tag].append(index)
            context[index] = rule.head, earlier[rule.head]
        else:
            earlier[rule.head] += 1
    classes: dict[object, int] = {}
    state, places = [], dict[int, int | None]()
    for tag, own in rules_of.items():
        own.sort(key=context.__getitem__)
        key = tuple(context[index] for index in own) or tag
        places |= {index: None if key in classes else place for place, index in enumerate(own)}
        state.append(classes.setdefault(key, len(classes)))
    weights_of = np.cumsum([0, *map(len, rules_of.values())])
    flat = np.array([weights[index] for own in rules_of.values() for index in own], np.int64)
    return Lexicon(np.array(state, np.int64), weights_of, flat), places
