"""The marginal likelihood: rule probabilities integrated out under a Dirichlet prior."""

import warnings

import numpy as np
import pandas as pd
from scipy.special import digamma, gammaln, logsumexp

from recursionlib.checks.annealing import anneal, memory_needed
from recursionlib.checks.refitting import REFIT_TOL, untied, warm_starts
from recursionlib.corpus.loading import CorpusLike
from recursionlib.em import MAX_ITER, ascend, em
from recursionlib.errors import InputError, InputWarning, whole_number
from recursionlib.inference.comparison import Grammars, fit_grammars
from recursionlib.inference.fitting import RESTARTS
from recursionlib.inference.streams import Stream
from recursionlib.parser import Forest
from recursionlib.parser.limits import reserve
from recursionlib.parser.native import Floats, Ints
from recursionlib.prior import Prior
from recursionlib.progress import progress

_NEAR = 5  # nats below the best, within which a mode of the posterior gets chains of its own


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
    """Each grammar's log marginal likelihood: a variational lower `bound`, and an `estimate` by annealing.

    `standard_error` is a jackknife over the chains; distrust it if `effective_chains` is near one, and raise
    `steps`. The marginal likelihood already pays for the parameters, so `log_prior` here has no theta term.
    `log_posterior` is its sum with the estimate.
    """
    if not 0 < alpha < np.inf or steps < 1 or chains < 2:
        raise InputError(
            "the evidence needs alpha above zero, at least one step and at least two chains"
        )
    steps, chains = whole_number(steps, "steps", 1), whole_number(chains, "chains", 2)
    fitted, rows = fit_grammars(grammars, corpus, common=True, prior=prior, seed=seed), []
    for grammar in fitted.grammars.values():
        size = len(grammar.rules)
        work = f"the evidence for {grammar.name}, with {chains:,} chains and the covariance of {size:,} rules,"
        reserve(
            memory_needed(size, steps, chains), work=work, remedy="Use fewer rules, chains or steps"
        )
    for grammar in progress(list(fitted.grammars.values()), "integrating", "grammar"):
        posterior = Posterior(
            Forest(untied(grammar, "the evidence"), fitted.scored.sentences), alpha
        )
        starts = warm_starts(grammar, RESTARTS, seed)
        weights = anneal(
            posterior.log_density,
            posterior.modes(starts),
            steps,
            chains,
            Stream.ANNEALING.generator(seed),
        )
        others = np.array([logsumexp(np.delete(weights, chain)) for chain in range(chains)])
        terms = fitted.prior.terms(grammar, fitted.terminals)
        rows.append(
            {
                "grammar": grammar.name,
                "bound": posterior.bound(starts),
                "estimate": logsumexp(weights) - np.log(chains),
                "standard_error": others.std() * np.sqrt(chains - 1),
                "effective_chains": np.exp(2 * logsumexp(weights) - logsumexp(2 * weights)),
                "log_prior": sum(terms.values()) - terms["theta"],
            }
        )
    table = pd.DataFrame(rows)
    if len(
        low := table["grammar"][
            table["estimate"] + 4 * table["standard_error"] + 0.1 < table["bound"]
        ]
    ):
        message = f"the estimate for {', '.join(low)} is under its lower bound, so it is too low; raise steps or alpha"
        warnings.warn(message, InputWarning, stacklevel=2)
    table["log_posterior"] = table["log_prior"] + table["estimate"]
    return table.sort_values("log_posterior", ascending=False, kind="stable", ignore_index=True)


class Posterior:
    """Likelihood times prior, over the log odds of each rule against the first rule of its head."""

    def __init__(self, forest: Forest, alpha: float) -> None:
        self.forest, self.alpha = forest, alpha
        self.data = np.ones((1, len(forest.parsed)))
        self.first = np.unique(forest.heads, return_index=True)[1][forest.heads]
        self.free = np.flatnonzero(self.first != np.arange(len(forest.heads)))
        self.log_normalizer = self._log_beta(np.full((1, len(forest.heads)), alpha))[0]

    def _log_beta(self, omega: Floats) -> Floats:
        result: Floats = gammaln(omega).sum(axis=1) - gammaln(self.forest.totals(omega)).sum(axis=1)
        return result

    def _totals(self, values: Floats) -> Floats:
        return self.forest.totals(values).take(self.forest.heads, axis=1)

    def _expect(self, theta: Floats) -> tuple[Floats, Floats]:
        return self.forest.expect(theta, self.data, np.zeros(len(theta), np.int64))

    def log_density(self, points: Floats) -> tuple[Floats, Floats]:
        """Its log at each point, Jacobian included, and the gradient of that."""
        log_theta = np.zeros((len(points), len(self.first)))
        log_theta[:, self.free] = points
        odds = np.exp(np.clip(log_theta, -600, 600))
        totals = self._totals(odds)
        theta = odds / totals
        log_likelihood, counts = self._expect(theta)
        counts = counts + self.alpha
        log_prior = self.alpha * (log_theta - np.log(totals)).sum(axis=1) - self.log_normalizer
        value = np.where((np.abs(points) < 600).all(axis=1), log_likelihood + log_prior, -np.inf)
        return value, (counts - theta * self._totals(counts))[:, self.free]

    def modes(self, starts: Floats) -> Floats:
        """The maxima that EM reaches from these starts and that are near the best, the best first."""
        found = em(
            self.forest,
            starts,
            self.data,
            np.zeros(len(starts), np.int64),
            smoothing=self.alpha,
            tol=REFIT_TOL,
        )
        order = np.argsort(-found.values, kind="stable")
        log_theta = np.log(found.points[order[found.values[order] > found.values.max() - _NEAR]])
        points: Floats = (log_theta - log_theta[:, self.first])[:, self.free]
        return points

    def bound(self, starts: Floats) -> float:
        """Mean-field variational Bayes, with a Dirichlet of parameters omega for each head."""

        def update(omega: Floats, _: Ints) -> tuple[Floats, Floats]:
            expected_log = digamma(omega) - digamma(self._totals(omega))
            log_likelihood, counts = self._expect(np.exp(expected_log))
            divergence = (
                self.log_normalizer
                - self._log_beta(omega)
                + ((omega - self.alpha) * expected_log).sum(axis=1)
            )
            return log_likelihood - divergence, counts + self.alpha

        first = self._expect(self.forest.normalize(starts, starts))[1] + self.alpha
        result = ascend(
            update,
            first,
            MAX_ITER,
            REFIT_TOL / 10,
            lambda jump, _: np.maximum(jump, self.alpha),
            "bounding",
        )
        return float(result.values.max())
