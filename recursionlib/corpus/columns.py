"""The columns of a table, in a file or a DataFrame, and the counts and ages in their cells."""

import math
import re
import warnings
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from recursionlib.corpus.corpus import Occurrence, Sentence
from recursionlib.errors import InputWarning

ONE_TOKEN_A_LINE = (
    "this has one token a line; write one sentence a line, as tags or as word/TAG, or use CoNLL-U"
)

# The likeliest name comes first: beside a column `tags`, a column `sentence` holds the words.
_TAG_NAMES = ("tags", "tag sequence", "pos tags", "pos sequence", "pos", "part of speech")
_SENTENCE_NAMES = (*_TAG_NAMES, "sentence", "sentences", "sequence", "pattern", "type")
_COUNT_NAMES = ("count", "counts", "frequency", "freq", "tokens", "occurrences", "total", "n")
_AGE_NAMES = ("age", "age (months)", "age months", "target child age")
_WORD_NAMES = {"word", "token", "form", "token order"}
_IGNORED_NAMES = {"", "length", "example", "id", "index", "rank"}
_NAME_OF_ONE_TAG = re.compile(r"(tag|pos|position|word) ?\d+")

_HEADING_WORD = re.compile(
    r"(tag|tagged|pos|position|word|sentence|sequence|pattern|type|structure|utterance|text"
    r"|speaker|transcript)s?\d*"
)
_SPACE_BEFORE_DIGIT = re.compile(r" (?=\d)")
_WORD = re.compile(r"[^\s,;|_\"-]+")

_CHAT_AGE = re.compile(r"(?P<years>\d+);(?P<months>\d*)\.?(?P<days>\d*)")
# 12, 12.0 or 12,00, but not 2.000, which may be two thousand.
_PLAIN_COUNT = re.compile(r"\+?(?P<digits>\d+)(?:[.,](?:0{1,2}|0{4,}))?")
_GROUPED_COUNT = re.compile(r"[1-9]\d{0,2}(?:[\s'\u2019,]\d{3})+(?:\.0{1,2})?")  # 1 200
_SCIENTIFIC_COUNT = re.compile(r"\d(\.\d+)?[eE]\+?\d{1,2}")  # 1.200E+03


class Columns(NamedTuple):
    """Where each thing stands in a row. `tokens` is the place of the count.

    `sentence` has several places if each tag has a cell.
    """

    names: tuple[str, ...]
    sentence: tuple[int, ...]
    tokens: int | None
    transcript: int | None
    age: int | None

    @property
    def is_childes_db(self) -> bool:
        """Whether this is an export of childes-db, which has a row for each utterance."""
        return "gloss" in self.names

    def occurrence(
        self, sentence: Sentence, cells: Sequence[object], decimal_comma: bool = False
    ) -> Occurrence:
        """The sentence, with the transcript, age and count that its row gives."""
        transcript = ""
        if self.transcript is not None:
            transcript = intern(str(cells[self.transcript]).strip())
        age = None
        if self.age is not None:
            age = read_age(str(cells[self.age]))
        count = 1
        if self.tokens is not None:
            count = read_count(str(cells[self.tokens]), decimal_comma)
        return Occurrence(sentence, transcript, age, count)

    def report_unused(self, first_row: Sequence[object], where: str) -> None:
        """Name the columns that are not read, and refuse to go on if one may hold the counts."""
        used = {*self.sentence, self.tokens, self.transcript, self.age}
        unused = {
            place: name
            for place, name in enumerate(self.names)
            if place not in used and name not in _IGNORED_NAMES
        }
        if self.tokens is None:
            self._check_uncounted(unused, dict(enumerate(map(str, first_row))))
        if unused:
            message = f"{where}: columns not read: {', '.join(unused.values())}"
            warnings.warn(message, InputWarning, stacklevel=2)

    def _check_uncounted(self, unused: dict[int, str], first_row: dict[int, str]) -> None:
        """Refuse a table with no column of counts if its rows do not seem to be one token each."""
        has_one_tag = len(self.sentence) == 1 and " " not in first_row.get(self.sentence[0], "")
        if has_one_tag and _WORD_NAMES.intersection(unused.values()):
            raise ValueError(ONE_TOKEN_A_LINE)
        if self.is_childes_db:
            if self.names[self.sentence[0]] == "type":  # declarative, question and so on
                raise ValueError("this export of childes-db lacks the column part_of_speech")
            return
        for place, name in unused.items():
            if _PLAIN_COUNT.fullmatch(first_row.get(place, "").strip()):
                raise ValueError(
                    f"is the column {name!r} the counts? Name it count if so, and id if not"
                )


