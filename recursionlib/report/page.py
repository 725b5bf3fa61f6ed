"""What a notebook shows and saves. It looks the same in Jupyter as in the report."""

import re
import warnings
from base64 import b64encode
from collections.abc import Callable, Mapping
from html import escape, unescape
from inspect import cleandoc, signature
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import HTML, Markdown, display
from matplotlib.figure import Figure

from recursionlib.errors import InputWarning
from recursionlib.files import StrPath, write_text
from recursionlib.grammar.tree import Tree
from recursionlib.plots.images import data_url, image
from recursionlib.report.links import unbroken
from recursionlib.report.prose import fill, literal
from recursionlib.tables import html_frame, html_image


def say(template: str, **values: Any) -> None:
    """Show Markdown, with computed values in its braces."""
    display(Markdown(fill(cleandoc(template), **values)))


def interpret(holds: object, template: str, **values: Any) -> None:
    """Say what a result means, provided that the condition which makes it true still holds."""
    if holds:
        say(template, **values)
    else:
        say("*The result no longer supports what was written here. Read the tables.*")
        warnings.warn(
            f"the result no longer supports: {' '.join(template.split()[:12])} …", InputWarning, 2
        )


def table(frame: pd.DataFrame, caption: str, folded: bool = False, **values: Any) -> None:
    """Show a table without its index. The caption is HTML, with computed values in its braces."""
    grid = f'<div class="scroll">{unbroken(html_frame(frame))}</div>'
    caption, link = fill(caption, **values), _download(frame, "table")
    caption, grid = (caption, f"{grid}<p>{link}</p>") if folded else (f"{caption} {link}", grid)
    outer, inner = ("details", "summary") if folded else ("figure", "figcaption")
    display(HTML(f'<{outer} class="mathjax_ignore"><{inner}>{caption}</{inner}>{grid}</{outer}>'))


def figure(
    draw: Callable[..., Figure],
    path: StrPath,
    caption: str,
    data: pd.DataFrame | None = None,
    **values: Any,
) -> None:
    """Save `draw()` at `path` as PNG and PDF, and show it with a link to its `data`.

    A phone gets `draw(narrow=True)`, if it takes that.
    """
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    full = draw()
    for kind in ("png", "pdf"):
        Path(f"{path}.{kind}").write_bytes(image(full, kind))
        full.set_layout_engine("none")  # laid out once, for all formats
    wide, narrow = (
        data_url(full),
        data_url(draw(narrow=True)) if "narrow" in signature(draw).parameters else "",
    )
    caption = fill(caption, **values)
    description = full.get_label() or unescape(re.sub("<.*?>", "", caption))
    picture = (
        f'<picture><source media="(max-width: 34rem)" srcset="{narrow or wide}">'
        f'<img alt="{escape(str(description))}" src="{wide}"></picture>'
    )
    link = "" if data is None else _download(data, Path(path).name)
    display(HTML(f"<figure>{picture}<figcaption>{caption} {link}</figcaption></figure>"))


def _download(frame: pd.DataFrame, name: str) -> str:
    """The link holds the file, so that the page can be sent on alone."""
    contents = b64encode(_csv(frame).encode(errors="replace")).decode()
    return f'<span class="sources"><a download="{escape(name)}.csv" href="data:text/csv;base64,{contents}">Data</a></span>'


def trees(captioned: Mapping[str, Tree]) -> None:
    """Show trees side by side, each over its caption."""
    drawn = (
        f"<figure>{html_image(t.to_svg(), str(t))}<figcaption>{literal(c)}</figcaption></figure>"
        for c, t in captioned.items()
    )
    display(HTML(f'<figure class="trees">{"".join(drawn)}</figure>'))


def omit(tag: str) -> None:
    """Leave this notebook's cells with that tag out of the report, as they do not apply. They are still run."""
    display({"text/html": ""}, raw=True, metadata={"omit": tag})


def percent(shares: pd.Series, decimals: int = 0) -> pd.Series:
    """A column of shares, written for a table."""
    return shares.map(lambda share: f"{share:.{decimals}%}", na_action="ignore")


def save_table(frame: pd.DataFrame, path: StrPath) -> None:
    """Write CSV to three decimal places, in which a spreadsheet finds no formula."""
    write_text(path, _csv(frame))


def _csv(frame: pd.DataFrame) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, float):
            return "" if pd.isna(value) else f"{value:z.3f}"
        return (
            f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
        )

    return (
        frame.astype(object)
        .map(plain)
        .rename(columns=plain)
        .to_csv(index=False, lineterminator="\n")
    )
