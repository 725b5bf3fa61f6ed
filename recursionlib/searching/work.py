"""A search's effort is measured in work, not time, so that a seed gives one result at any speed.

The unit is about a second on the machine of `docs/performance.md`. The rates below were measured
there. They only decide when a climb stops, and need not be exact.
"""

from dataclasses import dataclass

from recursionlib.parser import Forest

_CANDIDATE = 5e-3  # to propose a draft and prepare its rules, however small its forest
_BUILD_SPLIT = 80e-9
_BUILD_EDGE = 40e-9
_PASS = 120e-6  # to call for a pass of inside-outside
_PASS_EDGE = 2e-9
_PASS_SENTENCE = 20e-9
_FURTHER_FIT = 0.4  # the share of a pass that one more fit beside it costs
_DENSE_FIT = 0.25  # and the share that each fit costs in a dense forest
_SWEEP = 1e-3  # to call for a gradient
_SWEEP_SPLIT = 700e-9


@dataclass
class Work:
    """The work that one climb has done."""

    done: float = 0

    def add_candidate(self) -> None:
        self.done += _CANDIDATE

    def add_forest(self, forest: Forest) -> None:
        self.done += _BUILD_SPLIT * forest.splits + _BUILD_EDGE * forest.edges

    def add_passes(self, forest: Forest, passes: int, fits: int) -> None:
        """Count so many passes of inside-outside, each for so many fits side by side."""
        alone = _PASS_EDGE * forest.edges + _PASS_SENTENCE * len(forest.parsed)
        if forest.is_dense:
            together = alone * _DENSE_FIT * fits
        else:
            together = alone * (1 + _FURTHER_FIT * (fits - 1))
        self.done += passes * (_PASS + together)

    def add_parse(self, tags: int) -> None:
        """Count the work of finding which sentences parse, given their total length."""
        self.done += _BUILD_SPLIT * tags

    def add_gradient(self, splits: int) -> None:
        self.done += _SWEEP + _SWEEP_SPLIT * splits
