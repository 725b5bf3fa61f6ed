"""Figures. Each function takes tables and returns a matplotlib `Figure`, in the current style."""

from pathlib import Path

from recursionlib.plots.grammars import nine_way, trace, tradeoff
from recursionlib.plots.layout import bars, legend, lines, panels, plain_ticks
from recursionlib.plots.nesting import depths, groups

STYLE = Path(__file__).parent / "house.mplstyle"

__all__ = [
    "STYLE",
    "bars",
    "depths",
    "groups",
    "legend",
    "lines",
    "nine_way",
    "panels",
    "plain_ticks",
    "trace",
    "tradeoff",
]
