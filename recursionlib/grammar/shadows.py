"""Shadow rules and limits on depth: the two ways in which the paper varies a recursive symbol."""

from collections.abc import Mapping, Sequence

from recursionlib.errors import InputError, whole_number
from recursionlib.grammar.bounds import Bound
from recursionlib.grammar.grammar import Grammar
from recursionlib.grammar.graph import components, useful
from recursionlib.grammar.productions import Rule
from recursionlib.grammar.rewriting import Copies, build, rewrite


def shadowed(grammar: Grammar, symbol: str, inside: bool = True, outside: bool = True) -> Grammar:
    copies = Copies(grammar)
    shadow = copies.name(symbol, 0)
    recursive, plain = _divide(grammar, symbol)
    if _is_indirect(grammar, symbol):
        cycle, heads = set(components(grammar.rules)[symbol]), set(grammar.nonterminals)
        recursive = [rule for rule in plain if not cycle.isdisjoint(rule.body)]
        shadows = useful([*_copy_cycle(grammar, symbol, 0, copies), *grammar.rules], shadow)
        shadows = [rule for rule in shadows if rule.head not in heads]
    else:
        shadows = list(rewrite(plain, {}, shadow))
    either = {symbol: [symbol, shadow]}
    own = [*recursive, *rewrite(recursive, either if inside else {}), Rule(symbol, (shadow,))]
    rules = _replace(grammar, symbol, own + shadows, either if outside else {})
    return build(
        rules, grammar.start, f"{grammar.name} ({symbol} both)", copies.sources, grammar.bounds
    )


def limited(grammar: Grammar, symbol: str, depth: int) -> Grammar:
    depth, copies = whole_number(depth, "the depth", 1), Copies(grammar)
    is_direct = any(symbol in rule.body for rule in grammar.rules_for(symbol))
    measure = "stacking" if is_direct else "nesting" if _is_indirect(grammar, symbol) else ""
    rules = (_limit_nesting if measure == "nesting" else _limit_stacking)(
        grammar, symbol, depth, copies
    )
    bounds = (*grammar.bounds, Bound(symbol, depth, measure))
    return build(
        rules, grammar.start, f"{grammar.name} ({symbol} depth {depth})", copies.sources, bounds
    )


def _limit_stacking(grammar: Grammar, symbol: str, depth: int, copies: Copies) -> list[Rule]:
    """A level for each use of a recursive rule, as in the paper's Table 1."""
    recursive, plain = _divide(grammar, symbol)
    shadow = copies.name(symbol, 0)
    own: list[Rule] = []
    for level in range(depth if recursive else 1, 0, -1):
        head, below = copies.name(symbol, level) if own else symbol, copies.name(symbol, level - 1)
        own += rewrite(recursive, {symbol: [below]}, head)
        own += [*rewrite(recursive, {symbol: [below, shadow]}, head), Rule(head, (shadow,))]
    own += rewrite(plain, {}, shadow)
    return _replace(grammar, symbol, own, {symbol: [symbol, shadow]})


def _limit_nesting(grammar: Grammar, symbol: str, depth: int, copies: Copies) -> list[Rule]:
    """A copy of the symbol's whole cycle for each return to it."""
    _divide(grammar, symbol)  # refuses an unproductive symbol
    top = copies.name(symbol, depth)
    own = [
        rule
        for level in range(depth, -1, -1)
        for rule in _copy_cycle(grammar, symbol, level, copies)
    ]
    own = [Rule(symbol, rule.body, roles=rule.roles) if rule.head == top else rule for rule in own]
    return useful(_replace(grammar, symbol, own, {}), grammar.start)


def _divide(grammar: Grammar, symbol: str) -> tuple[list[Rule], list[Rule]]:
    """The symbol's rules that have it on their right, and those that do not."""
    rules = grammar.rules_for(symbol)
    if not useful(grammar.rules, symbol):
        raise InputError(
            f"{symbol} is unproductive: none of its rules ends in terminals", grammar.name
        )
    return [r for r in rules if symbol in r.body], [r for r in rules if symbol not in r.body]


def _is_indirect(grammar: Grammar, symbol: str) -> bool:
    return bool(components(grammar.rules)[symbol]) and all(
        symbol not in r.body for r in grammar.rules_for(symbol)
    )


def _copy_cycle(grammar: Grammar, symbol: str, depth: int, copies: Copies) -> list[Rule]:
    """The rules of the symbol's cycle, with `depth` more returns to the symbol allowed."""
    cycle = components(grammar.rules)[symbol]
    choices = {member: [copies.name(member, depth)] for member in cycle}
    choices[symbol] = [copies.name(symbol, depth - 1)] if depth else []
    return [
        rule
        for member in cycle
        for rule in rewrite(grammar.rules_for(member), choices, copies.name(member, depth))
    ]


def _replace(
    grammar: Grammar, symbol: str, own: list[Rule], choices: Mapping[str, Sequence[str]]
) -> list[Rule]:
    """The grammar's rules, with `own` in place of the symbol's and `choices` applied to the rest."""
    at = grammar.rules.index(grammar.rules_for(symbol)[0])
    later = [rule for rule in grammar.rules[at:] if rule.head != symbol]
    return [*rewrite(grammar.rules[:at], choices), *own, *rewrite(later, choices)]
