"""Compare grammars by their posteriors: the log prior of each plus its fitted log likelihood.

Likelihoods are comparable only on the same sentences. So `fit_grammars` first decides which
sentences are scored, and the `Comparison` that it returns says what became of the others.
`compare` gives that comparison as one table.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.em import MAX_ITER, TOL
from recursionlib.fitting import (
    Fit,
    check_count,
    describe_repetition,
    describe_spread,
    fit,
    how_counted,
    name_sentences,
)
from recursionlib.grammar import Grammar
from recursionlib.grammar.mismatches import mismatches, no_tag_warnings
from recursionlib.lookup import GrammarLike, load_grammars
from recursionlib.parser import parses
from recursionlib.parser.native import Flags
from recursionlib.parsing import why_not
from recursionlib.plumbing.display import Section, Shown
from recursionlib.plumbing.errors import InputError, InputWarning
from recursionlib.plumbing.frames import ShownFrame
from recursionlib.plumbing.progress import progress
from recursionlib.plumbing.prose import listed
from recursionlib.prior import Prior, log_prior
from recursionlib.readers.loading import CorpusLike, load_corpus
from recursionlib.readers.names import proper_name

Grammars = Iterable[GrammarLike | Fit]
Row = dict[str, Any]

TIE = 0.05  # nats: a smaller lead is within the noise of convergence, and does not count

_SCORES = ["grammar", "rules", "nonterminals", "log_prior", "log_likelihood", "log_posterior"]
_INTERVAL = ["grammar", "behind", "low", "high", "win_share"]
_EVIDENCE = ["grammar", "bound", "evidence", "standard_error", "evidence_posterior"]
_FAILURES_SHOWN = 5


def compare(
    grammars: Grammars,
    corpus: CorpusLike,
    *,
    common: bool = False,
    prior: Prior | None = None,
    interval: bool = False,
    evidence: bool = False,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    restarts: int | None = None,
    seed: int = 0,
    count: str = "types",
) -> ComparisonTable:
    """Give each grammar's log prior, log likelihood and their sum, best first.

    All are scored on the same sentences, as in `fit_grammars`. `best` marks the winner, or all that
    tie for first place. `count` is "types", "tokens" or "two-stage", which adds `discount` and
    `concentration`.

    `interval` adds `low` and `high`, a 95% bootstrap interval for `behind`, and `win_share`.
    `evidence` adds the log marginal likelihood (`evidence`, `standard_error`, `bound`), and
    `evidence_posterior`: its sum with the prior less the theta term. Both need types.
    """
    if interval or evidence:
        refuse_unless_types(count, "the interval" if interval else "the evidence")
    comparison = fit_grammars(
        grammars,
        corpus,
        common=common,
        prior=prior,
        max_iter=max_iter,
        tol=tol,
        restarts=restarts,
        seed=seed,
        count=count,
    )
    return comparison.table(interval, evidence)


def fit_grammars(
    grammars: Grammars,
    corpus: CorpusLike,
    *,
    common: bool = False,
    prior: Prior | None = None,
    max_iter: int = MAX_ITER,
    tol: float = TOL,
    restarts: int | None = None,
    seed: int = 0,
    count: str = "types",
) -> Comparison:
    """Fit every grammar to the same sentences, with a warning if those are not the whole corpus.

    Sentences that no grammar parses are set aside. A grammar that fails on any other is eliminated,
    unless `common` restricts all of them to what all parse. A `Fit` to just those sentences,
    counted in the same way, is not made again.
    """
    check_count(count)
    corpus = load_corpus(corpus)
    given = as_list(grammars)
    loaded = load_grammars(given)  # type: ignore[arg-type]
    if count == "types" and set(counts_among(given)) - {"types"}:
        _warn("A grammar that was fitted with another count is fitted again by types.")

    def entrants(sentences: Corpus) -> list[Grammar | Fit]:
        pairs = zip(given, loaded, strict=True)
        return [_reuse(source, grammar, sentences, count) for source, grammar in pairs]

    # A check is given the fits of a comparison, which need no parsing and no second warning.
    if all(isinstance(entrant, Fit) for entrant in entrants(corpus)):
        return fit_each(entrants(corpus), corpus, prior, restarts, seed, count)

    parsed = which_parse(loaded, corpus, common)
    by_some = np.any(parsed, axis=0)
    by_all = np.all(parsed, axis=0)
    set_aside = tuple(compress(corpus, ~by_some))
    left_out = tuple(compress(corpus, by_some & ~by_all)) if common else ()
    unparsed = {
        grammar.name: tuple(compress(corpus, by_some & ~by_this))
        for grammar, by_this in zip(loaded, parsed, strict=True)
    }
    scored = corpus.without(set_aside, "parsed by no grammar")
    scored = scored.without(left_out, "not parsed by every grammar")
    for doubt in doubts(loaded, corpus, scored):
        _warn(doubt)

    fitted = fit_each(
        entrants(scored), scored, prior, restarts, seed, count, max_iter=max_iter, tol=tol
    )
    comparison = replace(
        fitted, corpus=corpus, set_aside=set_aside, left_out=left_out, unparsed=unparsed
    )
    if comparison.notices:
        _warn(" ".join(comparison.notices))
    return comparison


def fit_each(
    grammars: Iterable[Grammar | Fit],
    corpus: Corpus,
    prior: Prior | None,
    restarts: int | None,
    seed: int,
    count: str = "types",
    **stopping: Any,
) -> Comparison:
    """Fit each grammar to the whole corpus, keeping any that is a `Fit` already.

    `stopping` holds the `max_iter` and `tol` of `fit`. The caller warns of tags, once for all.
    """
    fits = {}
    for grammar in progress(list(grammars), "fitting", "grammar"):
        if isinstance(grammar, Fit):
            fits[grammar.initial.name] = grammar
            continue
        with no_tag_warnings():
            fits[grammar.name] = fit(
                grammar, corpus, restarts=restarts, seed=seed, count=count, **stopping
            )
    return Comparison(fits, corpus, corpus, prior or Prior(), restarts, seed, count)


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    """Grammars with distinct names, each fitted to the same sentences."""

    fits: dict[str, Fit]
    corpus: Corpus  # as it was given
    scored: Corpus  # what the grammars were fitted to
    prior: Prior
    restarts: int | None
    seed: int
    count: str = "types"
    set_aside: tuple[Sentence, ...] = ()  # what no grammar parses
    left_out: tuple[Sentence, ...] = ()  # what only some parse, in a comparison on common ground
    # For each grammar, what it does not parse though another does.
    unparsed: Mapping[str, tuple[Sentence, ...]] = field(default_factory=dict)

    def rows(self) -> list[Row]:
        """Score each grammar, best first. `behind` is the distance from the best, in nats."""
        priors = self.log_priors()
        posteriors = {name: priors[name] + self.fits[name].log_likelihood for name in self.fits}
        highest = max(posteriors.values())
        rows = []
        for name in sorted(posteriors, key=lambda name: -posteriors[name]):
            fitted = self.fits[name]
            row = {
                "grammar": name,
                "rules": len(fitted.initial.rules),
                "nonterminals": len(fitted.initial.nonterminals),
                "log_prior": priors[name],
                "log_likelihood": fitted.log_likelihood,
                "log_posterior": posteriors[name],
                "behind": np.inf if fitted.failures else highest - posteriors[name],
                "eliminated": bool(fitted.failures),
                "converged": fitted.converged,
                "types": self.scored.types,
            }
            if self.count == "two-stage":
                row.update(discount=fitted.discount, concentration=fitted.concentration)
            rows.append(row)
        return rows

    @property
    def scores(self) -> pd.DataFrame:
        """The `rows` as a DataFrame."""
        scores = pd.DataFrame(self.rows())
        scores.attrs.update(coverage=self.coverage, count=self.count)
        return scores

    def table(self, interval: bool = False, evidence: bool = False) -> ComparisonTable:
        """Give the table of `compare`: the scores, what was scored, the checks and the verdict."""
        scores = self.scores
        names = list(scores["grammar"])
        scores["set_aside"] = len(self.set_aside)
        scores["left_out"] = len(self.left_out)
        scores["failures"] = [list(map(" ".join, self.failures(name))) for name in names]
        if interval or evidence:
            scores = scores.join(_checked(self, interval, evidence), on="grammar")
        scores["type_share"] = self.scored.types / self.corpus.types
        scores["token_share"] = self.scored.tokens / self.corpus.tokens
        scores["note"] = [self.fits[name].initial.note for name in names]
        scores["spread"] = [self.fits[name].spread for name in names]
        scores["best"] = scores["behind"] < [self.least_lead(names[0], name) for name in names]
        table = ComparisonTable(scores)
        table.attrs.update(coverage=self.coverage, count=self.count)
        table.attrs.update(corpus=self.corpus.name, tokens=self.scored.tokens)
        return table

    def least_lead(self, *names: str) -> float:
        """The lead that decides among these grammars, or among all if none is named.

        A smaller lead may be the luck of EM.
        """
        return TIE + max(self.fits[name].spread for name in names or self.fits)

    def log_priors(self, prior: Prior | None = None) -> dict[str, float]:
        """Score each grammar under the comparison's own prior, or under another."""
        terminals = self.terminals
        return {
            name: log_prior(fitted.initial, prior or self.prior, terminals)
            for name, fitted in self.fits.items()
        }

    @property
    def terminals(self) -> set[str]:
        """In the prior every grammar counts the same terminals: the union of theirs."""
        return {tag for fitted in self.fits.values() for tag in fitted.initial.terminals}

    @property
    def grammars(self) -> dict[str, Grammar]:
        """The grammars, with their fitted probabilities."""
        return {name: fitted.grammar for name, fitted in self.fits.items()}

    def failures(self, name: str) -> list[Sentence]:
        """List what a grammar fails on though another parses it, or gives probability zero."""
        return list(dict.fromkeys([*self.unparsed.get(name, ()), *self.fits[name].failures]))

    def among(self, names: Iterable[str]) -> Comparison:
        """Compare only these grammars, on the same sentences.

        The prior's vocabulary then has only their terminals, so their priors rise if a grammar that
        is dropped had others.
        """
        names = [names] if isinstance(names, str) else list(names)
        if unknown := [name for name in names if name not in self.fits]:
            raise InputError(f"{unknown[0]} is not among the grammars: {', '.join(self.fits)}")
        return replace(self, fits={name: self.fits[name] for name in names})

    @property
    def coverage(self) -> str:
        return coverage(self.corpus, self.scored, self.count)

    @property
    def doubts(self) -> list[str]:
        return doubts([fitted.initial for fitted in self.fits.values()], self.corpus, self.scored)

    @property
    def notices(self) -> list[str]:
        """What a reader must know about the sentences that are not scored."""
        notices = []
        if self.set_aside:
            notices.append(
                f"Set aside {self._amount(self.set_aside)} that no grammar parses: "
                f"{name_sentences(self.set_aside)}."
            )
        if self.left_out:
            notices.append(f"Left out {self._amount(self.left_out)} that only some grammars parse.")
        fails_on = "fails on" if self.left_out else "is eliminated: it fails on"
        for name in self.fits:
            if sentences := self.unparsed.get(name):
                notices.append(f"{name} {fails_on} {name_sentences(sentences)}.")
        return notices

    def _amount(self, sentences: tuple[Sentence, ...]) -> str:
        tokens = sum(self.corpus.counts[sentence] for sentence in sentences)
        return f"{len(sentences):,} of {self.corpus.types:,} types ({tokens:,} tokens)"

    def sections(self) -> list[Section]:
        return [*self.table().sections(), *(Section(caption=doubt) for doubt in self.doubts)]

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.fits)} grammars on {self.coverage}>"


