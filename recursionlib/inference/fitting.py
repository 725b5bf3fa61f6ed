"""Maximum-likelihood rule probabilities, by inside-outside EM."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from recursionlib.corpus import Corpus, Sentence, load_corpus
from recursionlib.corpus.loading import CorpusLike
from recursionlib.em import MAX_ITER, TOL, em
from recursionlib.errors import InputError, InputWarning
from recursionlib.grammar import Grammar
from recursionlib.grammar.lookup import GrammarLike, load_grammar
from recursionlib.parser import Forest
from recursionlib.parser.native import Floats

RESTARTS = 15


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The best run of EM for one grammar on one corpus."""

    initial: Grammar  # with the weights that it had before the fit
    corpus: Corpus
    weights: Floats  # how often each of the corpus's types counted
    probabilities: Floats  # in the order of the grammar's rules
    history: Floats  # history[k]: the log likelihood after k updates
    converged: bool
    failures: tuple[Sentence, ...]  # the sentences with probability zero
    runs: Floats = field(default_factory=lambda: np.empty(0))  # where each restart ended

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
        scores: Floats = Forest(self.initial, self.corpus.sentences).log_probabilities(
            self.probabilities[None]
        )[0]
        return scores

    def _summary(self) -> str:
        if self.failures:
            outcome = f"eliminated by {name_sentences(self.failures)}"
        else:
            state = "converged" if self.converged else "not converged"
            outcome = f"log likelihood {self.log_likelihood:.2f}, {state} after {len(self.history) - 1} updates"
        return f"{self.initial.name} on {self.corpus.name} ({self.corpus.types:,} types): {outcome}"

    def __repr__(self) -> str:
        return f"<Fit {self._summary()}>"

    def _repr_html_(self) -> str:
        return self.grammar._repr_html_(f"{self._summary()}; start {self.initial.start}")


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
) -> Fit:
    """Fit the rule probabilities to the corpus's types, each counted once unless `weights` says otherwise.

    One run starts from the grammar's own weights and `restarts` more from random ones; the best is kept.
    A run stops when its log likelihood changes by less than `tol` of itself. With `tol=0` it makes all
    `max_iter` updates, by plain EM. If a sentence does not parse, the log likelihood is -inf.
    """
    grammar, corpus = load_grammar(grammar), load_corpus(corpus)
    if weights is not None and np.ndim(weights) != 1:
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
    runs = np.array([run.log_likelihood for run in fits])
    best = fits[int(runs.argmax())]
    if tol > 0 and not best.converged and not best.failures:
        warnings.warn(
            f"{grammar.name} has not converged in {max_iter} updates; raise max_iter",
            InputWarning,
            2,
        )
    return replace(best, runs=runs)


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
    """One fit for each row of `starts` [fit, rule] or of `weights` [fit, type], all on one forest.

    Columns follow `grammar.rules` and `corpus.sentences`. A single row of either serves every fit.
    A type with weight zero is left out of that fit.
    """
    grammar, corpus = load_grammar(grammar), load_corpus(corpus)
    if not corpus.types:
        raise InputError("there are no sentences to fit", corpus.name)
    if not tol >= 0:
        raise InputError(f"tol must not be negative, but is {tol}")
    _check_counts(max_iter=max_iter)
    theta = _matrix(
        grammar.probabilities if starts is None else starts, "starts", len(grammar.rules), "rule"
    )
    data = _matrix(
        np.ones(corpus.types) if weights is None else weights, "weights", corpus.types, "type"
    )
    if len(theta) != len(data) and 1 not in (len(theta), len(data)):
        raise InputError(
            f"starts has {len(theta)} rows and weights has {len(data)}; give as many, or one"
        )
    forest = Forest(grammar, corpus.sentences)
    if len(empty := np.argwhere(forest.totals(theta) == 0)):
        raise InputError(
            f"row {empty[0, 0]} of starts is zero for every rule of {grammar.nonterminals[empty[0, 1]]}"
        )
    count = max(len(theta), len(data))
    rows = np.arange(count) % len(data)
    theta = np.broadcast_to(theta, (count, theta.shape[1]))
    result = em(forest, theta, data, rows, max_iter=max_iter, tol=tol, accelerate=accelerate)

    def failures(run: int) -> tuple[Sentence, ...]:
        if result.histories[run][-1] > -np.inf:
            return ()
        impossible = np.isneginf(forest.log_probabilities(result.points[run, None])[0]) & (
            data[rows[run]] > 0
        )
        return tuple(corpus.sentences[i] for i in impossible.nonzero()[0])

    runs = enumerate(zip(*result, strict=True))
    return [
        Fit(grammar, corpus, data[rows[i]], point, history, bool(ok), failures(i))
        for i, (point, history, ok) in runs
    ]


def starting_points(grammar: Grammar, restarts: int, seed: int) -> Floats:
    """The grammar's own weights, then `restarts` draws that are uniform on each head's simplex."""
    _check_counts(restarts=restarts, seed=seed)
    draws = np.random.default_rng(seed).standard_exponential((restarts, len(grammar.rules)))
    return np.vstack([grammar.probabilities, draws])


def name_sentences(sentences: tuple[Sentence, ...], most: int = 3) -> str:
    named = ", ".join(f"'{' '.join(sentence)}'" for sentence in sentences[:most])
    return named + (f" and {len(sentences) - most:,} more" if len(sentences) > most else "")


def _check_counts(**values: int) -> None:
    for name, value in values.items():
        if not isinstance(value, int | np.integer) or value < 0:
            raise InputError(f"{name} must be an integer that is not negative, not {value!r}")


def _matrix(values: ArrayLike, name: str, columns: int, unit: str) -> Floats:
    matrix = np.require(np.atleast_2d(values), np.float64, ["C", "W"])
    if matrix.ndim != 2 or matrix.shape[1] != columns or not len(matrix):
        raise InputError(
            f"{name} needs a column for each {unit} ({columns:,}), but has shape {matrix.shape}"
        )
    if not 0 <= matrix.min() <= matrix.max() < np.inf:
        raise InputError(f"{name} must be finite and not negative")
    return matrix
