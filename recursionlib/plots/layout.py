"""The parts that figures are made of. Sizes and colours come from matplotlib's current settings."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count, cycle
from string import ascii_lowercase
from textwrap import fill
from typing import Any, Literal
from unicodedata import bidirectional

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import FuncFormatter
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from recursionlib.errors import InputError

BEHIND = "Nats behind the best"
Colours = Mapping[str, Any] | Sequence[Any] | str | None
_PLACES = {
    "R-CFG": 0,
    "B-CFG": 1,
    "N-CFG": 2,
}  # in the colour cycle, so that each keeps its colour in every figure


class _ShownOnce(Figure):
    """Jupyter shows a cell's value, and then every open figure. So this one closes when it is shown as a value."""

    def _repr_mimebundle_(self, **_: Any) -> None:
        plt.close(self)


def panels(
    headings: Sequence[str], height: float, narrow: bool = False, title: str = "", **grid: Any
) -> tuple[Figure, list[Axes]]:
    """Lettered panels side by side, or one over another at half the width if `narrow`.

    `height` is in inches at a font size of 8.5. Other keywords, such as `sharey`, go to `Figure.subplots`.
    """
    number = len(headings)
    figure = blank(height * (1 + 0.85 * (number - 1)) if narrow else height, narrow, title)
    axes = (
        figure.subplots(number, 1, squeeze=False)
        if narrow
        else figure.subplots(1, number, squeeze=False, **grid)
    )
    for letter, heading, one in zip(ascii_lowercase, headings, axes.flat, strict=False):
        inches = figure.get_figwidth() / (1 if narrow else number)
        one.set_title(
            _wrapped(f"{letter}  {heading}" if number > 1 else heading, inches, "axes.titlesize"),
            parse_math=False,
        )
    return figure, list(axes.flat)


def blank(height: float, narrow: bool, title: str) -> Figure:
    """An empty figure, with room for its title."""
    scale, width = (
        plt.rcParams["font.size"] / 8.5,
        plt.rcParams["figure.figsize"][0] / (2 if narrow else 1),
    )
    points = FontProperties(size=plt.rcParams["figure.titlesize"]).get_size_in_points()
    title = _wrapped(title, width, "figure.titlesize")
    height = height * scale + len(title.splitlines()) * 1.4 * points / 72
    figure = plt.figure(figsize=(width, height), layout="constrained", FigureClass=_ShownOnce)
    if title:
        figure.suptitle(title, x=0.01, ha="left", parse_math=False)
    return figure


def _wrapped(
    text: str, inches: float, setting: Literal["axes.titlesize", "figure.titlesize"]
) -> str:
    points = FontProperties(size=plt.rcParams[setting]).get_size_in_points()
    return fill(text, max(int(inches * 72 / (0.58 * points)), 10), break_on_hyphens=False)


def canvas(
    given: Axes | Iterable[Axes] | None,
    headings: Sequence[str],
    height: float,
    narrow: bool,
    title: str,
    **grid: Any,
) -> tuple[Figure, list[Axes]]:
    """New panels, or the user's own axes. On those the title stands over the first, and the figure is left alone."""
    if given is None:
        return panels(headings, height, narrow, title, **grid)
    axes = (
        [given] if isinstance(given, Axes) else list(np.ravel(np.array(list(given), dtype=object)))
    )
    if len(axes) != len(headings):
        raise InputError(
            f"this figure needs {len(headings)} axes ({', '.join(headings)}), but was given {len(axes)}"
        )
    for one, heading in zip(axes, headings, strict=True):
        texts = [title, heading] if one is axes[0] and title else [heading]
        inches = 1.15 * one.bbox.width / one.figure.dpi
        one.set_title(
            "\n".join(_wrapped(text, inches, "axes.titlesize") for text in texts), parse_math=False
        )
    figure = axes[0].get_figure(root=True)
    assert figure is not None
    return figure, axes


