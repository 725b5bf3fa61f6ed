"""Transformations that change how one non-terminal recurses. Each returns a new grammar, without weights."""

import warnings
from collections.abc import Callable, Mapping

from recursionlib.errors import InputWarning
from recursionlib.files import canonical
from recursionlib.grammar.grammar import Grammar
from recursionlib.grammar.graph import components
from recursionlib.grammar.lookup import GrammarLike, load_grammar
from recursionlib.grammar.productions import Rule
from recursionlib.grammar.rewriting import Copies, build, rename, rewrite
from recursionlib.grammar.shadows import limited, shadowed


def add_shadow_rules(
    grammar: GrammarLike, symbol: str, *, inside: bool = True, outside: bool = True
) -> Grammar:
    """The same language, with a non-recursive shadow of `symbol`, named `symbol^0`.

    Each rule with the symbol on its right is joined by the same rule with the shadow: among the symbol's own
    rules if `inside`, and among all others if `outside`.
    """
    return shadowed(load_grammar(grammar), canonical(symbol), inside, outside)


def limit_depth(grammar: GrammarLike, symbol: str, depth: int) -> Grammar:
    """A subset of the language, in which `symbol` recurses at most `depth` times in a row.

    If the symbol is in its own rules (NP -> NP PP), those rules are limited, with shadow rules as in Table 1:
    that bounds *stacking*, and recursion by way of other symbols remains. If it recurses only by way of
    others (S -> NP VP, VP -> v S), the limit is on its *nesting*. The result's `note` says which.
    """
    return limited(load_grammar(grammar), canonical(symbol), depth)


def split_symbol(
    grammar: GrammarLike, symbol: str, position: Callable[[Rule, int], str] | None = None
) -> Grammar:
    """The same language, with a copy of `symbol` for each position, named `symbol_position`.

    `position(rule, i)` names the position of `rule.body[i]`. By default it is the role marked there
    (`NP@subject`; "other" if unmarked), or the rule's head if the symbol has no marked roles.
    """
    grammar, symbol = load_grammar(grammar), canonical(symbol)
    own = grammar.rules_for(symbol)
    marked = any(
        role
        for rule in grammar.rules
        for s, role in zip(rule.body, rule.roles, strict=True)
        if s == symbol
    )
    position = position or (lambda rule, i: (rule.roles[i] or "other") if marked else rule.head)
    copies = Copies(grammar, "_")
    needed = dict.fromkeys([symbol] if symbol == grammar.start else [])
    rules = []
    for rule in grammar.rules:
        if rule.head != symbol:
            places = {
                i: copies.name(symbol, position(rule, i))
                for i, s in enumerate(rule.body)
                if s == symbol
            }
            needed |= dict.fromkeys(places.values())
            rules.append(
                Rule(
                    rule.head,
                    tuple(places.get(i, s) for i, s in enumerate(rule.body)),
                    roles=rule.roles,
                )
            )
    at = grammar.rules.index(own[0])
    rules[at:at] = [rule for copy in needed for rule in rewrite(own, {symbol: [copy]}, copy)]
    return build(rules, grammar.start, f"{grammar.name} ({symbol} split)", copies.sources)


def rename_symbols(grammar: GrammarLike, names: Mapping[str, str]) -> Grammar:
    """The grammar with these non-terminals renamed. Two that get one name are merged."""
    grammar = load_grammar(grammar)
    for old in names:
        grammar.rules_for(old)  # refuses a name that heads no rule
    return rename(grammar, {canonical(old): canonical(new) for old, new in names.items()})


def family(grammar: GrammarLike, symbol: str, depth: int = 2) -> list[Grammar]:
    """The recursive, both and depth-limited grammars for one symbol, ready for `compare`. See the last one's `note`."""
    grammar, symbol = load_grammar(grammar), canonical(symbol)
    variants = [add_shadow_rules(grammar, symbol), limit_depth(grammar, symbol, depth)]
    if not components(grammar.rules)[symbol]:
        warnings.warn(
            f"{symbol} is not recursive in {grammar.name}: there is nothing to limit",
            InputWarning,
            2,
        )
    return [grammar.named(f"{grammar.name} ({symbol} recursive)"), *variants]
