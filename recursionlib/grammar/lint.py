"""Things in a grammar that are legal but probably mistakes."""

import re
from collections.abc import Container, Iterator, Sequence

from recursionlib.errors import nearest_name
from recursionlib.grammar.graph import children_of, productive, reachable
from recursionlib.grammar.rules import Fault, Rule, Symbol, Terminal, by_head, tags_of

MOST_WARNINGS = 10  # the search for what was meant is slow, and more would not be read

# What linguists write in rules, but this notation would take for tags.
_REPEATED = re.compile(r"(?P<item>.*\w\$?)(?P<sign>[*+?])")  # adj*, PRP$?
_BRACKETED = re.compile(
    r"""
      [({] \w .* | .* \w [)}]      # a word with a bracket at one end
    | [({*] | [)}] [*+?]?          # a bracket or star alone
    | \( .+ \)
    """,
    re.VERBOSE,
)
_FRACTION = re.compile(r"-?\d*\.\d+(?:[eE][-+]?\d+)?|\d+[eE]-\d+|[\d.]+%")  # 0.3, 1e-5, 30%
_ADVICE = {
    _BRACKETED: (
        "Only (X), with no space inside the parentheses and outside Johnson's notation, "
        "is shorthand: write each alternative out."
    ),
    re.compile(r"/"): "Alternatives are separated by |.",
    re.compile(r"/[/*].*"): "A comment starts with #.",  # not with // or /*
    re.compile(r".*\w[,;]|\+"): "Symbols are separated by spaces alone.",  # det, n or det + n
    _FRACTION: "A weight goes in square brackets.",
}
_QUOTE_IT = "If it is a tag, quote it."


def likely_slips(written: Sequence[Rule], rules: Sequence[Rule], start: str) -> Iterator[Fault]:
    """Terminals that were probably not meant as such, and non-terminals that are of no use.

    `written` has the `rules` as they were typed, with only the quoted symbols as `Terminal`s.
    """
    first_rule: dict[str, int] = {}
    for index, rule in enumerate(rules):
        first_rule.setdefault(rule.head, index)
    reached = set(reachable(children_of(rules), start))
    unreached = [head for head in first_rule if head not in reached]
    yield from _unintended_terminals(written, rules, unreached[:MOST_WARNINGS])

    productive_heads = {rule.head for rule in productive(rules)}
    for head, index in first_rule.items():
        if head not in productive_heads:
            cause = f"{head} is unproductive: none of its rules ends in terminals. Is one missing?"
            yield Fault(index, cause)
        elif head not in reached:
            names = [*first_rule, *tags_of(rules)]
            in_use = [name for name in names if name in reached or name not in first_rule]
            question = f"Is a rule missing, or '%start {head}'?"
            if meant := _what_was_meant(head, in_use):
                question = f"Did you mean {meant}?"
            yield Fault(index, f"{head} is unreachable from the start symbol {start}. {question}")


def advice_on_repetition(item: str, sign: str) -> str:
    """What to write for `item*`, `item+` or `item?`."""
    if sign == "?":
        return f"For an optional element, write ({item})"
    name = "_".join(item.upper().split()) + "_LIST"
    instead = f"({name})" if sign == "*" else name
    return (
        f"{sign} would hide a recursion: write {instead} in its place, "
        f"and add {name} -> {item} | {item} {name}"
    )


def _unintended_terminals(
    written: Sequence[Rule], rules: Sequence[Rule], unreached: list[str]
) -> Iterator[Fault]:
    """The unquoted terminals that look like shorthand, or like a mistyped non-terminal."""
    heads = by_head(rules)
    unquoted = _unquoted_terminals(written, heads)
    oddly_capitalized = _oddly_capitalized(list(unquoted), rules)
    by_lower_case = {head.lower(): head for head in heads if len(head) > 1}
    left_corners: dict[Symbol, list[Symbol]] = {
        head: [rule.body[0] for rule in own] for head, own in heads.items()
    }
    for symbol, index in unquoted.items():
        if advice := _advice_on_shorthand(symbol):
            yield Fault(index, f"{symbol} is read as a terminal. {advice} {_QUOTE_IT}")
            continue
        meant = by_lower_case.get(symbol.lower())
        if meant and Terminal(symbol) in reachable(left_corners, meant):
            continue  # a phrase is named after its first word, as in WH -> wh N
        if not meant:
            suspects = list(unreached)
            if _ends_in_doubled_letter(symbol) and symbol[:-1] in heads:
                suspects.append(symbol[:-1])
            meant = _what_was_meant(symbol, suspects)
        if not meant:
            if symbol not in oddly_capitalized:
                continue
            meant = _what_was_meant(symbol, list(heads))
        question = f"Did you mean {meant}?" if meant else "Are its rules missing?"
        cause = f"{symbol} heads no rule, so it is read as a terminal. {question} {_QUOTE_IT}"
        yield Fault(index, cause)


def _unquoted_terminals(written: Sequence[Rule], heads: Container[str]) -> dict[str, int]:
    """Each symbol that is a terminal only because it heads no rule, and the first rule with it."""
    first_use: dict[str, int] = {}
    for index, rule in enumerate(written):
        for symbol in rule.body:
            if isinstance(symbol, str) and symbol not in heads:
                first_use.setdefault(symbol, index)
    return first_use


def _oddly_capitalized(tags: list[str], rules: Sequence[Rule]) -> set[str]:
    """The tags that have capitals, in a grammar where capitals are the mark of a non-terminal."""
    capitalized = {tag for tag in tags if tag != tag.lower()}
    heads_are_capitalized = all(rule.head != rule.head.lower() for rule in rules)
    most_tags_are_too = len(capitalized) > len(tags_of(rules)) / 2  # as Penn's are
    if not heads_are_capitalized or most_tags_are_too:
        return set()
    alone_in_a_rule = {rule.body[0] for rule in rules if len(rule.body) == 1}
    proper_names = {tag for tag in tags if tag.istitle() and Terminal(tag) in alone_in_a_rule}
    return capitalized - proper_names


def _advice_on_shorthand(symbol: str) -> str | None:
    if match := _REPEATED.fullmatch(symbol):
        return advice_on_repetition(match["item"], match["sign"]) + "."
    for pattern, advice in _ADVICE.items():
        if pattern.fullmatch(symbol):
            return advice
    return None


def _ends_in_doubled_letter(symbol: str) -> bool:
    """NPP does, but NN and PP are too short to be taken for a key struck twice."""
    return len(symbol) > 2 and symbol[-1] == symbol[-2]


def _what_was_meant(symbol: str, candidates: Sequence[str]) -> str | None:
    """The candidate with the same letters in another order or case, or else the nearest."""
    if not candidates:
        return None
    letters = sorted(symbol.lower())
    for candidate in candidates:
        if len(candidate) == len(symbol) and sorted(candidate.lower()) == letters:
            return candidate
    # Case sets tags apart from non-terminals: n is no slip for NP.
    return nearest_name(symbol, candidates, match_case=True)