class ComparisonTable(ShownFrame):
    """A DataFrame that shows its scores and its verdict."""

    def sections(self) -> list[Section]:
        scores = self[_SCORES].copy()
        scores["behind"] = self["behind"].astype(object).mask(self["eliminated"], "eliminated")
        tables = [scores]
        for columns in (_INTERVAL, _EVIDENCE):
            if columns[-1] in self:
                tables.append(self.loc[~self["eliminated"], columns])
        return [
            *(Section(rows=table.to_dict("records"), decimals=2) for table in tables),
            Section(caption=self._verdict()),
            *(_remarks(row) for row in self.itertuples()),
        ]

    def _verdict(self) -> str:
        """Say who is best, on how much of the corpus, and how that was counted."""
        best = list(self["grammar"][self["best"]])
        if not best:
            return (
                "Every grammar is eliminated. "
                "With common=True (--common) they are compared on the sentences that all parse."
            )
        outcome = f"Best: {best[0]}" if len(best) == 1 else f"No winner: {listed(best)} are tied"
        totals = self.iloc[0]  # every row has the same
        counted = how_counted(self.attrs["count"], self.attrs["tokens"]) or ", each counting once"
        types = [f"{totals['types']:,} scored{counted}"]
        if totals["set_aside"]:
            types.append(f"{totals['set_aside']:,} set aside (no grammar parses them)")
        if totals["left_out"]:
            types.append(f"{totals['left_out']:,} left out (only some grammars parse them)")
        return (
            f"{outcome}, on {totals['type_share']:.1%} of the types and "
            f"{totals['token_share']:.1%} of the tokens of {self.attrs['corpus']}. "
            f"Types: {'; '.join(types)}."
        )


