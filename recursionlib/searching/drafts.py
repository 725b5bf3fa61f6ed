"""A grammar under search: a dict from rules to weights, with bodies of one or two symbols."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import count, product

from recursionlib.grammar import Grammar, Rule, Symbol, Terminal
from recursionlib.grammar.graph import components, useful

Body = tuple[Symbol, ...]
Key = tuple[str, Body]
Draft = dict[Key, float]  # the weights are expected counts, so they add when rules merge


def rules_of(draft: Draft) -> list[Rule]:
    return [Rule(head, body, weight) for (head, body), weight in draft.items()]


def heads_of(draft: Draft) -> list[str]:
    return list(dict.fromkeys(head for head, _ in draft))


def totals_of(draft: Draft) -> dict[str, float]:
    totals: dict[str, float] = {}
    for (head, _), weight in draft.items():
        totals[head] = totals.get(head, 0) + weight
    return totals


def gathered(weighted: Iterable[tuple[Key, float]]) -> Draft:
    """A draft in which repeated rules are added up, and no symbol is rewritten as itself."""
    draft: Draft = {}
    for (head, body), weight in weighted:
        if body != (head,):
            draft[head, body] = draft.get((head, body), 0) + weight
    return draft


def tidied(draft: Draft, start: str) -> Draft:
    """Only the rules that some complete derivation can use."""
    return {
        (rule.head, rule.body): draft[rule.head, rule.body]
        for rule in useful(rules_of(draft), start)
    }


def fresh_name(draft: Draft, source: Symbol) -> str:
    """A name that shows where a new symbol came from: NP2 from NP, and Det1 from the tag det."""
    stem = re.sub(r"\d+$", "", source if isinstance(source, str) else source.tag.title())
    stem = stem if isinstance(source, str) else re.sub(r"\W|^\d+", "", stem)
    taken = {str(symbol) for head, body in draft for symbol in (head, *body)}
    return next(name for number in count(1) if (name := f"{stem or 'X'}{number}") not in taken)


def has_unary_cycle(draft: Draft) -> bool:
    return any(components(Rule(head, body) for head, body in draft if len(body) == 1).values())


def self_embeds(rules: Iterable[Rule]) -> bool:
    """Whether some non-terminal can return with material on both sides.

    If none can, the language is regular.
    """
    rules = list(rules)
    cycle = components(rules)
    sides: dict[tuple[str, ...], set[str]] = {}
    for rule in rules:
        for place, symbol in enumerate(rule.body):
            if symbol in cycle[rule.head]:
                has = {"before": place > 0, "after": place < len(rule.body) - 1}
                sides.setdefault(cycle[rule.head], set()).update(side for side in has if has[side])
    return any(len(found) == 2 for found in sides.values())


def from_grammar(grammar: Grammar) -> Draft:
    """A draft of the same language: long bodies are cut into pairs, and the symbols of a unary
    cycle become one.
    """
    same: dict[Symbol, str] = {}
    for head, members in components(rule for rule in grammar.rules if len(rule.body) == 1).items():
        same[head] = grammar.start if grammar.start in members else min(members, default=head)
    weighted = zip(grammar.rules, grammar.probabilities, strict=True)
    draft = gathered(
        ((same.get(r.head, r.head), tuple(same.get(s, s) for s in r.body)), p + 1e-3)
        for r, p in weighted
    )
    while long := next((key for key in draft if len(key[1]) > 2), None):
        head, (first, *rest) = long
        name = fresh_name(draft, head)
        draft[head, (first, name)] = draft[name, tuple(rest)] = draft.pop(long)
    return draft


def anything(tags: Iterable[str], start: str, weight: float) -> Draft:
    """The grammar of any sentence."""
    return {(start, (Terminal(tag), *more)): weight for tag in tags for more in [(), (start,)]}


def unfolded(draft: Draft, old: str) -> Draft | None:
    """The same distribution without a non-terminal, whose bodies take its place.

    None if one would grow too long.
    """
    total = sum(weight for (head, _), weight in draft.items() if head == old)
    bodies = {body: weight / total for (head, body), weight in draft.items() if head == old}
    if any(old in body for body in bodies):
        return None
    rules = []
    for (head, body), weight in draft.items():
        if head != old:
            for parts in product(
                *(bodies.items() if symbol == old else [((symbol,), 1.0)] for symbol in body)
            ):
                rules.append(
                    (
                        (head, sum((part for part, _ in parts), ())),
                        weight * math.prod(p for _, p in parts),
                    )
                )
    return gathered(rules) if all(len(body) <= 2 for (_, body), _ in rules) else None


def simplified(draft: Draft, start: str) -> Draft:
    """The draft without the non-terminals that are only a detour: those with one rule or one use,
    where they unfold.
    """
    rules, uses = (
        Counter(head for head, _ in draft),
        Counter(symbol for _, body in draft for symbol in body),
    )
    wide = {head for head, body in draft if len(body) == 2}
    paired = {symbol for _, body in draft if len(body) == 2 for symbol in body}
    for head in rules:
        is_detour = rules[head] * uses[head] <= rules[head] + uses[head] and not (
            head in wide and head in paired
        )
        if (
            is_detour
            and head != start
            and (shorter := unfolded(draft, head))
            and len(shorter) < len(draft)
        ):
            return simplified(shorter, start)
    return draft
