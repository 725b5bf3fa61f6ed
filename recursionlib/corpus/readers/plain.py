"""Tag sequences, one a line, as people and spreadsheets write them.

`layout.py` works out how a file's rows are laid out. Here they are read, with the notes above them.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from recursionlib.corpus.columns import read_count
from recursionlib.corpus.corpus import FORMAT, Occurrence
from recursionlib.corpus.readers.headers import Line
from recursionlib.corpus.readers.layout import find_layout, is_comment
from recursionlib.corpus.titles import IF_A_TITLE
from recursionlib.corpus.utterance import GO_ON, MALFORMED_LINE
from recursionlib.errors import InputError, InputWarning

_LINES_SURVEYED = 1000  # to settle the layout
_LONGEST_ROW = 10_000  # characters, of a row that runs over several lines
_OPENS_NO_ROW = '#" \t,;`'  # a blank line or a comment starts with one of these
_NOTE = re.compile(r"#\s*(?P<key>format|credit|licence|ledger):\s*(?P<value>.*)")
_OPEN_QUOTED_CELL = re.compile(
    r"""(?:^|[\t,;]) "      # a cell opens with a quotation mark,
        (?:[^\s",;]|"")     # which is no tag, as text follows at once,
        (?:[^"]|"")* $      # and it has not closed when the line ends
    """,
    re.VERBOSE,
)
_TOTAL = re.compile(r"(grand )?(totals?|sum) ?:?", re.IGNORECASE)


@dataclass
class Notes:
    """What the `#` comments of a saved table say about it."""

    credit: str = ""
    licence: str = ""
    ledger: Counter[str] = field(default_factory=Counter)

    def read(self, comment: str) -> None:
        """Take in one comment, if it is a note."""
        note = _NOTE.match(comment)
        if not note:
            return
        value = note["value"].strip()
        match note["key"]:
            case "credit":
                self.credit = value
            case "licence":
                self.licence = value
            case "ledger":
                count, _, reason = value.partition(" ")
                if not reason:
                    raise ValueError("a ledger line is a count and then a reason")
                self.ledger[reason] += read_count(count)
            case "format" if value.startswith("recursionlib") and value != FORMAT:
                raise ValueError(f"the format is {value!r}, but this version reads {FORMAT!r}")


def read(
    lines: Iterable[str], file: str, notes: Notes, on_error: str = "raise"
) -> Iterator[Occurrence]:
    """The rows of one file. What its comments say, and any malformed lines, go in `notes`."""
    numbered = (
        (number, line) for number, line in enumerate(lines, 1) if line and not line.isspace()
    )
    head = dict(islice(numbered, _LINES_SURVEYED))
    saved_by_us = bool(head) and head[min(head)] == f"# format: {FORMAT}"
    filled = [(number, line) for number, line in head.items() if not _is_blank(line)]
    layout, header_number = find_layout(filled, file, saved_by_us)
    header = head.get(header_number)
    tags = _tags_in(head.values())
    total = 0
    remaining = chain(head.items(), numbered)
    for number, line in remaining:
        if line[0] in _OPENS_NO_ROW:  # a quick test, which nearly every row fails
            if _is_blank(line):
                continue
            may_be_row = number > header_number
            if is_comment(line) and not (may_be_row and layout.has_count(line)):
                comment = line if saved_by_us else _without_padding(line)
                _read_comment(comment, tags, notes, file, number)
                continue
        if number <= header_number or line == header:  # joined tables repeat their header
            continue
        if layout.quotes and layout.header and '"' in line:
            line = _whole_row(line, remaining, file, number)
        try:
            row = layout.row(line)
        except ValueError as error:
            if on_error == "raise":
                cause = str(error) if total or layout.header else f"{error}; {IF_A_TITLE}"
                raise InputError(f"{cause}; {GO_ON}", file, number) from None
            notes.ledger[MALFORMED_LINE] += 1
            continue
        if row.count > 1 and not saved_by_us and _is_total(row, total, file, number):
            continue
        total += row.count
        yield row


def _is_blank(line: str) -> bool:
    """Whether the line is empty, a spreadsheet's empty row, or the fence of a pasted block."""
    return line.startswith("```") or not line.replace('""', "").strip(" \t,;")


def _tags_in(lines: Iterable[str]) -> set[str]:
    tags: set[str] = set()
    for line in lines:
        if not is_comment(line):
            tags.update(re.split(r"[\s,;]", line))
    return tags


def _without_padding(comment: str) -> str:
    """A comment without the quotes and empty cells that a spreadsheet gives it."""
    return comment.rstrip(" \t,;").strip(' "')


def _read_comment(comment: str, tags: set[str], notes: Notes, file: str, number: int) -> None:
    """Take in any note, and warn of a comment whose words are all among the file's tags."""
    try:
        notes.read(comment)
    except ValueError as error:
        raise InputError(str(error), file, number) from None
    words = comment.split()[1:]
    if words and tags.issuperset(words):
        _warn("taken as a comment; if # is a tag, put a count before each sentence", file, number)


def _whole_row(line: str, remaining: Iterator[Line], file: str, number: int) -> str:
    """The line, joined to those after it for as long as a quoted cell is open."""
    while _OPEN_QUOTED_CELL.search(line) and line.count('"') % 2 == 1:
        following = next(remaining, None)
        if following is None or len(line) > _LONGEST_ROW:
            raise InputError("a quotation mark opens a cell that is never closed", file, number)
        _, text = following
        line += f" {text}"
    return line


def _is_total(row: Occurrence, total: int, file: str, number: int) -> bool:
    """Whether the row is a spreadsheet's total. One that is named so gets a warning either way."""
    if not _TOTAL.fullmatch(" ".join(row.sentence)):
        return False
    if row.count == total:
        _warn("passed over, as it is the total of the rows above", file, number)
        return True
    _warn("read as a sentence, as it is not the total of the rows above", file, number)
    return False


def _warn(message: str, file: str, number: int) -> None:
    warnings.warn(f"{file}, line {number}: {message}", InputWarning, stacklevel=2)