def palette(names: Iterable[Any], colours: Colours = None) -> dict[Any, Any]:
    """A colour for each name: from `colours`, by name or in order, or else from the current colour cycle."""
    names = list(names)
    if colours is not None and not isinstance(colours, Mapping):
        return dict(zip(names, cycle([colours] if isinstance(colours, str) else colours)))
    spare = count(len(_PLACES) if _PLACES.keys() & set(names) else 0)
    usual = {name: f"C{_PLACES[name] if name in _PLACES else next(spare)}" for name in names}
    return {name: (colours or {}).get(name, usual[name]) for name in names}


def bars(axes: Axes, scores: pd.Series, colours: Colours = None) -> None:
    """A labelled bar for each named score, as long as it falls short of the best, from the top down."""
    rows, tints = np.arange(len(scores)), list(palette(scores.index, colours).values())
    shortfalls(axes, rows, scores, height=0.6, color=tints, edgecolor=tints)
    axes.set_yticks(rows, scores.index, parse_math=False)
    axes.set(ylim=(len(scores) - 0.4, -0.6), xlabel=BEHIND)


def shortfalls(
    axes: Axes, rows: ArrayLike, scores: ArrayLike, places: int = 1, **style: Any
) -> None:
    values = np.asarray(scores, dtype=float)
    gaps = np.full(len(values), np.inf) if np.isneginf(values).all() else values.max() - values
    labels = [
        "eliminated" if np.isinf(gap) else f"{gap:,.{places}f}" if gap else "best" for gap in gaps
    ]
    drawn = axes.barh(
        rows, np.where(np.isinf(gaps), 0, gaps), linewidth=np.where(gaps, 0.8, 0), **style
    )
    for label in axes.bar_label(drawn, labels, padding=3, fontsize="small"):
        label.set_fontweight("bold" if label.get_text() == "best" else "normal")
    axes.set_xmargin(0.35)


def lines(axes: Axes, along: ArrayLike, posteriors: pd.DataFrame, **style: Any) -> None:
    """Each column's distance from the best, row by row. The winner runs along the top."""
    for name, colour in palette(posteriors).items():
        axes.plot(
            along, posteriors.max(axis=1) - posteriors[name], color=colour, label=name, **style
        )
    axes.yaxis.set_inverted(True)
    axes.set_ylabel(BEHIND)


def plain_ticks(axis: Axis) -> None:
    """Numbers in full on a logarithmic axis."""
    axis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value:,g}".replace("-", "\N{MINUS SIGN}"))
    )
    axis.set_minor_formatter("")


def legend(axes: Axes, handles: Sequence[Any] | None = None, **options: Any) -> None:
    """The key to what is labelled in these axes: under the figure if `panels` made it, or else under the axes."""
    handles = handles or axes.get_legend_handles_labels()[0]
    if isinstance(figure := axes.figure, _ShownOnce):
        columns = min(len(handles), 5 if figure.get_figwidth() > 5 else 3)
        key = figure.legend(
            handles=handles,
            loc="outside lower center",
            **{"ncols": columns, "columnspacing": 1, **options},
        )
    else:
        below = offset_copy(
            axes.transAxes,
            axes.get_figure(root=True),
            y=-3.6 * plt.rcParams["font.size"],
            units="points",
        )
        place: dict[str, Any] = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "bbox_transform": below,
        }
        key = axes.legend(handles=handles, fontsize="small", title=options.get("title"), **place)
    for text in key.get_texts():
        text.set_parse_math(False)


def stand_ins(names: Iterable[str], noun: str = "Grammar") -> dict[str, str]:
    """Labels for the names that are too long for a figure, or that its font cannot draw."""
    names = list(names)
    labels = (label for number in count(1) if (label := f"{noun} {number}") not in names)
    return {name: next(labels) for name in names if len(name) > 54 or drawable(name) != name}


def drawable(text: str) -> str:
    """The text with "?" for each letter that the font lacks, or that is written from right to left."""
    glyphs = get_font(findfont(FontProperties())).get_charmap()
    return "".join(
        c if c.isspace() or (ord(c) in glyphs and bidirectional(c) not in ("R", "AL")) else "?"
        for c in text
    )
