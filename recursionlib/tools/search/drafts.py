"""A grammar under search, called a draft: a dict from rules to weights.

Its bodies have one or two symbols, as in the paper. Its weights are expected counts, so they can
simply be added when two rules become one.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count, product
from typing import Any

from recursionlib.grammar import Grammar, Rule, Symbol, Terminal
from recursionlib.grammar.graph import components, useful

Body = tuple[Symbol, ...]
Key = tuple[str, Body]  # a rule: its head and its body
Draft = dict[Key, float]

LONGEST_BODY = 2
_LEAST_WEIGHT = 1e-3  # EM could never raise a weight of zero


def rules_of(draft: Draft) -> list[Rule]:
    return [Rule(head, body, weight) for (head, body), weight in draft.items()]


def heads_of(draft: Draft) -> list[str]:
    return list(dict.fromkeys(head for head, _ in draft))


def totals_of(draft: Draft) -> dict[str, float]:
    """How often each non-terminal is expected to be used."""
    totals: dict[str, float] = {}
    for (head, _), weight in draft.items():
        totals[head] = totals.get(head, 0) + weight
    return totals


def bodies_of(draft: Draft, symbol: str) -> dict[Body, float]:
    """The bodies of a non-terminal's rules, each with its probability."""
    weights = {body: weight for (head, body), weight in draft.items() if head == symbol}
    total = sum(weights.values())
    return {body: weight / total for body, weight in weights.items()}


def gathered(weighted: Iterable[tuple[Key, float]]) -> Draft:
    """A draft in which repeated rules are added up, and no symbol is rewritten as itself."""
    draft: Draft = {}
    for (head, body), weight in weighted:
        if body != (head,):
            draft[head, body] = draft.get((head, body), 0) + weight
    return draft


def tidied(draft: Draft, start: str) -> Draft:
    """The draft with only the rules that some complete derivation can use."""
    keys = [(rule.head, rule.body) for rule in useful(rules_of(draft), start)]
    return {key: draft[key] for key in keys}


def fresh_name(draft: Draft, source: Symbol) -> str:
    """An unused name that shows where a new symbol came from: NP1 from NP, and X1 from a tag."""
    stem = "X"
    if isinstance(source, str):
        stem = re.sub(r"\d+$", "", source) or stem
    taken = {str(symbol) for head, body in draft for symbol in (head, *body)}
    names = (f"{stem}{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def unary_cycles(draft: Draft) -> dict[str, tuple[str, ...]]:
    """For each head of a unary rule, the symbols that such rules lead it to and back from.

    Each head comes after those that it leads to.
    """
    return components(Rule(head, body) for head, body in draft if len(body) == 1)


def self_embeds(rules: Iterable[Rule]) -> bool:
    """Whether some non-terminal can return with material on both sides.

    If none can, the language is regular (Chomsky 1959).
    """
    rules = list(rules)
    component = components(rules)
    grows_before = set()
    grows_after = set()
    for rule in rules:
        cycle = component[rule.head]
        if any(symbol in cycle for symbol in rule.body[1:]):
            grows_before.add(cycle)
        if any(symbol in cycle for symbol in rule.body[:-1]):
            grows_after.add(cycle)
    return bool(grows_before & grows_after)


def from_grammar(grammar: Grammar) -> Draft:
    """A draft of the same language: a unary cycle becomes one symbol, and long bodies are cut."""
    draft = {}
    for rule, probability in zip(grammar.rules, grammar.probabilities, strict=True):
        draft[rule.head, rule.body] = probability + _LEAST_WEIGHT

    leaders = {}
    for head, cycle in unary_cycles(draft).items():
        if grammar.start in cycle:
            leaders[head] = grammar.start
        elif cycle:
            leaders[head] = min(cycle)
    draft = renamed(draft, leaders)

    for key in list(draft):
        while len(key[1]) > LONGEST_BODY:
            head, body = key
            weight = draft.pop(key)
            rest = fresh_name(draft | {key: weight}, head)
            draft[head, (body[0], rest)] = weight
            key = rest, body[1:]
            draft[key] = weight
    return draft


def renamed(draft: Draft, names: Mapping[Any, str]) -> Draft:
    """The draft with some non-terminals renamed. Two that get one name are merged."""
    rules = []
    for (head, body), weight in draft.items():
        key = names.get(head, head), tuple(names.get(symbol, symbol) for symbol in body)
        rules.append((key, weight))
    return gathered(rules)


def anything(tags: Iterable[str], start: str) -> Draft:
    """The grammar of any sentence, with faint weights."""
    draft: Draft = {}
    for tag in map(Terminal, tags):
        draft[start, (tag,)] = _LEAST_WEIGHT
        draft[start, (tag, start)] = _LEAST_WEIGHT
    return draft


def simplified(draft: Draft, start: str) -> Draft:
    """The same distribution in fewer rules, without the non-terminals that are only a detour."""
    for symbol in _detours(draft):
        if symbol != start:
            shorter = _unfolded(draft, symbol)
            if shorter and len(shorter) < len(draft):
                return simplified(shorter, start)
    return draft


def _detours(draft: Draft) -> list[str]:
    """The non-terminals whose bodies could take their place without making more or longer rules."""
    rules = Counter(head for head, _ in draft)
    uses = Counter(symbol for _, body in draft for symbol in body)
    has_pair = {head for head, body in draft if len(body) == LONGEST_BODY}
    is_in_pair = {symbol for _, body in draft if len(body) == LONGEST_BODY for symbol in body}
    too_long = has_pair & is_in_pair
    detours = []
    for symbol in rules:
        rules_now = rules[symbol] + uses[symbol]
        rules_unfolded = rules[symbol] * uses[symbol]
        if rules_unfolded <= rules_now and symbol not in too_long:
            detours.append(symbol)
    return detours


def _unfolded(draft: Draft, old: str) -> Draft | None:
    """The draft with a non-terminal's bodies in its place, or None if it is in one of them."""
    bodies = bodies_of(draft, old)
    if any(old in body for body in bodies):
        return None
    rules = []
    for (head, body), weight in draft.items():
        if head == old:
            continue
        choices: list[dict[Body, float]] = []
        for symbol in body:
            choices.append(bodies if symbol == old else {(symbol,): 1.0})
        for parts in product(*choices):
            longer = sum(parts, ())
            share = math.prod(choice[part] for choice, part in zip(choices, parts, strict=True))
            rules.append(((head, longer), weight * share))
    return gathered(rules)
