"""A grammar's text, cut into tokens, and the tokens grouped into statements.

A *statement* is a head with its alternatives, or a `%start`, and may run over several lines.
Johnson's notation is cut differently from the others: in it, only white space separates symbols.
"""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# Word processors turn -- into a dash, and straight quotes into curly ones.
ARROW = "-->|[-\N{EN DASH}\N{EM DASH}]>|→|⟶"
CURLY_QUOTED = "\u2018[^\u2019\\s]+\u2019|\u201c[^\u201d\\s]+\u201d"

_TOKEN = re.compile(
    rf"""
      (?P<comment> \#.* )
    | (?P<arrow> {ARROW} )
    | (?P<bar> \| )
    | \[ \s* (?P<weight> {NUMBER} ) \s* \]
    | (?P<quoted>
          ' [^'\s] [^']* ' (?= [\s|\#\['"] | $ )   # not an apostrophe within a word
        | " [^"]+ "
        | {CURLY_QUOTED} )
    | (?P<continuation> \\ \s* $ )
    | (?P<bare> (?: (?!{ARROW}) [^\s|\#\[\]] )+ )
    | (?P<stray> \[ [^\]]* \] | \S )
    """,
    re.VERBOSE,
)
_SPACED_START = re.compile(r"^\s*%\s+start(?=\s)")
_FENCE = "```"  # around text that was pasted from Markdown
_CSV_ROW = re.compile(rf"[^#]*(?:[,;](?:{ARROW})[,;]|\w[,;]{{2,}}\s*$)")  # S,->,NP or S -> NP,,

_JOHNSON_LINE = re.compile(
    rf"""
    \s* (?P<numbers> (?: {NUMBER} \s+ ){{1,2}}     # a weight, and perhaps a pseudocount
                   | (?!\#) )                      # or neither, unless this is a comment
    (?P<head> \S+ ) \s+ --> \s (?P<body> .* )
    """,
    re.VERBOSE,
)
_JOHNSON_TOKEN = re.compile(
    rf"""
    (?: (?P<arrow> {ARROW} )
      | (?P<bar> \| )
      | \[ (?P<weight> {NUMBER} ) \]
      | (?P<continuation> \\ \s* $ )
      | (?P<quoted>
            ' [^'\s] [^']* '
          | " (?: [^"\s] | \s [^"]* ' ) [^"]* "    # a " that stands alone is most often a tag
          | {CURLY_QUOTED} )
      | (?P<bare> \S+ )
    ) (?!\S)                                       # only white space ends a token
    """,
    re.VERBOSE,
)

_QUOTED = rf"""'[^']+'|"[^"]+"|{CURLY_QUOTED}"""
_OPENS_OPTIONAL = re.compile(rf"\(+(?:\w|{_QUOTED})")
_PIECE = re.compile(rf"(?P<open>\()|(?P<close>\))|(?P<quoted>{_QUOTED})|(?P<bare>[^()]+)")

# The warnings for lines that can be read in two ways.
_READ_AS_COMMENT = (
    "# is read as the start of a comment, though Johnson's notation has none. "
    "If it is a tag, quote it"
)
_READ_AS_ALTERNATIVES = (
    "| is read as between alternatives, though Johnson's notation has none. "
    "If it is a tag, quote it"
)
_READ_AS_SYMBOLS = (
    "# and | are read as symbols or parts of them, as in Johnson's notation. "
    "Quote such tags to end this warning"
)
_READ_AS_ONE_TAG = (
    "quotes are read as making one tag of several words, though Johnson's notation has no quotes"
)
_READ_AS_PARTS_OF_SYMBOLS = (
    "commas and semicolons are read as parts of symbols. "
    "If a spreadsheet put them there, save the grammar as text with tabs"
)

Cautions = dict[str, int]  # each warning, with the first line that earned it


class Token(NamedTuple):
    """A piece of a line.

    Its kind is the name of a group in the patterns above; or "literal", for a symbol of Johnson's,
    in which no sign is shorthand; or "repeat", for a *, + or ? after a parenthesis.
    """

    kind: str
    text: str
    line: int


