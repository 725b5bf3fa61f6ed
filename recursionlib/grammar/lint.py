"""Things in a grammar that are legal but probably mistakes."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from recursionlib.grammar.graph import children_of, productive, reachable
from recursionlib.grammar.productions import (
    Rule,
    Symbol,
    Terminal,
    by_head,
    tags_of,
    with_terminals,
)

MOST_DOUBTS = 10  # the search for a likely intent is slow, and more warnings would not be read
# What linguists write in rules, but this notation would take for tags.
_SHORTHAND = {
    r"[({]\w.*|.*\w[)}]|[({*]|[)}][*+?]?|\(.+\)": "Only (X), with no space inside the parentheses and outside "
    "Johnson's notation, is shorthand: write each alternative out.",
    r"/": "Alternatives are separated by |.",
    r"/[/*].*": "A comment starts with #.",
    r".*\w[,;]|\+": "Symbols are separated by spaces alone.",
    r"-?\d*\.\d+(?:[eE][-+]?\d+)?|\d+[eE]-\d+|[\d.]+%": "A weight goes in square brackets.",
}


def doubts(written: Sequence[Rule], start: str) -> Iterator[tuple[int, str]]:
    """Rule indices and what is doubtful there. In `written`, only quoted symbols are `Terminal`s."""
    rules = with_terminals(written)
    first_rule: dict[str, int] = {}
    for index, rule in enumerate(rules):
        first_rule.setdefault(rule.head, index)
    reached = set(reachable(children_of(rules), start))
    finished = {rule.head for rule in productive(rules)}
    unreached = [head for head in first_rule if head not in reached]
    yield from _mistyped(written, rules, unreached[:MOST_DOUBTS])
    for head, index in first_rule.items():
        if head not in finished:
            yield (
                index,
                f"{head} is unproductive: none of its rules ends in terminals. Is one missing?",
            )
        elif head not in reached:
            near = likely(
                head,
                [s for s in (*first_rule, *tags_of(rules)) if s in reached or s not in first_rule],
            )
            intent = f"Did you mean {near}?" if near else f"Is a rule missing, or '%start {head}'?"
            yield index, f"{head} is unreachable from the start symbol {start}. {intent}"


def written_out(item: str, sign: str) -> str:
    """What to write for `item*`, `item+` or `item?`."""
    if sign == "?":
        return f"For an optional element, write ({item})"
    name = "_".join(item.upper().split()) + "_LIST"
    instead = f"({name})" if sign == "*" else name
    return f"{sign} would hide a recursion: write {instead} in its place, and add {name} -> {item} | {item} {name}"


def likely(symbol: str, candidates: Sequence[str]) -> str | None:
    """The candidate that `symbol` is most probably a slip for."""
    if not candidates:
        return None
    same_letters = [
        c
        for c in candidates
        if len(c) == len(symbol) and sorted(c.lower()) == sorted(symbol.lower())
    ]
    return next(iter(same_letters + get_close_matches(symbol, candidates, n=1, cutoff=0.6)), None)


def _mistyped(
    written: Sequence[Rule], rules: Sequence[Rule], unreached: list[str]
) -> Iterator[tuple[int, str]]:
    heads = by_head(rules)
    bare: dict[str, int] = {}
    for index, rule in enumerate(written):
        for symbol in rule.body:
            if isinstance(symbol, str) and symbol not in heads:
                bare.setdefault(symbol, index)
    capitals = {symbol for symbol in bare if symbol != symbol.lower()}
    # Capitals mean nothing in a grammar over Penn tags or over words.
    telling = all(head != head.lower() for head in heads) and 2 * len(capitals) <= len(
        tags_of(rules)
    )
    lexical = {s for rule in rules if len(rule.body) == 1 for s in rule.body}
    folded = {head.lower(): head for head in heads if len(head) > 1}
    corners: dict[Symbol, list[Symbol]] = {
        head: [rule.body[0] for rule in own] for head, own in heads.items()
    }
    shorthand = {re.compile(form): text for form, text in _SHORTHAND.items()}
    for symbol, index in bare.items():
        if repeated := re.fullmatch(r"(.*\w\$?)([*+?])", symbol):
            yield (
                index,
                f"{symbol} is read as a terminal. {written_out(*repeated.groups())}. If it is a tag, quote it.",
            )
            continue
        if advice := next(
            (text for form, text in shorthand.items() if form.fullmatch(symbol)), None
        ):
            yield index, f"{symbol} is read as a terminal. {advice} If it is a tag, quote it."
            continue
        twin = folded.get(symbol.lower())
        if twin and Terminal(symbol) in reachable(corners, twin):
            continue  # as in WH -> wh N
        odd = (
            telling
            and symbol in capitals
            and not (symbol.istitle() and Terminal(symbol) in lexical)
        )
        is_doubled_key = len(symbol) > 2 and symbol[-1] == symbol[-2] and symbol[:-1] in heads
        longer = [symbol[:-1]] if is_doubled_key else []
        near = twin or likely(symbol, unreached + longer)
        if odd or near:
            near = near or likely(symbol, list(heads))
            intent = f"Did you mean {near}?" if near else "Are its rules missing?"
            yield (
                index,
                f"{symbol} heads no rule, so it is read as a terminal. {intent} If it is a tag, quote it.",
            )
