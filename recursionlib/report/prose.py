"""Numbers and names as they are written in a sentence."""

import re
from collections.abc import Iterable
from itertools import pairwise
from string import Formatter
from typing import Any

from recursionlib.tables import listed, number

__all__ = ["fill", "listed", "literal", "number", "out_of", "ranking"]

_SPECIAL = re.compile(r"[\\`*_\[\]<>&$#|~!\"'\n]")  # what Markdown, MathJax or HTML may act on
_TIE = 0.05  # scores that are closer than this print alike, to one decimal place


def literal(text: str) -> str:
    """Text that Markdown, MathJax and HTML all leave as it is."""
    return _SPECIAL.sub(lambda mark: f"&#{ord(mark[0])};", text)


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        """`{n:type}` gives "1 type" or "2 types"; any other spec is a number format."""
        if not hasattr(value, "__float__"):
            return literal(str(value))
        if format_spec.replace(" ", "").isalpha():
            noun = format_spec if value == 1 else f"{format_spec}s"
            return f"{number(value)} {noun}"
        return number(value, format_spec)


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
