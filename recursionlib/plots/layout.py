"""The parts that figures are made of. Sizes and colours come from matplotlib's settings."""

from collections.abc import Iterable, Sequence
from itertools import count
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
from matplotlib.legend import Legend
from matplotlib.text import Annotation
from matplotlib.ticker import FuncFormatter
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike

from recursionlib.errors import InputError
from recursionlib.plots.styling import Colours, check_colours, line_width, palette

BEHIND = "Nats behind the best"

_HOUSE_FONT_SIZE = 8.5  # points; heights are given for this size, and grow with the font
_POINTS_PER_INCH = 72
_LINE_HEIGHT = 1.4  # as a multiple of the font's size
_LETTER_WIDTH = 0.58  # likewise, on average
_AXES_SHARE = 0.8  # of a panel's width: a wider heading, if centred, runs off the figure
_HEADLINE_SHARE = 0.88  # of a figure's width, since bold letters are wider than that average
_LONGEST_NAME = 54  # characters
_LONG_WORD = 12  # characters, which a line always has room for

_TitleSize = Literal["font.size", "axes.titlesize", "figure.titlesize"]


class _ShownOnce(Figure):
    """A figure that closes when shown as a cell's value, or Jupyter would show it a second time."""

    def _repr_mimebundle_(self, **_: Any) -> None:
        plt.close(self)


def panels(
    headings: Sequence[str], height: float, narrow: bool = False, title: str = "", **grid: Any
) -> tuple[Figure, list[Axes]]:
    """Lettered panels side by side, or one over another at half the width if `narrow`.

    `height` is in inches at a font size of 8.5. Other keywords, such as `sharey`, go to
    `Figure.subplots`.
    """
    number = len(headings)
    if narrow:
        stacked_height = height * (1 + 0.85 * (number - 1))
        figure = blank(stacked_height, narrow, title)
        axes = figure.subplots(number, 1, squeeze=False)
        inches = figure.get_figwidth()
    else:
        figure = blank(height, narrow, title)
        axes = figure.subplots(1, number, squeeze=False, **grid)
        inches = figure.get_figwidth() / number
    if plt.rcParams["axes.titlelocation"] == "center":
        inches *= _AXES_SHARE
    for letter, heading, panel in zip(ascii_lowercase, headings, axes.flat, strict=False):
        text = f"{letter}  {heading}" if number > 1 else heading
        panel.set_title(wrapped(text, inches, "axes.titlesize"), parse_math=False)
    return figure, list(axes.flat)


def blank(height: float, narrow: bool, title: str) -> Figure:
    """An empty figure with a title, whose first line is the headline. Any more is a note."""
    width = _width(narrow)
    # Many styles enlarge the headings of panels, and forget the figure's title.
    settings: list[_TitleSize] = ["figure.titlesize", "axes.titlesize"]
    size = max(settings, key=_points)
    headline, _, note = title.partition("\n")
    headline = wrapped(headline, _HEADLINE_SHARE * width, size)
    note = wrapped(note, width, "font.size")
    # The layout makes room only for the title, so the note is written on blank lines of that.
    lines = headline.splitlines() + [""] * len(note.splitlines())
    title_points = len(lines) * _LINE_HEIGHT * _points(size)
    scale = plt.rcParams["font.size"] / _HOUSE_FONT_SIZE
    height = height * scale + title_points / _POINTS_PER_INCH
    figure = plt.figure(figsize=(width, height), layout="constrained", FigureClass=_ShownOnce)
    if lines:
        text = "\n".join(lines)
        drawn = figure.suptitle(text, x=0.01, ha="left", fontsize=_points(size), parse_math=False)
        figure.add_artist(Annotation(note, (0, 0), xycoords=drawn, va="bottom", parse_math=False))
    return figure


def _width(narrow: bool) -> float:
    inches: float = plt.rcParams["figure.figsize"][0]
    return inches / 2 if narrow else inches


def width_in_ems(narrow: bool) -> float:
    """A new figure's width in multiples of the font size, which says how much text it can hold."""
    return float(_width(narrow) * _POINTS_PER_INCH / plt.rcParams["font.size"])


def _points(setting: _TitleSize) -> float:
    """A font's size, which the setting may give as a word such as "large"."""
    return FontProperties(size=plt.rcParams[setting]).get_size_in_points()


def wrapped(text: str, inches: float, setting: _TitleSize, at_hyphens: bool = False) -> str:
    """A title in lines of that width, at the size that the setting gives it."""
    letters = int(inches * _POINTS_PER_INCH / (_LETTER_WIDTH * _points(setting)))
    return fill(text, max(letters, _LONG_WORD), break_on_hyphens=at_hyphens)


def choose_title(title: str | None, default: str, users_axes: object) -> str:
    """The user's title if there is one. The default goes only on a figure of our own."""
    if title is not None:
        return title
    if users_axes is not None:
        return ""
    return drawable(default)


def canvas(
    given: Axes | Iterable[Axes] | None,
    headings: Sequence[str],
    height: float,
    narrow: bool,
    title: str,
) -> tuple[Figure, list[Axes]]:
    """New panels, or the user's own axes if any are `given`."""
    if given is None:
        return panels(headings, height, narrow, title)
    return borrow(given, headings, title)


