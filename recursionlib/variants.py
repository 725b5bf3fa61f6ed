"""Transformations that change how one non-terminal recurses. Each returns a new grammar, without weights."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product

from recursionlib.cycles import components, useful
from recursionlib.errors import InputError, InputWarning
from recursionlib.grammar import Grammar, Rule, Sources, Symbol
from recursionlib.loading import GrammarLike, load_grammar


def add_shadow_rules(grammar: GrammarLike, symbol: str, *, inside: bool = True, outside: bool = True) -> Grammar:
    """The same language, with a non-recursive shadow of `symbol`, named `symbol^0`.

    Each rule with the symbol on its right is joined by the same rule with the shadow: among the symbol's own
    rules if `inside`, and among all others if `outside`.
    """
    grammar = load_grammar(grammar)
    sources = dict(grammar.sources)
    level = namer(grammar, record=sources)
    shadow = level(symbol, 0)
    recursive, plain = _divide(grammar, symbol)
    if _is_indirect(grammar, symbol):
        cycle = components(grammar.rules)[symbol]
        recursive = [rule for rule in plain if set(rule.body) & set(cycle)]
        shadows = useful([*_copy_cycle(grammar, symbol, 0, level), *grammar.rules], shadow)
        shadows = [rule for rule in shadows if rule.head not in grammar.nonterminals]
    else:
        shadows = list(rewrite(plain, {}, shadow))
    either = {symbol: [symbol, shadow]}
    own = [*recursive, *rewrite(recursive, either if inside else {}), Rule(symbol, (shadow,))]
    rules = _replace(grammar, symbol, own + shadows, either if outside else {})
    return build(rules, grammar.start, f"{grammar.name} ({symbol} both)", sources)


def limit_depth(grammar: GrammarLike, symbol: str, depth: int) -> Grammar:
    """A subset of the language, in which `symbol` recurses at most `depth` times in a row.

    If the symbol is in its own rules (NP -> NP PP), those rules are limited, with shadow rules as in Table 1:
    that bounds *stacking*, and recursion by way of other symbols remains. If it recurses only by way of
    others (S -> NP VP, VP -> v S), the limit is on its *nesting*.
    """
    grammar = load_grammar(grammar)
    if depth < 1:
        raise InputError(f"the depth must be at least 1, not {depth}")
    sources = dict(grammar.sources)
    level = namer(grammar, record=sources)
    name = f"{grammar.name} ({symbol} depth {depth})"
    recursive, plain = _divide(grammar, symbol)
    if _is_indirect(grammar, symbol):
        copies = [rule for d in range(depth, -1, -1) for rule in _copy_cycle(grammar, symbol, d, level)]
        copies = [Rule(symbol, r.body, roles=r.roles) if r.head == level(symbol, depth) else r for r in copies]
        return build(useful(_replace(grammar, symbol, copies, {}), grammar.start), grammar.start, name, sources)
    shadow = level(symbol, 0)
    own: list[Rule] = []
    for d in range(depth if recursive else 1, 0, -1):
        head = level(symbol, d) if own else symbol
        own += rewrite(recursive, {symbol: [level(symbol, d - 1)]}, head)
        own += [*rewrite(recursive, {symbol: [level(symbol, d - 1), shadow]}, head), Rule(head, (shadow,))]
    own += rewrite(plain, {}, shadow)
    return build(_replace(grammar, symbol, own, {symbol: [symbol, shadow]}), grammar.start, name, sources)


def split_symbol(grammar: GrammarLike, symbol: str, position: Callable[[Rule, int], str] | None = None) -> Grammar:
    """The same language, with a copy of `symbol` for each position, named `symbol_position`.

    `position(rule, i)` names the position of `rule.body[i]`. By default it is the role marked there
    (`NP@subject`; "other" if unmarked), or the rule's head if the symbol has no marked roles.
    """
    grammar = load_grammar(grammar)
    own = grammar.rules_for(symbol)
    marked = any(role for rule in grammar.rules for s, role in zip(rule.body, rule.roles, strict=True) if s == symbol)
    position = position or (lambda rule, i: (rule.roles[i] or "other") if marked else rule.head)
    sources = dict(grammar.sources)
    name = namer(grammar, "_", sources)
    copies = dict.fromkeys([symbol] if symbol == grammar.start else [])
    rules = []
    for rule in grammar.rules:
        if rule.head != symbol:
            body = tuple(name(symbol, position(rule, i)) if s == symbol else s for i, s in enumerate(rule.body))
            copies.update({str(new): None for new, old in zip(body, rule.body, strict=True) if new != old})
            rules.append(Rule(rule.head, body, roles=rule.roles))
    at = grammar.rules.index(own[0])
    rules[at:at] = [rule for copy in copies for rule in rewrite(own, {symbol: [copy]}, copy)]
    return build(rules, grammar.start, f"{grammar.name} ({symbol} split)", sources)


def family(grammar: GrammarLike, symbol: str, depth: int = 2) -> list[Grammar]:
    """The recursive, both and depth-limited grammars for one symbol, ready for `compare`."""
    grammar = load_grammar(grammar)
    variants = [add_shadow_rules(grammar, symbol), limit_depth(grammar, symbol, depth)]
    if not components(grammar.rules)[symbol]:
        warnings.warn(f"{symbol} is not recursive in {grammar.name}: there is nothing to limit", InputWarning, 2)
    return [grammar.named(f"{grammar.name} ({symbol} recursive)"), *variants]


def rename(grammar: Grammar, names: Mapping[str, str], name: str) -> Grammar:
    """Rename non-terminals. Two that get one name are merged."""
    choices = {old: [new] for old, new in names.items()}
    rules = [new for rule in grammar.rules for new in rewrite([rule], choices, names.get(rule.head))]
    sources: dict[str, frozenset[str]] = {}
    for old, symbols in grammar.sources.items():
        new = names.get(old, old)
        sources[new] = sources.get(new, frozenset()) | {names.get(symbol, symbol) for symbol in symbols}
    return build(rules, names.get(grammar.start, grammar.start), name, sources)


def rewrite(rules: Iterable[Rule], choices: Mapping[str, Sequence[str]], head: str | None = None) -> Iterator[Rule]:
    """Each rule with every combination of choices for its symbols, under a new head if one is given."""
    for rule in rules:
        options: list[Sequence[Symbol]] = [choices.get(s, [s]) if isinstance(s, str) else [s] for s in rule.body]
        yield from (Rule(head or rule.head, body, roles=rule.roles) for body in product(*options))


def build(rules: Iterable[Rule], start: str, name: str, sources: Sources | None = None) -> Grammar:
    """A grammar without weights or repeated rules."""
    unique = dict.fromkeys(Rule(rule.head, rule.body, roles=rule.roles) for rule in rules)
    if start not in {rule.head for rule in unique}:
        raise InputError("no sentence is left in this grammar", name)
    return Grammar(unique, start, name, sources=sources)


def namer(
    grammar: Grammar, mark: str = "^", record: dict[str, frozenset[str]] | None = None
) -> Callable[[str, object], str]:
    """Names like NP^1, with the mark repeated if they could clash with the grammar's own.

    Each name goes in `record`, with the symbols that it is a copy of.
    """
    taken = [*grammar.nonterminals, *grammar.terminals]
    glue = mark
    while any(other.startswith(head + glue) for head in grammar.nonterminals for other in taken):
        glue += mark

    def name(symbol: str, index: object) -> str:
        copy = f"{symbol}{glue}{index}"
        if record is not None:
            record[copy] = grammar._stands_for(symbol)
        return copy

    return name


def _divide(grammar: Grammar, symbol: str) -> tuple[list[Rule], list[Rule]]:
    """The symbol's rules that have it on their right, and those that do not."""
    rules = grammar.rules_for(symbol)
    if not useful(grammar.rules, symbol):
        raise InputError(f"{symbol} is unproductive: none of its rules ends in terminals", grammar.name)
    return [r for r in rules if symbol in r.body], [r for r in rules if symbol not in r.body]


def _is_indirect(grammar: Grammar, symbol: str) -> bool:
    return bool(components(grammar.rules)[symbol]) and all(symbol not in r.body for r in grammar.rules_for(symbol))


def _copy_cycle(grammar: Grammar, symbol: str, depth: int, level: Callable[[str, object], str]) -> list[Rule]:
    """The rules of the symbol's cycle, with `depth` more returns to the symbol allowed."""
    cycle = components(grammar.rules)[symbol]
    choices = {member: [level(member, depth)] for member in cycle}
    choices[symbol] = [level(symbol, depth - 1)] if depth else []
    return [rule for member in cycle for rule in rewrite(grammar.rules_for(member), choices, level(member, depth))]


def _replace(grammar: Grammar, symbol: str, own: list[Rule], choices: Mapping[str, Sequence[str]]) -> list[Rule]:
    """The grammar's rules, with `own` in place of the symbol's and `choices` applied to the rest."""
    at = grammar.rules.index(grammar.rules_for(symbol)[0])
    later = [rule for rule in grammar.rules[at:] if rule.head != symbol]
    return [*rewrite(grammar.rules[:at], choices), *own, *rewrite(later, choices)]