def _remarks(row: Any) -> Section:
    """What there is to say of one grammar, beside its scores."""
    remarks = [row.note] if row.note else []
    if not row.eliminated and hasattr(row, "discount"):
        remarks.append(f"In two stages, {describe_repetition(row.discount, row.concentration)}.")
    if not row.eliminated and not row.converged:
        remarks.append("Its fit has not converged.")
    if row.spread > TIE:
        remarks.append(f"A lead within its spread is a tie: {describe_spread(row.spread)}.")
    if row.failures:
        remarks.append(f"It fails on {len(row.failures):,} of the types, such as:")
    caption = f"{row.grammar}: {' '.join(remarks)}" if remarks else ""
    return Section(caption=caption, examples=row.failures[:_FAILURES_SHOWN])


def which_parse(grammars: list[Grammar], corpus: Corpus, common: bool) -> Flags:
    """Tell whether each grammar parses each type, as a matrix [grammar, type].

    If that leaves nothing to score, an error says why.
    """
    if not corpus.types:
        ledger = "".join(f"; {reason}: {count:,}" for reason, count in corpus.ledger.items())
        raise InputError(f"there are no sentences to score{ledger}", corpus.name)
    parsed = np.array([parses(grammar, corpus.sentences) for grammar in grammars])
    scorable = parsed.all(axis=0) if common else parsed.any(axis=0)
    if not scorable.any():
        first = corpus.sentences[0]
        (reason,) = why_not(grammars[parsed[:, 0].argmin()], [first])
        causes = [
            f"no sentence is parsed by {'all' if parsed.any() else 'any'} of the grammars.",
            f"Take '{' '.join(first)}': {reason}.",
            *mismatches(grammars, corpus.sentences),
        ]
        raise InputError(" ".join(causes), corpus.name)
    return parsed


