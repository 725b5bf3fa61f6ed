"""Grammars written as text, in the paper's notation, NLTK's or Johnson's."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from recursionlib.errors import InputError
from recursionlib.grammar.lint import doubts
from recursionlib.grammar.notation import EMPTY, Reading
from recursionlib.grammar.productions import (
    Rule,
    Symbol,
    Terminal,
    by_head,
    probabilities_of,
    tags_of,
    with_terminals,
)
from recursionlib.grammar.scanning import ARROW, CURLY

_PLAIN = re.compile(rf"(?!{EMPTY.pattern})[A-Za-z][\w:^]*", re.ASCII)  # safe without reading back


def write_rules(rules: Sequence[Rule], start: str, notation: str, source: str) -> str:
    """Text that reads back as these rules, or else an error."""
    if notation not in _WRITERS:
        raise InputError(f"unknown notation {notation!r}; choose from {', '.join(_WRITERS)}")
    if text := _checked(rules, start, notation):
        return text
    trials = {
        f"the non-terminal {head}": Rule(head, (head, Terminal("a"))) for head in by_head(rules)
    }
    trials |= {f"the terminal {tag!r}": Rule("S", (Terminal(tag),)) for tag in tags_of(rules)}
    odd = next(
        (name for name, rule in trials.items() if not _checked([rule], rule.head, notation)),
        "a symbol or role",
    )
    raise InputError(
        f"the {notation} notation cannot spell {odd}; rename it, or try another notation", source
    )


def show_rules(rules: Sequence[Rule], start: str, notation: str = "paper") -> str:
    """Text for people, which may not read back."""
    return "".join(f"{line}\n" for line in _WRITERS[notation](rules, start))


def _checked(rules: Sequence[Rule], start: str, notation: str) -> str | None:
    """The text, if the reader gives the same rules back: no list of odd symbols would be complete."""
    if notation == "nltk" and not all(
        re.fullmatch(r"[\w/][\w/^<>-]*", head) for head in by_head(rules)
    ):
        return None
    text = show_rules(rules, start, notation)
    marked = [
        (s, role)
        for rule in rules
        if any(rule.roles)
        for s, role in zip(rule.body, rule.roles, strict=True)
    ]
    names = (
        *by_head(rules),
        *tags_of(rules),
        *(role if isinstance(s, str) else "@" for s, role in marked if role),
    )
    if all(map(_PLAIN.fullmatch, names)):
        return text
    try:
        back = Reading(text, "")
    except InputError:
        return None

    def content(rules: Sequence[Rule]) -> set[object]:
        return {(rule, notation == "paper" and tuple(rule.roles)) for rule in rules}

    fits_a_file = not re.search("[\0\ud800-\udfff]", text)
    return (
        text
        if fits_a_file
        and (back.start, content(with_terminals(back.rules))) == (start, content(rules))
        else None
    )


def _paper(rules: Sequence[Rule], start: str) -> Iterator[str]:
    yield f"%start {start}"
    bare = _spellable(rules)
    unquoted = [Rule(rule.head, tuple(map(str, rule.body))) for rule in rules]
    if len(bare) < len(tags_of(rules)) or any(doubts(unquoted, start)):
        bare = set()
    for head, own in by_head(rules).items():
        for i, rule in enumerate(own):
            items = (
                _spell(s, bare) + (role and f"@{role}")
                for s, role in zip(rule.body, rule.roles, strict=True)
            )
            weight = "" if rule.weight is None else f" [{rule.weight!r}]"
            yield f"{' ' * len(head) + '  |' if i else head + ' ->'} {' '.join(items)}{weight}"


def _nltk(rules: Sequence[Rule], start: str) -> Iterator[str]:
    yield f"%start {start}"
    weighted = any(rule.weight is not None for rule in rules)
    for rule, probability in zip(rules, probabilities_of(rules), strict=True):
        # NLTK reads no exponents.
        weight = f" [{Decimal(repr(probability)):f}]" if weighted else ""
        yield f"{rule.head} -> {' '.join(_spell(s, set()) for s in rule.body)}{weight}"


def _johnson(rules: Sequence[Rule], start: str) -> Iterator[str]:
    bare = _spellable(rules)
    weighted = zip(rules, probabilities_of(rules), strict=True)
    for rule, probability in sorted(weighted, key=lambda pair: pair[0].head != start):
        yield f"{probability!r} {rule.head} --> {' '.join(_spell(s, bare) for s in rule.body)}"


def _spellable(rules: Sequence[Rule]) -> set[str]:
    """The terminals that read back as themselves without quotes."""
    odd = re.compile(rf"""^$|[\s|#\[\]@\\]|^(?:{EMPTY.pattern})$|^['"]|{CURLY}|{ARROW}""")
    heads = by_head(rules)
    return {tag for tag in tags_of(rules) if tag not in heads and not odd.search(tag)}


def _spell(symbol: Symbol, bare: set[str]) -> str:
    if isinstance(symbol, str) or symbol.tag in bare:
        return str(symbol)
    return f'"{symbol}"' if "'" in symbol.tag else f"'{symbol}'"


_WRITERS = {"paper": _paper, "nltk": _nltk, "johnson": _johnson}
