"""The path by which `inference/overgenerating.py` imports `predictions`."""

from recursionlib.plots.grammars import predictions

__all__ = ["predictions"]
