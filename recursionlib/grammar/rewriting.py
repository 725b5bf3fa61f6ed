"""The steps that every transformation is made of: copying symbols, rewriting rules, and building the result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod

from recursionlib.errors import InputError
from recursionlib.grammar.bounds import Bound
from recursionlib.grammar.grammar import Grammar, Sources
from recursionlib.grammar.productions import Rule, Symbol
from recursionlib.grammar.sizes import check_growth


class Copies:
    """Names such as NP^1 for copies of a grammar's non-terminals. `sources` records what each is a copy of."""

    def __init__(self, grammar: Grammar, mark: str = "^") -> None:
        self._grammar, self.sources = grammar, dict(grammar.sources)
        heads, names = set(grammar.nonterminals), [*grammar.nonterminals, *grammar.terminals]
        endings = {s[i:] for s in names if mark in s for i in range(len(s)) if s[:i] in heads}
        self._glue = mark  # repeated if a name could clash with the grammar's own
        while any(ending.startswith(self._glue) for ending in endings):
            self._glue += mark

    def name(self, symbol: str, index: object) -> str:
        copy = f"{symbol}{self._glue}{index}"
        self.sources[copy] = self._grammar.stands_for(symbol)
        return copy


def rename(grammar: Grammar, names: Mapping[str, str]) -> Grammar:
    """Rename non-terminals. Two that get one name are merged."""
    choices = {old: [new] for old, new in names.items()}
    rules = [
        new for rule in grammar.rules for new in rewrite([rule], choices, names.get(rule.head))
    ]
    sources: dict[str, frozenset[str]] = {}
    for old, symbols in grammar.sources.items():
        new = names.get(old, old)
        sources[new] = sources.get(new, frozenset()) | {
            names.get(symbol, symbol) for symbol in symbols
        }
    bounds = tuple(
        bound._replace(symbol=names.get(bound.symbol, bound.symbol)) for bound in grammar.bounds
    )
    return build(rules, names.get(grammar.start, grammar.start), grammar.name, sources, bounds)


def rewrite(
    rules: Iterable[Rule], choices: Mapping[str, Sequence[str]], head: str | None = None
) -> Iterator[Rule]:
    """Each rule with every combination of choices for its symbols, under a new head if one is given."""
    added, planned = 0, []
    for rule in rules:
        options: list[Sequence[Symbol]] = [
            choices.get(s, [s]) if isinstance(s, str) else [s] for s in rule.body
        ]
        if (ways := prod(map(len, options))) > 1:
            added += ways - 1
            check_growth(added, f"each symbol that has a shadow doubles the rule {rule}")
        planned.append((rule, options))
    for rule, options in planned:
        yield from (Rule(head or rule.head, body, roles=rule.roles) for body in product(*options))


def build(
    rules: Iterable[Rule],
    start: str,
    name: str,
    sources: Sources | None = None,
    bounds: tuple[Bound, ...] = (),
) -> Grammar:
    """A grammar without weights or repeated rules."""
    unique = dict.fromkeys(Rule(rule.head, rule.body, roles=rule.roles) for rule in rules)
    if start not in {rule.head for rule in unique}:
        raise InputError("no sentence is left in this grammar", name)
    return Grammar(unique, start, name, sources=sources, bounds=bounds)
