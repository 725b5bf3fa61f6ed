"""One climb: the loop that proposes a move, scores it, and keeps it or not."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from recursionlib.errors import LimitError
from recursionlib.searching import moves
from recursionlib.searching.beginnings import beginning
from recursionlib.searching.drafts import Draft, tidied
from recursionlib.searching.moves import Situation, is_admissible
from recursionlib.searching.scoring import Scored, score

MOVES = {  # and the share of candidates that each proposes
    moves.add: 0.36,
    moves.split: 0.19,
    moves.replace: 0.18,
    moves.abstract: 0.08,
    moves.specialize: 0.07,
    moves.merge: 0.05,
    moves.unfold: 0.05,
    moves.regroup: 0.02,
}
_SLACK = 2  # nats: the mean loss that is accepted at first, which leads off a plateau
_OVERHEAD = 2_500_000  # the work that a candidate takes, however small its forest


class Step(NamedTuple):
    candidate: int  # its place among those that the climb tried
    move: str
    gain: float
    log_posterior: float


@dataclass
class Climb:
    """Work is counted in edges of forests visited, not in seconds, so that a seed gives one result
    at any speed.
    """

    at: Situation
    origin: Draft | None
    budget: float
    tries: int  # beginnings in a row that bring nothing better, after which the climb ends
    right_branching: bool = (
        True  # the shape of the next beginning from nothing; the shapes alternate
    )
    candidates: int = 0
    best: Scored | None = None
    steps: list[Step] = field(default_factory=list)
    _current: Scored | None = None
    _peak: float = -np.inf  # since the last beginning
    _stalled: int = 0  # candidates since that peak
    _fruitless: int = 0

    @property
    def is_over(self) -> bool:
        return self._fruitless > self.tries or (
            self.best is not None and self.at.work >= self.budget
        )

    def advance(self, work: float) -> "Climb":
        until = self.at.work + work
        while self.at.work < until and not self.is_over:
            self.candidates += 1
            self._stalled += 1
            self.at.work += _OVERHEAD
            try:
                if self._current is None or self._stalled > 30 + 3 * len(self._current.draft):
                    self._begin()
                else:
                    self._step(self._current)
            except (
                LimitError
            ):  # a candidate that needs too much memory is passed over, unless there is no other
                if self.best is None:
                    raise
        return self

    def _begin(self) -> None:
        draft = self.origin
        if draft is None:
            draft, work = beginning(self.at.problem, self.at.rng, self.right_branching)
            self.at.work += work
            self.right_branching = not self.right_branching
        self._current, self._peak, self.at.promising = None, -np.inf, []
        self._fruitless += 1
        self._try("begin", tidied(draft, self.at.problem.start), {}, -np.inf)

    def _step(self, current: Scored) -> None:
        propose = list(MOVES)[self.at.rng.choice(len(MOVES), p=list(MOVES.values()))]
        move = propose(current.draft, self.at)
        if move and is_admissible(move[1], self.at.problem):
            slack = (
                _SLACK * max(1 - self.at.work / self.budget, 0) * self.at.rng.standard_exponential()
            )
            self._try(*move, current.draft, current.log_posterior - slack)

    def _try(self, move: str, draft: Draft, parent: Draft, floor: float) -> None:
        found, work = score(draft, parent, self.at.problem, floor)
        self.at.work += work
        if found is None:
            return
        if found.draft.keys() != parent.keys():
            gain = found.log_posterior - self._current.log_posterior if self._current else 0.0
            new = [
                " ".join([head, "->", *map(str, body)])
                for head, body in found.draft
                if (head, body) not in parent
            ]
            self.steps.append(
                Step(
                    self.candidates,
                    f"add {', '.join(new)}" if move == "add" else move,
                    gain,
                    found.log_posterior,
                )
            )
        self._current = found
        if found.log_posterior > self._peak + 0.5:
            self._peak, self._stalled = found.log_posterior, 0
        if self.best is None or found.log_posterior >= self.best.log_posterior + 0.5:
            self._fruitless = 0
        if self.best is None or found.log_posterior > self.best.log_posterior:
            self.best = found
