"""How one grammar is derived from another.

The steps come first: copying symbols, rewriting rules, and building the result. Of these are made
the two ways in which the paper varies a recursive symbol, `shadowed` and `limited`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod

from recursionlib.errors import InputError, whole_number
from recursionlib.grammar.grammar import Bound, Grammar, Sources
from recursionlib.grammar.graph import components, useful
from recursionlib.grammar.rules import Rule, Symbol, check_growth, with_weight

Choices = Mapping[str, Sequence[str]]  # for some non-terminals, what may stand in their place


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
    heads = set(grammar.nonterminals)
    endings: set[str] = set()
    for name in (*grammar.nonterminals, *grammar.terminals):
        if mark in name:
            endings.update(name[i:] for i in range(len(name)) if name[:i] in heads)
    separator = mark
    while any(ending.startswith(separator) for ending in endings):
        separator += mark
    return separator


def rewrite(rules: Iterable[Rule], choices: Choices, head: str | None = None) -> Iterator[Rule]:
    """Each rule with every combination of choices for its symbols, under `head` if one is given."""
    # All are counted before any is made, so that a refusal is quick.
    planned = []
    added = 0
    for rule in rules:
        options = [_options(symbol, choices) for symbol in rule.body]
        combinations = prod(map(len, options))
        if combinations > 1:
            added += combinations - 1
            check_growth(added, f"each symbol that has a shadow doubles the rule {rule}")
        planned.append((rule, options))
    for rule, options in planned:
        for body in product(*options):
            yield Rule(head or rule.head, body, roles=rule.roles)


def _options(symbol: Symbol, choices: Choices) -> Sequence[Symbol]:
    if isinstance(symbol, str) and symbol in choices:
        return choices[symbol]
    return [symbol]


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


def shadowed(grammar: Grammar, symbol: str, inside: bool = True, outside: bool = True) -> Grammar:
    """The grammar with a *shadow* of the symbol: a copy that cannot lead back to it."""
    _check_productive(grammar, symbol)
    copies = Copies(grammar)
    shadow = copies.name(symbol, 0)
    if _measure(grammar, symbol) == "nesting":
        component = set(components(grammar.rules)[symbol])
        recursive = [rule for rule in grammar.rules_for(symbol) if component & set(rule.body)]
        copied = _copy_component(grammar, symbol, 0, copies)
        needed = useful([*copied, *grammar.rules], shadow)
        old_heads = set(grammar.nonterminals)
        shadow_rules = [rule for rule in needed if rule.head not in old_heads]
    else:
        recursive, plain = _recursive_and_plain(grammar, symbol)
        shadow_rules = list(rewrite(plain, {}, shadow))

    either = {symbol: [symbol, shadow]}
    own = list(recursive)
    if inside:
        own += rewrite(recursive, either)
    own.append(Rule(symbol, (shadow,)))
    elsewhere = either if outside else {}
    rules = _replace_rules(grammar, symbol, own + shadow_rules, elsewhere)
    name = f"{grammar.name} ({symbol} both)"
    return build(rules, grammar.start, name, copies.sources, grammar.bounds)


def limited(grammar: Grammar, symbol: str, depth: int) -> Grammar:
    """The grammar with a fixed number of levels in place of the symbol's recursion."""
    depth = whole_number(depth, "the depth", 1)
    _check_productive(grammar, symbol)
    copies = Copies(grammar)
    measure = _measure(grammar, symbol)
    if measure == "nesting":
        rules = _limit_nesting(grammar, symbol, depth, copies)
    else:
        rules = _limit_stacking(grammar, symbol, depth, copies)
    name = f"{grammar.name} ({symbol} depth {depth})"
    bounds = (*grammar.bounds, Bound(symbol, depth, measure))
    return build(rules, grammar.start, name, copies.sources, bounds)


def _limit_stacking(grammar: Grammar, symbol: str, depth: int, copies: Copies) -> list[Rule]:
    """Make a level for each use of a recursive rule, as in the paper's Table 1.

    The top level is the symbol itself, and level 0 is its shadow.
    """
    recursive, plain = _recursive_and_plain(grammar, symbol)
    shadow = copies.name(symbol, 0)
    top = depth if recursive else 1
    own: list[Rule] = []
    head = symbol
    for level in range(top, 0, -1):
        below = copies.name(symbol, level - 1)
        own += rewrite(recursive, {symbol: [below]}, head)
        own += rewrite(recursive, {symbol: [below, shadow]}, head)
        own.append(Rule(head, (shadow,)))
        head = below
    own += rewrite(plain, {}, shadow)
    return _replace_rules(grammar, symbol, own, {symbol: [symbol, shadow]})


def _limit_nesting(grammar: Grammar, symbol: str, depth: int, copies: Copies) -> list[Rule]:
    """Make a copy of the symbol's whole component for each return to the symbol."""
    top = copies.name(symbol, depth)
    own = []
    for level in range(depth, -1, -1):
        for rule in _copy_component(grammar, symbol, level, copies):
            if rule.head == top:
                rule = Rule(symbol, rule.body, roles=rule.roles)
            own.append(rule)
    return useful(_replace_rules(grammar, symbol, own, {}), grammar.start)


def _check_productive(grammar: Grammar, symbol: str) -> None:
    grammar.rules_for(symbol)  # refuses a name that heads no rule
    if not useful(grammar.rules, symbol):
        cause = f"{symbol} is unproductive: none of its rules ends in terminals"
        raise InputError(cause, grammar.name)


def _measure(grammar: Grammar, symbol: str) -> str:
    """How the symbol recurs: by "stacking" in its own rules, by "nesting" in others', or not."""
    if any(symbol in rule.body for rule in grammar.rules_for(symbol)):
        return "stacking"
    if components(grammar.rules)[symbol]:
        return "nesting"
    return ""


def _recursive_and_plain(grammar: Grammar, symbol: str) -> tuple[list[Rule], list[Rule]]:
    """The symbol's rules that have it on their right, and those that do not."""
    rules = grammar.rules_for(symbol)
    recursive = [rule for rule in rules if symbol in rule.body]
    plain = [rule for rule in rules if symbol not in rule.body]
    return recursive, plain


def _copy_component(grammar: Grammar, symbol: str, level: int, copies: Copies) -> list[Rule]:
    """The rules of the symbol's component, copied so as to allow `level` more returns to it."""
    component = components(grammar.rules)[symbol]
    choices = {member: [copies.name(member, level)] for member in component}
    if level > 0:
        choices[symbol] = [copies.name(symbol, level - 1)]
    else:
        choices[symbol] = []  # which drops each rule that returns
    rules: list[Rule] = []
    for member in component:
        rules += rewrite(grammar.rules_for(member), choices, copies.name(member, level))
    return rules


def _replace_rules(grammar: Grammar, symbol: str, own: list[Rule], choices: Choices) -> list[Rule]:
    """The grammar's rules, with `own` in place of the symbol's and `choices` made in the rest."""
    place = grammar.rules.index(grammar.rules_for(symbol)[0])
    earlier = grammar.rules[:place]
    later = [rule for rule in grammar.rules[place:] if rule.head != symbol]
    return [*rewrite(earlier, choices), *own, *rewrite(later, choices)]
