"""Figures. Each function takes tables and returns an ordinary matplotlib `Figure`, drawn in the current style."""

from pathlib import Path

from recursionlib.plots.climbs import trace
from recursionlib.plots.layout import bars, legend, lines, panels, plain_ticks
from recursionlib.plots.nesting import depths
from recursionlib.plots.scores import nine_way, tradeoff

STYLE = Path(__file__).parent / "house.mplstyle"

__all__ = [
    "STYLE",
    "bars",
    "depths",
    "legend",
    "lines",
    "nine_way",
    "panels",
    "plain_ticks",
    "trace",
    "tradeoff",
]
