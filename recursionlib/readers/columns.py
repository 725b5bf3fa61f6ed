"""What the names of a table's columns mean, in a file or a DataFrame."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# The likeliest name comes first: beside a column `tags`, a column `sentence` holds the words.
TAG_NAMES = (
    "tags", "tag sequence", "pos tags", "pos sequence", "pos", "part of speech", "upos", "xpos",
)  # fmt: skip
_SENTENCE_NAMES = ("sentence", "sentences", "sequence", "pattern", "type", "tag")
_OTHER_NAMES = {
    "tokens": (
        *("count", "counts", "frequency", "freq", "tokens", "occurrences", "total", "n", "0"),
        "proportion",  # which gives no counts, but must not pass for one token of each type
    ),
    "transcript": ("transcript",),
    "age": ("age", "age (months)", "age months", "target child age"),
    "speaker": ("speaker code", "speaker", "participant"),
    "role": ("speaker role", "role"),
}
_INDEX_NAMES = ("", "index", "unnamed: 0")  # as pandas writes an index, and reads it back
_IGNORED_NAMES = (*_INDEX_NAMES, "id", "#", "rank", "length", "example")
_ALSO_TAGS = ("pos", "type", "tag", "n", "0")  # these names may as well be cells of a row
_NAME_SPACE = re.compile(r"[\s_.]+")  # R turns a space into a full stop


class Columns(NamedTuple):
    """Where each thing stands in a row. `tags` has several places if each tag has a cell."""

    names: tuple[str, ...]  # as they are written
    tags: tuple[int, ...]
    tokens: int | None = None  # the place of the count
    transcript: int | None = None
    age: int | None = None
    speaker: int | None = None
    role: int | None = None

    @property
    def used(self) -> list[int]:
        places = (*self.tags, self.tokens, self.transcript, self.age, self.speaker, self.role)
        return [place for place in places if place is not None]

    @property
    def unused(self) -> list[int]:
        """The places of the columns that are not read, less those that are known not to matter."""
        named = [n for n, name in enumerate(self.names) if plain_name(name) not in _IGNORED_NAMES]
        return [place for place in named if place not in self.used]

    @property
    def certainty(self) -> int:
        """How many of the names that are read could hardly be tags."""
        return sum(plain_name(self.names[place]) not in _ALSO_TAGS for place in self.used)


# The columns of rows that have no header.
TAGS_ALONE = Columns(("sentence",), (0,))
COUNT_FIRST = Columns(("count", "sentence"), (1,), 0)
COUNT_LAST = Columns(("sentence", "count"), (0,), 1)


def plain_name(name: str) -> str:
    return _NAME_SPACE.sub(" ", name.lower()).strip()


def find(header: Sequence[str], column: str | None = None) -> Columns | None:
    """The columns that these cells name, or None if they name no column of tags."""
    names = [plain_name(cell) for cell in header]
    tags = _tag_places(names) if column is None else _places(names, [plain_name(column)])
    if not tags:
        return None
    rest = ["" if place in tags else name for place, name in enumerate(names)]
    others = {key: place for key, wanted in _OTHER_NAMES.items() for place in _places(rest, wanted)}
    return Columns(tuple(cell.strip() for cell in header), tags, **others)


def _places(names: list[str], wanted: Iterable[str]) -> tuple[int, ...]:
    """The place of the first of `wanted` that is among the names, if any is."""
    return next(((names.index(name),) for name in wanted if name in names), ())


def _tag_places(names: list[str]) -> tuple[int, ...]:
    if "gloss" in names:  # in childes-db, a type is declarative, question and so on
        names = [name.replace("type", "act") for name in names]
    return (
        _places(names, TAG_NAMES)
        or _numbered(names, "tag|pos|position")
        or _places(names, _SENTENCE_NAMES)
        or _numbered(names, "word|w")
        or _beside_the_counts(names)
    )


def _numbered(names: list[str], stems: str) -> tuple[int, ...]:
    """The places of tag1, tag2 and so on."""
    places = tuple(n for n, name in enumerate(names) if re.fullmatch(rf"({stems}) ?\d+", name))
    return places if len(places) > 1 else ()  # one alone may be a tag


def _beside_the_counts(names: list[str]) -> tuple[int, ...]:
    """The only other column of a table of counts, or else its index."""
    if set(names).isdisjoint(set(_OTHER_NAMES["tokens"]).difference(_ALSO_TAGS)):
        return ()
    known = set(_IGNORED_NAMES).union(*_OTHER_NAMES.values())
    others = tuple(place for place, name in enumerate(names) if name not in known)
    return () if len(others) > 1 else others or _places(names, _INDEX_NAMES)


def unnamed(header: Sequence[str], first_row: Sequence[object]) -> Columns | None:
    """The columns of data that had no names, for which pandas writes 0, 1, ... and R x or V1, ...

    They may follow an index. If that is of sentences, the data are their counts.
    """
    places = tuple(n for n, name in enumerate(header) if plain_name(name) not in _INDEX_NAMES)
    names = [header[place] for place in places]
    from_pandas = [str(number) for number in range(len(names))]
    from_r = [f"V{number + 1}" for number in range(len(names))]
    if not names or names not in (from_pandas, from_r, ["x"]):
        return None
    are_numbers = [str(cell).isdecimal() for cell in first_row]
    if places == (1,) and are_numbers[:2] == [False, True]:
        return Columns(tuple(header), (0,), tokens=1)
    if header[0] == "0" and len(names) > 1 and all(are_numbers):  # so 0,1 may be a row of tags
        return None
    return Columns(tuple(header), places)
