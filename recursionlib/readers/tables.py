"""Tag sequences, one a line, as people, spreadsheets, pandas and R write them.

A table has a header, which settles what every line below it is. Without one, each line is a
sentence. The comments above the rows may be notes, as in the tables that we save.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from recursionlib.corpus import FORMAT
from recursionlib.plumbing.errors import InputError
from recursionlib.readers import headerless, headers
from recursionlib.readers.cells import read_count
from recursionlib.readers.rows import Numbered, Row, Table
from recursionlib.readers.titles import FILLER, LINES_SURVEYED, LONGEST_TITLE, pass_over_title

_LONGEST_ROW = 10_000  # characters, of a row that runs over several lines
_NOTE = re.compile(
    r'[ "]*#\s*(?P<key>credit|licence|ledger|format(?=:\s*recursionlib)):\s*(?P<value>.*)'
)
_OPEN_QUOTED_CELL = re.compile(
    r"""(?:^|[\t,;]) "      # a cell opens with a quotation mark,
        (?:[^\s",;]|"")     # which is no tag, as text follows at once,
        (?:[^"]|"")* $      # and it has not closed when the line ends
    """,
    re.VERBOSE,
)
_CELL_OF_A_NUMBER = re.compile(r"^\d+(\t|[,;][^\d\s])|(\t|[^\d\s][,;] ?)\d+$")


@dataclass
class Notes:
    """What the `#` comments of a saved table say about it."""

    credit: str = ""
    licence: str = ""
    ledger: Counter[str] = field(default_factory=Counter)
    format: str = ""

    def add(self, key: str, value: str) -> None:
        if key == "format" and value != FORMAT:
            raise ValueError(f"the format is {value!r}, but this version reads {FORMAT!r}")
        if key == "ledger":
            count, _, reason = value.partition(" ")
            self.ledger[reason or "no reason given"] += read_count(count)
        else:
            setattr(self, key, value)


def has_header(head: list[str], column: str | None = None) -> bool:
    """Whether the file that opens with these lines is a table with a header that we know."""
    filled = [line for line in head if not (FILLER.fullmatch(line) or headers.COMMENT.match(line))]
    return headers.find(filled[: LONGEST_TITLE + 1], column) is not None


def read(
    lines: Iterable[str],
    file: str,
    notes: Notes,
    on_error: str = "raise",
    column: str | None = None,
) -> Iterator[Row]:
    """The rows of one file. What its comments say, and any malformed lines, go in `notes`."""
    filled = {number: line for number, line in enumerate(lines, 1) if not FILLER.fullmatch(line)}
    is_as_saved = next(iter(filled.values()), "") == f"# format: {FORMAT}"
    _take_notes(filled, notes, file, is_as_saved)
    is_ours = bool(notes.format)
    head = list(islice(filled.values(), LINES_SURVEYED))
    header = headers.find(head, column)
    if header:
        title = [line for line in head[: header.place] if not headers.COMMENT.match(line)]
        pass_over_title(title, file, list(filled)[header.place])
        table = _table(header, file, column is not None, is_ours, is_as_saved)
        _check_width(table, below=head[header.place + 1 :])
        rows = _rows(filled, header, table)
    elif column is None:
        table, rows = headerless.read(filled, file, is_ours)
    else:
        first = next((line for line in head if not headers.COMMENT.match(line)), "")
        raise InputError(f"no column is named {column!r}; the first line is {first!r}", file)
    return table.read(rows, notes.ledger, on_error)


def _take_notes(lines: dict[int, str], notes: Notes, file: str, is_as_saved: bool) -> None:
    """Move the notes from the lines. In tables that were joined, they also stand between rows."""
    for number in [number for number, line in lines.items() if "#" in line]:
        if note := _NOTE.match(lines[number]):
            del lines[number]
            # A spreadsheet gives a note quotes, and empty cells.
            value = note["value"] if is_as_saved else note["value"].rstrip(' \t,;"')
            try:
                notes.add(note["key"], value.strip())
            except ValueError as error:
                raise InputError(str(error), file, number) from None


def _table(
    header: headers.Header, file: str, is_chosen: bool, is_ours: bool, is_as_saved: bool
) -> Table:
    """What a header settles about the rows below it."""
    is_quoted = '"' in header.line
    return Table(
        header.columns,
        file,
        is_chosen=is_chosen,
        is_ours=is_ours,
        is_verbatim=is_as_saved and header.separator == "\t" and not is_quoted,
        na_is_missing=not is_ours and (is_quoted or len(header.columns.names) > 1),
        decimal_comma=header.separator == ";",
    )


def _check_width(table: Table, below: list[str]) -> None:
    """Refuse a header of one name above lines that plainly have two cells."""
    has_numbers = bool(below) and all(map(_CELL_OF_A_NUMBER.search, below))
    if has_numbers and len(table.columns.names) == 1 and not table.is_ours:
        raise InputError(
            "the header names one column, but each line also has a cell with a number; "
            "name that column too, as count or id, and part the names as the cells are parted",
            table.where,
        )


def _rows(lines: dict[int, str], header: headers.Header, table: Table) -> Numbered:
    """The number and the cells of each row below the header."""
    may_repeat = header.columns.certainty > 0  # as it does in tables that were joined
    has_comments = table.is_ours and header.columns.tokens == 0
    below = islice(lines.items(), header.place + 1, None)
    for number, line in below:
        if (may_repeat and line == header.line) or (has_comments and line[0] == "#"):
            continue
        if header.separator and ('"' not in line or table.is_verbatim):
            yield number, line.split(header.separator)
            continue
        while line.count('"') % 2 == 1 and _OPEN_QUOTED_CELL.search(line):
            _, following = next(below, (0, ""))
            if not following or len(line) > _LONGEST_ROW:
                cause = "a quotation mark opens a cell that is never closed"
                raise InputError(cause, table.where, number)
            line += f" {following}"
        yield number, header.cells(line)
