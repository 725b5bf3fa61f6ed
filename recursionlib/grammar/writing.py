"""Grammars written as text, in the paper's notation, NLTK's or Johnson's."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from recursionlib.errors import InputError
from recursionlib.grammar.lint import likely_slips
from recursionlib.grammar.reading import EMPTY, Reading
from recursionlib.grammar.rules import (
    Rule,
    Symbol,
    Terminal,
    by_head,
    probabilities_of,
    tags_of,
)
from recursionlib.grammar.scanning import ARROW, CURLY_QUOTED

_ORDINARY_NAME = re.compile(rf"(?!{EMPTY.pattern})[A-Za-z][\w:^]*", re.ASCII)  # NP^1, pro:sub
_NLTK_NONTERMINAL = re.compile(r"[\w/][\w/^<>-]*")
_UNFIT_FOR_A_FILE = re.compile("[\0\ud800-\udfff]")  # a null, or half of a surrogate pair
_NEEDS_QUOTES = re.compile(
    rf"""
      ^$ | ^(?:{EMPTY.pattern})$          # nothing, or a sign for nothing
    | [\s|\#\[\]@\\] | {ARROW}            # what has a meaning in a rule
    | ^['"] | {CURLY_QUOTED}              # what looks quoted already
    """,
    re.VERBOSE,
)


def write_rules(rules: Sequence[Rule], start: str, notation: str, source: str) -> str:
    """Text that reads back as these rules, or else an error that names what cannot be spelled."""
    if notation not in _WRITERS:
        raise InputError(f"unknown notation {notation!r}; choose from {', '.join(_WRITERS)}")
    if text := _faithful_text(rules, start, notation):
        return text
    cause = f"the {notation} notation cannot spell {_unspellable(rules, notation)}"
    raise InputError(f"{cause}; rename it, or try another notation", source)


def show_rules(rules: Sequence[Rule], start: str, notation: str = "paper") -> str:
    """Text for people, which may not read back."""
    lines = _WRITERS[notation](rules, start)
    return "".join(f"{line}\n" for line in lines)


def _faithful_text(rules: Sequence[Rule], start: str, notation: str) -> str | None:
    """The text, if the reader gives the same rules back from it.

    It is put to the test, since no list of troublesome symbols would be complete.
    """
    if notation == "nltk" and not all(map(_NLTK_NONTERMINAL.fullmatch, by_head(rules))):
        return None
    text = show_rules(rules, start, notation)
    if _is_ordinary(rules):
        return text
    if _UNFIT_FOR_A_FILE.search(text):
        return None
    try:
        back = Reading(text, "")
    except InputError:
        return None
    if back.start != start or set(back.rules) != set(rules):
        return None
    if notation == "paper" and _roles_by_rule(back.rules) != _roles_by_rule(rules):
        return None
    return text


def _is_ordinary(rules: Sequence[Rule]) -> bool:
    """Whether the names and roles are so ordinary that their text needs no test."""
    names = [*by_head(rules), *tags_of(rules)]
    for rule in rules:
        if not any(rule.roles):
            continue
        for symbol, role in zip(rule.body, rule.roles, strict=True):
            if role and isinstance(symbol, Terminal):
                return False
            if role:
                names.append(role)
    return all(map(_ORDINARY_NAME.fullmatch, names))


def _roles_by_rule(rules: Sequence[Rule]) -> dict[Rule, tuple[str, ...]]:
    return {rule: tuple(rule.roles) for rule in rules}


def _unspellable(rules: Sequence[Rule], notation: str) -> str:
    """Find the symbol that is to blame, by writing each in a grammar of one rule."""
    for head in by_head(rules):
        if not _faithful_text([Rule(head, (head, Terminal("a")))], head, notation):
            return f"the non-terminal {head}"
    for tag in tags_of(rules):
        if not _faithful_text([Rule("S", (Terminal(tag),))], "S", notation):
            return f"the terminal {tag!r}"
    return "a symbol or role"


def _paper(rules: Sequence[Rule], start: str) -> Iterator[str]:
    yield f"%start {start}"
    # The terminals are all quoted or all bare: bare only if that reads back with no warning.
    bare = _needing_no_quotes(rules)
    if len(bare) < len(tags_of(rules)) or _would_warn_unquoted(rules, start):
        bare = set()
    for head, own in by_head(rules).items():
        opening = f"{head} ->"
        for rule in own:
            yield f"{opening} {_paper_alternative(rule, bare)}"
            opening = "|".rjust(len(opening))


def _paper_alternative(rule: Rule, bare: set[str]) -> str:
    items = []
    for symbol, role in zip(rule.body, rule.roles, strict=True):
        item = _spell(symbol, bare)
        if role:
            item += f"@{role}"
        items.append(item)
    if rule.weight is not None:
        items.append(f"[{rule.weight!r}]")
    return " ".join(items)


def _would_warn_unquoted(rules: Sequence[Rule], start: str) -> bool:
    unquoted = [Rule(rule.head, tuple(map(str, rule.body))) for rule in rules]
    return any(likely_slips(unquoted, rules, start))


def _nltk(rules: Sequence[Rule], start: str) -> Iterator[str]:
    yield f"%start {start}"
    is_weighted = any(rule.weight is not None for rule in rules)
    for rule, probability in zip(rules, probabilities_of(rules), strict=True):
        body = " ".join(_spell(symbol, bare=set()) for symbol in rule.body)
        if is_weighted:
            body += f" [{Decimal(repr(probability)):f}]"  # NLTK reads no exponents
        yield f"{rule.head} -> {body}"


def _johnson(rules: Sequence[Rule], start: str) -> Iterator[str]:
    """This notation has no %start, so the start symbol's rules come first."""
    bare = _needing_no_quotes(rules)
    # Neither kind of quote can enclose a tag that has both, but here it may read back bare.
    bare |= {tag for tag in tags_of(rules) if "'" in tag and '"' in tag}
    ordered = [rule for rule in rules if rule.head == start]
    ordered += [rule for rule in rules if rule.head != start]
    for rule, probability in zip(ordered, probabilities_of(ordered), strict=True):
        body = " ".join(_spell(symbol, bare) for symbol in rule.body)
        yield f"{probability!r} {rule.head} --> {body}"


def _needing_no_quotes(rules: Sequence[Rule]) -> set[str]:
    """The tags that read back as themselves without quotes."""
    heads = by_head(rules)
    return {tag for tag in tags_of(rules) if tag not in heads and not _NEEDS_QUOTES.search(tag)}


def _spell(symbol: Symbol, bare: set[str]) -> str:
    """The symbol's text, which is in quotes if it is a terminal and not one of the `bare` tags."""
    if isinstance(symbol, str) or symbol.tag in bare:
        return str(symbol)
    if "'" in symbol.tag:
        return f'"{symbol}"'
    return f"'{symbol}'"


_WRITERS = {"paper": _paper, "nltk": _nltk, "johnson": _johnson}
