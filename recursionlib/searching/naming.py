"""Put a found grammar in order for a reader, and name its symbols."""

import re
from collections import Counter
from itertools import count

from recursionlib.corpus import Corpus
from recursionlib.grammar import Grammar, Rule
from recursionlib.inference.parsing import best_parses


def readable(grammar: Grammar, corpus: Corpus, start: Grammar | None) -> Grammar:
    """The same grammar, with the commonest symbols and rules first, and its symbols named afresh.

    `start` is the grammar that the search began from, if there was one.
    """
    uses = Counter(
        node.label for tree in best_parses(grammar, corpus).values() for node in tree.subtrees()
    )
    heads = sorted(grammar.nonterminals, key=lambda head: (head != grammar.start, -uses[head]))
    given = {grammar.start, *(start.nonterminals if start else ())}
    tags = {tag for sentence in corpus for tag in sentence}
    names = {head: head for head in heads if head in given}
    for head in heads:
        stem = re.sub(r"\d+$", "", head)
        taken = {*names.values(), *tags}
        numbered = (f"{stem}{n if n > 1 else ''}" for n in count(1))
        names.setdefault(head, next(name for name in numbered if name not in taken))
    rules = []
    for rule in sorted(
        grammar.rules, key=lambda rule: (heads.index(rule.head), -(rule.weight or 0))
    ):
        body = tuple(names[s] if isinstance(s, str) else s for s in rule.body)
        rules.append(Rule(names[rule.head], body, rule.weight))
    return Grammar(rules, grammar.start)
