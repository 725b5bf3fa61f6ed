"""What a limit on depth bounds, and which recursion it leaves."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from recursionlib.grammar.graph import components
from recursionlib.grammar.productions import Rule


class Bound(NamedTuple):
    symbol: str
    depth: int
    measure: str  # "stacking" or "nesting"; empty if the symbol was not recursive


def describe(
    bounds: Sequence[Bound], rules: Sequence[Rule], stands_for: Callable[[str], frozenset[str]]
) -> str:
    component = components(rules)
    recursive = [head for head in dict.fromkeys(rule.head for rule in rules) if component[head]]
    sentences = []
    for symbol, depth, measure in bounds:
        if not measure:
            sentences.append(f"{symbol} is not recursive, so nothing in it is bounded.")
        elif measure == "stacking" and any(symbol in stands_for(head) for head in recursive):
            sentences.append(
                f"The stacking of {symbol} is bounded at {depth}, but its nesting is not."
            )
        else:
            sentences.append(f"The {measure} of {symbol} is bounded at {depth}.")
    named = ", ".join(recursive[:8]) + (
        f" and {len(recursive) - 8:,} more" if len(recursive) > 8 else ""
    )
    return " ".join(
        [
            *sentences,
            f"Recursion remains through {named}." if recursive else "No recursion remains.",
        ]
    )
