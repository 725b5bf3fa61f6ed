"""The figures, the tables and the page that `recursionlib depth --out` writes."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from recursionlib import plots
from recursionlib.depths import showing
from recursionlib.depths.bounds import BOUNDED_ABOVE
from recursionlib.depths.groups import NESTED_DEPTH
from recursionlib.depths.result import Depth
from recursionlib.errors import InputWarning
from recursionlib.files import StrPath
from recursionlib.outputs import check_targets, escaped, publish
from recursionlib.plots.images import data_url, image
from recursionlib.plots.layout import stand_ins
from recursionlib.plots.nesting import ENOUGH_LINKS
from recursionlib.report.blocks import TEMPLATES
from recursionlib.report.page import save_table
from recursionlib.report.render import document
from recursionlib.report.stopping import scratch_folder
from recursionlib.tables import Markup, counted, html_frame

_GROUP_FILES = ("depth_groups.csv", "depth_groups.png", "depth_groups.pdf")
_FONTS = {"font.size": 9, "axes.titlesize": 9, "figure.titlesize": 9}


class _Picture(NamedTuple):
    """A figure for the page, as the sources of two images: for a wide screen, and for a phone."""

    name: str
    description: str
    wide: str
    narrow: str


def write_depth(result: Depth, out: StrPath, inputs: Sequence[object]) -> list[Path]:
    """Write the page with its figures and tables, and return their paths."""
    with scratch_folder() as folder, plt.style.context(["default", plots.STYLE, _FONTS]):
        for name, table in _tables(result).items():
            save_table(table.astype(object).map(_cell), folder / name)
        page = _page(result, folder)
        (folder / "depth.html").write_text(page, encoding="utf-8", errors="backslashreplace")
        files = {Path(file.name): file for file in sorted(folder.iterdir())}
        targets = [Path(out, name) for name in files]
        check_targets(targets, inputs)
        publish(files, Path(out))
    stale = [name for name in _GROUP_FILES if Path(out, name).exists()]
    if stale and result.groups is None:
        message = (
            f"{out}: left from an earlier run with --by, and no part of the new page: "
            f"{', '.join(stale)}. Delete them, or run again with --by"
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    return targets


def _tables(result: Depth) -> dict[str, pd.DataFrame]:
    each = result.parts or [result]
    cases = pd.concat(
        pd.concat([one.examples, one.centre_examples]).assign(treebank=one.name) for one in each
    )
    cases = cases.astype({"depth": "Int64", "degree": "Int64"})
    sentences = result.sentence_table
    tables = {
        "depth.csv": pd.concat(one.rates for one in each),
        "depth_verdicts.csv": result.summary(),
        "depth_sentences.csv": cases[["treebank", "id", "depth", "degree", "text"]],
        "depth_nested.csv": sentences[sentences["depth"] >= NESTED_DEPTH],
    }
    if result.groups is not None:
        tables["depth_groups.csv"] = result.groups
    return tables


def _cell(value: Any) -> Any:
    """A share is written to six significant digits, since three decimals would lose 0.02%."""
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:.6g}"
    if isinstance(value, str):
        return escaped(value)
    return value


def _page(result: Depth, folder: Path) -> str:
    """The page's HTML. Its figures are also saved in the folder."""
    drawn, figure_title = showing.drawn(result)
    rates_picture = _picture(partial(plots.depths, drawn, title=figure_title), "depth", folder)
    groups_picture = None
    if result.groups is not None:
        groups_picture = _picture(partial(plots.groups, result), "depth_groups", folder)
    title = f"How deep does the site “{result.site}” go?"
    body = TEMPLATES.get_template("depth.html.j2").render(
        title=title,
        result=result,
        overview=_linked(showing.overview(result)) if result.parts else None,
        groups=showing.groups(result),
        rates_picture=rates_picture,
        groups_picture=groups_picture,
        stand_ins=stand_ins([one.name for one in drawn], "Treebank"),
        enough_links=ENOUGH_LINKS,
        bounded_above=BOUNDED_ABOVE,
        showing=showing,
        counted=counted,
        html_frame=html_frame,
    )
    return document(title, body)


def _picture(draw: Callable[..., Figure], name: str, folder: Path) -> _Picture:
    """Save a figure under its name, and draw it again for a phone."""
    figure = draw()
    for kind in ("png", "pdf"):
        (folder / f"{name}.{kind}").write_bytes(image(figure, kind))
    return _Picture(name, str(figure.get_label()), data_url(figure), data_url(draw(narrow=True)))


def _linked(overview: showing.Section) -> showing.Section:
    """The table of treebanks, in which each name leads to that treebank's part of the page."""
    assert overview.table is not None
    link = TEMPLATES.from_string('<a href="#treebank-{{ number }}">{{ name }}</a>')
    names = enumerate(overview.table["treebank"], 1)
    links = [Markup(link.render(number=number, name=name)) for number, name in names]
    return overview._replace(table=overview.table.assign(treebank=pd.Series(links, dtype=object)))