def coverage(corpus: Corpus, scored: Corpus, count: str = "types") -> str:
    """Say in a few words which corpus was scored, how much of it, and how it was counted."""
    name = proper_name(corpus.name)
    counted = how_counted(count, scored.tokens)
    if scored.types == corpus.types:
        return f"{name}: all {corpus.types:,} types scored{counted}"
    types_lost = 1 - scored.types / corpus.types
    tokens_lost = 1 - scored.tokens / corpus.tokens
    return (
        f"{name}: {scored.types:,} of {corpus.types:,} types scored{counted}; "
        f"{types_lost:.1%} of types and {tokens_lost:.1%} of tokens not scored"
    )


def doubts(grammars: Sequence[Grammar], corpus: Corpus, scored: Corpus) -> list[str]:
    """List the reasons why a verdict on the scored sentences may mean less than it seems to."""
    reasons = mismatches(grammars, corpus.sentences)
    if scored.types < corpus.types / 2:
        reasons.append(
            f"Only {scored.types / corpus.types:.1%} of the types are scored, under half, "
            f"so the verdict says little about {corpus.name}. "
            "Check that the grammars were written for its language and its tags."
        )
    return reasons


def as_list(grammars: Grammars) -> list[GrammarLike | Fit]:
    """List the grammars, of which a single one may have been given bare."""
    if isinstance(grammars, str | os.PathLike | Grammar | Fit):
        return [grammars]
    return list(grammars)


