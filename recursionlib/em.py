"""Expectation-maximization: expect each rule's uses under the present probabilities, then maximize over them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recursionlib.parser.forest import Forest
from recursionlib.parser.native import Flags, Floats, Ints
from recursionlib.progress import progress

# From points [run, parameter] and the runs' numbers: the objective there, and the points one update on.
Update = Callable[[Floats, Ints], tuple[Floats, Floats]]


class Ascent(NamedTuple):
    points: Floats  # [run, parameter]
    histories: list[Floats]  # for each run, the objective after 0, 1, 2, ... updates
    converged: Flags

    @property
    def values(self) -> Floats:
        return np.array([history[-1] for history in self.histories])


def ascend(
    update: Update,
    starts: Floats,
    max_iter: int,
    tol: float,
    project: Callable[[Floats, Floats], Floats] | None,
    label: str,
) -> Ascent:
    """Repeat `update` until a run's objective changes by less than `tol` of itself.

    If `project` is given, every third update is a SQUAREM jump (Varadhan and Roland 2008), kept only if it
    does not lower the objective; `project(jump, fallback)` makes it a legal point. Change is then measured
    over all three updates.
    """
    final, lengths, converged = (
        starts.copy(),
        np.ones(len(starts), np.int64),
        np.zeros(len(starts), np.bool_),
    )
    runs: Ints = np.arange(len(starts))
    reach: Floats = np.full(len(starts), 4.0)
    point = starts
    value, ahead = update(point, runs)
    trace = [(runs, value)]
    behind, mark = point, value
    done = np.isneginf(value)
    for step in progress(range(1, max_iter + 1), label, "pass"):
        if done.any():
            final[runs[done]], lengths[runs[done]] = point[done], step
            behind, point, ahead = behind[~done], point[~done], ahead[~done]
            runs, value, mark, reach, done = (
                runs[~done],
                value[~done],
                mark[~done],
                reach[~done],
                done[~done],
            )
            if not len(runs):
                break
        if project and step % 3 == 2:
            jump, stride = _extrapolate(behind, point, ahead, reach)
            jump = project(jump, ahead)
            reached, beyond = update(jump, runs)
            kept = reached >= value
            reach = np.where(kept, np.maximum(reach, 2 * stride), np.maximum(stride / 2, 2))
            value = np.where(kept, reached, value)
            point, ahead = (
                np.where(kept[:, None], jump, point),
                np.where(kept[:, None], beyond, ahead),
            )
        else:
            behind, point = point, ahead
            value, ahead = update(point, runs)
        trace.append((runs, value))
        if tol > 0 and (not project or step % 3 == 0):
            done, mark = np.abs(value - mark) <= tol * np.abs(value), value
            converged[runs] = done
    final[runs], lengths[runs] = point, len(trace)
    table = np.empty((len(starts), len(trace)))
    for step, (numbers, values) in enumerate(trace):
        table[numbers, step] = values
    return Ascent(
        final, [row[:length].copy() for row, length in zip(table, lengths, strict=True)], converged
    )


def _extrapolate(
    first: Floats, second: Floats, third: Floats, reach: Floats
) -> tuple[Floats, Floats]:
    """Jump along three successive points. On square roots, so that no probability turns negative."""
    first, second, third = np.sqrt(first), np.sqrt(second), np.sqrt(third)
    slope, bend = second - first, third - 2 * second + first
    stride = np.clip(np.sqrt((slope**2).sum(axis=1) / ((bend**2).sum(axis=1) + 1e-300)), 1, reach)
    jump = (first + 2 * stride[:, None] * slope + stride[:, None] ** 2 * bend) ** 2
    # A rule that a jump sent to zero could never come back.
    return np.maximum(jump, 1e-4 * third**2), stride


class Tied:
    """Rules with one origin have one weight, and each head divides its rules' weights by their sum."""

    def __init__(self, forest: Forest) -> None:
        assert forest.grammar.tie
        self._forest = forest
        _, self._first, self._group = np.unique(
            forest.grammar.tie.origins, return_index=True, return_inverse=True
        )
        self._order = np.argsort(self._group, kind="stable")
        self._starts = np.searchsorted(self._group[self._order], np.arange(len(self._first)))

    def start(self, weights: Floats) -> Floats:
        """Every rule takes the weight of the first in its group."""
        return weights.take(self._first[self._group], axis=1)

    def probabilities(self, point: Floats) -> Floats:
        return self._forest.normalize(
            point, np.broadcast_to(self._forest.grammar.probabilities, point.shape)
        )

    def maximize(self, point: Floats, counts: Floats) -> Floats:
        """The maximum has no closed form, so this is the minorize-maximize step for Luce's choice model."""
        exposure = self._forest.totals(counts) / np.maximum(self._forest.totals(point), 1e-300)
        chosen, offered = (
            self._pooled(counts),
            self._pooled(exposure.take(self._forest.heads, axis=1)),
        )
        updated: Floats = np.divide(chosen, offered, out=point.copy(), where=offered > 0)
        return updated

    def project(self, jump: Floats, otherwise: Floats) -> Floats:
        return jump

    def _pooled(self, values: Floats) -> Floats:
        """For each rule, the sum over its group."""
        return np.add.reduceat(values.take(self._order, axis=1), self._starts, axis=1).take(
            self._group, axis=1
        )


MAX_ITER = 3000
TOL = 1e-10


class Free:
    """The parameters of an ordinary grammar: a probability for each rule."""

    def __init__(self, forest: Forest) -> None:
        self._forest = forest

    def start(self, weights: Floats) -> Floats:
        return self._forest.normalize(weights, weights)

    def probabilities(self, point: Floats) -> Floats:
        return point

    def maximize(self, point: Floats, counts: Floats) -> Floats:
        return self._forest.normalize(counts, point)

    def project(self, jump: Floats, otherwise: Floats) -> Floats:
        return self._forest.normalize(jump, otherwise)


def em(
    forest: Forest,
    starts: Floats,
    data: Floats,
    rows: Ints,
    *,
    smoothing: float = 0,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    accelerate: bool = True,
) -> Ascent:
    """Run EM from each start; `data[rows[run]]` weights that run's sentences.

    `smoothing` is added to every rule's expected count. That maximizes the likelihood times the product of the
    rule probabilities to that power.
    """
    parameters = Tied(forest) if forest.grammar.tie else Free(forest)

    def update(point: Floats, runs: Ints) -> tuple[Floats, Floats]:
        theta = parameters.probabilities(point)
        objective, counts = forest.expect(theta, data, rows[runs])
        if smoothing:
            objective, counts = (
                objective + smoothing * np.log(theta).sum(axis=1),
                counts + smoothing,
            )
        return objective, parameters.maximize(point, counts)

    project = parameters.project if accelerate and tol > 0 else None
    result = ascend(
        update, parameters.start(starts), max_iter, tol, project, f"fitting {forest.grammar.name}"
    )
    return result._replace(points=parameters.probabilities(result.points))
