"""The steps by which one grammar is derived from another: copying, rewriting and building."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from recursionlib.grammar.grammar import Bound, Grammar, Sources
from recursionlib.grammar.rules import Rule, Symbol, check_growth, with_weight
from recursionlib.plumbing.errors import InputError

Choices = Mapping[Any, Sequence[Symbol]]  # for some non-terminals, what may stand in their place


class Copies:
    """Names such as NP^1 for copies of non-terminals. `sources` records what each is a copy of."""

    def __init__(self, grammar: Grammar, mark: str = "^") -> None:
        self.sources = dict(grammar.sources)
        self._grammar = grammar
        self._separator = _unused_separator(grammar, mark)

    def name(self, symbol: str, index: object) -> str:
        copy = f"{symbol}{self._separator}{index}"
        self.sources[copy] = self._grammar.stands_for(symbol)
        return copy


def _unused_separator(grammar: Grammar, mark: str) -> str:
    """The mark, repeated until none of the grammar's names begins with a non-terminal and it."""
    names = [name for name in (*grammar.nonterminals, *grammar.terminals) if mark in name]
    beginnings = {name[: end + 1] for name in names for end in range(len(name))}
    separator = mark
    while any(head + separator in beginnings for head in grammar.nonterminals):
        separator += mark
    return separator


def rewrite(rules: Iterable[Rule], choices: Choices, head: str | None = None) -> Iterator[Rule]:
    """Each rule with every combination of choices for its symbols, under `head` if one is given."""
    added = 0
    for rule in rules:
        options = [choices.get(symbol, [symbol]) for symbol in rule.body]
        combinations = prod(map(len, options))
        if combinations > 1:
            added += combinations - 1
            check_growth(added, f"each symbol that has a shadow doubles the rule {rule}")
        for body in product(*options):
            yield Rule(head or rule.head, body, roles=rule.roles)


def build(
    rules: Iterable[Rule],
    start: str,
    name: str,
    sources: Sources | None = None,
    bounds: tuple[Bound, ...] = (),
) -> Grammar:
    """A grammar of these rules, without their weights or their repeats."""
    unique = dict.fromkeys(with_weight(rule, None) for rule in rules)
    if not any(rule.head == start for rule in unique):
        raise InputError("no sentence is left in this grammar", name)
    return Grammar(unique, start, name, sources=sources, bounds=bounds)


def rename(grammar: Grammar, names: Mapping[str, str]) -> Grammar:
    """Rename non-terminals. Two that get one name are merged."""

    def renamed(symbol: str) -> str:
        return names.get(symbol, symbol)

    choices = {old: [new] for old, new in names.items()}
    rules: list[Rule] = []
    for rule in grammar.rules:
        rules += rewrite([rule], choices, renamed(rule.head))
    sources: dict[str, frozenset[str]] = {}
    for copy, originals in grammar.sources.items():
        merged = sources.get(renamed(copy), frozenset())
        sources[renamed(copy)] = merged.union(map(renamed, originals))
    bounds = tuple(bound._replace(symbol=renamed(bound.symbol)) for bound in grammar.bounds)
    return build(rules, renamed(grammar.start), grammar.name, sources, bounds)