def counts_among(sources: Iterable[object]) -> list[str]:
    """List the ways in which these fits and searches counted. A plain grammar has none."""
    counts = [getattr(source, "count", None) for source in sources]
    return sorted({count for count in counts if isinstance(count, str)})


def refuse_unless_types(count: str, what: str) -> None:
    """Stop an analysis that is defined on types from passing for one that counts otherwise."""
    check_count(count)
    if count != "types":
        raise InputError(
            f'{what} is defined on types, so it cannot be used when the count is "{count}". '
            "Count by types, or go without it"
        )


def _reuse(source: object, grammar: Grammar, corpus: Corpus, count: str) -> Grammar | Fit:
    """Return the source if it is already the fit that is wanted, and otherwise its grammar."""
    if not isinstance(source, Fit) or source.failures or source.count != count:
        return grammar
    same_name = source.initial.name == grammar.name
    same_sentences = source.corpus.sentences == corpus.sentences
    if count == "types":
        same_weights = bool((source.weights == 1).all())
    else:
        same_weights = source.corpus.counts == corpus.counts
    return source if same_name and same_sentences and same_weights else grammar


def _checked(comparison: Comparison, interval: bool, evidence: bool) -> pd.DataFrame:
    """For each grammar, the columns that the checks add to its row.

    An eliminated grammar is not checked: it wins no replicate, and its other values are missing.
    """
    from recursionlib import checks  # which are built on this file

    survivors = comparison.among(name for name, fit in comparison.fits.items() if not fit.failures)
    if not survivors.fits:
        raise InputError(
            "every grammar is eliminated, so nothing is left to check; compare on common sentences"
        )
    fits = survivors.fits.values()
    settings: dict[str, Any] = {"prior": comparison.prior, "seed": comparison.seed}
    priors = comparison.scores.set_index("grammar")["log_prior"]
    # The table's priors count the terminals of eliminated grammars too, and the checks' do not.
    prior_shift = priors[list(survivors.fits)] - pd.Series(survivors.log_priors())

    table = pd.DataFrame(index=priors.index)
    if interval:
        replicates = checks.bootstrap(fits, comparison.scored, **settings)
        table = table.join(checks.intervals(replicates + prior_shift, best=priors.index[0]))
        table["win_share"] = table["win_share"].fillna(0.0)
    if evidence:
        marginal = checks.evidence(fits, comparison.scored, **settings).set_index("grammar")
        table["evidence"] = marginal["estimate"]
        table = table.join(marginal[["standard_error", "bound"]])
        table["evidence_posterior"] = marginal["log_posterior"] + prior_shift
    return table


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=4)
