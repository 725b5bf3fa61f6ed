"""Which line of a table is its header. A title may stand above it, and may look like one."""

import csv
import re
from typing import NamedTuple

from recursionlib.corpus.columns import Columns, find_columns, is_heading
from recursionlib.corpus.titles import LONGEST_TITLE, pass_over_title
from recursionlib.errors import InputError

NUMBER = re.compile(r"[-+]?\.?\d[\d.,:'\s]*([eE][-+]?\d+)?")  # loosely, even if it is no count
_DELIMITERS = "\t;,|"  # the likeliest first
_BETWEEN_QUOTE_TAGS = re.compile(r'(^|\t) ?" .* "(\t|$)')  # the sentence " n v "
_ALSO_TAGS = ("pos", "type")  # names of a column of sentences
_NEVER_TAGS = {"count", "frequency", "gloss", "id"}  # names of other columns

Line = tuple[int, str]  # its number and its text


class Header(NamedTuple):
    """A line that names the columns of the rows below it."""

    place: int  # among the lines that were surveyed
    delimiter: str | None  # None stands for spaces
    columns: Columns

    @property
    def fullness(self) -> tuple[int, int]:
        """How many of its columns are read, and how many are named."""
        columns = self.columns
        places = (*columns.sentence, columns.tokens, columns.transcript, columns.age)
        read = [place for place in places if place is not None]
        return len(read), sum(map(bool, columns.names))


def unquoted_cells(line: str, delimiter: str | None) -> list[str]:
    """A line's cells, without the quotes that a spreadsheet puts around them."""
    if '"' not in line or _BETWEEN_QUOTE_TAGS.search(line):
        return line.split(delimiter)
    reader = csv.reader([line], delimiter=delimiter or "\t", strict=True, skipinitialspace=True)
    try:
        unquoted = next(reader)
    except csv.Error:  # the quotation mark is a tag
        return line.split(delimiter)
    return unquoted if delimiter else " ".join(unquoted).split()


def has_header(lines: list[str]) -> bool:
    """Whether one of the first lines is meant as a header, even if it is a faulty one."""
    places = range(min(len(lines), LONGEST_TITLE + 1))
    try:
        return any(_header_at(place, lines) for place in places)
    except ValueError:
        return True


def find_header(head: list[Line], file: str) -> Header | None:
    """The fullest header near the top. Whatever stands above it is a title, and gets a warning."""
    lines = [line for _, line in head]
    best = None
    for place, (number, _) in enumerate(head):
        if best and place > LONGEST_TITLE:
            break
        try:
            header = _header_at(place, lines)
        except ValueError as error:
            if best or place > LONGEST_TITLE:  # a row, in which a name happens to come twice
                continue
            raise InputError(str(error), file, number) from None
        if header and (best is None or _is_title_of(best, header)):
            best = header
    if best:
        number, _ = head[best.place]
        pass_over_title(lines[: best.place], file, number)
    return best


def _is_title_of(upper: Header, lower: Header) -> bool:
    """Whether a line such as "Sentences" is the title of a header further down."""
    if not _is_beyond_doubt(lower.columns):
        return False
    if lower.place == upper.place + 1:
        return lower.fullness >= upper.fullness
    return lower.fullness > upper.fullness  # joined tables repeat their header


def _header_at(place: int, lines: list[str]) -> Header | None:
    """The header that this line is, if it heads the rows below it."""
    line = lines[place]
    marks = [mark for mark in _DELIMITERS if mark in line]
    delimiter = marks[0] if marks else None
    cells = unquoted_cells(line, delimiter)
    columns = None
    if delimiter is None:
        columns = find_columns([" ".join(cells)])  # one name of several words: "tag sequence"
    if columns is None:
        columns = find_columns(cells)
    if columns is None:
        return None

    below = lines[place + 1 :]
    next_row = unquoted_cells(below[0], delimiter) if below else []
    if not _heads(columns, [cell.strip() for cell in next_row if cell.strip()]):
        return None
    may_be_row = place > LONGEST_TITLE or (place > 0 and columns.tokens is None)
    if may_be_row and not _is_beyond_doubt(columns):
        return None
    names = [name for name in columns.names if name]
    if delimiter is None and len(names) > 1:  # spaces stand between the names
        if columns.tokens is None:
            return None
        if any("\t" in row for row in below):
            delimiter = "\t"
        elif len(names) > 2:  # spaces can part only a count from a sentence
            return None
    return Header(place, delimiter, columns)


def _heads(columns: Columns, next_row: list[str]) -> bool:
    """Whether these names head columns. They may be a sentence, as pos, n and freq are tags too."""
    if any(map(NUMBER.fullmatch, next_row)):
        return True
    names = [name for name in columns.names if name]
    sentence_name = columns.names[columns.sentence[0]]
    names_counts = columns.tokens is not None and columns.names[columns.tokens] != "n"
    if sentence_name in _ALSO_TAGS and not names_counts:
        other_names = [name for name in names if name not in (sentence_name, "tag")]
        has_another_heading = any(map(is_heading, other_names))
        tags_share_a_cell = len(names) > 1 and any(" " in cell for cell in next_row)
        return has_another_heading or tags_share_a_cell
    surely_counts = "count" in names or "frequency" in names
    return _names_sentences(sentence_name) or surely_counts


def _is_beyond_doubt(columns: Columns) -> bool:
    """Whether these names could not be a row: none is a number, and one is never a tag."""
    if any(map(NUMBER.fullmatch, columns.names)):
        return False
    if columns.age is not None or not _NEVER_TAGS.isdisjoint(columns.names):
        return True
    return any(_names_sentences(name) for name in columns.names if name not in (*_ALSO_TAGS, "tag"))


def _names_sentences(name: str) -> bool:
    return is_heading(name) or name == "part of speech"
