"""Fit a grammar's rule probabilities to a corpus, by maximum likelihood.

EM finds only a local maximum, so `fit` runs it from several starting points and keeps the best.
"""

from __future__ import annotations

import math
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from recursionlib.corpus import Corpus, CorpusLike, Sentence, load_corpus
from recursionlib.em import MAX_ITER, TOL, em
from recursionlib.errors import InputError, InputWarning
from recursionlib.grammar import Grammar, GrammarLike, load_grammar
from recursionlib.inference.counting import (
    check_count,
    check_two_stage_limit,
    how_counted,
    type_weights,
)
from recursionlib.parser import Forest
from recursionlib.parser.native import Floats
from recursionlib.tables import first_few

RESTARTS = 15


def fit(
    grammar: GrammarLike,
    corpus: CorpusLike,
    *,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    restarts: int = RESTARTS,
    seed: int = 0,
    weights: ArrayLike | None = None,
    accelerate: bool = True,
    count: str | None = None,
) -> Fit:
    """Fit the rule probabilities to the corpus.

    `count` is "types" (the default), "tokens" or "two-stage". In its place, `weights` may say how
    often each type counts.

    One run of EM starts from the grammar's own weights and `restarts` more from random ones; the
    best is kept. A run stops when its log likelihood changes by less than `tol` of itself. With
    `tol=0` it makes all `max_iter` updates, by plain EM. If a sentence does not parse, the log
    likelihood is -inf.
    """
    if count is None:
        count = "types"
    elif weights is not None:
        raise InputError("count and weights both say how often a type counts; give only one")
    check_count(count)
    grammar = load_grammar(grammar)
    corpus = load_corpus(corpus)
    if count == "two-stage":
        check_two_stage_limit(corpus)
        weights = type_weights(corpus, "tokens")  # where its fit begins
    elif weights is None:
        weights = type_weights(corpus, count)
    if np.ndim(weights) != 1:
        raise InputError(
            "weights must have one number for each type; for a matrix of them, use fit_many"
        )
    starts = starting_points(grammar, restarts, seed)
    fits = fit_many(
        grammar,
        corpus,
        starts=starts,
        weights=weights,
        max_iter=max_iter,
        tol=tol,
        accelerate=accelerate,
    )
    log_likelihoods = np.array([run.log_likelihood for run in fits])
    best = replace(fits[log_likelihoods.argmax()], runs=log_likelihoods, count=count)
    if count == "two-stage":
        best = _fit_two_stage(best, starts, max_iter, tol, accelerate)
    if tol > 0 and not best.converged and not best.failures:
        message = f"{grammar.name} has not converged in {max_iter} updates; raise max_iter"
        warnings.warn(message, InputWarning, stacklevel=3)  # past the wrapper in entries.py
    return best


def _fit_two_stage(
    by_tokens: Fit, starts: Floats, max_iter: int, tol: float, accelerate: bool
) -> Fit:
    """Fit the two-stage model, given its limit as the concentration grows: the fit by tokens."""
    # Imported here, so that other fits do not wait for scipy's optimizers.
    from recursionlib.inference.two_stage import NO_GAIN, TwoStage

    if by_tokens.failures:
        return replace(by_tokens, discount=math.nan, concentration=math.nan)
    forest = Forest(by_tokens.initial, by_tokens.corpus.sentences)
    tokens = by_tokens.weights.astype(np.int64)
    model = TwoStage(forest, tokens, max_iter=max_iter, tol=tol, accelerate=accelerate)
    best, runs = model.fit(by_tokens.probabilities, starts)
    if best.log_likelihood < by_tokens.log_likelihood + NO_GAIN:
        # In that limit every token is a draw, so the discount makes no difference.
        return replace(by_tokens, discount=math.nan, concentration=math.inf)
    discount, concentration = best.repetition.rounded()
    return replace(
        by_tokens,
        weights=model.score(best.probabilities, best.repetition).draws,
        probabilities=best.probabilities,
        history=best.history,
        converged=best.converged,
        runs=runs,
        discount=discount,
        concentration=concentration,
    )


def starting_points(grammar: Grammar, restarts: int, seed: int) -> Floats:
    """Give a row of rule weights for each run: the grammar's own, then `restarts` random ones."""
    _check_integer(restarts, "restarts")
    _check_integer(seed, "seed")
    # Once EM has divided these by each head's total, every distribution is as likely as any other.
    draws = np.random.default_rng(seed).standard_exponential((restarts, len(grammar.rules)))
    return np.vstack([grammar.probabilities, draws])


