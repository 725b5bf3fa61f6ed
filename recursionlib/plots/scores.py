"""The paper's two figures, for any comparison."""

from collections.abc import Iterable
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from recursionlib.errors import InputError
from recursionlib.plots.layout import (
    BEHIND,
    Colours,
    canvas,
    drawable,
    legend,
    palette,
    shortfalls,
    stand_ins,
)

_SCORES = {
    "log_prior": "Prior (simplicity)",
    "log_likelihood": "Likelihood (fit)",
    "log_posterior": "Posterior (both)",
}
_KINDS = {"R": "recursive", "B": "both", "D": "depth-limited"}


def tradeoff(
    comparison: pd.DataFrame,
    published: pd.DataFrame | None = None,
    narrow: bool = False,
    *,
    title: str | None = None,
    colors: Colours = None,
    axes: Iterable[Axes] | None = None,
    labels: tuple[str, str] = ("Here", "Perfors et al., on Adam"),
) -> Figure:
    """Figure 1: how far each grammar is from the best in prior, likelihood and posterior, the simplest first.

    `published` is a second table of the same grammars, drawn in outline; `labels` names the two tables.
    """
    ours = _columns(comparison, ["grammar", *_SCORES]).set_index("grammar")
    tints = palette(ours.index, colors)
    ours = ours.sort_values("log_prior", ascending=False, kind="stable")
    rows, colours = np.arange(len(ours)), [tints[name] for name in ours.index]
    aliases = stand_ins(comparison["grammar"])
    names = [fill(aliases.get(name, name), 18, break_on_hyphens=False) for name in ours.index]
    height = 0.5 * len(ours) + (0.4 if narrow else 1.1)
    figure, three = canvas(
        axes, list(_SCORES.values()), height, narrow, _title(comparison, title, axes)
    )
    figure.set_label(
        "Bars of each grammar's distance from the best in log prior, likelihood and posterior"
    )
    offset = 0 if published is None else 0.19
    for one, score in zip(three, _SCORES, strict=True):
        shortfalls(one, rows - offset, ours[score], height=0.33, color=colours, edgecolor=colours)
        if published is not None:
            theirs = published.set_index("grammar").loc[ours.index, score]
            shortfalls(
                one, rows + offset, theirs, places=0, height=0.33, color="none", edgecolor=colours
            )
        one.set_yticks(rows, names, parse_math=False)
        one.tick_params(labelleft=narrow or one is three[0])
        one.set_ylim(len(ours) - 0.45, -0.55)
    _same_scale(three)
    three[-1 if narrow else 1].set_xlabel(f"{BEHIND} (shorter is better)")
    if published is not None:
        legend(
            three[-1],
            [Patch(color="grey", label=labels[0]), Patch(fill=False, ec="grey", label=labels[1])],
        )
    return figure


def nine_way(
    comparison: pd.DataFrame,
    narrow: bool = False,
    *,
    title: str | None = None,
    colors: Colours = None,
    axes: Axes | Iterable[Axes] | None = None,
) -> Figure:
    """Figure 2: each subject/object grammar's distance from the best, in a panel for each analysis of fragments.

    `colors` go by the kind of object: R, B and D.
    """
    scores = _columns(comparison, ["fragments", "subject", "object", "log_posterior"])
    analyses = [role for role in ("subject", "object") if (scores["fragments"] == role).any()]
    pairs = [(subject, object_) for subject in _KINDS for object_ in _KINDS]
    rows, tints = [i + i // 3 * 0.6 for i in range(len(pairs))], palette(_KINDS, colors)
    colours = [tints[object_] for _, object_ in pairs]
    headings = [f"Bare noun phrases as {role}s" for role in analyses]
    figure, panels = canvas(axes, headings, 3.2, narrow, _title(comparison, title, axes))
    figure.set_label(
        "Bars of each subject and object grammar's distance from the best log posterior"
    )
    for one, role in zip(panels, analyses, strict=True):
        nine = scores[scores["fragments"] == role].set_index(["subject", "object"])["log_posterior"]
        shortfalls(one, rows, nine.loc[pairs], height=0.78, color=colours, edgecolor=colours)
        one.set(
            yticks=rows,
            yticklabels=[" / ".join(pair) for pair in pairs],
            ylim=(rows[-1] + 0.8, -0.8),
        )
        one.set(xlabel=BEHIND, ylabel="Subject / object")
    _same_scale(panels)
    keys = [Patch(color=tints[kind], label=f"{kind}: {name}") for kind, name in _KINDS.items()]
    legend(panels[-1], keys, title="Object rules", handlelength=1)
    return figure


def _columns(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    if missing := [name for name in names if name not in getattr(table, "columns", ())]:
        raise InputError(
            f"this figure needs a DataFrame with the columns {', '.join(names)}; {missing[0]} is missing"
        )
    return table[names]


def _title(table: pd.DataFrame, title: str | None, axes: object) -> str:
    """Unless the user says otherwise, a figure of our own tells which corpus was scored, and how much of it."""
    if title is None:
        return "" if axes is not None else drawable(table.attrs.get("coverage", ""))
    return title


def _same_scale(panels: list[Axes]) -> None:
    reach = max(1, *(one.get_xlim()[1] for one in panels))
    for one in panels:
        one.set_xlim(0, reach)
