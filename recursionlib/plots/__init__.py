"""The figures. Each function takes tables and returns a matplotlib `Figure`; `narrow` suits a phone."""

from recursionlib.plots.roles import nine_way
from recursionlib.plots.tradeoff import tradeoff

__all__ = ["nine_way", "tradeoff"]
