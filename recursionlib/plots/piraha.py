"""Figures of the tables that `recursionlib.beyond.piraha.analyse` returns."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from recursionlib.plots.panels import key, panels, plain_ticks
from recursionlib.plots.style import COLOURS, GREY, INK, house_style


@house_style()
def leads(verdicts: pd.DataFrame, narrow: bool = False) -> Figure:
    """Recursion's lead at each site, with its interval and the part of it that the prior gives."""
    figure, divisions = _by_division("The lead of recursion at each site in Pirahã", verdicts, narrow)
    reach = 1.8 * max(verdicts[["low", "high", "lead", "prior_lead"]].abs().max().max(), 10)
    for axes, rows in divisions:
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.hlines(rows["place"], rows["low"], rows["high"], color=COLOURS["R"])
        axes.scatter(rows["lead"], rows["place"], 16, COLOURS["R"], label="Posterior")
        axes.scatter(rows["prior_lead"], rows["place"], 70, INK, marker="|", linewidths=0.9, label="Prior alone")
        axes.set_xscale("symlog", linthresh=10, linscale=0.6)
        axes.set(xlim=(-reach, reach), xlabel="Lead of recursion in nats")
        plain_ticks(axes.xaxis)
    key(figure, divisions[0][0], narrow)
    return figure


@house_style()
def power(simulated: pd.DataFrame, narrow: bool = False) -> Figure:
    """How often recursion is found when true and when false, at each site and size. The gap is the shading."""
    figure, divisions = _by_division("How often the method finds recursion in sampled corpora", simulated, narrow)
    for axes, rows in divisions:
        sizes = list(rows["size"].unique())
        for place, size, found, wrong in rows[["place", "size", "power", "false_alarms"]].to_numpy():
            column, shade = sizes.index(size), to_rgba(COLOURS["B"], 0.06 + 0.5 * max(found - wrong, 0))
            axes.bar(column, 0.9, 0.96, place - 0.45, color=shade)
            axes.text(column, place, f"{100 * found:.0f} / {100 * wrong:.0f}", ha="center", va="center", fontsize=7)
        axes.set(xticks=range(len(sizes)), xticklabels=[f"{size:,}" for size in sizes], xlabel="Tokens sampled")
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        axes.set_xmargin(0)
    return figure


def _by_division(label: str, table: pd.DataFrame, narrow: bool) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """A panel for each division, with the same sites down its side, and its rows with their `place` there."""
    sites, names = list(table["site"].unique()), list(table["division"].unique())
    figure, axes = panels(
        label, [name.capitalize() for name in names], max(1 + 0.24 * len(sites), 2.2), narrow, sharey=True
    )
    for one in axes:
        one.set(yticks=np.arange(len(sites)), yticklabels=sites, ylim=(len(sites) - 0.5, -0.5))
    placed = table.assign(place=table["site"].map(sites.index))
    return figure, [(one, placed[placed["division"] == name]) for one, name in zip(axes, names, strict=True)]
