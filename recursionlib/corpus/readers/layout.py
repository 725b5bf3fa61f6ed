"""How a file of tag sequences is laid out: its delimiter, its columns and where its counts stand.

A guess that may be wrong gets a warning, and a file that can be read two ways is refused.
"""

import re
import warnings
from sys import intern
from typing import NamedTuple

from recursionlib.corpus.columns import (
    ONE_TOKEN_A_LINE,
    Columns,
    is_heading,
    read_count,
)
from recursionlib.corpus.corpus import Occurrence
from recursionlib.corpus.readers.headers import NUMBER, Line, find_header, unquoted_cells
from recursionlib.corpus.readers.tagged import are_words_and_tags
from recursionlib.corpus.titles import EXCEL_HINT
from recursionlib.errors import InputError, InputWarning

_FIRST = 0  # a row's first cell
_LAST = -1
_ADVICE = "add a header line: sentence alone, or the columns count and sentence"

_MARKUP = re.compile(r"\s*(</\w+>|<s/?>|<\w+ \w+=[^<>]*>)\s*")  # such as <s>, around tokens
_FAILED_FORMULA = re.compile(r"#(DIV/0!|NAME\?|N/A|NULL!|NUM!|REF!|VALUE!)")
# A comma or semicolon that touches a tag. On its own it is a tag, and so is German's $,
_GLUED_DELIMITER = re.compile(r"[^\s$][,;]|[,;]\S")
_NUMBERED_HEADINGS = re.compile(r"(\D+)1[\t,;] ?\1[2]([\t,;] ?\1\d+)*")  # w1,w2,w3
_INNER_SPACE = re.compile(r"\S\s+\S")
_INNER_DELIMITER = re.compile("[,;](?=.)")


class Layout(NamedTuple):
    """How to read a row. With no header, every cell but that of the count holds tags."""

    delimiter: str | None  # None stands for spaces
    header: Columns | None = None
    count_place: int | None = None  # with no header: the first cell, the last, or none
    quotes: bool = True  # whether a spreadsheet may have quoted the cells

    def cells(self, line: str) -> list[str]:
        if self.quotes:
            return unquoted_cells(line, self.delimiter)
        return line.split(self.delimiter)

    def filled_cells(self, line: str) -> list[str]:
        return [cell.strip() for cell in self.cells(line) if cell and not cell.isspace()]

    def has_count(self, line: str) -> bool:
        """Whether a line that opens with # has a count further on, which makes that # a tag."""
        if not self.delimiter and not self.header:
            return False
        place = self.header.tokens if self.header else self.count_place
        if place is None or place == _FIRST:
            return False
        cells = self.cells(line)
        if len(cells) < 2 or len(cells) <= place:
            return False
        cell = cells[place] if self.delimiter else cells[_LAST]
        return bool(NUMBER.fullmatch(cell.strip()))

    def row(self, line: str) -> Occurrence:
        """What one line says. A line that cannot be read raises a ValueError."""
        if self.quotes and "#" in line:
            failed = _FAILED_FORMULA.search(line)
            if failed:
                raise ValueError(f"a spreadsheet has put {failed[0]} in place of a cell")
        decimal_comma = self.delimiter == ";"
        if self.header is None:
            return self._bare_row(line, decimal_comma)
        cells = self._cells_under(self.header, line)
        places = self.header.sentence
        if len(places) == 1:
            tags = cells[places[0]].split()
        else:
            tags = " ".join(cells[place] for place in places).split()
        if not tags or (tags == ["NA"] and self.header.is_childes_db):  # R writes NA for nothing
            name = self.header.names[places[0]]
            delimiter = self.delimiter or " "
            raise ValueError(
                f"no sentence here, under {name!r}; columns are separated by {delimiter!r}"
            )
        return self.header.occurrence(tuple(map(intern, tags)), cells, decimal_comma)

    def _cells_under(self, header: Columns, line: str) -> list[str]:
        """The line's cells, at least one for each of the header's columns."""
        if self.delimiter:
            cells = self.cells(line)
        elif header.tokens is None:
            cells = [" ".join(self.cells(line))]
        elif header.tokens == _FIRST:
            cells = line.split(maxsplit=1)
        else:
            cells = line.rsplit(maxsplit=1)
        width = len(header.names)
        if len(cells) < width:
            cells += [""] * width  # editors strip the tabs before empty last cells
        elif len(cells) > width and "".join(cells[width:]).strip():
            raise ValueError(f"{len(cells)} columns, but the header has {width}")
        return cells

    def _bare_row(self, line: str, decimal_comma: bool) -> Occurrence:
        cells = self.filled_cells(line)
        count = 1
        if self.count_place is not None and cells:
            try:
                count = read_count(cells.pop(self.count_place), decimal_comma)
            except ValueError as error:
                raise ValueError(f"{error}, or if this column holds no counts, {_ADVICE}") from None
        tags = " ".join(cells).split()
        if not tags:
            raise ValueError(f"a count with no sentence; if the number is a tag, {_ADVICE}")
        # The tags share one cell or have one each. Anything between may be several columns.
        unevenly_spread = 1 < len(cells) < len(tags)
        stray_delimiter = self.delimiter is None and _GLUED_DELIMITER.search(line)
        if unevenly_spread or stray_delimiter:
            raise ValueError(f"cannot tell which part of this line is the sentence; {_ADVICE}")
        return Occurrence(tuple(map(intern, tags)), "", None, count)


def is_comment(line: str) -> bool:
    """Whether the line opens with #, perhaps in quotes, and not with an error such as #N/A."""
    text = line.lstrip(' "')
    return text.startswith("#") and not _FAILED_FORMULA.match(text)


