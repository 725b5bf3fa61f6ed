"""A user's mapping from a source's tags to others."""

import csv
import re
from collections.abc import Iterable, Mapping
from functools import cache

from recursionlib.corpus import Sentence
from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.files import StrPath, bundled, canonical, read_text, warn
from recursionlib.readers.english.mapping import UNKNOWN_TAG
from recursionlib.readers.titles import FILLER, IF_A_TITLE, pass_over_title

NO_TAGS = "no tags"
TagMap = Mapping[str, Sentence]
TagSet = str | TagMap  # "paper", "source" or a mapping

# A # opens a comment at the start of a line, after a space, or if more follows it in a cell.
_COMMENT = re.compile(r'^"?#.*| #.*|(?<=[\t,;])#.+')
_JOINED = re.compile(  # DT -> det, DT = det or DT: det, but $: is a tag
    r"(?P<tag>\S+(?=\s)|\w\S*?|[^\s$])\s*(=>?|--?>|→|:)\s+(?=\S)"
)
_HEADING = r"(?:(?:source|target|from|to|old|new|tags?|[ux]?pos|category|penn|paper)[ _]?)+"
_HEADER = re.compile(
    rf"""(?P<source> "? {_HEADING} "? ) (?: \s*[\t,;]\s* | \s )
         (?! (?P=source) \b | (to|pos)(\W|$) )    # "POS pos" and "FROM to" map a tag
         "? {_HEADING} "? \s* ( [\t,;].* )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BACKWARDS = re.compile(
    r"""(?! \W* (tag|source|old|from) \b )    # the source tags are not first,
        .* \b (target|new|category|to) \b     # but follow the new ones
        [^\t,;]* [\t,;] \W* (source|old|from|tag\W*$)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def load(source: StrPath | Mapping[str, str | None]) -> TagMap:
    """The mapping that a file or a dict gives."""
    if not isinstance(source, Mapping):
        return _read(source)
    for tag, target in source.items():
        if not isinstance(tag, str) or not isinstance(target, str | None):
            raise InputError(f"tags maps a string to a string or None, not {tag!r} to {target!r}")
    return {canonical(tag): _target(canonical(target or "")) for tag, target in source.items()}


@cache
def penn() -> TagMap:
    """The mapping from Penn tags to the paper's categories, which map to themselves."""
    from_penn = _read(bundled("data") / "mappings" / "penn.txt")
    unchanged = {category: (category,) for target in from_penn.values() for category in target}
    return {**unchanged, **from_penn}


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
    return () if text.strip() == "-" else tuple(text.split())


def _read(path: StrPath) -> TagMap:
    found: dict[str, Sentence] = {}
    with_more = []  # the lines that have a third column
    lines, has_header = _lines(path)
    delimiter = _delimiter(list(lines.values()))
    for number, line in lines.items():
        tag, *cells = [cell.replace("\\#", "#") for cell in _cells(line, delimiter)]
        target = _target(" ".join(cells[:1] if has_header else cells))
        if not tag or not cells or target[:1] in [("->",), ("=>",), ("-->",), ("→",)]:
            cause = f"a line is a source tag and then its new tag, or - for none; {IF_A_TITLE}"
            raise InputError(cause, path, number)
        if not has_header and any(cells[1:]):
            with_more.append(number)
        if found.setdefault(tag, target) != target:
            raise InputError(f"{tag} is mapped a second time, to other tags", path, number)
    if with_more:
        remedy = "if it holds notes, add the header tag, category, note"
        warn(f"{path}, line {with_more[0]}: the third column is read as a new tag; {remedy}")
    if not found:
        raise InputError("there is no mapping in this file", path)
    return found


def _lines(path: StrPath) -> tuple[dict[int, str], bool]:
    """The lines that map a tag, by number, and whether a header stands above them."""
    lines: dict[int, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        text = _COMMENT.sub("", line.strip()).strip()
        if _BACKWARDS.match(text) and (not lines or _is_header(text, is_first=False)):
            raise InputError("put the source tags first, and their new tags second", path, number)
        if not FILLER.fullmatch(text):
            lines[number] = text
    headers = [number for number, line in lines.items() if _is_header(line, number == min(lines))]
    if not headers:
        return lines, False
    # Of different lines like a header, the earlier are titles: "Penn tags".
    top = min(number for number in headers if lines[number] == lines[headers[-1]])
    pass_over_title([line for number, line in lines.items() if number < top], path, top)
    return {n: line for n, line in lines.items() if n > top and n not in headers}, True


def _is_header(line: str, is_first: bool) -> bool:
    """Whether the line names the columns. Below the first, "OLD new" maps a tag."""
    is_sure = is_first or re.search("tag|category|source|target", line, re.IGNORECASE)
    return bool(_HEADER.fullmatch(line) and is_sure)


def _delimiter(lines: list[str]) -> str:
    """A semicolon or a comma, if most lines have one just after their first cell."""
    for mark in ";,":
        # That cell is quoted, or is one tag, which may be the mark itself.
        first_cell = re.compile(rf'("[^"]*"|.[^\s{mark}]*) *{mark}')
        if len(list(filter(first_cell.match, lines))) > len(lines) / 2:
            return mark
    return ""


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
    if joined := _JOINED.match(line):
        line = f"{joined['tag']} {line[joined.end() :]}"
    return re.split(r"\s*\t\s*", line) if re.match(r"\S+ *\t", line) else line.split(maxsplit=1)
