"""The path by which `searching/result.py` imports `trace`."""

from recursionlib.plots.grammars import trace

__all__ = ["trace"]
