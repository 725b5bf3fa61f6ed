"""A user's mapping from a source's tags to others."""

import csv
from collections.abc import Iterable, Mapping
from functools import cache

from recursionlib.corpus.corpus import Sentence
from recursionlib.corpus.english.mapping import UNKNOWN_TAG
from recursionlib.errors import InputError
from recursionlib.files import StrPath, bundled, read_text

DELETE = "-"
NO_TAGS = "no tags"
TagMap = Mapping[str, Sentence]


def load(source: StrPath | Mapping[str, str | None]) -> TagMap:
    if not isinstance(source, Mapping):
        return _read(source)
    for tag, target in source.items():
        if not isinstance(tag, str) or not isinstance(target, str | None):
            raise InputError(f"tags maps a string to a string or to None, not {tag!r} to {target!r}")
    return {tag: _target(target or "") for tag, target in source.items()}


@cache
def penn() -> TagMap:
    """From Penn tags to the paper's categories, which map to themselves."""
    found = _read(bundled("data") / "mappings" / "penn.txt")
    return {**{tag: (tag,) for target in found.values() for tag in target}, **found}


def apply(tag_map: TagMap, words: Iterable[tuple[str, str]]) -> tuple[Sentence, str]:
    """For pairs of tag and word, the sentence and "", or the reason why there is none."""
    sentence: list[str] = []
    for tag, word in words:
        target = tag_map.get(f"{word.lower()}/{tag}", tag_map.get(tag))
        if target is None:
            return (), f"{UNKNOWN_TAG} {tag}"
        sentence += target
    return tuple(sentence), "" if sentence else NO_TAGS


def _target(text: str) -> Sentence:
    return () if text.strip() == DELETE else tuple(text.split())


def _read(path: StrPath) -> TagMap:
    numbered = enumerate(map(str.strip, read_text(path).split("\n")), 1)
    lines = {number: line for number, line in numbered if line and not line.startswith("#")}
    mark = next((mark for mark in ";," if all(mark in line[1:] for line in lines.values())), None)
    found: dict[str, Sentence] = {}
    for number, line in lines.items():
        cells = next(csv.reader([line], delimiter=mark)) if mark else line.partition(" #")[0].split()
        tag, *rest = cells
        rest = [cell for cell in rest if cell not in ("->", "-->", "→")]
        if not rest:
            raise InputError(f"a line is a source tag and then its new tag, or {DELETE} for none", path, number)
        tag, target = tag.strip().replace("\\#", "#"), _target(" ".join(rest))
        if found.setdefault(tag, target) != target:
            raise InputError(f"{tag} is mapped a second time, to something else", path, number)
    if not found:
        raise InputError("there is no mapping in this file", path)
    return found
