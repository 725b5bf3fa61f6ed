"""What every check starts from: grammars fitted to the same sentences."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from recursionlib.comparison import contest
from recursionlib.corpus import Corpus, load_corpus
from recursionlib.corpus.loading import CorpusLike
from recursionlib.engine import Forest
from recursionlib.engine.em import Ascent
from recursionlib.engine.native import Floats, Ints
from recursionlib.errors import InputError, InputWarning
from recursionlib.fitting import Fit, em, fit, starting_points
from recursionlib.grammar import Grammar
from recursionlib.loading import GrammarLike
from recursionlib.prior import Prior, log_prior, shared_terminals
from recursionlib.progress import progress

Grammars = Iterable[GrammarLike | Fit]
TOL = 1e-8  # leaves a refit within a few hundredths of a nat of its optimum


@dataclass(frozen=True)
class Panel:
    fits: dict[str, Fit]
    corpus: Corpus
    seed: int

    @property
    def grammars(self) -> list[Grammar]:
        return [fitted.grammar for fitted in self.fits.values()]

    def log_priors(self, prior: Prior | None) -> "pd.Series[float]":
        terminals = shared_terminals(self.grammars)
        return pd.Series({grammar.name: log_prior(grammar, prior, terminals) for grammar in self.grammars})

    def log_likelihoods(self) -> "pd.Series[float]":
        return pd.Series({name: fitted.log_likelihood for name, fitted in self.fits.items()})

    def starts(self, name: str, restarts: int) -> Floats:
        """The fitted probabilities, then random ones. A rule fitted to zero could not grow, so none is zero."""
        fitted = self.fits[name]
        starts = starting_points(fitted.grammar, restarts, self.seed)
        starts[0] += 1e-3
        return starts

    def refit(self, weights: Floats, restarts: int = 0) -> pd.DataFrame:
        """Each grammar's greatest log likelihood under each row of weights on the types."""
        if not len(weights) or not np.isfinite(weights).all():
            raise InputError("a check needs at least one setting, and each must be a finite number")
        table, unsettled = {}, 0
        for name in progress(list(self.fits), "refitting", "grammar"):
            forest, starts = Forest(self.fits[name].grammar, self.corpus.sentences), self.starts(name, restarts)
            rows = np.repeat(np.arange(len(weights)), len(starts))
            result = em(forest, np.tile(starts, (len(weights), 1)), weights, rows, tol=TOL)
            best = best_runs(result, len(starts))
            table[name] = result.values[best]
            unsettled += int((~result.converged[best]).sum())
        warn_unsettled(unsettled)
        return pd.DataFrame(table)


def best_runs(result: Ascent, starts: int) -> Ints:
    """Where each problem has that many runs in a row, the number of its best."""
    best: Ints = result.values.reshape(-1, starts).argmax(axis=1) + np.arange(0, len(result.points), starts)
    return best


def warn_unsettled(count: int) -> None:
    if count:
        warnings.warn(f"{count:,} refits have not converged, so their scores may be too low", InputWarning, 3)


def panel(grammars: Grammars, corpus: CorpusLike, seed: int) -> Panel:
    given = [grammars] if isinstance(grammars, str | os.PathLike | Grammar | Fit) else list(grammars)
    corpus = load_corpus(corpus)
    ready = {
        g.grammar.name: g
        for g in given
        if isinstance(g, Fit) and not g.failures and g.corpus.sentences == corpus.sentences and (g.weights == 1).all()
    }
    if given and len(ready) == len(given):
        return Panel(ready, corpus, seed)
    field = contest([g.grammar if isinstance(g, Fit) else g for g in given], corpus, common=True)
    if notices := field.notices():
        warnings.warn(" ".join(notices), InputWarning, stacklevel=3)
    return Panel({g.name: fit(g, field.corpus, seed=seed) for g in field.grammars}, field.corpus, seed)


def untied(grammar: Grammar, check: str) -> Grammar:
    if grammar.tie:
        raise InputError(
            f"{check} puts a Dirichlet prior on each head's rules, which a tied grammar lacks", grammar.name
        )
    return grammar
