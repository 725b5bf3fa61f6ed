"""The marginal likelihood, or evidence: the likelihood averaged over the rule probabilities.

The average is under a symmetric Dirichlet prior on each head's rules. For an ambiguous grammar it
has no closed form, so variational Bayes bounds it from below and annealing estimates it.
"""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import digamma, gammaln, logsumexp

from recursionlib.comparison import Grammars
from recursionlib.corpus import Sentence
from recursionlib.em import MAX_ITER, ascend, em
from recursionlib.fitting import RESTARTS
from recursionlib.grammar import Grammar
from recursionlib.parser.limits import reserve
from recursionlib.parser.native import Floats, Ints
from recursionlib.plumbing.errors import InputError, InputWarning, whole_number
from recursionlib.plumbing.progress import progress
from recursionlib.prior import Prior
from recursionlib.readers.loading import CorpusLike
from recursionlib.tools.checks.annealing import anneal, memory_needed
from recursionlib.tools.checks.factoring import FactoredForest
from recursionlib.tools.checks.refits import REFIT_TOL, fit_by_types, refuse_tied, warm_starts
from recursionlib.tools.streams import Stream

NEAR_BEST = 5  # nats below the best, within which a mode of the posterior gets chains of its own
MAX_LOG_ODDS = 600  # not far beyond this, exp overflows

# Chance may put an estimate under its lower bound by so many standard errors, and so many nats.
SLACK_ERRORS = 4
SLACK_NATS = 0.1


