"""Figures of the grammars that the paper did not try."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from recursionlib.plots.panels import BEHIND, bars, key, panels, plain_ticks
from recursionlib.plots.style import COLOURS, GREY, INK, house_style


def _posteriors(scores: pd.DataFrame) -> pd.Series:
    return scores.set_index("grammar")["log_posterior"]


@house_style()
def ablation(shadows: pd.DataFrame, separate: pd.DataFrame, shared: pd.DataFrame, narrow: bool = False) -> Figure:
    """The two-by-two of shadow rules, and what sharing NN does to the split grammars that have two."""
    titles = ["Where the shadow rules are", "Split grammars against B-CFG"]
    figure, (left, right) = panels("Ablations of the shadow rules and of the split", titles, 2.2, narrow)
    names = {"neither": "Nowhere (R-CFG)", "inside": "Inside NP", "outside": "Outside NP", "both": "Both (B-CFG)"}
    bars(left, _posteriors(shadows)[list(names)].rename(names), [COLOURS["R"], GREY, GREY, COLOURS["B"]])
    kinds, unsplit = ["BB", "BD", "DB", "DD"], _posteriors(separate)["B-CFG"]
    for offset, scores, label, colour in (
        (-0.2, separate, "An NN for each role", INK),
        (0.2, shared, "One NN", "#b3bac1"),
    ):
        leads = _posteriors(scores)[[f"{kind}-subject" for kind in kinds]] - unsplit
        drawn = right.barh(np.arange(4) + offset, leads, 0.38, color=colour, label=label)
        right.bar_label(
            drawn, [f"{lead:,.0f}".replace("-", "\N{MINUS SIGN}") for lead in leads], padding=2, fontsize=7.5
        )
    right.axvline(0, color=INK, linewidth=0.6)
    right.set(yticks=range(4), yticklabels=[" / ".join(kind) for kind in kinds], ylim=(3.6, -0.6), xmargin=0.18)
    right.set(xlabel="Lead over B-CFG in nats", ylabel="Subject / object")
    key(figure, right, narrow)
    return figure


@house_style()
def bounds(limits: pd.DataFrame, others: pd.DataFrame, narrow: bool = False) -> Figure:
    """Limits on stacking; grammars with no recursion, and the baselines."""
    titles = ["Limits on stacking", "Unrolled; baselines"]
    figure, (left, right) = panels("Depth-limited, unrolled and baseline grammars", titles, 2.3, narrow)
    for axes, scores in (left, _posteriors(limits).sort_index()), (right, _posteriors(others)):
        scores = scores.rename(lambda name: name.replace("stacking limit", "Limit").replace("-CFG (", " ("))
        tints = [
            COLOURS["N"] if n.startswith("Limit") else COLOURS.get(n.removesuffix("-CFG"), GREY) for n in scores.index
        ]
        bars(axes, scores, tints)
    right.set_xscale("symlog", linthresh=10)
    right.set(xlim=(0, 40 * max(others["behind"].max(), 1)), xticks=[0, 100, 10_000], xlabel=f"{BEHIND} (log scale)")
    plain_ticks(right.xaxis)
    return figure
