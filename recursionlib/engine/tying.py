"""EM for rules that share their weights. Each head divides its rules' weights by their sum."""

import numpy as np

from recursionlib.engine.native import Floats


class Tying:
    def __init__(self, origins: tuple[int, ...]) -> None:
        """Rules with one origin have one weight."""
        _, self._first, self._group = np.unique(origins, return_index=True, return_inverse=True)
        self._order = np.argsort(self._group, kind="stable")
        self._starts = np.searchsorted(self._group[self._order], np.arange(len(self._first)))

    def share(self, weights: Floats) -> Floats:
        """Every rule takes the weight of the first in its group."""
        return weights.take(self._first[self._group], axis=1)

    def update(self, weights: Floats, counts: Floats, exposure: Floats) -> Floats:
        """A step that raises the expected log likelihood, whose maximum has no closed form here.

        A rule's `exposure` is its head's expected count over its head's total weight. This is the
        minorize-maximize step for Luce's choice model.
        """
        chosen, offered = (
            np.add.reduceat(values.take(self._order, axis=1), self._starts, axis=1).take(self._group, axis=1)
            for values in (counts, exposure)
        )
        updated: Floats = np.divide(chosen, offered, out=weights.copy(), where=offered > 0)
        return updated