def find_layout(head: list[Line], file: str, saved_by_us: bool) -> tuple[Layout, int]:
    """From a file's first filled lines, its layout and the number of the line above its rows."""
    numbers = [number for number, line in head if not is_comment(line)]
    lines = [line for _, line in head if not is_comment(line)]
    above_rows = 0
    if lines and EXCEL_HINT.fullmatch(lines[0]):
        above_rows = numbers.pop(0)
        del lines[0]

    if header := find_header(list(zip(numbers, lines, strict=True)), file):
        place = header.place
        layout = Layout(header.delimiter, header.columns)
        first_row = lines[place + 1] if place + 1 < len(lines) else ""
        try:
            header.columns.report_unused(layout.cells(first_row), file)
        except ValueError as error:
            raise InputError(str(error), file, numbers[place]) from None
        if saved_by_us and layout.delimiter == "\t" and '"' not in lines[place]:
            layout = layout._replace(quotes=False)  # no spreadsheet has saved it since
        return layout, numbers[place]

    filled = {number for number, _ in head}
    gaps = [number for number in numbers[1:] if number - 1 not in filled]
    if _has_one_token_a_line(lines, len(gaps)):
        raise InputError(f"{ONE_TOKEN_A_LINE}. If each line is a sentence, {_ADVICE}", file)
    layout = _headerless_layout(lines, file)
    if lines and layout.count_place is None and _resembles_header(lines[0]):
        names = "tag1, tag2, ..." if layout.delimiter else "sentence"
        _warn(
            f"{file}, line {numbers[0]}: {lines[0]!r} is read as a sentence; "
            f"if it is a header, rename it {names}"
        )
    return layout, above_rows


def _resembles_header(line: str) -> bool:
    unquoted = line.replace('"', "").strip()
    return is_heading(line) or bool(_NUMBERED_HEADINGS.fullmatch(unquoted))


def _has_one_token_a_line(lines: list[str], gaps: int) -> bool:
    """Whether each line is a tag alone, or a word and its tag among other columns.

    `gaps` is the number of these lines that follow a blank one.
    """
    if any(map(_MARKUP.fullmatch, lines)):
        return True
    rows = [_loose_cells(line) for line in lines]
    widths = {len(row) for row in rows}
    if len(rows) < 3 or len(widths) > 1:
        return False
    gaps_part_sentences = 0 < gaps < len(rows) / 2
    if widths == {1}:
        return gaps_part_sentences
    text_columns = [column for column in zip(*rows, strict=True) if not "".join(column).isdecimal()]
    if not text_columns:
        return False
    words, *tag_columns = text_columns
    if not gaps_part_sentences and not _is_running_text(words):
        return False
    return any(are_words_and_tags(list(zip(words, tags, strict=True))) for tags in tag_columns)


def _loose_cells(line: str) -> list[str]:
    """The cells of a line whose delimiter is not known yet."""
    if _INNER_SPACE.search(line):
        return line.split()
    return _INNER_DELIMITER.split(line)


def _is_running_text(words: tuple[str, ...]) -> bool:
    """Whether these seem to be words and not tags: mostly different, and of mixed case."""
    varied = len(set(words)) > len(words) / 2
    return varied and any(map(str.istitle, words)) and any(map(str.islower, words))


def _headerless_layout(lines: list[str], file: str) -> Layout:
    """The delimiter, and the end of the line at which most lines have a number, if they do."""
    half = len(lines) / 2
    bare_numbers = [line for line in lines if NUMBER.fullmatch(line.strip())]
    if len(bare_numbers) > half:
        raise InputError(
            f"these lines hold numbers and no sentences; if the numbers are tags, {_ADVICE}", file
        )
    layout = Layout(_headerless_delimiter(lines))
    at_start = _numbers_at(_FIRST, lines, layout)
    at_end = _numbers_at(_LAST, lines, layout)
    if len(at_start) > half and len(at_end) > half:
        raise InputError(
            f"lines both start and end with a number, so which is the count? Please {_ADVICE}", file
        )
    if len(at_start) >= len(at_end):
        count_place = _FIRST
        counts = at_start
    else:
        count_place = _LAST
        counts = at_end

    if not counts:
        cells = (cell for line in lines for cell in layout.filled_cells(line))
        if layout.delimiter and any(map(NUMBER.fullmatch, cells)):
            _warn(f"{file}: the numbers are read as tags; if they are counts, {_ADVICE}")
        return layout
    if len(counts) < half:
        _warn(
            f"{file}: only some lines have a number, so it is read as a tag; "
            f"to settle it, {_ADVICE}"
        )
        return layout
    row_numbers = [str(number) for number in range(1, len(counts) + 1)]
    if len(counts) > 3 and counts == row_numbers:  # a shorter run may well be chance
        _warn(
            f"{file}: 1, 2, 3... are read as counts; "
            "if they number the rows, name the columns id, sentence"
        )
    return layout._replace(count_place=count_place)


def _headerless_delimiter(lines: list[str]) -> str | None:
    """A tab, or else a mark that touches a tag or that sets off a number on most lines."""
    if any("\t" in line.strip() for line in lines):
        return "\t"
    glued = "".join(match for line in lines for match in _GLUED_DELIMITER.findall(line))
    for mark in ";,|":
        if mark != "|" and mark in glued:  # a bar may be part of a tag
            return mark
        for place in (_FIRST, _LAST):
            if len(_numbers_at(place, lines, Layout(mark))) > len(lines) / 2:
                return mark
    return None


def _numbers_at(place: int, lines: list[str], layout: Layout) -> list[str]:
    """The numbers that stand in that place, on the lines that have something beside them."""
    rows = map(layout.filled_cells, lines)
    return [cells[place] for cells in rows if len(cells) > 1 and NUMBER.fullmatch(cells[place])]


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)
