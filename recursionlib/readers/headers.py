"""Which line of a table is its header, and how that parts the lines below it into cells."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from recursionlib.readers import columns
from recursionlib.readers.cells import FAILED_FORMULA
from recursionlib.readers.columns import Columns
from recursionlib.readers.titles import LONGEST_TITLE

NUMBER = r"[-+]?\.?\d[\d.,:']*(?:[eE][-+]?\d+)?"  # loosely, even if it is no count
COMMENT = re.compile(rf'[ "]*(?!{FAILED_FORMULA.pattern})#')
is_number = re.compile(rf"\s*({NUMBER}\s*)+").fullmatch  # spaces may group its digits

# R and pandas quote a cell of several tags when spaces part the cells.
QUOTED_AND_SPACED = re.compile(r'(\d+ )?"[^\s"][^"]*" \S|\d+ "[^\s"][^"]*"$')
_BETWEEN_QUOTE_TAGS = re.compile(r'(^|\t) ?" .* "(\t|$)')  # the sentence " n v "
_ROW_NAME = re.compile(r'"[^\s"][^"]*"(?P<separator>[\t,;])["\w]')
_BY_A_PROGRAM = re.compile(r'["\t;,|]|0[\t;,]1\b')  # R quotes its names, and pandas numbers them


class Header(NamedTuple):
    """A line that names the columns of the rows below it."""

    place: int  # among the lines that were surveyed
    line: str
    separator: str  # "" if the whole line is one cell, or spaces part a count from the tags
    columns: Columns

    def cells(self, line: str) -> list[str]:
        if self.separator:
            return split(line, self.separator)
        if len(self.columns.names) == 1:
            return [" ".join(split(line, "\t"))]
        return line.rsplit(maxsplit=1) if self.columns.tags == (0,) else line.split(maxsplit=1)


def split(line: str, separator: str) -> list[str]:
    """A line's cells, without the quotes that spreadsheets, pandas and R put around them."""
    if '"' in line and not _BETWEEN_QUOTE_TAGS.search(line):
        with suppress(csv.Error):  # the quotation mark is a tag
            text = [line.strip(" ")]
            return next(csv.reader(text, delimiter=separator, strict=True, skipinitialspace=True))
    return line.split(separator)


def find(lines: list[str], column: str | None) -> Header | None:
    """The header among these filled lines. A title above it may look like one: "Sentences"."""
    best = None
    for header in _candidates(lines, column):
        if best and header.place > LONGEST_TITLE:
            break
        is_repeat = best and header.line == best.line  # in tables that were joined
        if best is None or (not is_repeat and _is_title_of(best.columns, header.columns)):
            best = header
    return best


def _is_title_of(upper: Columns, lower: Columns) -> bool:
    if lower.certainty != upper.certainty:
        return lower.certainty > upper.certainty
    # A row that happens to hold a column's name is as wide as its header.
    return len(lower.names) == 1 or sum(map(bool, upper.names)) < sum(map(bool, lower.names))


def _candidates(lines: list[str], column: str | None) -> Iterator[Header]:
    """Each line that names a column of tags. Names that may be tags count only on the first."""
    is_first = True
    for place, line in enumerate(lines):
        if COMMENT.match(line) and not re.match(r'"?#"?[\t,;]', line):  # a column may be named #
            continue
        below = lines[place + 1 : place + 1 + LONGEST_TITLE] or [""]
        for separator, names in _partings(line, below):
            found = _columns(names, column, is_first)
            if is_first and column is None and _BY_A_PROGRAM.match(line):
                found = found or columns.unnamed(names, split(below[0], separator or "\t"))
            if found and (separator or _needs_no_separator(found, column)):
                yield Header(place, line, separator, found)
                break
        is_first = False


def _partings(line: str, below: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each way in which the line may be a list of names: its separator, and the names."""
    separators = [mark for mark in "\t;,|" if mark in line]
    may_be_spaced = not separators and (" " in line or line.startswith('"'))
    if any(map(QUOTED_AND_SPACED.match, [line, *below] if may_be_spaced else [line])):
        separators.insert(0, " ")
    elif not separators and line.startswith('"') and (row_name := _ROW_NAME.match(below[0])):
        separators = [row_name["separator"]]
    for separator in separators:
        names = split(line, separator)
        cells = split(below[0], separator)
        # R's write.table has no name over its row names.
        is_from_r = line.startswith('"') or cells[0] == "1"
        if is_from_r and len(cells) == len(names) + 1 and cells[-1]:
            names.insert(0, "")
        yield separator, names
    if not separators:
        yield "", split(line, "\t")
        yield "", line.split()


def _needs_no_separator(found: Columns, column: str | None) -> bool:
    """Whether this is one column, or `count sentence`. Spaces can part nothing else."""
    is_named = columns.find([found.names[found.tags[0]]], column)  # V FREQ is a sentence
    has_count = len(found.names) == 2 and found.tokens is not None
    return len(found.names) == 1 or bool(is_named and has_count and found.certainty)


def _columns(names: list[str], column: str | None, is_first: bool) -> Columns | None:
    found = columns.find(names, column)
    if not found or (is_first and column is not None):
        return found
    # The last name may be 0, which is what pandas calls the sizes of groups.
    has_numbers = any(map(is_number, names[:-1] if names[-1] == "0" else names))
    return found if not has_numbers and (is_first or column or found.certainty) else None