def evidence(
    grammars: Grammars,
    corpus: CorpusLike,
    *,
    alpha: float = 1.0,
    steps: int = 200,
    chains: int = 32,
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Give each grammar's log marginal likelihood, as a lower `bound` and as an `estimate`.

    The bound is variational, and the estimate is by annealed importance sampling. Its
    `standard_error` is a jackknife over the chains; distrust it if `effective_chains` is near one,
    and raise `steps`. The marginal likelihood already pays for the parameters, so `log_prior` here
    has no theta term. `log_posterior` is its sum with the estimate.
    """
    if not 0 < alpha < np.inf:
        raise InputError(f"alpha must be above zero, not {alpha}")
    steps = whole_number(steps, "steps", 1)
    chains = whole_number(chains, "chains", 2)
    comparison = fit_by_types("evidence", grammars, corpus, prior, seed)
    for grammar in comparison.grammars.values():
        refuse_tied(grammar, "the evidence")
        rules = len(grammar.rules)
        reserve(
            memory_needed(rules, steps, chains),
            work=f"the evidence for {grammar.name}, "
            f"with {chains:,} chains and the covariance of {rules:,} rules,",
            remedy="Use fewer rules, chains or steps",
        )

    rows = []
    for grammar in progress(list(comparison.grammars.values()), "integrating", "grammar"):
        posterior = Posterior(grammar, comparison.scored.sentences, alpha)
        starts = warm_starts(grammar, RESTARTS, seed)
        rng = Stream.ANNEALING.generator(seed)
        log_weights = anneal(posterior.log_density, posterior.modes(starts), steps, chains, rng)
        terms = comparison.prior.terms(grammar, comparison.terminals)
        rows.append(
            {
                "grammar": grammar.name,
                "bound": posterior.variational_bound(starts),
                "estimate": logsumexp(log_weights) - np.log(chains),
                "standard_error": _jackknife_error(log_weights),
                "effective_chains": _effective_sample_size(log_weights),
                "log_prior": sum(terms.values()) - terms["theta"],
            }
        )
    table = pd.DataFrame(rows)
    _warn_if_under_bound(table)
    table["log_posterior"] = table["log_prior"] + table["estimate"]
    return table.sort_values("log_posterior", ascending=False, kind="stable", ignore_index=True)


def _jackknife_error(log_weights: Floats) -> float:
    """The standard error of the log of the mean weight, from leaving out each chain in turn."""
    chains = len(log_weights)
    without_each = [logsumexp(np.delete(log_weights, chain)) for chain in range(chains)]
    return float(np.std(without_each) * np.sqrt(chains - 1))


def _effective_sample_size(log_weights: Floats) -> float:
    """The square of the sum of the weights, over the sum of their squares."""
    return float(np.exp(2 * logsumexp(log_weights) - logsumexp(2 * log_weights)))


def _warn_if_under_bound(table: pd.DataFrame) -> None:
    at_most = table["estimate"] + SLACK_ERRORS * table["standard_error"] + SLACK_NATS
    too_low = list(table["grammar"][at_most < table["bound"]])
    if too_low:
        warnings.warn(
            f"the estimate for {', '.join(too_low)} is under its lower bound, so it is too low; "
            "raise steps or alpha",
            InputWarning,
            stacklevel=3,
        )


class Posterior:
    """Likelihood times prior, for the rule probabilities theta. Its integral is the evidence.

    Chains need a space with no edges, so a *point* holds the log odds of each rule against the
    first rule of its head. Every array here has a row for each point, chain or run.
    """

    def __init__(self, grammar: Grammar, sentences: Sequence[Sentence], alpha: float) -> None:
        forest = FactoredForest(grammar, sentences)
        self.forest = forest
        self.alpha = alpha
        self.rules = len(forest.heads)
        self.each_type_once = forest.factor_weights(np.ones((1, len(sentences))))
        _, first_of_head = np.unique(forest.heads, return_index=True)
        self.reference = first_of_head[forest.heads]  # for each rule, the one its odds are against
        self.free = np.flatnonzero(self.reference != np.arange(self.rules))  # the other rules
        self.log_normalizer = self._log_beta(np.full((1, self.rules), alpha))[0]

    def log_density(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the log of likelihood times prior at each point, and its gradient."""
        log_odds = np.zeros((len(points), self.rules))
        log_odds[:, self.free] = points
        odds = np.exp(np.clip(log_odds, -MAX_LOG_ODDS, MAX_LOG_ODDS))
        total_odds = self._head_totals(odds)
        theta = odds / total_odds
        log_theta = log_odds - np.log(total_odds)

        log_likelihood, counts = self._expect(theta)
        # The Dirichlet has theta ** (alpha - 1), and the Jacobian of the log odds one more theta.
        log_prior = self.alpha * log_theta.sum(axis=1) - self.log_normalizer
        in_range = (np.abs(points) < MAX_LOG_ODDS).all(axis=1)
        log_density = np.where(in_range, log_likelihood + log_prior, -np.inf)

        # A rule's odds are pulled up by as much as its count exceeds its share of its head's.
        counts = counts + self.alpha
        gradient = counts - theta * self._head_totals(counts)
        return log_density, gradient[:, self.free]

    def modes(self, starts: Floats) -> Floats:
        """Run EM from these starts, and return the maxima that are near the best, best first."""
        rows = np.zeros(len(starts), np.int64)
        runs = em(
            self.forest, starts, self.each_type_once, rows, smoothing=self.alpha, tol=REFIT_TOL
        )
        best_first = np.argsort(-runs.values, kind="stable")
        is_near = runs.values[best_first] > runs.values.max() - NEAR_BEST
        log_theta = np.log(runs.points[best_first[is_near]])
        log_odds: Floats = log_theta - log_theta[:, self.reference]
        return log_odds[:, self.free]

    def variational_bound(self, starts: Floats) -> float:
        """Bound the log evidence from below, by mean-field variational Bayes from these starts.

        The posterior over theta is approximated by q, which has a Dirichlet for each head, with
        parameters omega. The bound is

            log likelihood(exp E_q[log theta]) - KL(q || prior).

        It is climbed as EM climbs: expect each rule's count, then set omega to count + alpha.
        """

        def update(omega: Floats, _runs: Ints) -> tuple[Floats, Floats]:
            expected_log_theta = digamma(omega) - digamma(self._head_totals(omega))
            log_likelihood, counts = self._expect(np.exp(expected_log_theta))
            kl_divergence = (
                self.log_normalizer
                - self._log_beta(omega)
                + ((omega - self.alpha) * expected_log_theta).sum(axis=1)
            )
            return log_likelihood - kl_divergence, counts + self.alpha

        def at_least_alpha(omega: Floats, _fallback: Floats) -> Floats:
            """An accelerated update may overshoot, but no count is negative."""
            return np.maximum(omega, self.alpha)

        _, counts = self._expect(self.forest.normalize(starts, starts))
        omega = counts + self.alpha
        runs = ascend(update, omega, MAX_ITER, REFIT_TOL / 10, at_least_alpha, "bounding")
        return float(runs.values.max())

    def _expect(self, theta: Floats) -> tuple[Floats, Floats]:
        """The E step: the log likelihood of the corpus, and each rule's expected count."""
        return self.forest.expect(theta, self.each_type_once, np.zeros(len(theta), np.int64))

    def _head_totals(self, values: Floats) -> Floats:
        """For each rule, the sum of the values of all the rules with its head."""
        return self.forest.totals(values).take(self.forest.heads, axis=1)

    def _log_beta(self, omega: Floats) -> Floats:
        """The log normalizer of the Dirichlets with these parameters: a Beta function per head."""
        numerator: Floats = gammaln(omega).sum(axis=1)
        denominator: Floats = gammaln(self.forest.totals(omega)).sum(axis=1)
        return numerator - denominator
