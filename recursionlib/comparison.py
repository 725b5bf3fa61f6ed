"""Scoring several grammars on the same sentences."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from recursionlib.corpus import Corpus, Sentence, load_corpus
from recursionlib.corpus.loading import CorpusLike
from recursionlib.engine import parses
from recursionlib.errors import InputError, InputWarning
from recursionlib.fitting import MAX_ITER, RESTARTS, TOL, Fit, fit, name_sentences
from recursionlib.grammar import Grammar
from recursionlib.lint import strays
from recursionlib.loading import GrammarLike, load_grammars
from recursionlib.parsing import why_not
from recursionlib.prior import Prior, log_prior, shared_terminals

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]


@dataclass(frozen=True)
class Contest:
    """Grammars with distinct names, and the sentences on which all of them are scored."""

    grammars: list[Grammar]
    corpus: Corpus
    set_aside: Corpus  # what no grammar parses
    left_out: Corpus  # what only some parse, if the comparison is on common ground
    failures: dict[str, tuple[Sentence, ...]]  # what each grammar fails on, though another parses it

    def failed_by(self, fitted: Fit) -> list[Sentence]:
        """What a grammar fails on though another parses it, or gives probability zero in this fit."""
        return list(dict.fromkeys([*self.failures[fitted.grammar.name], *fitted.failures]))

    def notices(self) -> list[str]:
        """What a reader must know about the sentences that are not scored."""
        total = self.corpus.types + self.set_aside.types + self.left_out.types
        notices = []
        if self.set_aside.types:
            notices.append(
                f"Set aside {self.set_aside.types:,} of {total:,} types ({self.set_aside.tokens:,} tokens) "
                f"that no grammar parses: {name_sentences(self.set_aside.sentences)}."
            )
        if self.left_out.types:
            notices.append(
                f"Left out {self.left_out.types:,} of {total:,} types ({self.left_out.tokens:,} tokens) "
                "that only some of the grammars parse."
            )
        for name, failures in self.failures.items():
            if failures:
                verb = "fails on" if self.left_out.types else "is eliminated: it fails on"
                notices.append(f"{name} {verb} {name_sentences(failures)}.")
        return notices


def contest(grammars: Iterable[GrammarLike], corpus: CorpusLike, common: bool) -> Contest:
    loaded, corpus = load_grammars(grammars), load_corpus(corpus)
    if not corpus.types:
        raise InputError("there are no sentences to score", corpus.name)
    if slips := " ".join(strays(loaded, set().union(*corpus.sentences))):
        warnings.warn(slips, InputWarning, stacklevel=4)
    parsed = np.array([parses(grammar, corpus.sentences) for grammar in loaded])
    some, every = parsed.sum(axis=0) > 0, parsed.sum(axis=0) == len(loaded)
    if not (every if common else some).any():
        failing = loaded[int(parsed[:, 0].argmin())]
        first = corpus.sentences[0]
        raise InputError(
            f"no sentence is parsed by {'all' if some.any() else 'any'} of the grammars. "
            f"Take '{' '.join(first)}': {why_not(failing, [first])[0]}",
            corpus.name,
        )
    set_aside = tuple(compress(corpus.sentences, ~some))
    left_out = tuple(compress(corpus.sentences, some & ~every)) if common else ()
    scored = corpus.without(set_aside, "parsed by no grammar").without(left_out, "not parsed by every grammar")

    def part(sentences: tuple[Sentence, ...]) -> Corpus:
        wanted = set(sentences)
        return replace(
            corpus, occurrences=tuple(row for row in corpus.occurrences if row.sentence in wanted), ledger={}
        )

    failures = {g.name: tuple(compress(corpus.sentences, some & ~ok)) for g, ok in zip(loaded, parsed, strict=True)}
    return Contest(loaded, scored, part(set_aside), part(left_out), failures)


def compare(
    grammars: Iterable[GrammarLike],
    corpus: CorpusLike,
    *,
    common: bool = False,
    prior: Prior | None = None,
    interval: bool = False,
    evidence: bool = False,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    restarts: int = RESTARTS,
    seed: int = 0,
) -> pd.DataFrame:
    """Each grammar's log prior, log likelihood and their sum, best first, all on the same sentences.

    Sentences that no grammar parses are set aside. A grammar that fails on any other is eliminated, with log
    likelihood -inf, unless `common` restricts all of them to what all parse. A warning reports each of these.

    `interval` adds `low` and `high`, a 95% bootstrap interval for `behind`, and `win_share`. `evidence` adds the
    log marginal likelihood (`evidence`, `standard_error`, `bound`), and `evidence_posterior`: its sum with the
    prior less the theta term.
    """
    import pandas as pd

    fitting: dict[str, Any] = {"max_iter": max_iter, "tol": tol, "restarts": restarts}
    return pd.DataFrame(
        rows(grammars, corpus, common, prior, interval=interval, evidence=evidence, seed=seed, **fitting)
    )


def rows(
    grammars: Iterable[GrammarLike],
    corpus: CorpusLike,
    common: bool,
    prior: Prior | None = None,
    *,
    interval: bool = False,
    evidence: bool = False,
    seed: int = 0,
    **fitting: Any,
) -> list[Row]:
    """`compare` without pandas, whose import would be a fifth of the command's time."""
    field = contest(grammars, corpus, common)
    if notices := field.notices():
        warnings.warn(" ".join(notices), InputWarning, stacklevel=3)
    fits = {grammar.name: fit(grammar, field.corpus, seed=seed, **fitting) for grammar in field.grammars}
    table = score(fits, prior)
    for row in table:
        failures = field.failed_by(fits[row["grammar"]])
        row.update(set_aside=field.set_aside.types, left_out=field.left_out.types, failures=[*map(" ".join, failures)])
    if interval or evidence:
        from recursionlib.checks.columns import extra_columns

        for row, extra in zip(table, extra_columns(table, fits, prior, interval, evidence, seed), strict=True):
            row.update(extra)
    return table


def score(fits: Mapping[str, Fit], prior: Prior | None = None) -> list[Row]:
    """The comparison of fits to one corpus, best first. `behind` is the distance from the best, in nats."""
    terminals = shared_terminals(fitted.grammar for fitted in fits.values())
    priors = {name: log_prior(fitted.grammar, prior, terminals) for name, fitted in fits.items()}
    posteriors = {name: priors[name] + fitted.log_likelihood for name, fitted in fits.items()}
    return [
        {
            "grammar": name,
            "rules": len(fitted.grammar.rules),
            "nonterminals": len(fitted.grammar.nonterminals),
            "log_prior": priors[name],
            "log_likelihood": fitted.log_likelihood,
            "log_posterior": posteriors[name],
            "behind": np.inf if fitted.failures else max(posteriors.values()) - posteriors[name],
            "eliminated": bool(fitted.failures),
            "converged": fitted.converged,
            "types": fitted.corpus.types,
        }
        for name, fitted in sorted(fits.items(), key=lambda item: -posteriors[item[0]])
    ]
