"""Numbers and names as they are written in a sentence."""

import re
from collections.abc import Iterable
from html import unescape
from itertools import pairwise
from string import Formatter
from typing import Any

from recursionlib.tables import listed, number

__all__ = ["fill", "listed", "literal", "number", "out_of", "ranking"]

_SPECIAL = re.compile(r"[\\`*_\[\]<>&$#|~!\"'\n]")  # what Markdown, MathJax or HTML may act on
_NUMBER_FORMAT = re.compile(" ?z?[bcdeEfFgGnoxX]?")  # the specs of letters alone that are no noun
_TIE = 0.05  # scores that are closer than this print alike, to one decimal place


def literal(text: str) -> str:
    """Text that Markdown, MathJax and HTML all leave as it is."""
    return _SPECIAL.sub(lambda mark: f"&#{ord(mark[0])};", text)


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        """`{n:type}` gives "1 type" or "2 types"; any other spec is as in `format`."""
        spec = unescape(format_spec)  # a nested field, as in {n:{align}5}, has been through here
        if isinstance(value, str | bool) or not hasattr(value, "__float__"):
            return literal(_as_text(value, spec))
        if spec.replace(" ", "").isalpha() and not _NUMBER_FORMAT.fullmatch(spec):
            noun = spec if value == 1 else f"{spec}s"
            return f"{number(value)} {noun}"
        return literal(number(value, spec))


def _as_text(value: Any, spec: str) -> str:
    try:
        return format(value, spec)
    except (TypeError, ValueError):  # words such as "none" may stand where a number was expected
        return str(value)


def fill(template: str, /, *numbered: Any, **values: Any) -> str:
    """`str.format` for Markdown: the template is markup, and the values never are."""
    return _Filler().format(template, *numbered, **values)


def out_of(part: int, whole: int) -> str:
    """A count as "none of the 7", "3 of the 7" or "all 7"."""
    if part == 0:
        return f"none of the {whole}"
    if part == whole and whole > 2:  # "all 2" is not English
        return f"all {whole}"
    return f"{part} of the {whole}"


def ranking(scores: Iterable[tuple[Any, float]]) -> str:
    """Names from the highest score down, as "B > N > R". Those that are tied are joined by "="."""
    ranked = sorted(scores, key=lambda pair: -pair[1])
    best, _ = ranked[0]
    text = f"{best}"
    for (_, higher), (name, lower) in pairwise(ranked):
        sign = ">" if higher - lower >= _TIE else "="
        text += f" {sign} {name}"
    return text
