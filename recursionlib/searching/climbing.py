"""One climb: the loop that proposes a move, scores it, and keeps it or not."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from recursionlib.errors import InputError, LimitError
from recursionlib.grammar import Rule
from recursionlib.inference.streams import Stream
from recursionlib.searching import additions, moves
from recursionlib.searching.beginnings import beginning
from recursionlib.searching.drafts import Draft, tidied
from recursionlib.searching.moves import Move, Proposer
from recursionlib.searching.objective import Objective
from recursionlib.searching.scoring import Scored, score

MOVES = {  # and the share of the candidates that each proposes
    additions.add: 0.36,
    moves.split: 0.19,
    additions.replace: 0.18,
    moves.abstract: 0.08,
    moves.specialize: 0.07,
    moves.merge: 0.05,
    moves.unfold: 0.05,
    moves.regroup: 0.02,
}
_BUDGET = 54  # units of work for each climb, at an effort of 1
_BEGINNINGS = 6  # in a row that bring nothing better, after which such a climb ends
_PATIENCE = 30  # candidates in a row that bring nothing better, after which it begins again
_PATIENCE_PER_RULE = 3
_BETTER = 0.5  # nats
_SLACK = 2  # nats: the mean loss that is accepted at first, which leads off a plateau


class Step(NamedTuple):
    """A move that was kept."""

    candidate: int  # its place among those that the climb tried
    move: str
    gain: float
    log_posterior: float


def plan(
    objective: Objective, origin: Draft | None, effort: float, seed: int, climbs: int
) -> list["Climb"]:
    """Set up independent climbs, from a draft or from nothing."""
    if not 0 < effort < np.inf:
        raise InputError(f"effort must be a positive number, not {effort}")
    planned = []
    for number in range(climbs):
        proposer = Proposer(objective, Stream.SEARCH.generator(seed, number))
        beginnings = math.ceil(_BEGINNINGS * effort)
        right_branching = number % 2 == 0
        planned.append(Climb(proposer, origin, _BUDGET * effort, beginnings, right_branching))
    return planned


@dataclass
class Climb:
    """A climb can stop after any candidate, move to another process, and go on."""

    proposer: Proposer
    origin: Draft | None
    budget: float  # of work
    beginnings: int  # in a row that bring nothing better, after which it ends
    right_branching: bool  # the shape of its next beginning from nothing; the shapes alternate
    candidates: int = 0
    best: Scored | None = None
    steps: list[Step] = field(default_factory=list)
    _current: Scored | None = None
    _peak: float = -np.inf  # the greatest log posterior since the last beginning
    _since_peak: int = 0  # candidates
    _since_best: int = 0  # beginnings

    @property
    def is_over(self) -> bool:
        if self._since_best > self.beginnings:
            return True
        return self.best is not None and self.is_spent

    @property
    def is_spent(self) -> bool:
        return self.proposer.work.done >= self.budget

    def advance(self, work: float) -> "Climb":
        """Try candidates until so much more work is done."""
        until = self.proposer.work.done + work
        while self.proposer.work.done < until and not self.is_over:
            self.candidates += 1
            self._since_peak += 1
            self.proposer.work.add_candidate()
            try:
                if self._current is None or self._has_stalled(self._current):
                    self._begin()
                else:
                    self._step(self._current)
            except LimitError:  # a candidate that needs too much memory is passed over
                if self.best is None:
                    raise
        return self

    def _has_stalled(self, current: Scored) -> bool:
        return self._since_peak > _PATIENCE + _PATIENCE_PER_RULE * len(current.draft)

    def _begin(self) -> None:
        self._current = None
        self._peak = -np.inf
        self._since_best += 1
        self.proposer.promising.clear()
        draft = self.origin
        if draft is None:
            draft = beginning(self.proposer, self.right_branching)
            self.right_branching = not self.right_branching
        draft = tidied(draft, self.proposer.objective.start)
        self._try(Move("begin", draft), parent={}, floor=-np.inf)

    def _step(self, current: Scored) -> None:
        propose = self.proposer.choose(list(MOVES), list(MOVES.values()))
        move = propose(current.draft, self.proposer)
        if move is None or not self.proposer.objective.allows(move.draft):
            return
        share_left = max(1 - self.proposer.work.done / self.budget, 0)
        slack = _SLACK * share_left * self.proposer.rng.standard_exponential()
        self._try(move, parent=current.draft, floor=current.log_posterior - slack)

    def _try(self, move: Move, parent: Draft, floor: float) -> None:
        """Score the move, and keep it if it is above the floor."""
        found = score(move.draft, parent, self.proposer.objective, self.proposer.work, floor)
        if found is None:
            return
        if found.draft.keys() != parent.keys():
            self._record(move.description, found, parent)
        self._current = found
        if found.log_posterior > self._peak + _BETTER:
            self._peak = found.log_posterior
            self._since_peak = 0
        best_so_far = self.best.log_posterior if self.best else -np.inf
        if found.log_posterior > best_so_far + _BETTER:
            self._since_best = 0
        if found.log_posterior > best_so_far:
            self.best = found

    def _record(self, description: str, found: Scored, parent: Draft) -> None:
        if description == "add":  # only now is it known which of the rules stay
            added = [str(Rule(*key)) for key in found.draft if key not in parent]
            description = f"add {', '.join(added)}"
        gain = found.log_posterior - self._current.log_posterior if self._current else 0.0
        self.steps.append(Step(self.candidates, description, gain, found.log_posterior))
