"""What a notebook shows and saves. It looks the same in Jupyter as in the report."""

import re
import warnings
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import asdict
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
from recursionlib.plots.images import data_url, image, laid_out
from recursionlib.report.blocks import TEMPLATES, Exhibit, Scope, split_label
from recursionlib.report.prose import fill, literal
from recursionlib.tables import html_frame, html_image

_TAG = re.compile("<.*?>")
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet runs a cell that opens with one
_CLAUSE_END = re.compile(r"[.,;:](?:\s|$)")
_WORDS_IN_A_NAME = 10  # of a download
_LONGEST_NAME = 80  # letters
_WORDS_QUOTED = 12  # enough to find an interpretation in its notebook


def say(template: str, **values: Any) -> None:
    """Show Markdown, with computed values in its braces."""
    display(Markdown(fill(cleandoc(template), **values)))


def interpret(holds: object, template: str, **values: Any) -> None:
    """Say what a result means, provided that the condition which makes it true still holds."""
    if holds:
        say(template, **values)
        return
    say("*The result no longer supports what was written here. Read the tables.*")
    opening = " ".join(template.split()[:_WORDS_QUOTED])
    warnings.warn(f"the result no longer supports: {opening} …", InputWarning, stacklevel=2)


def table(frame: pd.DataFrame, caption: str, folded: bool = False, **values: Any) -> None:
    """Show a table without its index. The caption is HTML, with computed values in its braces."""
    label, caption = split_label(fill(caption, **values))
    form = "folded table" if folded else "table"
    show(Exhibit(form, html_frame(frame), caption, label, _download(frame), _file_name(caption)))


def _file_name(caption: str) -> str:
    """The caption's opening words, joined by hyphens."""
    opening = _CLAUSE_END.split(_plain(caption))[0]
    words = re.findall(r"\w+", re.sub("[',]", "", opening.lower()))
    return "-".join(words[:_WORDS_IN_A_NAME])[:_LONGEST_NAME] or "table"


def _plain(html: str) -> str:
    return unescape(_TAG.sub("", html))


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
    drawn = laid_out(draw())
    for kind in ("png", "pdf"):
        Path(f"{path}.{kind}").write_bytes(image(drawn, kind))
    wide = data_url(drawn)
    narrow = wide
    if "narrow" in signature(draw).parameters:
        narrow = data_url(laid_out(draw(narrow=True)))

    caption = fill(caption, **values)
    description = str(drawn.get_label()) or _plain(caption)
    picture = (
        f'<picture><source media="(max-width: 34rem)" srcset="{narrow}">'
        f'<img alt="{escape(description)}" src="{wide}"></picture>'
    )
    label, caption = split_label(caption)
    download = "" if data is None else _download(data)
    show(Exhibit("figure", picture, caption, label, download, name=Path(path).name))


def _download(frame: pd.DataFrame) -> str:
    """An address that holds the file itself, so that the page can be sent on alone."""
    contents = _csv(frame).encode(errors="replace")
    return f"data:text/csv;base64,{b64encode(contents).decode()}"


def show(item: Exhibit | Scope) -> None:
    """Show the item as HTML for Jupyter, and leave it as data in the output for the report."""
    macros: Any = TEMPLATES.get_template("exhibits.html.j2").module
    if isinstance(item, Exhibit):
        html = macros.exhibit(item, item.body, item.caption)
    else:
        html = macros.scope(item)
    display(HTML(str(html), metadata={item.kind: asdict(item)}))


def trees(captioned: Mapping[str, Tree]) -> None:
    """Show trees side by side, each over its caption."""
    figures = []
    for caption, tree in captioned.items():
        drawing = html_image(tree.to_svg(), str(tree))
        figures.append(f"<figure>{drawing}<figcaption>{literal(caption)}</figcaption></figure>")
    display(HTML(f'<figure class="trees">{"".join(figures)}</figure>'))


def omit(tag: str) -> None:
    """Leave this notebook's cells with that tag out of the report. They are still run."""
    display({"text/html": ""}, raw=True, metadata={"omit": tag})


def withdraw(out: StrPath, *names: str) -> None:
    """Delete outputs that an earlier run may have left in `out`, and that are no longer true.

    A build gives each notebook a new folder, so it is told to delete them from its own too.
    """
    for name in names:
        Path(out, name).unlink(missing_ok=True)
    display({"text/html": ""}, raw=True, metadata={"withdraw": names})


def percent(shares: pd.Series, decimals: int = 0) -> pd.Series:
    """A column of shares, written for a table."""
    return shares.map(lambda share: f"{share:.{decimals}%}", na_action="ignore")


def save_table(frame: pd.DataFrame, path: StrPath) -> None:
    """Write CSV to three decimal places, in which a spreadsheet finds no formula."""
    write_text(path, _csv(frame))


def _csv(frame: pd.DataFrame) -> str:
    written = frame.astype(object).map(_csv_cell).rename(columns=_csv_cell)
    return written.to_csv(index=False, lineterminator="\n")


def _csv_cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:z.3f}"
    if isinstance(value, str) and value.startswith(_FORMULA_SIGNS):
        return f"'{value}"
    return value
