"""A grammar's text, cut into statements of tokens. Johnson's notation is cut differently from the others."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
ARROW = "-->|[-\N{EN DASH}\N{EM DASH}]>|→|⟶"  # word processors turn -- into a dash
CURLY = "\u2018[^\u2019\\s]+\u2019|\u201c[^\u201d\\s]+\u201d"  # and straight quotes into these
_TOKEN = re.compile(
    rf"""(?P<comment>\#.*) | (?P<arrow>{ARROW}) | (?P<bar>\|) | \[\s*(?P<weight>{NUMBER})\s*\]
    | (?P<quoted>'[^'\s][^']*'(?=[\s|\#\['"]|$) | "[^"]+" | {CURLY}) | (?P<more>\\\s*$)
    | (?P<bare>(?:(?!{ARROW})[^\s|\#\[\]])+) | (?P<stray>\[[^\]]*\]|\S)""",
    re.VERBOSE,
)
_JOHNSON_LINE = re.compile(
    rf"\s*(?P<numbers>(?:{NUMBER}\s+){{1,2}}|(?!#))(?P<head>\S+)\s+-->\s(?P<body>.*)"
)
_JOHNSON_WORD = re.compile(
    rf"""(?: (?P<arrow>{ARROW}) | (?P<bar>\|) | \[(?P<weight>{NUMBER})\] | (?P<more>\\\s*$)
    | (?P<quoted>'[^'\s][^']*' | "(?:[^"\s]|\s[^"]*')[^"]*" | {CURLY}) | (?P<bare>\S+) )(?!\S)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str  # a group of _TOKEN; or "word", a symbol of Johnson's, in which no sign is shorthand
    text: str
    line: int


def statements(lines: Sequence[str], doubts: dict[str, int]) -> Iterator[list[Token]]:
    """The tokens of each line, with those of the lines that continue it. `doubts` gets what can be read two ways."""
    statement: list[Token] = []
    for tokens in filter(None, _scan(lines, doubts)):
        if statement and statement[-1].kind == "more":
            statement.pop()
        elif statement:
            at_bar = "bar" in (statement[-1].kind, tokens[0].kind)
            if not at_bar or any(
                token.kind == "arrow" or token.text == "%start" for token in tokens
            ):
                yield statement
                statement = []
        statement += tokens
    if statement:
        yield statement


def _scan(lines: Sequence[str], doubts: dict[str, int]) -> Iterator[list[Token]]:
    matches = [_JOHNSON_LINE.match(line) for line in lines]
    heads = {match["head"] for match in matches if match}
    is_johnson = any(match["numbers"] for match in matches if match)
    for number, (line, match) in enumerate(zip(lines, matches, strict=True), 1):
        if match and is_johnson:
            left = [
                Token("word", word, number) for word in (*match["numbers"].split(), match["head"])
            ]
            yield [
                *left,
                Token("arrow", "-->", number),
                *_johnson_body(match["body"], number, heads, doubts),
            ]
            continue
        tokens = _tokens(_TOKEN, re.sub(r"^\s*%\s+start(?=\s)", "%start", line), number)
        if tokens and tokens[-1].kind == "comment":
            words = tokens.pop().text.split()[1:]
            if match and words and heads.issuperset(words):
                doubts.setdefault(_COMMENT, number)
        yield tokens


def _tokens(pattern: re.Pattern[str], text: str, line: int) -> list[Token]:
    return [Token(str(m.lastgroup), m[str(m.lastgroup)], line) for m in pattern.finditer(text)]


_COMMENT = "# is read as the start of a comment, though Johnson's notation has none. If it is a tag, quote it"
_BAR = "| is read as between alternatives, though Johnson's notation has none. If it is a tag, quote it"
_WHOLE = "# and | are read as symbols or parts of them, as in Johnson's notation. Quote such tags to end this warning"
_SPACE = (
    "quotes are read as making one tag of several words, though Johnson's notation has no quotes"
)


def _johnson_body(text: str, line: int, heads: set[str], doubts: dict[str, int]) -> Iterator[Token]:
    """Johnson splits on white space alone, but people add comments and alternatives to his notation too."""
    tokens = _tokens(_JOHNSON_WORD, text, line)
    for i, (kind, word, _) in enumerate(tokens):
        if (
            kind == "bare"
            and i
            and word[0] == "#"
            and not all(t.text in heads for t in tokens[i + (word == "#") :])
        ):
            doubts.setdefault(_COMMENT, line)
            return
        if kind == "bare" or (kind == "bar" and (len(tokens) == 1 or word in heads)):
            if word not in heads and re.search("[#|]", word if i else word[1:]):
                doubts.setdefault(_WHOLE, line)
            kind = "word"
        elif kind == "bar" or (kind == "quoted" and " " in word):
            doubts.setdefault(_BAR if kind == "bar" else _SPACE, line)
        yield Token(kind, word, line)
