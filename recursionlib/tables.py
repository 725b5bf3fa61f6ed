"""Tables as HTML and as LaTeX, in which a user's text stays text."""

from __future__ import annotations

import math
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from html import escape
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_SCORES = ["grammar", "rules", "log_prior", "log_likelihood", "log_posterior", "behind"]
_WRITTEN_NUMBER = re.compile("[>+\N{MINUS SIGN} ]*[\\d,.]+%?|\N{EN DASH}")  # 1,200 or > 12%
_SHORT = 12  # the most characters in a cell of a column that is never wrapped
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%#_{}"},
    # After a line break, LaTeX would read these as its options.
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    "->": r"$\rightarrow$",
    "→": r"$\rightarrow$",
    "$": r"\$",
    "|": r"$\mid$",
    "<": "$<$",
    ">": "$>$",
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    '"': r'\texttt{"}',
    "--": "-{}-",
}


class Markup(str):
    """HTML of the library's own, which a table does not escape."""


def number(value: float, spec: str = "") -> str:
    """The number with commas, a true minus sign, and one decimal place unless it is a count."""
    if math.isnan(value):
        return "\N{EN DASH}"
    if not spec:
        spec = "," if isinstance(value, Integral) else "z,.1f"
    text = format(value, spec)
    return text.replace("-", "\N{MINUS SIGN}").replace("inf", "∞")


def _cell_number(value: Any, decimals: int) -> str:
    if isinstance(value, Integral):
        return number(int(value))
    return number(value, f"z,.{decimals}f")


def listed(items: Iterable[object]) -> str:
    """The items as "a", "a and b" or "a, b and c"; "none" if there are none."""
    words = [str(item) for item in items]
    if not words:
        return "none"
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} and {words[-1]}"


def first_few(items: Sequence[Any], most: int, spell: Callable[[Any], str] = str) -> str:
    """Name at most so many items, and count the rest: "a, b and 3 more"."""
    named = ", ".join(map(spell, items[:most]))
    if len(items) > most:
        named += f" and {len(items) - most:,} more"
    return named


def counted(number: int, noun: str) -> str:
    """The number with its noun, as in "1 tree" and "1,200 trees"."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def html_table(rows: Iterable[Sequence[Any]], header: Sequence[str] = (), decimals: int = 1) -> str:
    """A table with numbers on the right and text on the left. None leaves a cell empty."""
    rows = list(rows)
    kinds = _column_kinds(rows, header)
    head = ""
    if len(header) > 0:
        head = f"<thead>{_html_row('th', header, kinds, decimals)}</thead>"
    body = "".join(_html_row("td", row, kinds, decimals) for row in rows)
    return f'<table style="margin-left:0">{head}<tbody>{body}</tbody></table>'


def _html_row(tag: str, values: Sequence[Any], kinds: list[str], decimals: int) -> str:
    cells = []
    for value, kind in zip(values, kinds, strict=True):
        side = "right" if kind == "number" else "left"
        content = _html_cell(value, decimals)
        cells.append(f'<{tag} class="{kind}" style="text-align:{side}">{content}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>\n"


def _html_cell(value: Any, decimals: int) -> str:
    if value is None:
        return ""
    if isinstance(value, Markup):
        return value
    if isinstance(value, Real):
        return _cell_number(value, decimals)
    return escape(str(value))


def _column_kinds(rows: Sequence[Sequence[Any]], header: Sequence[str]) -> list[str]:
    kinds = [_kind(column) for column in zip(*rows, strict=True)]
    return kinds or ["text"] * len(header)


def _kind(column: Sequence[Any]) -> str:
    """Whether a column holds a "number", even one written out, or "short" or longer "text"."""
    values = [value for value in column if value not in (None, "")]
    if any(isinstance(value, Real) for value in values):
        return "number"
    if values and all(_WRITTEN_NUMBER.fullmatch(str(value)) for value in values):
        return "number"
    if all(len(str(value)) <= _SHORT for value in values):
        return "short"
    return "text"


def html_frame(frame: pd.DataFrame, decimals: int = 1) -> str:
    """A DataFrame without its index."""
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    return html_table(rows, [str(name) for name in frame], decimals)


def html_image(svg: str, description: str, shrink: bool = True) -> str:
    """A drawing as an image, since Jupyter strips inline SVG from an untrusted notebook."""
    encoded = b64encode(svg.encode(errors="replace")).decode()
    width = "100%" if shrink else "none"
    return (
        f'<img class="drawing" alt="{escape(description)}" '
        f'style="max-width:{width};background:white" src="data:image/svg+xml;base64,{encoded}">'
    )


def html_block(summary: str, *parts: str) -> str:
    """What a value shows in Jupyter: a summary in plain text, and then parts that are HTML."""
    # Without these, MathJax would take the text between two tags such as PRP$ for mathematics.
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}"><p>{escape(summary)}</p>{"".join(parts)}</div>'


def to_latex(table: pd.DataFrame, decimals: int | None = None) -> str:
    """A `tabular` that needs no package, for Table 1, a comparison or any other DataFrame.

    Of a comparison it shows the rules and the scores. To choose other columns, pass only those.
    Scores get one decimal place and other numbers three, unless `decimals` is given.
    """
    if any(table.index.names):
        table = table.reset_index()
    if decimals is None:
        decimals = 1 if "log_posterior" in table else 3
    table = _for_print(table)
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    header = [str(name).replace("_", " ").capitalize() for name in table]
    sides = ""
    for kind in _column_kinds(rows, header):
        sides += "r" if kind == "number" else "l"
    lines = [
        rf"\begin{{tabular}}{{{sides}}}",
        r"\hline",
        _latex_row(header, decimals),
        r"\hline",
        *(_latex_row(row, decimals) for row in rows),
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _for_print(table: pd.DataFrame) -> pd.DataFrame:
    """Table 1 or a comparison as a paper would show it, or any other table as it is."""
    if list(table) == ["grammar", "head", "expansions"]:
        named_once = table["grammar"].mask(table["grammar"].duplicated())
        return table.assign(grammar=named_once, head=table["head"] + " →")
    if {*_SCORES, "eliminated"} <= set(table):
        behind = table["behind"].astype(object).mask(table["eliminated"], "eliminated")
        return table[_SCORES].assign(behind=behind)
    return table


def _latex_row(values: Sequence[Any], decimals: int) -> str:
    return " & ".join(_latex_cell(value, decimals) for value in values) + r" \\"


def _latex_cell(value: Any, decimals: int) -> str:
    if value is None:
        return ""
    if isinstance(value, Real) and not isinstance(value, bool):
        digits = _cell_number(value, decimals)
        digits = digits.replace(",", "{,}")  # or TeX puts a space after it
        digits = digits.replace("\N{MINUS SIGN}", "-").replace("∞", r"\infty")
        return f"${digits}$"
    text = " ".join(str(value).split())
    pieces = re.findall("->|--|.", text)
    return "".join(_LATEX.get(piece, piece) for piece in pieces)
