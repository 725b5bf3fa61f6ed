"""Figures that set many corpora side by side. They take the tables of `recursionlib.beyond`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FixedLocator, MaxNLocator

from recursionlib.beyond.children import KINDS
from recursionlib.plots.panels import key, panels, plain_ticks
from recursionlib.plots.style import COLOURS, GREY, INK, NARROW, WIDE, house_style

_TITLES = {
    "adam-2012": "Adam, 2012",
    "adam": "Adam, 2017",
    "adam-2025": "Adam, 2025",
    "gum": "GUM",
    "children-under-30m": "Children <2;6",
    "children-30-41m": "Children 2;6\N{EN DASH}3;5",
    "children-from-42m": "Children 3;6+",
}
_MARGINS = {"B over R": "B over R", "B over N": "B over N", "claim 7": "BR over rest"}
_HOLDS, _FAILS = COLOURS["B"], COLOURS["R"]
_KINDS = dict(zip(KINDS, [(GREY, "s"), (COLOURS["B"], "o"), (COLOURS["R"], "^"), (COLOURS["N"], "D")], strict=True))


def title(corpus: str) -> str:
    return _TITLES.get(corpus, corpus.capitalize())


def _name_rows(axes: Axes, coverage: pd.DataFrame, narrow: bool) -> dict[str, int]:
    """Each corpus with its coverage of tokens and of types. Returns their rows."""
    labels = [
        f"{title(name)} ({100 * tokens:.0f}, {100 * types:.0f})"
        for name, tokens, types in coverage[["corpus", "token_coverage", "type_coverage"]].to_numpy()
    ]
    axes.set_yticks(range(len(labels)), labels)
    axes.tick_params("y", labelsize=6.5 if narrow else 7.5)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    return {name: row for row, name in enumerate(coverage["corpus"])}


@house_style()
def forest(margins: pd.DataFrame, coverage: pd.DataFrame, narrow: bool = False) -> Figure:
    """Three margins in each corpus: whole, with bootstrap intervals, and at the matched sizes."""
    height = 0.9 + 0.15 * max(len(coverage), 4)
    figure = Figure(figsize=(NARROW, 3 * height) if narrow else (WIDE, 2 * height))
    figure.set_label("Each corpus's margins, at its own size and at matched sizes")
    grid = figure.subplots(3, 2, sharey=True).T if narrow else figure.subplots(2, 3, sharey=True)
    for (matched, column), axes in np.ndenumerate(grid):
        rows = _name_rows(axes, coverage, narrow)
        margin, heading = list(_MARGINS.items())[column]
        shown = margins[(margins["margin"] == margin) & (margins["matched"] == bool(matched))]
        groups = [(f"{size:,} types", part) for size, part in shown.groupby("size")] if matched else [("Whole", shown)]
        styles = [("#E69F00", "s", -0.17), (COLOURS["B"], "D", 0.17)] if matched else [(INK, "o", 0)]
        for (label, part), (colour, marker, shift) in zip(groups, styles, strict=False):
            at = part["corpus"].map(rows) + shift
            axes.hlines(at, part["low"], part["high"], color=colour, linewidth=1)
            axes.scatter(part["value"], at, 6, colour, marker=marker, zorder=3, label=label)
        for row in range(0, len(rows), 2):
            axes.axhspan(row - 0.5, row + 0.5, color=GREY, alpha=0.08, linewidth=0)
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.set_xmargin(0.07)
        axes.set_title(f"{heading}\n{'matched' if matched else 'whole'}", fontsize=7.5 if narrow else 9)
        axes.set_xlabel("Lead in nats", fontsize=7.5)
        if shown["value"].abs().max() > 1000:  # or the largest corpus would squeeze the others against zero
            axes.set_xscale("symlog", linthresh=100)
            axes.autoscale_view(scaley=False)
            axes.xaxis.set_major_locator(FixedLocator([-1000, 0, 1000] if narrow else [-1000, -100, 0, 100, 1000]))
        else:
            axes.xaxis.set_major_locator(MaxNLocator(2 if narrow else 4))
        axes.tick_params("x", labelsize=6.5 if narrow else 7.5)
        plain_ticks(axes.xaxis)
    key(figure, grid[1, 0], narrow)
    return figure


@house_style()
def claims(table: pd.DataFrame, margins: pd.DataFrame, coverage: pd.DataFrame, narrow: bool = False) -> Figure:
    """Which claims hold in each whole corpus, and in what share of its subsets at the larger matched size."""
    matched = margins[margins["matched"] & margins["margin"].str.startswith("claim")]
    size = matched["size"].max()
    titles, height = ["Whole corpora", f"% of draws of {size:,} types"], 1.1 + 0.18 * max(len(coverage), 5)
    label = "Which of the paper's claims hold in each corpus"
    figure, (whole, drawn) = panels(label, titles, height, narrow, sharey=True, width_ratios=[11, 8])

    def cell(axes: Axes, claim: int, row: int, holds: bool, unsure: bool, text: str) -> None:
        axes.bar(claim, 0.92, 0.94, row - 0.46, color=to_rgba(_HOLDS if holds else _FAILS, 0.25 if unsure else 1))
        axes.text(claim, row, text, ha="center", va="center", fontsize=7, color=INK if unsure else "white")

    for axes, count in ((whole, table["claim"].max()), (drawn, matched["margin"].nunique())):
        rows = _name_rows(axes, coverage, narrow)
        axes.set(xticks=range(1, count + 1), xlim=(0.5, count + 0.5), xlabel="Claim")
        axes.tick_params("x", length=0, labelsize=7.5)
        axes.spines[:].set_visible(False)
    for corpus, claim, holds, unsure in table[["corpus", "claim", "holds", "unsure"]].to_numpy():
        cell(whole, claim, rows[corpus], holds, unsure, "✓" if holds else "✗")
    for corpus, margin, share in matched.loc[matched["size"] == size, ["corpus", "margin", "share"]].to_numpy():
        cell(drawn, int(margin.split()[1]), rows[corpus], share > 0.5, 0 < share < 1, f"{100 * share:.0f}")
    legend = {"Holds": to_rgba(_HOLDS), "Fails": to_rgba(_FAILS), "Pale: unsure": to_rgba(GREY, 0.25)}
    figure.legend([Patch(color=colour) for colour in legend.values()], legend, loc="outside lower center", ncols=3)
    return figure


@house_style()
def children(rates: pd.DataFrame, adult_rates: pd.DataFrame, onsets: pd.DataFrame, narrow: bool = False) -> Figure:
    """How often children show each kind of evidence, by age, beside the adults' rate; and each child's onsets."""
    label = "Evidence of iteration and nesting in children's speech, by age"
    figure, (left, right) = panels(label, ["All the children", "Onsets"], 3.1, narrow)
    rows, middles = np.arange(len(onsets)), rates.index + np.diff(rates.index).min(initial=6) / 2
    right.hlines(rows, onsets["first_age"], onsets["last_age"], color=GREY, alpha=0.2, linewidth=8)
    for (kind, (colour, marker)), shift in zip(_KINDS.items(), (-0.17, 0.17, 0, 0), strict=True):
        style: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 4}
        left.plot(middles, (1000 * rates[kind] / rates["tokens"]).where(rates[kind] > 0), label=kind, **style)
        if adults := adult_rates[kind].sum():
            left.axhline(1000 * adults / adult_rates["tokens"].sum(), color=colour, linewidth=0.8, linestyle=":")
        right.plot(onsets[kind], rows + shift, linestyle="", **style)
    left.set(xlabel="Age in months", ylabel="Per 1,000 parsed utterances")
    if rates[list(KINDS)].to_numpy().any():
        left.set_yscale("log")
        plain_ticks(left.yaxis)
    right.set(yticks=rows, ylim=(len(rows) - 0.5, -0.5), xlabel="Age in months")
    right.set_yticklabels([child.title() for child in onsets["child"]], fontsize=7.5)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=2 if narrow else 4)
    return figure
