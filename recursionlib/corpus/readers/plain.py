"""Tag sequences, one a line: with or without counts and a header, as people and spreadsheets write them."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from sys import intern
from typing import NamedTuple

from recursionlib.corpus.corpus import FORMAT, Occurrence
from recursionlib.corpus.readers.columns import (
    VERTICAL,
    Columns,
    columns,
    is_heading,
    months,
    whole_number,
)
from recursionlib.corpus.readers.notes import Notes
from recursionlib.corpus.readers.tagged import MALFORMED, are_words_and_tags
from recursionlib.corpus.utterance import GO_ON
from recursionlib.errors import InputError, InputWarning

_SURVEYED = 1000  # lines that settle the layout
_NUMBER = re.compile(r"[-+]?\.?\d[\d.,:'\s]*([eE][-+]?\d+)?")
_MARKUP = re.compile(
    r"\s*(</\w+>|<s/?>|<\w+ \w+=[^<>]*>)\s*"
)  # on lines of their own, around tokens
_FAILED_FORMULA = re.compile(r"#(DIV/0!|NAME\?|N/A|NULL!|NUM!|REF!|VALUE!)")
_GLUED = re.compile(r"[^\s$][,;]|[,;]\S")  # a comma on its own is a tag, and so is German's $,
_OPEN_QUOTE = re.compile(r'(?:^|[\t,;])"(?:[^\s",;]|"")(?:[^"]|"")*$')
_TOTAL = re.compile(r"(grand )?(totals?|sum) ?:?", re.IGNORECASE)
_SERIES = re.compile(r"(\D+)1[\t,;] ?\1[2]([\t,;] ?\1\d+)*")  # w1,w2,w3
_ADVICE = "add a header line: sentence alone, or the columns count and sentence"

Line = tuple[int, str]


class Layout(NamedTuple):
    """With no header, `counted` is 0 or -1 for the first or last cell, or None, and the rest are tags."""

    delimiter: str | None
    header: Columns | None = None
    counted: int | None = None
    quotes: bool = True

    def cells(self, line: str) -> list[str]:
        if (
            self.quotes and '"' in line and not re.search(r'(^|\t) ?" .* "(\t|$)', line)
        ):  # two tags "
            try:
                found = next(
                    csv.reader(
                        [line], delimiter=self.delimiter or "\t", strict=True, skipinitialspace=True
                    )
                )
                return found if self.delimiter else " ".join(found).split()
            except csv.Error:
                pass  # the quotation mark is a tag
        return line.split(self.delimiter)

    def filled(self, line: str) -> list[str]:
        return [text for cell in self.cells(line) if (text := cell.strip())]

    def row(self, line: str) -> Occurrence:
        if self.quotes and "#" in line and (failed := _FAILED_FORMULA.search(line)):
            raise ValueError(f"a spreadsheet has put {failed[0]} in place of a cell")
        if self.header is None:
            return self._bare_row(line)
        names, places, count, transcript, age = self.header
        if self.delimiter:
            cells = self.cells(line)
        elif count is None:
            cells = [" ".join(self.cells(line))]
        else:
            cells = line.split(None, 1) if count == 0 else line.rsplit(None, 1)
        if len(cells) != len(names):
            if "".join(cells[len(names) :]).strip():
                raise ValueError(f"{len(cells)} columns, but the header has {len(names)}")
            cells += [""] * len(names)  # editors strip the tabs before empty last cells
        tags = (
            cells[places[0]] if len(places) == 1 else " ".join(cells[i] for i in places)
        ).split()
        if not tags:
            raise ValueError(
                f"no sentence here; columns are separated by {self.delimiter or ' '!r}"
            )
        return Occurrence(
            tuple(map(intern, tags)),
            "" if transcript is None else intern(cells[transcript].strip()),
            None if age is None else months(cells[age]),
            1 if count is None else whole_number(cells[count], self.delimiter == ";"),
        )

    def _bare_row(self, line: str) -> Occurrence:
        cells, count = self.filled(line), 1
        if self.counted is not None and cells:
            try:
                count = whole_number(cells.pop(self.counted), self.delimiter == ";")
            except ValueError as error:
                raise ValueError(f"{error}, or if this column holds no counts, {_ADVICE}") from None
        tags = " ".join(cells).split()
        if not tags:
            raise ValueError(f"a count with no sentence; if the number is a tag, {_ADVICE}")
        if 1 < len(cells) < len(tags) or (self.delimiter is None and _GLUED.search(line)):
            raise ValueError(f"cannot tell which part of this line is the sentence; {_ADVICE}")
        return Occurrence(tuple(map(intern, tags)), "", None, count)


def read(
    lines: Iterable[str], file: str, notes: Notes, on_error: str = "raise"
) -> Iterator[Occurrence]:
    """The rows. What the comments say, and any malformed lines, go in `notes`."""
    numbered = (
        (number, line) for number, line in enumerate(lines, 1) if line and not line.isspace()
    )
    head = list(islice(numbered, _SURVEYED))
    ours = bool(head) and head[0][1] == f"# format: {FORMAT}"
    layout, start = _layout([line for line in head if not _blank(line[1])], file, ours)
    header = dict(head).get(start)
    tags = {tag for _, line in head if not _comment(line) for tag in re.split(r"[\s,;]", line)}
    total, rest = 0, chain(head, numbered)
    for number, line in rest:
        if line[0] in '#" \t,;`':
            if _blank(line):
                continue
            if _comment(line) and not (number > start and _is_row(line, layout)):
                _note(line if ours else _bare(line), tags, notes, file, number)
                continue
        if number <= start or line == header:  # joined tables repeat their header
            continue
        if layout.quotes and layout.header and '"' in line:
            line = _whole_row(line, rest, file, number)
        try:
            row = layout.row(line)
        except ValueError as error:
            if on_error == "raise":
                raise InputError(f"{error}; {GO_ON}", file, number) from None
            notes.ledger[MALFORMED] += 1
            continue
        if row.count > 1 and not ours and _TOTAL.fullmatch(" ".join(row.sentence)):
            if row.count == total:
                _warn(f"{file}, line {number}: passed over, as it is the total of the rows above")
                continue
            _warn(
                f"{file}, line {number}: read as a sentence, as it is not the total of the rows above"
            )
        total += row.count
        yield row


def _whole_row(line: str, rest: Iterator[Line], file: str, number: int) -> str:
    """A quoted cell may run over several lines."""
    while _OPEN_QUOTE.search(line) and line.count('"') % 2:
        if (more := next(rest, None)) is None or len(line) > 10_000:
            raise InputError("a quotation mark opens a cell that is never closed", file, number)
        line += f" {more[1]}"
    return line


def _blank(line: str) -> bool:
    """Empty, a spreadsheet's empty row, or the fence of a pasted block."""
    return line.startswith("```") or not line.replace('""', "").strip(" \t,;")


