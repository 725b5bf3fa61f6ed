"""Figure 1: what each grammar gains in fit, and what it pays in simplicity."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from recursionlib.plots.style import COLOURS, GREY, NARROW, WIDE, house_style, shortfalls, stand_ins

_PANELS = {
    "log_prior": "a  Prior (simplicity)",
    "log_likelihood": "b  Likelihood (fit)",
    "log_posterior": "c  Posterior (both)",
}


@house_style()
def tradeoff(comparison: pd.DataFrame, published: pd.DataFrame | None = None, narrow: bool = False) -> Figure:
    """How far each grammar is from the best on each score, the simplest grammar first.

    `published` is a second table of the same grammars, drawn in outline. Some names have `stand_ins`.
    """
    ours = comparison.set_index("grammar").sort_values("log_prior", ascending=False, kind="stable")
    rows = np.arange(len(ours))
    colours = [COLOURS.get(name.removesuffix("-CFG"), GREY) for name in ours.index]
    aliases = stand_ins(comparison["grammar"])
    labels = [fill(aliases.get(name, name), 18, break_on_hyphens=False) for name in ours.index]
    height = 0.5 * len(ours)
    figure = Figure(figsize=(NARROW, 3 * height + 0.6) if narrow else (WIDE, height + 1.1))
    figure.set_label("Bars of each grammar's distance from the best in log prior, likelihood and posterior")
    panels = figure.subplots(*((3, 1) if narrow else (1, 3)), sharex=True, sharey=True)
    for axes, (score, title) in zip(panels, _PANELS.items(), strict=True):
        offset = 0 if published is None else 0.19
        shortfalls(axes, rows - offset, ours[score], height=0.33, color=colours, edgecolor=colours)
        if published is not None:
            theirs = published.set_index("grammar").loc[ours.index, score]
            shortfalls(axes, rows + offset, theirs, places=0, height=0.33, color="white", edgecolor=colours)
        axes.set(title=title, yticks=rows, yticklabels=labels, ylim=(len(ours) - 0.45, -0.55))
    if panels[0].get_xlim()[0] < 0:  # no bar has any length
        panels[0].set_xlim(0, 1)
    panels[-1 if narrow else 1].set_xlabel("Nats behind the best (shorter is better)")
    if published is not None:
        keys = [Patch(color=GREY, label="This replication"), Patch(fc="white", ec=GREY, label="Perfors et al.")]
        figure.legend(handles=keys, loc="outside upper right", ncols=2, borderaxespad=0.1)
    return figure
