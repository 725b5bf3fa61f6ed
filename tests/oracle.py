"""Slow, obvious answers for the parser to agree with, and random grammars to ask about."""

import math
from collections import Counter
from itertools import product

from hypothesis import strategies as st

from recursionlib import Grammar, Rule, Terminal

TAGS = "ab"
STRINGS = [tags for length in range(1, 5) for tags in product(TAGS, repeat=length)]


def derivations(grammar, symbols, tags):
    """Every leftmost derivation of `tags` from `symbols`, as rule indices. No unary cycles."""
    if not symbols or len(symbols) > len(tags):
        yield from [()] if not symbols and not tags else []
    elif isinstance(symbols[0], Terminal):
        yield from derivations(grammar, symbols[1:], tags[1:]) if symbols[0].tag == tags[0] else []
    else:
        for i, rule in enumerate(grammar.rules):
            if rule.head == symbols[0]:
                yield from (
                    (i, *rest) for rest in derivations(grammar, rule.body + symbols[1:], tags)
                )


def scored(grammar, tags):
    found = derivations(grammar, (grammar.start,), tuple(tags))
    return [(math.prod(grammar.probabilities[i] for i in steps), steps) for steps in found]


def em_update(grammar, sentences):
    """The log likelihood, and the rule probabilities after one update."""
    counts, total = Counter(), 0
    for tags in sentences:
        parses = scored(grammar, tags)
        probability = sum(p for p, _ in parses)
        total += math.log(probability)
        for p, steps in parses:
            for i in steps:
                counts[i] += p / probability
    sums = Counter()
    for i, rule in enumerate(grammar.rules):
        sums[rule.head] += counts[i]
    rules = enumerate(zip(grammar.rules, grammar.probabilities, strict=True))
    return total, [counts[i] / sums[rule.head] if sums[rule.head] else p for i, (rule, p) in rules]


def inside(grammar, tags):
    """A sentence's probability by iterating the inside equations, which allows unary cycles."""
    chart = Counter()

    def covers(body, i, j):
        if len(body) > 1:
            return sum(covers(body[:1], i, k) * covers(body[1:], k, j) for k in range(i + 1, j))
        return (
            tags[i:j] == (body[0].tag,) if isinstance(body[0], Terminal) else chart[body[0], i, j]
        )

    for i, j in sorted(
        product(range(len(tags)), range(len(tags) + 1)), key=lambda span: span[1] - span[0]
    ):
        while i < j:
            sums = Counter()
            for rule, p in zip(grammar.rules, grammar.probabilities, strict=True):
                sums[rule.head, i, j] += p * covers(rule.body, i, j)
            if all(math.isclose(chart[key], value, rel_tol=1e-14) for key, value in sums.items()):
                break
            dict.update(chart, sums)
    return chart[grammar.start, 0, len(tags)]


@st.composite
def grammars(draw, unary_cycles=False):
    """Up to three productive non-terminals, with rules of up to four symbols of any kind."""
    heads = "SAB"[: draw(st.integers(1, 3))]
    rules = {}
    for i, head in enumerate(heads):
        body = st.lists(
            st.sampled_from(heads + TAGS), min_size=1, max_size=draw(st.integers(1, 4))
        ).map(tuple)
        for symbols in [
            (draw(st.sampled_from(TAGS)),),
            *draw(st.lists(body, min_size=1, max_size=4)),
        ]:
            if unary_cycles or len(symbols) > 1 or symbols[0] not in heads[: i + 1]:
                rules[head, symbols] = draw(st.integers(1, 5))
    return Grammar(Rule(head, body, weight) for (head, body), weight in rules.items())
