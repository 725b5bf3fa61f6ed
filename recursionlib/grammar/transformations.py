"""Transformations that change how a non-terminal recurses. Each gives a new, unweighted grammar."""

import warnings
from collections.abc import Callable, Mapping

from recursionlib.errors import InputWarning
from recursionlib.files import canonical
from recursionlib.grammar.grammar import Grammar
from recursionlib.grammar.graph import components
from recursionlib.grammar.lookup import GrammarLike, load_grammar
from recursionlib.grammar.rewriting import Copies, build, limited, rename, rewrite, shadowed
from recursionlib.grammar.rules import Rule


def add_shadow_rules(
    grammar: GrammarLike, symbol: str, *, inside: bool = True, outside: bool = True
) -> Grammar:
    """The same language, with a non-recursive shadow of `symbol`, named `symbol^0`.

    Each rule with the symbol on its right is joined by the same rule with the shadow: among the
    symbol's own rules if `inside`, and among all others if `outside`.
    """
    return shadowed(load_grammar(grammar), canonical(symbol), inside, outside)


def limit_depth(grammar: GrammarLike, symbol: str, depth: int) -> Grammar:
    """A subset of the language, in which `symbol` recurses at most `depth` times in a row.

    If the symbol is in its own rules (NP -> NP PP), those rules are limited, with shadow rules as
    in Table 1: that bounds *stacking*, and recursion by way of other symbols remains. If it
    recurses only by way of others (S -> NP VP, VP -> v S), the limit is on its *nesting*. The
    result's `note` says which.
    """
    return limited(load_grammar(grammar), canonical(symbol), depth)


def split_symbol(
    grammar: GrammarLike, symbol: str, position: Callable[[Rule, int], str] | None = None
) -> Grammar:
    """The same language, with a copy of `symbol` for each position, named `symbol_position`.

    `position(rule, i)` names the position of `rule.body[i]`. By default it is the role marked there
    (`NP@subject`; "other" if unmarked), or the rule's head if the symbol has no marked roles.
    """
    grammar = load_grammar(grammar)
    symbol = canonical(symbol)
    own = grammar.rules_for(symbol)
    if not position:
        position = _role_at if _has_roles(grammar, symbol) else _head_at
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


def _has_roles(grammar: Grammar, symbol: str) -> bool:
    for rule in grammar.rules:
        for item, role in zip(rule.body, rule.roles, strict=True):
            if role and item == symbol:
                return True
    return False


def _role_at(rule: Rule, i: int) -> str:
    return rule.roles[i] or "other"


def _head_at(rule: Rule, i: int) -> str:
    return rule.head


def rename_symbols(grammar: GrammarLike, names: Mapping[str, str]) -> Grammar:
    """The grammar with these non-terminals renamed. Two that get one name are merged."""
    grammar = load_grammar(grammar)
    for old in names:
        grammar.rules_for(old)  # refuses a name that heads no rule
    return rename(grammar, {canonical(old): canonical(new) for old, new in names.items()})


def family(grammar: GrammarLike, symbol: str, depth: int = 2) -> list[Grammar]:
    """The recursive, both and depth-limited grammars for one symbol, ready for `compare`.

    The last one's `note` says what is bounded.
    """
    grammar = load_grammar(grammar)
    symbol = canonical(symbol)
    recursive = grammar.named(f"{grammar.name} ({symbol} recursive)")
    both = add_shadow_rules(grammar, symbol)
    depth_limited = limit_depth(grammar, symbol, depth)
    if not components(grammar.rules)[symbol]:
        message = f"{symbol} is not recursive in {grammar.name}: there is nothing to limit"
        warnings.warn(message, InputWarning, stacklevel=2)
    return [recursive, both, depth_limited]
