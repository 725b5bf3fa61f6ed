"""The three kinds of noun phrase that the bundled grammars have."""

from recursionlib.errors import InputError, whole_number
from recursionlib.grammar.grammar import Grammar
from recursionlib.grammar.rewriting import Copies, rename
from recursionlib.grammar.shadows import limited, shadowed

KINDS = "RBD"  # recursive, both, depth-limited
UNSPLIT = ("R-CFG", "B-CFG", "N-CFG")  # the grammar of each kind


def vary(grammar: Grammar, kind: str, depth: int = 2, suffix: str = "") -> Grammar:
    """The grammar with that kind of NP. Its copies are named NN, N2, N3 and so on, with the suffix that NP has."""
    if kind == "R":
        return grammar
    depth = whole_number(depth, "the depth", 1)
    symbol, copies = f"NP{suffix}", Copies(grammar)
    names = {
        copies.name(symbol, level): f"N{level + 1 if level else 'N'}{suffix}"
        for level in range(depth)
    }
    if taken := set(names.values()) & set(grammar.nonterminals):
        raise InputError(
            f"the name {min(taken)} is needed for the derived grammars; rename it", grammar.name
        )
    return rename(
        shadowed(grammar, symbol) if kind == "B" else limited(grammar, symbol, depth), names
    )
