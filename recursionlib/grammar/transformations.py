"""Transformations of a grammar at one of its non-terminals. Each gives a new grammar.

Seeded results rest on the order of the rules that these make.
"""

import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod

from recursionlib.grammar.grammar import Bound, Grammar
from recursionlib.grammar.graph import components, useful
from recursionlib.grammar.rewriting import Choices, Copies, build, rename, rewrite
from recursionlib.grammar.rules import Rule, Symbol, check_growth, with_weight
from recursionlib.plumbing.errors import InputError, InputWarning, whole_number
from recursionlib.plumbing.files import canonical


def add_shadow_rules(
    grammar: Grammar, symbol: str, *, inside: bool = True, outside: bool = True
) -> Grammar:
    """The same language, with a non-recursive shadow of `symbol`, named `symbol^0`.

    Each rule with the symbol on its right is joined by the same rule with the shadow: among the
    symbol's own rules if `inside`, and among all others if `outside`.
    """
    symbol = _productive(grammar, symbol)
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


def limit_depth(grammar: Grammar, symbol: str, depth: int) -> Grammar:
    """A subset of the language, in which `symbol` recurses at most `depth` times in a row.

    If the symbol is in its own rules (NP -> NP PP), those rules are limited, with shadow rules as
    in Table 1: that bounds *stacking*, and recursion by way of other symbols remains. If it
    recurses only by way of others (S -> NP VP, VP -> v S), the limit is on its *nesting*. The
    result's `note` says which.
    """
    depth = whole_number(depth, "the depth", 1)
    symbol = _productive(grammar, symbol)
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


def _productive(grammar: Grammar, symbol: str) -> str:
    """The symbol as the grammar spells it, or an error unless it can derive some tags."""
    symbol = grammar.rules_for(symbol)[0].head
    if not useful(grammar.rules, symbol):
        cause = f"{symbol} is unproductive: none of its rules ends in terminals"
        raise InputError(cause, grammar.name)
    return symbol


def _measure(grammar: Grammar, symbol: str) -> str:
    """How the symbol recurs: by "stacking" in its own rules, by "nesting" in others', or not."""
    if any(symbol in rule.body for rule in grammar.rules_for(symbol)):
        return "stacking"
    return "nesting" if components(grammar.rules)[symbol] else ""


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
    # At level 0 there is no choice, which drops each rule that returns.
    choices[symbol] = [copies.name(symbol, level - 1)] if level > 0 else []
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


def split_symbol(
    grammar: Grammar, symbol: str, position: Callable[[Rule, int], str] | None = None
) -> Grammar:
    """The same language, with a copy of `symbol` for each position, named `symbol_position`.

    `position(rule, i)` names the position of `rule.body[i]`. By default it is the role marked there
    (`NP@subject`; "other" if unmarked), or the rule's head if the symbol has no marked roles.
    """
    symbol = canonical(symbol)
    own = grammar.rules_for(symbol)
    uses = (use for rule in grammar.rules for use in zip(rule.body, rule.roles, strict=True))
    has_roles = any(item == symbol and role for item, role in uses)

    def by_default(rule: Rule, i: int) -> str:
        return (rule.roles[i] or "other") if has_roles else rule.head

    position = position or by_default
    copies = Copies(grammar, "_")
    needed = [symbol] if symbol == grammar.start else []
    others = []
    for rule in grammar.rules:
        if rule.head == symbol:
            continue
        body = list(rule.body)
        for i, item in enumerate(rule.body):
            if item == symbol:
                copy = copies.name(symbol, position(rule, i))
                body[i] = copy
                needed.append(copy)
        others.append(Rule(rule.head, tuple(body), roles=rule.roles))
    copied: list[Rule] = []
    for copy in dict.fromkeys(needed):
        copied += rewrite(own, {symbol: [copy]}, head=copy)
    # The copies take the place of the symbol's original rules, where the first of those stood.
    place = grammar.rules.index(own[0])
    rules = others[:place] + copied + others[place:]
    return build(rules, grammar.start, f"{grammar.name} ({symbol} split)", copies.sources)


