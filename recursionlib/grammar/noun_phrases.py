"""The three kinds of noun phrase that the bundled grammars have."""

from recursionlib.errors import InputError, whole_number
from recursionlib.grammar.grammar import Grammar
from recursionlib.grammar.rewriting import Copies, limited, rename, shadowed

KINDS = "RBD"  # recursive, both, depth-limited
UNSPLIT = ("R-CFG", "B-CFG", "N-CFG")  # the grammar of each kind


def vary(grammar: Grammar, kind: str, depth: int = 2, suffix: str = "") -> Grammar:
    """The grammar with that kind of NP, where NP's name ends in `suffix`.

    The copies get the paper's names, with the same suffix: NN for the shadow, and N2, N3 and so on
    for the levels above it.
    """
    if kind == "R":
        return grammar
    depth = whole_number(depth, "the depth", 1)
    symbol = f"NP{suffix}"
    copies = Copies(grammar)
    names = {copies.name(symbol, 0): f"NN{suffix}"}
    for level in range(1, depth):
        names[copies.name(symbol, level)] = f"N{level + 1}{suffix}"
    taken = set(names.values()) & set(grammar.nonterminals)
    if taken:
        cause = f"the name {min(taken)} is needed for the derived grammars; rename it"
        raise InputError(cause, grammar.name)
    if kind == "B":
        return rename(shadowed(grammar, symbol), names)
    return rename(limited(grammar, symbol, depth), names)
