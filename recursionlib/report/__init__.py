"""Running the notebooks, and binding what they show into one HTML report."""

from recursionlib.report.build import build_paper

__all__ = ["build_paper"]