def inline(grammar: Grammar, *symbols: str) -> Grammar:
    """The same language, with each of these symbols written out wherever it stood.

    Weights are multiplied through, and rules that coincide are merged, so every sentence keeps its
    probability. The symbols that remain keep their roles.
    """
    if not all(isinstance(symbol, str) for symbol in symbols):
        raise InputError('give each symbol as an argument, as in inline(grammar, "A", "B")')
    weighted = grammar.with_weights(grammar.probabilities)
    inlined = [rule for symbol in symbols for rule in weighted.rules_for(symbol)]
    ways: dict[Symbol, list[Rule]] = {}  # of writing each symbol out
    for symbol, cycle in components(inlined).items():  # each comes after those in its rules
        if symbol == grammar.start:
            raise InputError(f"{symbol} cannot be inlined: it is the start symbol", grammar.name)
        if cycle:
            cause = f"{' and '.join(cycle)} cannot be inlined: {symbol} would be in its own rules"
            raise InputError(cause, grammar.name)
        ways[symbol] = _written_out(weighted.rules_for(symbol), ways)

    kept = [rule for rule in weighted.rules if rule.head not in ways]
    merged: dict[Rule, Rule] = {}
    for rule in _written_out(kept, ways):
        earlier = merged.get(rule, with_weight(rule, 0))
        if earlier.roles != rule.roles:
            cause = f"inlining gives the rule {rule} twice, with different roles; mark it alike"
            raise InputError(cause, grammar.name)
        merged[rule] = with_weight(rule, _weight(earlier) + _weight(rule))
    names = ", ".join(dict.fromkeys(rule.head for rule in inlined))
    name = f"{grammar.name} ({names} inlined)" if symbols else grammar.name
    return Grammar(merged.values(), grammar.start, name, None, grammar.sources, grammar.bounds)


def _written_out(rules: Sequence[Rule], ways: Mapping[Symbol, list[Rule]]) -> list[Rule]:
    """The rules, with every combination of the `ways` to write out their symbols."""
    written: list[Rule] = []
    for rule in rules:
        options = []
        for symbol, role in zip(rule.body, rule.roles, strict=True):
            as_it_stands = Rule(rule.head, (symbol,), 1, (role,))
            options.append(ways.get(symbol, [as_it_stands]))
        total = len(written) + prod(map(len, options))
        check_growth(total - len(rules), f"inlining multiplies the rule {rule}")
        for parts in product(*options):
            body = tuple(symbol for part in parts for symbol in part.body)
            roles = tuple(role for part in parts for role in part.roles)
            written.append(Rule(rule.head, body, prod(map(_weight, [rule, *parts])), roles))
    return written


def _weight(rule: Rule) -> float:
    return rule.weight or 0.0


def rename_symbols(grammar: Grammar, names: Mapping[str, str]) -> Grammar:
    """The grammar with these non-terminals renamed. Two that get one name are merged."""
    checked = {grammar.rules_for(old)[0].head: canonical(new) for old, new in names.items()}
    return rename(grammar, checked)


def family(grammar: Grammar, symbol: str, depth: int = 2) -> list[Grammar]:
    """The recursive, both and depth-limited grammars for one symbol, ready for `compare`.

    The last one's `note` says what is bounded.
    """
    symbol = _productive(grammar, symbol)
    if not components(grammar.rules)[symbol]:
        message = f"{symbol} is not recursive in {grammar.name}: there is nothing to limit"
        warnings.warn(message, InputWarning, stacklevel=3)
    recursive = grammar.named(f"{grammar.name} ({symbol} recursive)")
    return [recursive, add_shadow_rules(grammar, symbol), limit_depth(grammar, symbol, depth)]