def fit_many(
    grammar: GrammarLike,
    corpus: CorpusLike,
    *,
    starts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    accelerate: bool = True,
) -> list[Fit]:
    """Run EM once for each row of `starts` [run, rule] or of `weights` [run, type].

    The corpus is parsed only once. Columns follow `grammar.rules` and `corpus.sentences`. A single
    row of either serves every run. A type with weight zero is left out of that run.
    """
    grammar = load_grammar(grammar)
    corpus = load_corpus(corpus)
    if not corpus.types:
        raise InputError("there are no sentences to fit", corpus.name)
    if not tol >= 0:
        raise InputError(f"tol must not be negative, but is {tol}")
    _check_integer(max_iter, "max_iter")
    if starts is None:
        starts = grammar.probabilities
    if weights is None:
        weights = np.ones(corpus.types)
    starts = _as_matrix(starts, "starts", len(grammar.rules), "rule")
    weights = _as_matrix(weights, "weights", corpus.types, "type")
    if len(starts) != len(weights) and 1 not in (len(starts), len(weights)):
        raise InputError(
            f"starts has {len(starts)} rows and weights has {len(weights)}; give as many, or one"
        )

    forest = Forest(grammar, corpus.sentences)
    _check_every_head_has_weight(forest, starts)
    runs = max(len(starts), len(weights))
    starts = np.broadcast_to(starts, (runs, len(grammar.rules)))
    weight_rows = np.arange(runs) % len(weights)  # each run's own row, or else the only one
    result = em(
        forest, starts, weights, weight_rows, max_iter=max_iter, tol=tol, accelerate=accelerate
    )

    fits = []
    for run, row in enumerate(weight_rows):
        probabilities = result.points[run]
        history = result.histories[run]
        converged = bool(result.converged[run])
        failures: tuple[Sentence, ...] = ()
        if history[-1] == -np.inf:
            impossible = _log_probabilities(forest, probabilities) == -np.inf
            counted = weights[row] > 0
            failures = tuple(compress(corpus.sentences, impossible & counted))
        fits.append(Fit(grammar, corpus, weights[row], probabilities, history, converged, failures))
    return fits


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """What a run of EM found for one grammar on one corpus."""

    initial: Grammar  # with the weights that it had before the fit
    corpus: Corpus
    weights: (
        Floats  # how often each of the corpus's types counted; in two stages, its expected draws
    )
    probabilities: Floats  # in the order of the grammar's rules
    history: Floats  # history[k]: the log likelihood after k updates
    converged: bool
    failures: tuple[Sentence, ...]  # the sentences with probability zero
    runs: Floats = field(default_factory=lambda: np.empty(0))  # each restart's log likelihood
    count: str = "types"  # also where the types were given weights
    discount: float | None = None  # these two belong to the two-stage model
    concentration: float | None = None

    @property
    def log_likelihood(self) -> float:
        return float(self.history[-1])

    @cached_property
    def grammar(self) -> Grammar:
        """The grammar with the fitted probabilities."""
        return self.initial.with_weights(self.probabilities)

    @cached_property
    def log_probabilities(self) -> Floats:
        """For each of `corpus.sentences`, the log of the sum over its parses."""
        forest = Forest(self.initial, self.corpus.sentences)
        return _log_probabilities(forest, self.probabilities)

    def _summary(self) -> str:
        data = f"{self.corpus.types:,} types{how_counted(self.count, self.corpus.tokens)}"
        subject = f"{self.initial.name} on {self.corpus.name} ({data})"
        if self.failures:
            return f"{subject}: eliminated by {name_sentences(self.failures)}"
        state = "converged" if self.converged else "not converged"
        updates = len(self.history) - 1
        outcome = f"log likelihood {self.log_likelihood:.2f}, {state} after {updates} updates"
        if self.count == "two-stage":
            outcome += f"; {describe_repetition(self)}"
        return f"{subject}: {outcome}"

    def __repr__(self) -> str:
        return f"<Fit {self._summary()}>"

    def _repr_html_(self) -> str:
        return self.grammar._repr_html_(f"{self._summary()}; start {self.initial.start}")


def describe_repetition(fitted: Fit) -> str:
    """Give a two-stage fit's discount and concentration, and say if one is at its range's edge."""
    if fitted.concentration == math.inf:
        return "repetition explains nothing (infinite concentration), so this is the fit by tokens"
    words = f"discount {fitted.discount:.3g}, concentration {fitted.concentration:.3g}"
    if 0 in (fitted.discount, fitted.concentration):
        words += " (0 is the edge of the range)"
    return words


def name_sentences(sentences: tuple[Sentence, ...], most: int = 3) -> str:
    """Quote the first few sentences for a message, and count the rest."""
    return first_few(sentences, most, lambda sentence: f"'{' '.join(sentence)}'")


def _log_probabilities(forest: Forest, probabilities: Floats) -> Floats:
    """Score the forest's sentences for a single run, where the forest expects a row for each."""
    scores: Floats = forest.log_probabilities(probabilities[np.newaxis])[0]
    return scores


def _check_integer(value: int, name: str) -> None:
    if not isinstance(value, int | np.integer) or value < 0:
        raise InputError(f"{name} must be an integer that is not negative, not {value!r}")


def _check_every_head_has_weight(forest: Forest, starts: Floats) -> None:
    weightless = np.argwhere(forest.totals(starts) == 0)
    if len(weightless):
        row, head = weightless[0]
        raise InputError(
            f"row {row} of starts is zero for every rule of {forest.grammar.nonterminals[head]}"
        )


def _as_matrix(values: ArrayLike, name: str, columns: int, unit: str) -> Floats:
    """Check the argument called `name`, and give it the layout that the compiled code takes."""
    matrix = np.require(np.atleast_2d(values), np.float64, ["C_CONTIGUOUS", "WRITEABLE"])
    if matrix.ndim != 2 or matrix.shape[1] != columns or not len(matrix):
        raise InputError(
            f"{name} needs a column for each {unit} ({columns:,}), but has shape {matrix.shape}"
        )
    if not 0 <= matrix.min() <= matrix.max() < np.inf:
        raise InputError(f"{name} must be finite and not negative")
    return matrix
