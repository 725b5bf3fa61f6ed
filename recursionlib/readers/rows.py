"""A table's rows, from a file or a DataFrame, and the tables that are refused."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from sys import intern
from typing import Any

from recursionlib.corpus import FORMAT, Occurrence, Sentence, as_sentence
from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.files import warn
from recursionlib.readers.cells import MISSING, read_age, read_count, read_spread_tags, read_tags
from recursionlib.readers.columns import TAG_NAMES, Columns, plain_name
from recursionlib.readers.utterance import MALFORMED_LINE, malformed

Row = tuple[Occurrence, str, str]  # with its speaker and the speaker's role
Cells = list[Any]
Numbered = Iterable[tuple[int, Cells]]  # each row with its line or its number

FORMS_READ = (
    "the forms that are read are CHAT, CoNLL-U, trees in round brackets, one sentence a line "
    "(as det n v, or as The/DT mole/NN), and tables with a sentence in each row"
)
_IF_MEANT = f"make '# format: {FORMAT}' the file's first line, or give the sentences in a list"
_ROWS_SURVEYED = 1000
_TOTAL = re.compile(
    r"\s*(grand )?(totals?|totale|totaal|sum|summe|gesamt|итого|合計|合计|总计) ?:?\s*",
    re.IGNORECASE,
)
_LONGEST_TOTAL = 3  # tags, as in "grand total :"
_PARTED = re.compile(r"\S+(?: (-|>|->|→|\|) \S+)?(?: \1 \S+)*")  # a - b - c
_WHOLE_NUMBER = re.compile(r"\s*\d+(\.0)?\s*")


@dataclass
class Table:
    """How the rows of one table are read."""

    columns: Columns
    where: str  # the file, or "the DataFrame"
    unit: str = "line"  # what a row's number counts
    has_header: bool = True
    is_chosen: bool = False  # whether the user named the column of tags
    is_ours: bool = False  # whether it has our format line or is a list, and so always opens
    is_verbatim: bool = False  # whether, besides, no spreadsheet has saved it since
    na_is_missing: bool = False
    decimal_comma: bool = False

    def read(self, numbered: Numbered, ledger: Counter[str], on_error: str) -> Iterator[Row]:
        """The rows. Some faults show only at the end."""
        names = [plain_name(name) for name in self.columns.names]
        for place in self.columns.used:
            if names[place] and names.count(names[place]) > 1:
                raise InputError(f"two columns are named {names[place]}; rename one", self.where)
        surveyed: list[tuple[Occurrence, Cells]] = []
        has_sequences = False
        total = 0
        for number, cells in numbered:
            cells += [""] * (len(names) - len(cells))  # editors strip the tabs at a line's end
            try:
                row = self._occurrence(cells)
                may_be_total = not self.is_ours and len(row.sentence) <= _LONGEST_TOTAL
                if may_be_total and self._is_total(cells, row.count, total):
                    continue
            except ValueError as error:
                malformed(error, f"{self.where}, {self.unit} {number}", None, on_error)
                ledger[MALFORMED_LINE] += 1
                continue
            total += row.count
            has_sequences = has_sequences or len(row.sentence) > 1
            if len(surveyed) < _ROWS_SURVEYED:
                surveyed.append((row, cells))
            yield row, self._text(cells, self.columns.speaker), self._text(cells, self.columns.role)
        if surveyed and not self.is_ours:
            self._check_sentences([row for row, _ in surveyed], has_sequences)
        if surveyed:
            self._check_unused(surveyed)

    def _occurrence(self, cells: Cells) -> Occurrence:
        names, places, tokens, transcript, age, _, _ = self.columns
        if len(cells) > len(names) and "".join(cells[len(names) :]).strip():
            raise ValueError(f"{len(cells)} columns, but the first line has {len(names)}")
        if self.is_verbatim and len(places) == 1:
            sentence = _saved_sentence(cells[places[0]])
        else:
            sentence = self._sentence(cells, places)
        if not sentence:
            raise ValueError(f"no sentence here, under {names[places[0]]!r}")
        months = None if age is None else read_age(str(cells[age]))
        count = 1 if tokens is None else read_count(str(cells[tokens]), self.decimal_comma)
        return Occurrence(sentence, self._text(cells, transcript), months, count)

    def _is_total(self, cells: Cells, count: int, total: int) -> bool:
        """Whether the row is a spreadsheet's sum of those above, which add up to `total`."""
        if count == 1 or not _TOTAL.fullmatch(str(cells[self.columns.tags[0]])):
            return False
        if count != total:
            raise ValueError(
                f"the rows above add up to {total}, not {count}; delete this total, "
                "or if it is a tag, write it in square brackets, under a header"
            )
        return True

    def _sentence(self, cells: Cells, places: tuple[int, ...]) -> Sentence:
        cell = cells[places[0]]
        if len(places) > 1:
            tags = read_spread_tags([cells[place] for place in places])
        elif not isinstance(cell, str):
            return as_sentence(cell)
        elif self.na_is_missing and cell == MISSING:
            raise ValueError("no sentence here, but R's NA; if that is a tag, write it as [NA]")
        else:
            tags = read_tags(cell)
        return tuple(map(intern, tags))

    def _text(self, cells: Cells, place: int | None) -> str:
        if place is None or (self.na_is_missing and cells[place] == MISSING):
            return ""
        return intern(str(cells[place]).strip())

    def _check_sentences(self, rows: list[Occurrence], has_sequences: bool) -> None:
        """Refuse what is plainly not sentences of tags, or not their counts."""
        if not has_sequences:
            raise InputError(
                f"every sentence is one tag, such as {rows[0].sentence[0]!r}. Put each sentence in "
                "one line or cell, with spaces between its tags (a b c, not abc or a-b-c), or name "
                'another column with column="NAME" (--column). If each sentence really is one tag, '
                f"{_IF_MEANT}. Otherwise, {FORMS_READ}",
                self.where,
            )
        if are_row_numbers([row.sentence[0] for row in rows]):
            cause = "do 1, 2, 3... number the rows? If so, delete them, or give them a column id"
            raise InputError(f"{cause}; if they are tags, {_IF_MEANT}", self.where)
        if all(_PARTED.fullmatch(" ".join(row.sentence)) for row in rows):
            cause = "one mark stands between all these tags; part them with spaces alone"
            raise InputError(f"{cause}, or if the mark is a tag, {_IF_MEANT}", self.where)
        name = "" if self.columns.tokens is None else self.columns.names[self.columns.tokens]
        are_lengths = len(rows) > 2 and all(row.count == len(row.sentence) for row in rows)
        if are_lengths and (not self.has_header or plain_name(name) in ("tokens", "n")):
            cause = "are these numbers counts or lengths? In a header, name them count or length"
            raise InputError(cause, self.where)

    def _check_unused(self, surveyed: list[tuple[Occurrence, Cells]]) -> None:
        """Refuse the table if its tags or its counts may be in a column that was not read."""
        sentences = [row.sentence for row, _ in surveyed]
        has_repeats = len(set(sentences)) < len(sentences)
        worth_naming = []
        for place in self.columns.unused:
            name = self.columns.names[place]
            cells = [str(row[place]) for _, row in surveyed]
            if self._may_be_tags(cells, sentences):
                chosen = self.columns.names[self.columns.tags[0]]
                cause = (
                    f'which column has the tags? Give column="{name}" or column="{chosen}" '
                    "(--column)"
                )
                raise InputError(cause, self.where)
            may_be_counts = self._may_be_counts(name, cells)
            # A lab's sheet has other numbers, and shows by its repeats that a row is one token.
            if may_be_counts and not (self.is_chosen and has_repeats):
                cause = f"is the column {name!r} the counts? Name it count if so, and id if not"
                raise InputError(cause, self.where)
            if may_be_counts or not self.is_chosen:
                worth_naming.append(name)
        if worth_naming:
            warn(f"{self.where}: columns not read: {', '.join(worth_naming)}")

    def _may_be_tags(self, cells: list[str], sentences: list[Sentence]) -> bool:
        """Whether the "sentences" may be words with a tag each in these cells, or name types."""
        name = plain_name(self.columns.names[self.columns.tags[0]])
        if self.is_chosen or self.is_ours or name in TAG_NAMES or len(self.columns.tags) > 1:
            return False
        if name in ("type", "pattern") and all(" " in cell.strip() for cell in cells):
            return True
        pairs = zip(sentences, cells, strict=True)
        matches = [len(words) == len(cell.split()) for words, cell in pairs if len(words) > 1]
        return sum(matches) > len(matches) / 2

    def _may_be_counts(self, name: str, cells: list[str]) -> bool:
        is_childes_db = "gloss" in self.columns.names  # which has a row for each utterance
        is_id = plain_name(name).endswith(" id") or are_row_numbers(cells)
        if self.columns.tokens is not None or is_childes_db or is_id:
            return False
        return sum(bool(_WHOLE_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells) / 2


@lru_cache(maxsize=1)  # a saved table has the rows of each type together
def _saved_sentence(cell: str) -> Sentence:
    return tuple(map(intern, cell.split()))


def are_row_numbers(cells: list[str]) -> bool:
    """Whether these run 1, 2, 3 and so on, or from 0. A run of two may well be chance."""
    numbers = [str(number) for number in range(len(cells) + 1)]
    return len(cells) > 2 and cells in (numbers[1:], numbers[:-1])