def statements(lines: Sequence[str], cautions: Cautions) -> Iterator[list[Token]]:
    """The tokens of each statement. Whatever can be read in two ways is added to `cautions`."""
    statement: list[Token] = []
    for tokens in _scan(lines, cautions):
        if not tokens:
            continue
        if statement and statement[-1].kind == "continuation":
            statement.pop()
        elif statement and not _adds_alternatives(statement, tokens):
            yield statement
            statement = []
        statement += tokens
    if statement:
        yield statement


def _adds_alternatives(statement: list[Token], line: list[Token]) -> bool:
    """Whether there is a bar at the break, and the line is no statement of its own."""
    if statement[-1].kind != "bar" and line[0].kind != "bar":
        return False
    return not any(token.kind == "arrow" or token.text == "%start" for token in line)


def _scan(lines: Sequence[str], cautions: Cautions) -> Iterator[list[Token]]:
    """The tokens of each line. The text is Johnson's if some rule has a number before its head."""
    matches = [_JOHNSON_LINE.match(line) for line in lines]
    heads = {match["head"] for match in matches if match}
    is_johnson = any(match["numbers"] for match in matches if match)
    for line, (text, match) in enumerate(zip(lines, matches, strict=True), 1):
        if text.startswith(_FENCE) and not re.search(ARROW, text):
            continue
        if _CSV_ROW.match(text):
            cautions.setdefault(_READ_AS_PARTS_OF_SYMBOLS, line)
        if match and is_johnson:
            left = [*match["numbers"].split(), match["head"]]
            tokens = [Token("literal", word, line) for word in left]
            tokens.append(Token("arrow", "-->", line))
            tokens += _johnson_body(match["body"], line, heads, cautions)
        else:
            tokens = _tokens(_TOKEN, _SPACED_START.sub("%start", text), line)
            if tokens and tokens[-1].kind == "comment":
                comment = tokens.pop()
                words = comment.text.split()[1:]
                if match and words and heads.issuperset(words):
                    cautions.setdefault(_READ_AS_COMMENT, line)
        yield tokens


def _tokens(pattern: re.Pattern[str], text: str, line: int) -> list[Token]:
    tokens = []
    for match in pattern.finditer(text):
        kind = str(match.lastgroup)
        tokens.append(Token(kind, match[kind], line))
    return tokens


def _johnson_body(text: str, line: int, heads: set[str], cautions: Cautions) -> Iterator[Token]:
    """Johnson's notation has no comments, alternatives or quotes, but people add them to it."""
    tokens = _tokens(_JOHNSON_TOKEN, text, line)
    for i, (kind, word, _) in enumerate(tokens):
        if i > 0 and word.startswith("#") and _is_comment(tokens[i:], heads):
            cautions.setdefault(_READ_AS_COMMENT, line)
            return
        bar_is_symbol = kind == "bar" and (len(tokens) == 1 or word in heads)
        if kind == "bare" or bar_is_symbol:
            kind = "literal"
            # Neither a comment nor a bar can begin a body, so its first character is in no doubt.
            in_doubt = word if i > 0 else word[1:]
            if word not in heads and ("#" in in_doubt or "|" in in_doubt):
                cautions.setdefault(_READ_AS_SYMBOLS, line)
        elif kind == "bar":
            cautions.setdefault(_READ_AS_ALTERNATIVES, line)
        elif kind == "quoted" and " " in word:
            cautions.setdefault(_READ_AS_ONE_TAG, line)
        yield Token(kind, word, line)


def _is_comment(rest: list[Token], heads: set[str]) -> bool:
    """The rest of a line, from a #, is a comment unless all its words are non-terminals."""
    words = [token.text for token in rest]
    if words[0] == "#":
        del words[0]
    return not heads.issuperset(words)


def split_parentheses(tokens: Sequence[Token], heads: Container[str]) -> Iterator[Token]:
    """The tokens, with the parentheses of optional elements as tokens of their own.

    A parenthesis that opens no word, as in `( S )` or `$(`, is part of a tag.
    """
    depth = 0
    for token in tokens:
        is_bare = token.kind == "bare" and token.text not in heads
        if not is_bare or (depth == 0 and not _OPENS_OPTIONAL.match(token.text)):
            yield token
            continue
        for i, piece in enumerate(_tokens(_PIECE, token.text, token.line)):
            if piece.kind == "open":
                depth += 1
            elif piece.kind == "close" and depth > 0:
                depth -= 1
            elif i > 0 and piece.text in ("*", "+", "?"):
                piece = piece._replace(kind="repeat")
            yield piece
