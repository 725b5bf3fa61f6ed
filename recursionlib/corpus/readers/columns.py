"""The columns of a table, in a file or a DataFrame, and the counts and ages in their cells."""

import math
import re
import warnings
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from recursionlib.corpus.readers import chat
from recursionlib.errors import InputWarning

# The likeliest name comes first: beside a column `tags`, a column `sentence` holds the words.
_TAGS = ("tags", "tag sequence", "pos tags", "pos sequence", "pos", "part of speech")
_SENTENCE = (*_TAGS, "sentence", "sentences", "sequence", "pattern", "type")
_COUNT = ("count", "counts", "frequency", "freq", "tokens", "occurrences", "total", "n")
_HEADING = re.compile(
    r"(tag|tagged|pos|position|word|sentence|sequence|pattern|type|structure|utterance|text|speaker|transcript)s?\d*"
)
_UNUSED = {"", "length", "example", "id", "index", "rank"}
VERTICAL = (
    "this has one token a line; write one sentence a line, as tags or as word/TAG, or use CoNLL-U"
)
_ONE_TAG = re.compile(r"(tag|pos|position|word) ?\d+")
_AGE = re.compile(r"(\d+);(\d*)(?:\.(\d*))?")
_WHOLE = re.compile(r"\+?(\d+)(?:[.,](?:0{1,2}|0{4,}))?")  # 2.000 may be two thousand
_EXPONENT = re.compile(r"\d(\.\d+)?[eE]\+?\d{1,2}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([\s'\u2019,])\d{3})+(?:\.0{1,2})?")


class Columns(NamedTuple):
    """Where each thing stands in a row. `sentence` has several places if each tag has a cell."""

    names: tuple[str, ...]
    sentence: tuple[int, ...]
    tokens: int | None
    transcript: int | None
    age: int | None

    def report_unused(self, first_row: Sequence[object], where: str) -> None:
        """Name the columns that are not read, and refuse to go on if one of them may hold the counts."""
        used = {*self.sentence, self.tokens, self.transcript, self.age}
        unused = {
            i: name for i, name in enumerate(self.names) if i not in used and name not in _UNUSED
        }
        one_tag = len(self.sentence) == 1 and all(
            " " not in str(cell) for cell in first_row[self.sentence[0] :][:1]
        )
        if (
            one_tag
            and self.tokens is None
            and {"word", "token", "form", "token order"} & set(unused.values())
        ):
            raise ValueError(VERTICAL)
        uncounted = (
            self.tokens is None and "gloss" not in self.names
        )  # childes-db has a row for each utterance
        for i, name in unused.items():
            if uncounted and i < len(first_row) and _WHOLE.fullmatch(str(first_row[i]).strip()):
                raise ValueError(
                    f"is the column {name!r} the counts? Name it count if so, and id if not"
                )
        if unused:
            warnings.warn(
                f"{where}: columns not read: {', '.join(unused.values())}", InputWarning, 2
            )


def columns(header: Sequence[object]) -> Columns | None:
    """The columns that these cells name, or None if they are not a header."""
    names = tuple(" ".join(str(cell).lower().replace("_", " ").split()) for cell in header)

    def place(*wanted: str) -> int | None:
        return next((names.index(name) for name in wanted if name in names), None)

    count, transcript = place(*_COUNT), place("transcript")
    age = place("age", "age (months)", "age months", "target child age")
    sentence = tuple(i for i, name in enumerate(names) if _ONE_TAG.fullmatch(name))
    others = [
        i
        for i, name in enumerate(names)
        if name not in _UNUSED and i not in (count, transcript, age)
    ]
    if (named := place(*_SENTENCE)) is not None:
        sentence = (named,)
    elif not sentence and len(others) == 1 and count is not None and names[count] != "n":
        sentence = (others[0],)
    if not sentence or any(
        name[:1].isdecimal() and names.index(name) in (0, *sentence) for name in names
    ):
        return None
    found = Columns(names, sentence, count, transcript, age)
    for i in (*sentence, count, transcript, age):
        if i is not None and names.count(names[i]) > 1:
            raise ValueError(f"two columns are named {names[i]}")
    return found


def is_heading(text: str) -> bool:
    """Whether all the words here are ones that people head columns with. Some, such as pos, are tags too."""
    words = re.findall(r"[^\s,;|_\"-]+", re.sub(r" (?=\d)", "", text.lower()))
    return bool(words) and all(map(_HEADING.fullmatch, words))


@lru_cache(maxsize=1 << 12)
def whole_number(cell: str, decimal_comma: bool = False) -> int:
    """A count, perhaps as a spreadsheet shows it: 12.0, 1 200 or (where a comma is no decimal mark) 1,200."""
    text, count = cell.strip(), 0
    if whole := _WHOLE.fullmatch(text):
        count = int(whole[1])
    elif _GROUPED.fullmatch(text) and not (decimal_comma and "," in text):
        count = int(re.sub(r"\D", "", text.partition(".")[0]))
    elif _EXPONENT.fullmatch(text) and int(Decimal(text).as_tuple().exponent) <= 0:
        count = (
            int(Decimal(text)) if Decimal(text) == int(Decimal(text)) else 0
        )  # no digit was rounded away
    if not count:
        raise ValueError(
            f"the count {text!r} is not a positive whole number; write it in digits alone"
        )
    return count


@lru_cache(maxsize=1 << 12)
def months(cell: str) -> float | None:
    """An age in months, from a number of them or from years;months.days. None if the cell is empty."""
    text = cell.strip()
    if text.upper() in ("", "NA", "N/A"):
        return None
    if _AGE.fullmatch(text):
        return chat.months(text)
    try:
        age = float(text.replace(",", "."))
    except ValueError:
        age = math.nan
    if not 0 <= age < math.inf:
        raise ValueError(f"the age {text!r} is neither a number of months nor years;months")
    return age
