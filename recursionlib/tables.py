"""Tables as HTML and as LaTeX, in which a user's text stays text."""

from __future__ import annotations

import math
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

_SCORES = ["grammar", "rules", "log_prior", "log_likelihood", "log_posterior", "behind"]
_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%#_{}"},
    **{
        mark: f"{{{mark}}}" for mark in "[]*"
    },  # after a line break these would be read as its options
    **dict.fromkeys(["->", "→"], r"$\rightarrow$"),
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
    """Thousands separated, a true minus sign, and one decimal place unless it is a count."""
    if math.isnan(value):
        return "\N{EN DASH}"
    text = format(value, spec or ("," if isinstance(value, Integral) else "z,.1f"))
    return text.replace("-", "\N{MINUS SIGN}").replace("inf", "∞")


def _cell_number(value: Any, decimals: int) -> str:
    if isinstance(value, Integral):
        return number(int(value))
    return number(value, f"z,.{decimals}f")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def html_table(rows: Iterable[Sequence[Any]], header: Sequence[str] = (), decimals: int = 1) -> str:
    """Numbers stand on the right and text on the left. None leaves a cell empty."""
    rows = list(rows)
    kinds = [_kind(column) for column in zip(*rows, strict=True)] or ["text"] * len(header)

    def cell(tag: str, value: Any, kind: str) -> str:
        if isinstance(value, Real):
            value = _cell_number(value, decimals)
        text = value if isinstance(value, Markup) else escape("" if value is None else str(value))
        return f'<{tag} class="{kind}" style="text-align:{"right" if kind == "number" else "left"}">{text}</{tag}>'

    def row(tag: str, values: Sequence[Any]) -> str:
        return f"<tr>{''.join(cell(tag, value, kind) for value, kind in zip(values, kinds, strict=True))}</tr>\n"

    head = f"<thead>{row('th', header)}</thead>" if len(header) else ""
    return f'<table style="margin-left:0">{head}<tbody>{"".join(row("td", values) for values in rows)}</tbody></table>'


def _kind(column: Sequence[Any]) -> str:
    """A column that is "short" is never wrapped. Numbers already written out, such as 12%, count as numbers."""
    values = [value for value in column if value not in (None, "")]
    if any(isinstance(value, Real) for value in values):
        return "number"
    if values and all(
        re.fullmatch("[>+\N{MINUS SIGN} ]*[\\d,.]+%?|\N{EN DASH}", str(value)) for value in values
    ):
        return "number"
    return "short" if all(len(str(value)) <= 12 for value in values) else "text"


def html_frame(frame: pd.DataFrame, decimals: int = 1) -> str:
    """A DataFrame without its index."""
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    return html_table(rows, [str(name) for name in frame], decimals)


def html_image(svg: str, description: str, shrink: bool = True) -> str:
    """A drawing as an image, since Jupyter strips inline SVG from a notebook that it does not trust."""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode(errors='replace')).decode()}"
    width = "100%" if shrink else "none"
    return f'<img class="drawing" alt="{escape(description)}" style="max-width:{width};background:white" src="{source}">'


def html_block(summary: str, *parts: str) -> str:
    """What a value shows in Jupyter. The classes keep MathJax from reading the text between two tags such as PRP$."""
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(summary)}</p>{"".join(parts)}</div>'
    )


def to_latex(table: pd.DataFrame, decimals: int | None = None) -> str:
    """A `tabular` that needs no package, for Table 1, a comparison or any other DataFrame.

    Of a comparison it shows the rules and the scores. To choose other columns, pass only those.
    Scores get one decimal place and other numbers three, unless `decimals` is given.
    """
    if any(table.index.names):
        table = table.reset_index()
    if decimals is None:
        decimals = 1 if "log_posterior" in table else 3
    if list(table) == ["grammar", "head", "expansions"]:
        table = table.assign(
            grammar=table["grammar"].mask(table["grammar"].duplicated()), head=table["head"] + " →"
        )
    elif {*_SCORES, "eliminated"} <= set(table):
        table = table[_SCORES].assign(
            behind=table["behind"].astype(object).mask(table["eliminated"], "eliminated")
        )
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    sides = "".join("r" if _kind(column) == "number" else "l" for column in zip(*rows, strict=True))
    header = [str(name).replace("_", " ").capitalize() for name in table]
    head, *body = (
        " & ".join(_latex_cell(value, decimals) for value in row) + r" \\"
        for row in [header, *rows]
    )
    begin = rf"\begin{{tabular}}{{{sides or 'l' * len(header)}}}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}", ""])


def _latex_cell(value: Any, decimals: int) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        digits = _cell_number(value, decimals).replace(",", "{,}")
        return "$" + digits.replace("\N{MINUS SIGN}", "-").replace("∞", r"\infty") + "$"
    text = " ".join(str("" if value is None else value).split())
    return re.sub("->|--|.", lambda mark: _LATEX.get(mark[0], mark[0]), text)
