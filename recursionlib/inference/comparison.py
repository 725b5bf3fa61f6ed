"""These grammars, fitted to these sentences."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from recursionlib.corpus import Corpus, CorpusLike, Sentence, load_corpus
from recursionlib.em import MAX_ITER, TOL
from recursionlib.errors import InputError, InputWarning
from recursionlib.grammar import Grammar, GrammarLike
from recursionlib.grammar.lookup import load_grammars
from recursionlib.inference.fitting import RESTARTS, Fit, fit, name_sentences
from recursionlib.inference.mismatches import mismatches
from recursionlib.inference.parsing import why_not
from recursionlib.parser import parses
from recursionlib.parser.native import Flags
from recursionlib.prior import Prior, log_prior
from recursionlib.progress import progress
from recursionlib.tables import html_block, html_frame

if TYPE_CHECKING:
    import pandas as pd

Grammars = Iterable[GrammarLike | Fit]
Row = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Comparison:
    """Grammars with distinct names, each fitted to the same sentences."""

    fits: dict[str, Fit]
    corpus: Corpus  # as it was given
    scored: Corpus  # what the grammars were fitted to
    prior: Prior
    restarts: int
    seed: int
    set_aside: tuple[Sentence, ...] = ()  # what no grammar parses
    left_out: tuple[Sentence, ...] = ()  # what only some parse, in a comparison on common ground
    unparsed: Mapping[str, tuple[Sentence, ...]] = field(
        default_factory=dict
    )  # by each, though another parses it

    @property
    def grammars(self) -> dict[str, Grammar]:
        """The grammars, with their fitted probabilities."""
        return {name: fitted.grammar for name, fitted in self.fits.items()}

    @property
    def terminals(self) -> set[str]:
        """In the prior every grammar counts the same terminals: the union of theirs."""
        return {tag for fitted in self.fits.values() for tag in fitted.initial.terminals}

    def log_priors(self, prior: Prior | None = None) -> dict[str, float]:
        terminals = self.terminals
        return {
            name: log_prior(f.initial, prior or self.prior, terminals)
            for name, f in self.fits.items()
        }

    def failures(self, name: str) -> list[Sentence]:
        """What a grammar fails on though another parses it, or gives probability zero."""
        return list(dict.fromkeys([*self.unparsed.get(name, ()), *self.fits[name].failures]))

    def among(self, names: Iterable[str]) -> Comparison:
        """The comparison of only these grammars, on the same sentences."""
        return replace(self, fits={name: self.fits[name] for name in names})

    def rows(self) -> list[Row]:
        """`scores` without pandas, whose import would be a fifth of a command's time."""
        priors = self.log_priors()
        posteriors = {
            name: priors[name] + fitted.log_likelihood for name, fitted in self.fits.items()
        }
        return [
            {
                "grammar": name,
                "rules": len(fitted.initial.rules),
                "nonterminals": len(fitted.initial.nonterminals),
                "log_prior": priors[name],
                "log_likelihood": fitted.log_likelihood,
                "log_posterior": posteriors[name],
                "behind": np.inf
                if fitted.failures
                else max(posteriors.values()) - posteriors[name],
                "eliminated": bool(fitted.failures),
                "converged": fitted.converged,
                "types": self.scored.types,
            }
            for name, fitted in sorted(self.fits.items(), key=lambda item: -posteriors[item[0]])
        ]

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each grammar, best first. `behind` is the distance from the best, in nats."""
        import pandas as pd

        table = pd.DataFrame(self.rows())
        table.attrs["coverage"] = self.coverage
        return table

    @property
    def coverage(self) -> str:
        return coverage(self.corpus, self.scored)

    @property
    def doubts(self) -> list[str]:
        """Why the verdict may mean less than it seems to."""
        return doubts([fitted.initial for fitted in self.fits.values()], self.corpus, self.scored)

    @property
    def notices(self) -> list[str]:
        """What a reader must know about the sentences that are not scored."""

        def share(sentences: tuple[Sentence, ...]) -> str:
            tokens = sum(self.corpus.counts[sentence] for sentence in sentences)
            return f"{len(sentences):,} of {self.corpus.types:,} types ({tokens:,} tokens)"

        notices = []
        if self.set_aside:
            notices.append(
                f"Set aside {share(self.set_aside)} that no grammar parses: {name_sentences(self.set_aside)}."
            )
        if self.left_out:
            notices.append(f"Left out {share(self.left_out)} that only some of the grammars parse.")
        verb = "fails on" if self.left_out else "is eliminated: it fails on"
        return notices + [
            f"{name} {verb} {name_sentences(lost)}." for name, lost in self.unparsed.items() if lost
        ]

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.fits)} grammars on {self.coverage}>"

    def _repr_html_(self) -> str:
        shown = self.scores.drop(columns=["eliminated", "converged", "types"])
        return html_block(
            " ".join([f"{self.coverage}.", *self.doubts, *self.notices]), html_frame(shown)
        )


def coverage(corpus: Corpus, scored: Corpus) -> str:
    """Which corpus was scored, and how much of it, in a few words."""
    if scored.types == corpus.types:
        return f"{corpus.name}: all {corpus.types:,} types scored"
    lost = f"{1 - scored.types / corpus.types:.1%} of types and {1 - scored.tokens / corpus.tokens:.1%} of tokens"
    return f"{corpus.name}: {scored.types:,} of {corpus.types:,} types scored; {lost} unparsed"


def doubts(grammars: Iterable[Grammar], corpus: Corpus, scored: Corpus) -> list[str]:
    found = mismatches(grammars, corpus)
    if 2 * scored.types < corpus.types:
        found.append(
            f"Only {scored.types / corpus.types:.1%} of the types are scored, under half, so the verdict says little "
            f"about {corpus.name}. Check that the grammars were written for its language and its tags."
        )
    return found


def fit_grammars(
    grammars: Grammars,
    corpus: CorpusLike,
    *,
    common: bool = False,
    prior: Prior | None = None,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    restarts: int = RESTARTS,
    seed: int = 0,
) -> Comparison:
    """Fit every grammar to the same sentences, with a warning if those are not all of the corpus's.

    Sentences that no grammar parses are set aside. A grammar that fails on any other is eliminated, unless
    `common` restricts all of them to what all parse. A `Fit` to just those sentences is not made again.
    """
    given = (
        [grammars] if isinstance(grammars, str | os.PathLike | Grammar | Fit) else list(grammars)
    )
    loaded, corpus = load_grammars(given), load_corpus(corpus)  # type: ignore[arg-type]
    parsed = which_parse(loaded, corpus, common)
    some, every = parsed.sum(axis=0) > 0, parsed.sum(axis=0) == len(loaded)
    set_aside = tuple(compress(corpus, ~some))
    left_out = tuple(compress(corpus, some & ~every)) if common else ()
    unparsed = {
        grammar.name: tuple(compress(corpus, some & ~ok))
        for grammar, ok in zip(loaded, parsed, strict=True)
    }
    scored = corpus.without(set_aside, "parsed by no grammar").without(
        left_out, "not parsed by every grammar"
    )
    entrants = [
        old if _is_fit(old, new, scored) else new for old, new in zip(given, loaded, strict=True)
    ]
    fitted = fit_each(entrants, scored, prior, restarts, seed, max_iter=max_iter, tol=tol)  # type: ignore[arg-type]
    comparison = replace(
        fitted, corpus=corpus, set_aside=set_aside, left_out=left_out, unparsed=unparsed
    )
    is_new = not all(
        isinstance(entrant, Fit) for entrant in entrants
    )  # or a check would repeat the doubts
    for message in [*(comparison.doubts if is_new else []), " ".join(comparison.notices)]:
        if message:
            warnings.warn(message, InputWarning, stacklevel=3)
    return comparison


def fit_each(
    grammars: Iterable[Grammar | Fit],
    corpus: Corpus,
    prior: Prior | None,
    restarts: int,
    seed: int,
    **stopping: Any,
) -> Comparison:
    """Fit each grammar to the whole corpus. One that is a `Fit` already is kept."""
    fits = {}
    for grammar in progress(list(grammars), "fitting", "grammar"):
        fitted = (
            grammar
            if isinstance(grammar, Fit)
            else fit(grammar, corpus, restarts=restarts, seed=seed, **stopping)
        )
        fits[fitted.initial.name] = fitted
    return Comparison(fits, corpus, corpus, prior or Prior(), restarts, seed)


def which_parse(grammars: list[Grammar], corpus: Corpus, common: bool) -> Flags:
    """[grammar, type]: whether it parses. If that leaves nothing to score, an error says why."""
    if not corpus.types:
        lines = ", ".join(f"{reason}: {count:,}" for reason, count in corpus.ledger.items())
        raise InputError(
            f"there are no sentences to score{f' ({lines})' if lines else ''}", corpus.name
        )
    parsed = np.array([parses(grammar, corpus.sentences) for grammar in grammars])
    usable = parsed.all(axis=0) if common else parsed.any(axis=0)
    if not usable.any():
        failing, first = grammars[int(parsed[:, 0].argmin())], corpus.sentences[0]
        cause = f"no sentence is parsed by {'all' if parsed.any() else 'any'} of the grammars."
        example = f"Take '{' '.join(first)}': {why_not(failing, [first])[0]}."
        raise InputError(" ".join([cause, example, *mismatches(grammars, corpus)]), corpus.name)
    return parsed


def _is_fit(given: object, grammar: Grammar, corpus: Corpus) -> bool:
    """Whether this is already the fit of that grammar to the corpus's types, each counted once."""
    if not isinstance(given, Fit) or given.failures or given.initial.name != grammar.name:
        return False
    return given.corpus.sentences == corpus.sentences and bool((given.weights == 1).all())
