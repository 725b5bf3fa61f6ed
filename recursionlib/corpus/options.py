"""The choices that `load_corpus` takes, checked once, and which formats each can apply to."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from recursionlib.corpus import tags
from recursionlib.corpus.english import exclusions
from recursionlib.corpus.readers import formats
from recursionlib.corpus.readers.columns import months
from recursionlib.corpus.tags import TagMap
from recursionlib.errors import InputError

Names = str | Iterable[str]
Ages = tuple[float | str | None, float | str | None]
SPOKEN = (formats.CHAT, formats.CONLLU)
NO_AGE = "age not known"
OTHER_AGE = "outside the age range"
CONJUNCTION = exclusions.NAMES["conjunction"]


@dataclass(frozen=True)
class Options:
    """None stands for a choice that was not made. `exclude` holds ledger lines."""

    speakers: tuple[str, ...] | None
    ages: tuple[float, float] | None
    exclude: frozenset[str] | None
    tags: str | TagMap | None
    on_error: Literal["raise", "ledger"]
    division: str

    @classmethod
    def of(
        cls, speakers: Any, ages: Any, exclude: Any, tags: Any, on_error: Any, division: Any
    ) -> "Options":
        if on_error not in ("raise", "ledger"):
            raise InputError(f'on_error is "raise" or "ledger", not {on_error!r}')
        if division not in ("sentences", "utterances"):
            raise InputError(f'division is "sentences" or "utterances", not {division!r}')
        return cls(
            _speakers(speakers), _ages(ages), _exclude(exclude), _tags(tags), on_error, division
        )

    def tags_for(self, form: str) -> str | TagMap:
        return self.tags or ("paper" if form in SPOKEN else "source")

    def exclude_for(self, form: str) -> frozenset[str]:
        """The exclusions are about English, so with other tags than the paper's they must be asked for."""
        if self.exclude is not None:
            return self.exclude
        return exclusions.ALL if self.tags_for(form) == "paper" else frozenset()

    def age_fault(self, age: float | None) -> str:
        if self.ages is None:
            return ""
        if age is None:
            return NO_AGE
        return "" if self.ages[0] <= age <= self.ages[1] else OTHER_AGE

    def check(self, form: str, file: str) -> None:
        """Refuse a choice that this format cannot honour."""
        if self.division != "sentences" and form != formats.PIRAHA:
            raise InputError(f"division applies to the Pirahã trees, not to {form}", file)
        if form in SPOKEN:
            return
        if self.speakers not in (None, ("all",)):
            raise InputError(
                f"speakers cannot apply, as {form} name no speakers; read the transcripts", file
            )
        if self.ages and form != formats.PLAIN:
            raise InputError(f"ages cannot apply, as {form} have no ages", file)
        if self.tags == "paper" and form == formats.PIRAHA:
            raise InputError('tags="paper" is for English; give a mapping of your own', file)
        possible = {CONJUNCTION} if self.tags == "paper" else set()
        if self.exclude and not self.exclude <= possible:
            raise InputError(
                f"exclude needs the raw transcripts, in CHAT or CoNLL-U; "
                f'in {form}, only conjunction can be found, with tags="paper"',
                file,
            )

    def check_stored(self, ledger: Mapping[str, int], file: str) -> None:
        """Refuse to bring back what a stored table no longer has."""
        if self.speakers and any("speaker" in line or "spoken by" in line for line in ledger):
            raise InputError(
                "speakers cannot apply: they were chosen when this table was made; read the raw transcripts",
                file,
            )
        if self.exclude is not None and exclusions.ALL.intersection(ledger) - self.exclude:
            raise InputError(
                "exclude cannot apply: the exclusions were made with this table; read the raw transcripts",
                file,
            )


def _names(value: Any, option: str) -> tuple[str, ...]:
    names = re.findall(r"[^,\s]+", value) if isinstance(value, str) else value
    names = tuple(names) if isinstance(names, Iterable) else (names,)
    if not all(isinstance(name, str) for name in names):
        raise InputError(f"{option} is a name or a list of names, not {value!r}")
    return names


def _speakers(value: Any) -> tuple[str, ...] | None:
    if value is None:
        return None
    if not (names := _names(value, "speakers")):
        raise InputError('speakers is empty; give "adults", "child", "all", or roles or codes')
    return names


def _ages(value: Any) -> tuple[float, float] | None:
    if value is None:
        return None
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise InputError(
            f'ages is (low, high) in months, such as (24, 36) or ("2;6", None), not {value!r}'
        )
    try:
        low, high = (None if age in (None, float("inf")) else months(str(age)) for age in value)
    except ValueError as error:
        raise InputError(f"ages: {error}") from None
    if low is None and high is None:
        return None
    if low is not None and high is not None and low > high:
        raise InputError(f"ages is (low, high), but {value[0]} is more than {value[1]}")
    return low or 0, float("inf") if high is None else high


def _exclude(value: Any) -> frozenset[str] | None:
    if value is None:
        return None
    lines: set[str] = set()
    for name in _names(value, "exclude"):
        if name == "all":
            lines |= exclusions.ALL
        elif name in exclusions.NAMES or name in exclusions.ALL:
            lines.add(exclusions.NAMES.get(name, name))
        elif name != "none":
            raise InputError(
                f"no exclusion is named {name!r}; give all, none, or {', '.join(exclusions.NAMES)}"
            )
    return frozenset(lines)


def _tags(value: Any) -> str | TagMap | None:
    if value is None or (isinstance(value, str) and value in ("paper", "source")):
        return value
    is_file = isinstance(value, str | os.PathLike) and os.path.exists(value)  # noqa: PTH110
    if is_file or (isinstance(value, Mapping) and value):
        return tags.load(value)
    raise InputError(
        f'tags is "paper", "source", a mapping file that exists or a dict, not {value!r}'
    )