def _comment(line: str) -> bool:
    return line.lstrip(' "').startswith("#") and not _FAILED_FORMULA.match(line.lstrip(' "'))


def _bare(comment: str) -> str:
    """A comment without the quotes and empty cells that a spreadsheet gives it."""
    return comment.rstrip(" \t,;").strip(' "')


def _is_row(line: str, layout: Layout) -> bool:
    """Whether a line that opens with # is a row that opens with the tag #."""
    count = layout.header.tokens if layout.header else layout.counted
    cells = layout.cells(line)
    if not count or len(cells) < max(2, count + 1) or not (layout.delimiter or layout.header):
        return False
    return bool(_NUMBER.fullmatch(cells[count if layout.delimiter else -1].strip()))


def _note(comment: str, tags: set[str], notes: Notes, file: str, number: int) -> None:
    try:
        notes.take(comment)
    except ValueError as error:
        raise InputError(str(error), file, number) from None
    if (words := comment.split()[1:]) and tags.issuperset(words):
        _warn(
            f"{file}, line {number}: taken as a comment; if # is a tag, put a count before each sentence"
        )


def _layout(head: list[Line], file: str, ours: bool) -> tuple[Layout, int]:
    """How the rows are laid out, and the number of the last line above them."""
    lines = [line for line in head if not _comment(line[1])]
    start = lines.pop(0)[0] if lines and re.fullmatch("sep=.", lines[0][1]) else 0
    for i, (number, line) in enumerate(lines[:10]):
        below = [text for _, text in lines[i + 1 :]]
        try:
            layout = _header(line, below, first=i == 0)
            if layout and layout.header:
                layout.header.report_unused(layout.cells(below[0]) if below else [], file)
                layout = layout._replace(quotes=not ours or layout.delimiter != "\t" or '"' in line)
        except ValueError as error:
            raise InputError(str(error), file, number) from None
        if layout:
            if i:
                _warn(
                    f"{file}: passed over what stands above the header on line {number}: {lines[0][1]!r}"
                )
            return layout, number
    if _is_vertical(lines, {number for number, _ in head}):
        raise InputError(f"{VERTICAL}. If each line is a sentence, {_ADVICE}", file)
    layout = _headerless([line for _, line in lines], file)
    for number, line in lines[:1]:
        if layout.counted is None and (
            is_heading(line) or _SERIES.fullmatch(line.replace('"', "").strip())
        ):
            names = "tag1, tag2, ..." if layout.delimiter else "sentence"
            _warn(
                f"{file}, line {number}: {line!r} is read as a sentence; if it is a header, rename it {names}"
            )
    return layout, start