def borrow(
    given: Axes | Iterable[Axes], headings: Sequence[str], title: str
) -> tuple[Figure, list[Axes]]:
    """Head the user's axes, with the title over the first. Their figure is left alone."""
    if isinstance(given, Axes):
        given = [given]
    axes = list(np.array(list(given), dtype=object).flat)
    if len(axes) != len(headings):
        raise InputError(
            f"this figure needs {len(headings)} axes ({', '.join(headings)}), "
            f"but was given {len(axes)}"
        )
    for panel, heading in zip(axes, headings, strict=True):
        inches = 1.15 * panel.bbox.width / panel.figure.dpi  # a heading may overhang a little
        text = wrapped(heading, inches, "axes.titlesize")
        if title and panel is axes[0]:
            text = wrapped(title, inches, "axes.titlesize") + "\n" + text
        panel.set_title(text, parse_math=False)
    figure = axes[0].get_figure(root=True)
    assert figure is not None
    return figure, axes


def bars(axes: Axes, scores: pd.Series, colours: Colours = None) -> None:
    """A labelled bar for each named score, from the top down, as long as it trails the best."""
    check_colours(colours, scores.index)
    rows = np.arange(len(scores))
    in_order = list(palette(scores.index, colours).values())
    shortfalls(axes, rows, scores, height=0.6, color=in_order, edgecolor=in_order)
    axes.set_yticks(rows, scores.index, parse_math=False)
    axes.set(ylim=(len(scores) - 0.4, -0.6), xlabel=BEHIND)


def shortfalls(
    axes: Axes, rows: ArrayLike, scores: ArrayLike, places: int = 1, **style: Any
) -> None:
    """A bar in each row for its score's distance from the best, labelled to so many `places`."""
    values = np.asarray(scores, dtype=float)
    all_eliminated = np.isneginf(values).all()
    gaps = np.full(len(values), np.inf) if all_eliminated else values.max() - values
    lengths = np.where(np.isinf(gaps), 0, gaps)
    outlines = np.where(gaps == 0, 0, line_width(0.8))
    drawn = axes.barh(rows, lengths, linewidth=outlines, **style)
    labels = [_gap_label(gap, places) for gap in gaps]
    for label in axes.bar_label(drawn, labels, padding=3, fontsize="small"):
        weight = "bold" if label.get_text() == "best" else "normal"
        label.set_fontweight(weight)
    axes.set_xmargin(0.35)  # room for the longest bar's label


def _gap_label(gap: float, places: int) -> str:
    if np.isinf(gap):
        return "eliminated"
    if gap == 0:
        return "best"
    return f"{gap:,.{places}f}"


def lines(axes: Axes, along: ArrayLike, posteriors: pd.DataFrame, **style: Any) -> None:
    """Each column's distance from the best, row by row. The winner runs along the top."""
    best = posteriors.max(axis=1)
    for name, colour in palette(posteriors).items():
        axes.plot(along, best - posteriors[name], color=colour, label=name, **style)
    axes.yaxis.set_inverted(True)
    axes.set_ylabel(BEHIND)


def plain_ticks(axis: Axis) -> None:
    """Numbers in full on a logarithmic axis."""
    axis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value:,g}".replace("-", "\N{MINUS SIGN}"))
    )
    axis.set_minor_formatter("")


def legend(axes: Axes, handles: Sequence[Any] | None = None, **options: Any) -> None:
    """The key to these axes: under the figure if `panels` made it, or else under the axes."""
    if not handles:
        handles, _ = axes.get_legend_handles_labels()
    figure = axes.figure
    if isinstance(figure, _ShownOnce):
        key = _key_under(figure, handles, options)
    else:
        drop = 3.6 * plt.rcParams["font.size"]  # clears the ticks and the axis's label
        below = offset_copy(axes.transAxes, axes.get_figure(root=True), y=-drop, units="points")
        key = axes.legend(
            handles=handles,
            title=options.get("title"),
            fontsize="small",
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=below,
        )
    _keep_as_text(key)


def _key_under(figure: Figure, handles: Sequence[Any], options: dict[str, Any]) -> Legend:
    """A key in as many columns as the figure's width has room for."""
    most_columns = 5 if figure.get_figwidth() > 5 else 3
    columns = min(len(handles), most_columns)
    while True:
        settings: dict[str, Any] = {"ncols": columns, "columnspacing": 1, **options}
        key = figure.legend(handles=handles, loc="outside lower center", **settings)
        _keep_as_text(key)
        if columns <= 1 or key.get_window_extent().width <= figure.bbox.width:
            return key
        key.remove()
        columns -= 1


def _keep_as_text(key: Legend) -> None:
    for text in key.get_texts():
        text.set_parse_math(False)


def stand_ins(names: Iterable[str], noun: str = "Grammar") -> dict[str, str]:
    """Labels for the names that are too long for a figure, or that its font cannot draw."""
    names = list(names)
    numbered = (f"{noun} {number}" for number in count(1))
    unused = (label for label in numbered if label not in names)
    labels = {}
    for name in names:
        if len(name) > _LONGEST_NAME or drawable(name) != name:
            labels[name] = next(unused)
    return labels


def drawable(text: str) -> str:
    """The text with "?" for each letter that the font lacks, or that runs from right to left."""
    glyphs = get_font(findfont(FontProperties())).get_charmap()

    def drawn(letter: str) -> str:
        right_to_left = bidirectional(letter) in ("R", "AL")
        if letter.isspace() or (ord(letter) in glyphs and not right_to_left):
            return letter
        return "?"

    return "".join(map(drawn, text))
