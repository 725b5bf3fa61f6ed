"""How a search climbed."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from recursionlib.errors import InputError
from recursionlib.plots.layout import Colours, canvas, drawable, legend, palette, plain_ticks


def trace(
    found: Any,
    narrow: bool = False,
    *,
    title: str | None = None,
    colors: Colours = None,
    axes: Axes | None = None,
) -> Figure:
    """The best log posterior so far in each climb of a result of `search`, against the candidates tried."""
    if not hasattr(found, "climbs"):
        raise InputError("this figure needs the result of rl.search")
    default = drawable(found.coverage) if axes is None else ""
    figure, (panel,) = canvas(axes, [""], 2.6, narrow, default if title is None else title)
    figure.set_label("The best log posterior so far in each climb")
    ends = found.climbs.set_index("climb")["candidates"].sort_index()
    for number, colour in palette(ends.index, colors).items():
        steps = found.trace[found.trace["climb"] == number]
        best = steps["log_posterior"].cummax()
        panel.step(
            [*steps["candidate"], ends[number]],
            [*best, best.max()],
            where="post",
            color=colour,
            label=f"Climb {number}",
        )
    panel.set(xscale="log", xlabel="Candidates tried", ylabel="Best log posterior")
    plain_ticks(panel.xaxis)
    plain_ticks(panel.yaxis)
    legend(panel)
    return figure
