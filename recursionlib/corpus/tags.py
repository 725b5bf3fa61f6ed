"""A user's mapping from a source's tags to others."""

import csv
import re
import warnings
from collections.abc import Iterable, Mapping
from functools import cache

from recursionlib.corpus.corpus import Sentence
from recursionlib.corpus.english.mapping import UNKNOWN_TAG
from recursionlib.errors import InputError, InputWarning
from recursionlib.files import StrPath, bundled, canonical, read_text

DELETE = "-"
NO_TAGS = "no tags"
TagMap = Mapping[str, Sentence]
_COMMENT = re.compile(r'^"?#.*| #.*|(?<=[\t,;])#.+')
_ARROWS = ("->", "-->", "→", "=>", "=")
_GLUED_ARROW = re.compile(r"(.+?)(:|=>?|--?>|→)")
_HEADING = re.compile(
    r"((source|target|from|to|old|new|tags?|pos|category|penn|paper)[ _]?)+", re.IGNORECASE
)


def load(source: StrPath | Mapping[str, str | None]) -> TagMap:
    if not isinstance(source, Mapping):
        return _read(source)
    for tag, target in source.items():
        if not isinstance(tag, str) or not isinstance(target, str | None):
            raise InputError(
                f"tags maps a string to a string or to None, not {tag!r} to {target!r}"
            )
    return {canonical(tag): _target(canonical(target or "")) for tag, target in source.items()}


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


def _rows(path: StrPath) -> dict[int, list[str]]:
    """The cells of each line by its number, without comments, a spreadsheet's empty rows and columns of notes."""
    numbered = enumerate(canonical(read_text(path)).split("\n"), 1)
    lines = {
        n: text
        for n, line in numbered
        if (text := _COMMENT.sub("", line.strip()).strip()).strip(",;")
    }

    def separates(mark: str) -> bool:
        first_cell = re.compile(rf'("[^"]*"|.[^\s{mark}]*( tag)?) *{mark}', re.IGNORECASE)
        return 2 * sum(bool(first_cell.match(line)) for line in lines.values()) > len(lines)

    def cells(line: str) -> list[str]:
        if mark:
            return [cell.strip() for cell in next(csv.reader([line], delimiter=mark))]
        return (
            re.split(r"\s*\t\s*", line)
            if re.match(r"\S+( [Tt]ag)? *\t", line)
            else line.split(None, 1)
        )

    mark = next(filter(separates, ";,"), None)
    rows = {n: cells(line) for n, line in lines.items()}
    top = next(iter(rows.values()), [])
    if len(set(map(str.lower, top[:2]))) == 2 and all(map(_HEADING.fullmatch, top[:2])):
        return {n: row[:2] for n, row in list(rows.items())[1:]}
    if wide := [
        n for n, row in rows.items() if sum(cell not in ("", *_ARROWS) for cell in row[1:]) > 1
    ]:
        advice = "if it holds notes, add the header tag, category, note"
        warnings.warn(
            f"{path}, line {wide[0]}: the third column is read as a new tag; {advice}",
            InputWarning,
            2,
        )
    return rows


def _read(path: StrPath) -> TagMap:
    found: dict[str, Sentence] = {}
    rows = _rows(path)
    all_glued = all(_GLUED_ARROW.fullmatch(tag) for tag, *_ in rows.values())
    for number, (tag, *cells) in rows.items():
        if (glued := _GLUED_ARROW.fullmatch(tag)) and (
            all_glued or tag[0].isalnum()
        ):  # $: may be a tag
            tag = glued[1]
        new = " ".join(cells).replace("\\#", "#").split()
        if not tag or not cells or " ".join(new) in _ARROWS[:-1]:
            cause = f"a line is a source tag and then its new tag, or {DELETE} for none"
            raise InputError(cause, path, number)
        if len(new) > 1 and new[0] in (*_ARROWS, ":"):
            del new[0]
        tag, target = tag.replace("\\#", "#"), _target(" ".join(new))
        if found.setdefault(tag, target) != target:
            raise InputError(f"{tag} is mapped a second time, to something else", path, number)
    if not found:
        raise InputError("there is no mapping in this file", path)
    return found
