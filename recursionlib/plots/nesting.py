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
from recursionlib.plots.layout import (
    Colours,
    blank,
    borrow,
    choose_title,
    drawable,
    legend,
    palette,
    stand_ins,
)

_ALL = "all"  # the line for all relations together
_MOST_LINES = 6  # in a panel: that one, and the five commonest relations
_SPACING = 0.09  # of a level, between lines, so that their intervals do not hide each other
_ENOUGH_LINKS = 20  # for a level's interval to set the scale


def depths(
    found: Any,
    narrow: bool = False,
    *,
    title: str | None = None,
    colors: Colours = None,
    axes: Axes | Iterable[Axes] | None = None,
    by: str = "relation",
) -> Figure:
    """For each treebank, the share of links at each level that hold another, with 95% intervals.

    `found` is a result of `depth`, a list of them, or a table like their `rates`, whose column `by`
    names the lines.
    """
    if isinstance(found, pd.DataFrame):
        table = found
        treebanks = []
        default_title = ""
    else:
        results = _single_results(found)
        table = pd.concat([result.rates for result in results], ignore_index=True)
        treebanks = [result.name for result in results]  # one with no links still gets a panel
        sites = dict.fromkeys(result.site for result in results)
        default_title = "Site: " + "; ".join(sites)
    _check(table, by)
    treebanks = list(dict.fromkeys([*treebanks, *table["treebank"]]))

    aliases = stand_ins(treebanks, "Treebank")
    headings = [aliases.get(name, name) for name in treebanks]
    title = choose_title(title, default_title, axes)
    if axes is None:
        figure, panels = _grid(headings, narrow, title)
    else:
        figure, panels = borrow(axes, headings, title)
        for panel in panels:
            panel.set(xlabel="Level", ylabel="Links that hold another")
    figure.set_label("The share of links at each level that hold another, with 95% intervals")

    labels = _commonest(table, by)
    colours = _colours(labels, colors)
    spread = _SPACING * (len(labels) - 1)
    shifts = np.linspace(0, spread, len(labels)) - spread / 2
    handles = {}
    for panel, treebank in zip(panels, treebanks, strict=True):
        for label, shift in zip(labels, shifts, strict=True):
            rows = table[(table["treebank"] == treebank) & (table[by] == label)]
            if not rows.empty:
                handles[label] = _line(panel, rows, shift, colours[label], label)
        if not panel.lines:
            panel.text(
                0.5, 0.5, "No such links", ha="center", fontsize="small", transform=panel.transAxes
            )
        _set_scales(panel, table)
    if len(handles) > 1:
        legend(panels[0], list(handles.values()))
    return figure


def _single_results(found: Any) -> list[Any]:
    """A result of `depth` for each treebank, out of one or several that may each cover many."""
    if not isinstance(found, list | tuple):
        found = [found]
    results: list[Any] = []
    for result in found:
        results.extend(result.parts or [result])
    return results


def _check(table: pd.DataFrame, by: str) -> None:
    missing = {"treebank", by, "level", "links", "rate", "low", "high"} - set(table)
    if missing:
        raise InputError(
            f"this figure needs the rates of rl.depth; the column {min(missing)} is missing"
        )
    if table.empty:
        raise InputError("there are no rates to draw, as the site does not occur")


def _commonest(table: pd.DataFrame, by: str) -> list[Any]:
    """The labels of the lines to draw, that with the most links first."""
    links = table.groupby(by, sort=False)["links"].sum()
    labels = list(links.nlargest(_MOST_LINES).index)
    if len(labels) == 2 and labels[0] == _ALL:
        return [_ALL]  # the only relation would be the same line
    return labels


def _colours(labels: list[Any], chosen: Colours) -> dict[Any, Any]:
    """The line for all relations is black, unless it is the only one."""
    if labels == [_ALL]:
        return palette(labels, chosen)
    relations = [label for label in labels if label != _ALL]
    return {**palette(relations, chosen), _ALL: "black"}


def _line(panel: Axes, rows: pd.DataFrame, shift: float, colour: Any, label: str) -> Line2D:
    """Draw one relation's rates and intervals, and return the line for the key."""
    levels = (rows["level"] + shift).to_numpy()
    rates = rows["rate"].to_numpy()
    width = 1.8 if label == _ALL else 1
    panel.vlines(levels, rows["low"], rows["high"], color=colour, linewidth=width / 2, alpha=0.6)
    if rates[-1] == 0:  # a rate of zero ends the line, so the step down to it is only dotted
        solid = slice(None, -1)
        dotted = slice(-2, None)
    else:
        solid = slice(None)
        dotted = slice(0, 0)
    style: dict[str, Any] = {
        "color": colour,
        "markersize": 2 + width,
        "clip_on": False,
        "in_layout": False,  # or a line with no points would stretch the layout to the corner
    }
    (line,) = panel.plot(
        levels[solid], rates[solid], "o-", linewidth=width, label=drawable(label), **style
    )
    panel.plot(levels[dotted], rates[dotted], "o:", linewidth=0.7, fillstyle="none", **style)
    return line


def _set_scales(panel: Axes, table: pd.DataFrame) -> None:
    """Scale the panel to the whole table, so that all panels are alike."""
    deepest = table["level"].max()
    step = 1 + deepest // 12  # a dozen ticks at most
    # The deepest levels have few links, and their wide intervals would flatten all the rest.
    enough = min(_ENOUGH_LINKS, table["links"].max())
    highest_bound = float(table.loc[table["links"] >= enough, "high"].max())
    highest_rate = float(table["rate"].max())
    top = min(max(1.3 * highest_bound, 1.1 * highest_rate), 1.0)
    panel.set(xticks=range(1, deepest + 1, step), xlim=(0.5, deepest + 0.5), ylim=(0, top))
    panel.yaxis.set_major_formatter(PercentFormatter(1))


def _grid(headings: list[str], narrow: bool, title: str) -> tuple[Figure, list[Axes]]:
    """Headed panels in rows, with the axes named along the left and the bottom."""
    number = len(headings)
    most_columns = 2 if narrow else 4
    columns = min(number, most_columns)
    rows = math.ceil(number / columns)
    if rows == 1:
        height = 3.2
        ylabel = "Links that hold another"
    else:
        height = 0.7 + 1.3 * rows
        ylabel = "Hold another"
    figure = blank(height, narrow, title)
    grid = figure.subplots(rows, columns, squeeze=False, sharey=True)
    for spare in grid.flat[number:]:
        spare.remove()
    panels = list(grid.flat[:number])
    font = {"fontsize": "small"} if columns > 1 else {}
    for panel, heading in zip(panels, headings, strict=True):
        panel.set_title(heading, parse_math=False, **font)
    for panel in panels[-columns:]:
        panel.set_xlabel("Level")
    for panel in grid[:, 0]:
        panel.set_ylabel(ylabel)
    return figure, panels
