"""What a draft is worth: refit it from its parent's weights, and delete rules that do not pay."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from recursionlib.corpus import Sentence
from recursionlib.em import em
from recursionlib.grammar import Grammar
from recursionlib.parser import Forest
from recursionlib.parser.native import Flags, Floats, Ints
from recursionlib.prior import Prior, log_prior
from recursionlib.searching.drafts import Draft, rules_of, simplified, tidied

_UNUSED = 0.1  # a rule that is expected fewer times than this goes without a trial
_STEPS, _TOL = 15, 1e-5
_TAX, _TAXED = 4, 6  # expected uses that a new rule forfeits in each of so many updates
_DETOUR = 10  # nats that a simplification may still bring
_LANES = 8  # deletions that are refitted side by side


class Scored(NamedTuple):
    draft: Draft
    log_prior: float
    log_likelihood: float

    @property
    def log_posterior(self) -> float:
        return self.log_prior + self.log_likelihood


class Problem(NamedTuple):
    """What is fixed for all candidates. Every one of the tags counts in the prior's vocabulary."""

    sentences: tuple[Sentence, ...]
    tags: tuple[str, ...]
    start: str
    prior: Prior
    finite_state: bool


class _TrialForest(Forest):
    """A forest that counts the uses of every rule, and its own work.

    A fit that loses a sentence gets -inf at once.
    """

    def __init__(self, grammar: Grammar, sentences: tuple[Sentence, ...]) -> None:
        super().__init__(grammar, sentences, retry_in_logs=False)
        self.work = (
            40.0 * self.splits + 20 * self.edges
        )  # in about the time that an edge takes in a pass
        # A head's only rule, which the engine does not count, is used whenever the head is.
        self.only = np.flatnonzero(np.bincount(self.heads)[self.heads] == 1)
        heads = [grammar.rules[rule].head for rule in self.only]
        self._uses = np.array(
            [[rule.body.count(head) for head in heads] for rule in grammar.rules], np.float64
        )
        self._at_root = np.array([len(sentences) * (head == grammar.start) for head in heads])
        self._chains = np.linalg.pinv(np.eye(len(heads)) - self._uses[self.only]).round()

    def expect(self, theta: Floats, data: Floats, rows: Ints) -> tuple[Floats, Floats]:
        log_likelihood, counts = super().expect(theta, data, rows)
        counts[:, self.only] = (counts @ self._uses + self._at_root) @ self._chains
        passes = (
            len(theta) / 4
            if self.is_dense
            else len(theta)
            if len(theta) <= 2
            else 3.5 * -(-len(theta) // 8)
        )
        self.work += passes * (self.edges + 10 * len(self.parsed)) + 60_000
        return log_likelihood, counts


class Trial:
    """One draft's forest, which all its deletions share: a deleted rule just has weight zero."""

    def __init__(self, draft: Draft, problem: Problem) -> None:
        self._keys, self._problem = list(draft), problem
        grammar = Grammar(rules_of(draft), problem.start)
        self.forest = _TrialForest(grammar, problem.sentences)
        self._start = np.array([grammar.probabilities])
        self._data = np.ones((1, len(problem.sentences)))
        self._lengths = np.array([len(body) for _, body in draft])

    def log_priors(self, alive: Flags) -> Floats:
        """Equation 2 for each row of [candidate, rule]."""
        prior, rules = self._problem.prior, self.forest.totals(alive.astype(np.float64))
        heads, symbols, rules = (rules > 0).sum(axis=1), alive @ self._lengths, np.maximum(rules, 1)
        theta = (gammaln(prior.grid + rules) - gammaln(rules) - gammaln(prior.grid + 1)).sum(axis=1)
        draws = (
            1 + heads + alive.sum(axis=1)
        )  # each geometric draw is at least 1, and together they count the rest
        lengths = draws * math.log(prior.p) + (symbols - 1) * math.log1p(-prior.p)
        total: Floats = (
            lengths - theta - symbols * np.log(prior.vocabulary or heads + len(self._problem.tags))
        )
        return total

    def _log_posteriors(self, likelihoods: Floats | float, counts: Floats) -> Floats:
        return likelihoods + self.log_priors(counts > 0)

    def expect(self, counts: Floats) -> tuple[Floats, Floats]:
        """One update for each row of weights: the log likelihood before it, and the counts."""
        return self.forest.expect(
            self.forest.normalize(counts, counts), self._data, np.zeros(len(counts), np.int64)
        )

    def fit(self, starts: Floats, steps: int) -> tuple[Floats, Floats]:
        """The log likelihoods and expected counts after at most so many updates."""
        rows = np.zeros(len(starts), np.int64)
        return self.expect(
            em(self.forest, starts, self._data, rows, max_iter=steps, tol=_TOL).points
        )

    def refit(self, parent: Draft) -> Scored:
        """EM, and then a few updates that tax the new rules, so that weak ones fade untried."""
        likelihoods, counts = self.fit(self._start, _STEPS)
        tax = np.array([0 if key in parent else _TAX for key in self._keys])
        for _ in range(_TAXED):
            likelihoods, counts = self.expect(counts * (counts + 1e-9) / (counts + 1e-9 + tax))
        return self._scored(likelihoods[0], np.where(counts[0] < _UNUSED, 0, counts[0]))

    def prune(self, draft: Draft, parent: Draft) -> Scored:
        """Delete rules of this part of the draft while that raises the posterior."""
        likelihoods, counts = self.expect(np.array([[draft.get(key, 0) for key in self._keys]]))
        likelihood, counts = likelihoods[0], counts[0]
        # The parent was pruned already, so a rule that is used nearly as much as there still pays.
        doubtful = 0.85 * np.array([parent.get(key, np.inf) for key in self._keys])
        doubtful[self.forest.only] = (
            0  # a head's only rule goes with the last rule that uses the head
        )
        while (
            len(suspects := np.flatnonzero((counts > 0) & (counts < doubtful)))
            and likelihood > -np.inf
        ):
            gains, without = self._deletions(likelihood, counts, suspects)
            doubtful[suspects[np.isneginf(gains)]] = 0
            paying = [i for i in np.argsort(-gains, kind="stable") if gains[i] > 0]
            if not paying:
                break
            together = np.tile(
                without[paying[0]], (len(paying), 1)
            )  # the best deletion, the best two, and so on
            for row, i in enumerate(paying):
                together[row:, suspects[i]] = 0
            likelihoods, together = self.expect(
                self.expect(together)[1] if len(paying) > 1 else together
            )
            best = np.argmax(self._log_posteriors(likelihoods, together))
            likelihood, counts = likelihoods[best], together[best]
        likelihoods, found = self.fit(counts[None], steps=6)
        return self._scored(likelihoods[0], found[0])

    def _deletions(self, likelihood: float, counts: Floats, rules: Ints) -> tuple[Floats, Floats]:
        """For each rule, the gain in log posterior without it, and the counts then.

        Only the best get more updates.
        """
        posterior = self._log_posteriors(likelihood, counts[None])[0]
        without, gains, going = (
            np.tile(counts, (len(rules), 1)),
            np.zeros(len(rules)),
            np.arange(len(rules)),
        )
        without[going, rules] = 0
        for keep in (2 * _LANES, _LANES, _LANES):
            likelihoods, without[going] = self.expect(without[going])
            gains[going] = self._log_posteriors(likelihoods, without[going]) - posterior
            going = np.argsort(-gains, kind="stable")[:keep]
            if not len(going := going[np.isfinite(gains[going])]):
                break
        return gains, without

    def _scored(self, likelihood: float, counts: Floats) -> Scored:
        draft = {
            key: count for key, count in zip(self._keys, counts.tolist(), strict=True) if count > 0
        }
        return Scored(draft, float(self.log_priors(counts[None] > 0)[0]), float(likelihood))

    def hope(self, refitted: Scored, parent: Draft) -> float:
        """The log posterior if only one new rule stayed, and old ones now less used could go."""
        counts = np.array([refitted.draft.get(key, 0) for key in self._keys])
        before = np.array([parent.get(key, np.inf) for key in self._keys])
        staying = counts > 0.6 * before
        staying[np.argmax(np.where(np.isinf(before), counts, -1))] = True
        return (
            float(self._log_posteriors(refitted.log_likelihood, counts[None] * staying)[0])
            + _DETOUR
        )


def score(
    draft: Draft, parent: Draft, problem: Problem, floor: float = -np.inf
) -> tuple[Scored | None, float]:
    """The draft refitted, pruned and simplified, and the work that took.

    It is None if it loses a sentence or is under `floor`.
    """
    trial = Trial(draft, problem)
    if not trial.forest.parsed.all():
        return None, trial.forest.work
    found, work = trial.refit(parent), 0.0
    if not trial.hope(found, parent) > floor:
        return None, trial.forest.work
    if (
        len(draft) - len(found.draft) > 10 and trial.forest.edges > 50_000
    ):  # a smaller forest will pay for its building
        work, trial = trial.forest.work, Trial(tidied(found.draft, problem.start), problem)
    found = trial.prune(found.draft, parent)
    if (
        found.log_likelihood > -np.inf
        and (shorter := simplified(found.draft, problem.start)) is not found.draft
    ):
        found = Scored(
            shorter,
            log_prior(Grammar(rules_of(shorter), problem.start), problem.prior),
            found.log_likelihood,
        )
    return found if found.log_posterior > floor else None, work + trial.forest.work
