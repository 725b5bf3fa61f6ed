"""The choices that `load_corpus` takes, checked once, and which formats each can apply to."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from recursionlib.corpus import tags
from recursionlib.corpus.columns import read_age
from recursionlib.corpus.english import exclusions
from recursionlib.corpus.readers import formats
from recursionlib.corpus.tags import TagSet
from recursionlib.errors import InputError
from recursionlib.files import exists, resolve

Names = str | Iterable[str]
Ages = tuple[float | str | None, float | str | None]
SPOKEN = (formats.CHAT, formats.CONLLU)
NO_AGE = "age not known"
OTHER_AGE = "outside the age range"
CONJUNCTION = exclusions.NAMES["conjunction"]


@dataclass(frozen=True)
class Options:
    """The options of `load_corpus`. None stands for a choice that was not made."""

    speakers: tuple[str, ...] | None
    ages: tuple[float, float] | None  # the lowest and the highest, in months
    exclude: frozenset[str] | None  # the exclusions' ledger lines
    tags: TagSet | None
    on_error: Literal["raise", "ledger"]
    division: str

    @classmethod
    def of(
        cls, speakers: Any, ages: Any, exclude: Any, tags: Any, on_error: Any, division: Any
    ) -> "Options":
        """The options as a user gave them, checked and each put in one form."""
        if on_error not in ("raise", "ledger"):
            raise InputError(f'on_error is "raise" or "ledger", not {on_error!r}')
        if division not in ("sentences", "utterances"):
            raise InputError(f'division is "sentences" or "utterances", not {division!r}')
        return cls(
            _speakers(speakers), _ages(ages), _exclude(exclude), _tags(tags), on_error, division
        )

    def choose_anything(self) -> bool:
        """Whether any choice of speakers, ages, exclusions or tags was made."""
        choices = (self.speakers, self.ages, self.exclude, self.tags)
        return any(choice is not None for choice in choices)

    def tags_for(self, file_format: str) -> TagSet:
        """The tags that were asked for, or else this format's default."""
        if self.tags:
            return self.tags
        return "paper" if file_format in SPOKEN else "source"

    def exclude_for(self, file_format: str) -> frozenset[str]:
        """The exclusions to make. They are about English, so only the paper's tags imply them."""
        if self.exclude is not None:
            return self.exclude
        return exclusions.ALL if self.tags_for(file_format) == "paper" else frozenset()

    def age_fault(self, age: float | None) -> str:
        """The ledger line for this age, or "" if it is chosen."""
        if self.ages is None:
            return ""
        if age is None:
            return NO_AGE
        low, high = self.ages
        return "" if low <= age <= high else OTHER_AGE

    def check(self, file_format: str, file: str) -> None:
        """Refuse a choice that this format cannot honour."""
        if self.division != "sentences" and file_format != formats.PIRAHA:
            raise InputError(f"division applies to the Pirahã trees, not to {file_format}", file)
        if file_format in SPOKEN:
            return
        if self.speakers not in (None, ("all",)):
            raise InputError(
                f"speakers cannot apply, as {file_format} name no speakers; read the transcripts",
                file,
            )
        if self.ages and file_format != formats.PLAIN:
            raise InputError(f"ages cannot apply, as {file_format} have no ages", file)
        if self.tags == "paper" and file_format == formats.PIRAHA:
            raise InputError('tags="paper" is for English; give a mapping of your own', file)
        possible = {CONJUNCTION} if self.tags == "paper" else set()
        if self.exclude and not self.exclude <= possible:
            raise InputError(
                "exclude needs the raw transcripts, in CHAT or CoNLL-U; "
                f'in {file_format}, only conjunction can be found, with tags="paper"',
                file,
            )

    def check_stored(self, ledger: Mapping[str, int], file: str) -> None:
        """Refuse to bring back what a stored table no longer has."""
        if self.speakers and any("speaker" in line or "spoken by" in line for line in ledger):
            raise InputError(
                "speakers cannot apply: they were chosen when this table was made; "
                "read the raw transcripts",
                file,
            )
        excluded = exclusions.ALL.intersection(ledger)
        if self.exclude is not None and not excluded <= self.exclude:
            raise InputError(
                "exclude cannot apply: the exclusions were made with this table; "
                "read the raw transcripts",
                file,
            )


def _names(value: Any, option: str) -> tuple[str, ...]:
    """The names in a list, or in one string with commas or spaces between them."""
    if isinstance(value, str):
        return tuple(value.replace(",", " ").split())
    names = tuple(value) if isinstance(value, Iterable) else (value,)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"{option} is a name or a list of names, not {value!r}")
    return names


def _speakers(value: Any) -> tuple[str, ...] | None:
    if value is None:
        return None
    names = _names(value, "speakers")
    if not names:
        raise InputError('speakers is empty; give "adults", "child", "all", or roles or codes')
    return names


def _ages(value: Any) -> tuple[float, float] | None:
    if value is None:
        return None
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise InputError(
            f'ages is (low, high) in months, such as (24, 36) or ("2;6", None), not {value!r}'
        )
    low, high = map(_age_bound, value)
    if low is None and high is None:
        return None
    if low is None:
        low = 0
    if high is None:
        high = math.inf
    if low > high:
        raise InputError(f"ages is (low, high), but {value[0]} is more than {value[1]}")
    return low, high


def _age_bound(age: Any) -> float | None:
    if age in (None, math.inf):
        return None
    try:
        return read_age(str(age))
    except ValueError as error:
        raise InputError(f"ages: {error}") from None


def _exclude(value: Any) -> frozenset[str] | None:
    if value is None:
        return None
    lines: set[str] = set()
    for name in _names(value, "exclude"):
        if name == "all":
            lines |= exclusions.ALL
        elif name in exclusions.NAMES:
            lines.add(exclusions.NAMES[name])
        elif name in exclusions.ALL:
            lines.add(name)
        elif name != "none":
            raise InputError(
                f"no exclusion is named {name!r}; give all, none, or {', '.join(exclusions.NAMES)}"
            )
    return frozenset(lines)


def _tags(value: Any) -> TagSet | None:
    if value is None or (isinstance(value, str) and value in ("paper", "source")):
        return value
    is_file = isinstance(value, str | os.PathLike) and exists(resolve(value, {}))
    if is_file or (isinstance(value, Mapping) and value):
        return tags.load(value)
    raise InputError(
        f'tags is "paper", "source", a mapping file that exists or a dict, not {value!r}'
    )