def find_columns(header: Sequence[object]) -> Columns | None:
    """The columns that these cells name, or None if they are not a header."""
    names = tuple(" ".join(str(cell).lower().replace("_", " ").split()) for cell in header)
    count = _place(names, _COUNT_NAMES)
    transcript = _place(names, ["transcript"])
    age = _place(names, _AGE_NAMES)
    taken = [place for place in (count, transcript, age) if place is not None]
    has_counts = count is not None and names[count] != "n"  # n is a tag too
    sentence = _sentence_places(names, taken, has_counts)
    if not sentence:
        return None
    if any(names[place][:1].isdecimal() for place in (0, *sentence)):  # a row, with its count
        return None
    for place in (*sentence, *taken):
        if names.count(names[place]) > 1:
            raise ValueError(f"two columns are named {names[place]}")
    return Columns(names, sentence, count, transcript, age)


def _place(names: tuple[str, ...], wanted: Iterable[str]) -> int | None:
    """The place among `names` of the first of `wanted` that is there."""
    for name in wanted:
        if name in names:
            return names.index(name)
    return None


def _sentence_places(names: tuple[str, ...], taken: list[int], has_counts: bool) -> tuple[int, ...]:
    """A column named for sentences, or tag1, tag2, ..., or the only one beside the counts."""
    named = _place(names, _SENTENCE_NAMES)
    if named is not None:
        return (named,)
    numbered = tuple(i for i, name in enumerate(names) if _NAME_OF_ONE_TAG.fullmatch(name))
    if numbered:
        return numbered
    others = tuple(
        i for i, name in enumerate(names) if i not in taken and name not in _IGNORED_NAMES
    )
    if has_counts and len(others) == 1:
        return others
    return ()


def is_heading(text: str) -> bool:
    """Whether people head columns with all the words here. Some, such as pos, are tags too."""
    words = _WORD.findall(_SPACE_BEFORE_DIGIT.sub("", text.lower()))
    return bool(words) and all(map(_HEADING_WORD.fullmatch, words))


@lru_cache(maxsize=4096)
def read_count(cell: str, decimal_comma: bool = False) -> int:
    """A count, perhaps as a spreadsheet shows it: 12.0, 1 200, or 1,200 with no decimal comma."""
    text = cell.strip()
    count = 0
    if plain := _PLAIN_COUNT.fullmatch(text):
        count = int(plain["digits"])
    elif _GROUPED_COUNT.fullmatch(text) and not (decimal_comma and "," in text):
        whole_part = text.partition(".")[0]
        count = int(re.sub(r"\D", "", whole_part))
    elif _SCIENTIFIC_COUNT.fullmatch(text):
        number = Decimal(text)
        shows_every_digit = int(number.as_tuple().exponent) <= 0  # 1.2E+05 may have been rounded
        if shows_every_digit and number == int(number):
            count = int(number)
    if not count:
        raise ValueError(
            f"the count {text!r} is not a positive whole number; write it in digits alone"
        )
    return count


@lru_cache(maxsize=4096)
def read_age(cell: str) -> float | None:
    """An age in months, from a number of them or from years;months.days. An empty cell has none."""
    text = cell.strip()
    if text.upper() in ("", "NA", "N/A"):
        return None
    if _CHAT_AGE.fullmatch(text):
        return read_chat_age(text)
    try:
        age = float(text.replace(",", "."))
    except ValueError:
        age = math.nan
    if not 0 <= age < math.inf:
        raise ValueError(f"the age {text!r} is neither a number of months nor years;months")
    return age


def read_chat_age(text: str) -> float | None:
    """CHAT's years;months.days as months, with 30 days to a month. Other text gives None."""
    match = _CHAT_AGE.match(text)
    if not match:
        return None
    years, months, days = (int(part or 0) for part in match.groups())
    return round(12 * years + months + days / 30, 2)
