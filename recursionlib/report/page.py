"""What a notebook shows and saves. It looks the same in Jupyter as in the report."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from html import escape
from inspect import cleandoc
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML, Markdown, display
from matplotlib.figure import Figure

from recursionlib.files import StrPath, write_text
from recursionlib.plots.style import image
from recursionlib.report.prose import fill, literal, number
from recursionlib.tree import Tree


def say(template: str, **values: Any) -> None:
    """Show Markdown, with computed values in its braces."""
    display(Markdown(fill(cleandoc(template), **values)))


def table(frame: pd.DataFrame, caption: str, folded: bool = False, **values: Any) -> None:
    """Show a table without its index. The caption is HTML, with computed values in its braces."""
    kinds = [_kind(column) for _, column in frame.items()]

    def cell(value: Any, kind: str) -> str:
        text = "" if pd.isna(value) else value if isinstance(value, str) else number(value)
        return f'<td class="{kind}">{escape(text)}</td>'

    head = "".join(f'<th class="{k}">{escape(str(name))}</th>' for name, k in zip(frame, kinds, strict=True))
    rows = "\n".join(f"<tr>{''.join(map(cell, row, kinds))}</tr>" for row in frame.itertuples(index=False))
    grid = f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table></div>'
    outer, inner = ("details", "summary") if folded else ("figure", "figcaption")
    display(HTML(f'<{outer} class="mathjax_ignore"><{inner}>{fill(caption, **values)}</{inner}>{grid}</{outer}>'))


def _kind(column: "pd.Series[Any]") -> str:
    if not all(isinstance(value, str) for value in column.dropna()):
        return "number"
    return "short" if all(len(value) <= 12 for value in column.dropna()) else "text"


def figure(draw: Callable[..., Figure], path: StrPath, caption: str, **values: Any) -> None:
    """Save `draw()` at `path` as PNG and PDF, and show it. A phone gets `draw(narrow=True)`."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    full = draw()
    for kind in ("png", "pdf"):
        Path(f"{path}.{kind}").write_bytes(image(full, kind))
        full.set_layout_engine("none")  # laid out once, for all formats
    wide, narrow = (b64encode(image(drawn, "svg")).decode() for drawn in (full, draw(narrow=True)))
    picture = (
        f'<picture><source media="(max-width: 34rem)" srcset="data:image/svg+xml;base64,{narrow}">'
        f'<img alt="{escape(str(full.get_label()))}" src="data:image/svg+xml;base64,{wide}"></picture>'
    )
    display(HTML(f"<figure>{picture}<figcaption>{fill(caption, **values)}</figcaption></figure>"))


def trees(captioned: Mapping[str, Tree]) -> None:
    """Show trees side by side, each over its caption."""
    drawn = (f"<figure>{t.to_svg()}<figcaption>{literal(c)}</figcaption></figure>" for c, t in captioned.items())
    display(HTML(f'<figure class="trees">{"".join(drawn)}</figure>'))


def save_table(frame: pd.DataFrame, path: StrPath) -> None:
    """Write CSV to three decimal places, in which a spreadsheet finds no formula."""

    def plain(value: Any) -> Any:
        if isinstance(value, float):
            return "" if pd.isna(value) else f"{value:z.3f}"
        return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value

    write_text(path, frame.astype(object).map(plain).rename(columns=plain).to_csv(index=False, lineterminator="\n"))
