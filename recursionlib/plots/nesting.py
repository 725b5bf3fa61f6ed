"""The rate at which phrases go one level deeper, for one treebank or for several side by side."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from recursionlib.errors import InputError
from recursionlib.plots.layout import Colours, blank, canvas, drawable, legend, palette, stand_ins

_MOST = 5  # relations in a panel: the commonest


def depths(
    found: Any,
    narrow: bool = False,
    *,
    title: str | None = None,
    colors: Colours = None,
    axes: Axes | Iterable[Axes] | None = None,
    by: str = "relation",
) -> Figure:
    """A panel for each treebank, with the share of links at each level that hold another, and its 95% interval.

    `found` is a result of `depth`, a list of them, or a table like their `rates`, whose column `by` names the lines.
    """
    if isinstance(found, pd.DataFrame):
        table, default, names = found, "", []
    else:
        results = [
            part
            for one in (found if isinstance(found, list | tuple) else [found])
            for part in one.parts or [one]
        ]
        table = pd.concat([result.rates for result in results], ignore_index=True)
        names = [result.name for result in results]
        default = drawable("Site: " + "; ".join(dict.fromkeys(result.site for result in results)))
    if missing := {"treebank", by, "level", "links", "rate", "low", "high"} - set(table):
        raise InputError(
            f"this figure needs the rates of rl.depth; the column {min(missing)} is missing"
        )
    if table.empty:
        raise InputError("there are no rates to draw, as the site does not occur")
    names = list(dict.fromkeys([*names, *table["treebank"]]))
    aliases = stand_ins(names, "Treebank")
    headings = [aliases.get(name, name) for name in names]
    title = (default if axes is None else "") if title is None else title
    figure, panels = (
        _grid(headings, narrow, title) if axes is None else canvas(axes, headings, 0, narrow, title)
    )
    figure.set_label("The share of links at each level that hold another, with 95% intervals")

    series = list(table.groupby(by, sort=False)["links"].sum().nlargest(_MOST + 1).index)
    if series[:1] == ["all"] and len(series) == 2:
        series = ["all"]  # the only relation is the same line
    tints = palette([name for name in series if name != "all"], colors)
    tints["all"] = palette(["all"], colors)["all"] if len(series) == 1 else "black"
    shifts = dict(
        zip(
            series,
            np.linspace(0, 0.09 * (len(series) - 1), len(series)) - 0.045 * (len(series) - 1),
            strict=True,
        )
    )
    handles = {}
    for panel, name in zip(panels, names, strict=True):
        for label in series:
            if len(rows := table[(table["treebank"] == name) & (table[by] == label)]):
                handles[label] = _line(panel, rows, shifts[label], tints[label], label)
        if not panel.lines:
            panel.text(
                0.5, 0.5, "No such links", ha="center", fontsize="small", transform=panel.transAxes
            )
        deepest = table["level"].max()
        panel.set(
            xticks=range(1, deepest + 1, 1 + deepest // 12),
            xlim=(0.5, deepest + 0.5),
            ylim=(0, _top(table)),
        )
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        if axes is not None:
            panel.set(xlabel="Level", ylabel="Links that hold another")
    if len(handles) > 1:
        legend(panels[0], list(handles.values()))
    return figure


def _line(panel: Axes, rows: pd.DataFrame, shift: float, colour: Any, label: str) -> Line2D:
    """A rate of zero ends a line, so the step down to it is only dotted."""
    at, rates, width = (
        (rows["level"] + shift).to_numpy(),
        rows["rate"].to_numpy(),
        1.8 if label == "all" else 1,
    )
    panel.vlines(at, rows["low"], rows["high"], color=colour, linewidth=width / 2, alpha=0.6)
    # An unclipped line with no points would stretch the layout to the figure's corner.
    style: dict[str, Any] = {
        "color": colour,
        "markersize": 2 + width,
        "clip_on": False,
        "in_layout": False,
    }
    solid, dotted = (slice(-1), slice(-2, None)) if rates[-1] == 0 else (slice(None), slice(0))
    panel.plot(at[solid], rates[solid], "o-", linewidth=width, label=drawable(label), **style)
    panel.plot(at[dotted], rates[dotted], "o:", linewidth=0.7, fillstyle="none", **style)
    return panel.lines[-2]


def _top(table: pd.DataFrame) -> float:
    """The deepest levels have few links, and their wide intervals would flatten all the rest."""
    sure = table[table["links"] >= min(20, table["links"].max())]
    return min(max(1.3 * float(sure["high"].max()), 1.1 * float(table["rate"].max())), 1.0)


def _grid(headings: list[str], narrow: bool, title: str) -> tuple[Figure, list[Axes]]:
    columns = min(len(headings), 2 if narrow else 4 if len(headings) > 3 else 3)
    rows = math.ceil(len(headings) / columns)
    figure = blank(3.2 if rows == 1 else 0.7 + 1.3 * rows, narrow, title)
    grid = figure.subplots(rows, columns, squeeze=False, sharey=True)
    for place, panel in enumerate(grid.flat):
        if place >= len(headings):
            panel.remove()
            continue
        panel.set_title(
            headings[place], parse_math=False, **({"fontsize": "small"} if columns > 1 else {})
        )
        panel.set_xlabel("Level" if place >= len(headings) - columns else "")
    for panel in grid[:, 0]:
        panel.set_ylabel("Links that hold another" if rows == 1 else "Hold another")
    return figure, list(grid.flat[: len(headings)])
