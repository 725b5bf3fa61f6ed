"""Parts that the figures of the checks share."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from recursionlib.plots.style import COLOURS, GREY, INK, NARROW, WIDE, shortfalls

BEHIND = "Nats behind the best"
_MORE = ["#CC79A7", "#E69F00", "#56B4E9", GREY, INK]


def colours(names: Iterable[Any]) -> dict[str, str]:
    """The paper's grammars keep their colours, and others take turns."""
    more = cycle(_MORE)
    return {name: COLOURS.get(name.removesuffix("-CFG")) or next(more) for name in names}


def panels(label: str, titles: list[str], height: float, narrow: bool, **grid: Any) -> tuple[Figure, list[Axes]]:
    """Lettered panels side by side, or one over another if `narrow`. The label is for screen readers."""
    count = len(titles)
    figure = Figure(figsize=(NARROW, height * (1 + 0.85 * (count - 1))) if narrow else (WIDE, height))
    figure.set_label(label)
    axes = figure.subplots(count, 1, squeeze=False) if narrow else figure.subplots(1, count, squeeze=False, **grid)
    for letter, title, one in zip("abcdefgh", titles, axes.flat, strict=False):
        one.set_title(f"{letter}  {title}" if count > 1 else title)
    return figure, list(axes.flat)


def bars(axes: Axes, scores: pd.Series, colour: Any = GREY) -> None:
    """A labelled bar for each score's distance from the best, from the top down."""
    rows = np.arange(len(scores))
    shortfalls(axes, rows, scores, height=0.6, color=colour, edgecolor=colour)
    axes.set(yticks=rows, yticklabels=scores.index, ylim=(len(scores) - 0.4, -0.6), xlabel=BEHIND)
    axes.set_xmargin(0.35)


def lines(axes: Axes, along: Any, posteriors: pd.DataFrame, **style: Any) -> None:
    """Each grammar's distance from the best, row by row. The winner runs along the top."""
    for name, colour in colours(posteriors).items():
        axes.plot(along, posteriors.max(axis=1) - posteriors[name], color=colour, label=name, **style)
    axes.yaxis.set_inverted(True)
    axes.set_ylabel(BEHIND)


def plain_ticks(axis: Any) -> None:
    """Numbers in full on a logarithmic axis."""
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}".replace("-", "\N{MINUS SIGN}")))
    axis.set_minor_formatter("")


def key(figure: Figure, axes: Axes, narrow: bool) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=3 if narrow else len(labels), columnspacing=1.2)