def _header(line: str, below: list[str], first: bool) -> Layout | None:
    delimiter = next((mark for mark in "\t;,|" if mark in line), None)
    cells = Layout(delimiter).cells(line)
    if delimiter is None and (whole := columns([" ".join(cells)])):
        found: Columns | None = whole
    else:
        found = columns(cells)
    if found is None:
        return None
    named = [name for name in found.names if name]
    counted = found.tokens is not None and found.names[found.tokens] != "n"
    name = found.names[found.sentence[0]]
    row = Layout(delimiter).filled(below[0]) if below else []
    numbers = any(map(_NUMBER.fullmatch, row))
    if (
        name in ("pos", "type") and not counted
    ):  # pos and n are tags too, so something else must show a header
        others = any(is_heading(other) for other in named if other not in (name, "tag"))
        if not (numbers or others or (len(named) > 1 and any(" " in cell for cell in row))):
            return None
    elif not (
        is_heading(name)
        or name == "part of speech"
        or numbers
        or {"count", "frequency"}.intersection(named)
    ):
        return None  # and so is freq
    if found.tokens is None and not (first and (delimiter or len(named) == 1)):
        return None
    if delimiter is None and len(named) > 1:
        delimiter = "\t" if any("\t" in text for text in below) else None
        if delimiter is None and len(named) > 2:
            return None
    return Layout(delimiter, found)


def _is_vertical(lines: list[Line], filled: set[int]) -> bool:
    """Whether each line is one token: a tag alone, or a word and its tag among other columns."""
    if any(_MARKUP.fullmatch(line) for _, line in lines):
        return True
    rows = [
        line.split() if re.search(r"\S\s+\S", line) else re.split("[,;](?=.)", line)
        for _, line in lines
    ]
    if len(rows) < 3 or len(set(map(len, rows))) > 1:
        return False
    gaps = sum(number - 1 not in filled for number, _ in lines[1:])
    grouped = 0 < 2 * gaps < len(rows)  # blank lines part the sentences
    words, *others = [
        column for column in zip(*rows, strict=True) if not "".join(column).isdecimal()
    ] or [()]
    if len(rows[0]) == 1:
        return grouped
    prose = (
        2 * len(set(words)) > len(words)
        and any(map(str.istitle, words))
        and any(map(str.islower, words))
    )
    return (grouped or prose) and any(
        are_words_and_tags(list(zip(words, tags, strict=True))) for tags in others
    )


def _headerless(lines: list[str], file: str) -> Layout:
    def numbered(layout: Layout, place: int) -> list[str]:
        rows = map(layout.filled, lines)
        return [
            cells[place] for cells in rows if len(cells) > 1 and _NUMBER.fullmatch(cells[place])
        ]

    def separates(mark: str) -> bool:
        if mark == "\t":
            return any("\t" in line.strip() for line in lines)
        glued = mark != "|" and any(
            mark in found for line in lines for found in _GLUED.findall(line)
        )
        return glued or any(
            2 * len(numbered(Layout(mark), place)) > len(lines) for place in (0, -1)
        )

    if 2 * sum(bool(_NUMBER.fullmatch(line.strip())) for line in lines) > len(lines):
        raise InputError(
            f"these lines hold numbers and no sentences; if the numbers are tags, {_ADVICE}", file
        )
    layout = Layout(next(filter(separates, "\t;,|"), None))
    first, last = numbered(layout, 0), numbered(layout, -1)
    if 2 * min(len(first), len(last)) > len(lines):
        raise InputError(
            f"lines both start and end with a number, so which is the count? Please {_ADVICE}", file
        )
    count, found = (0, first) if len(first) >= len(last) else (-1, last)
    if not found:
        if any(
            _NUMBER.fullmatch(cell)
            for line in lines
            if layout.delimiter
            for cell in layout.filled(line)
        ):
            _warn(f"{file}: the numbers are read as tags; if they are counts, {_ADVICE}")
        return layout
    if 2 * len(found) < len(lines):
        _warn(
            f"{file}: only some lines have a number, so it is read as a tag; to settle it, {_ADVICE}"
        )
        return layout
    if len(found) > 3 and found == [str(n) for n in range(1, len(found) + 1)]:
        _warn(
            f"{file}: 1, 2, 3... are read as counts; if they number the rows, name the columns id, sentence"
        )
    return layout._replace(counted=count)


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)
