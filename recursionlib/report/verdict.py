"""All that the report on a user's corpus and grammars shows."""

import pickle
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from recursionlib.comparison import Contest, contest, score
from recursionlib.corpus import Corpus, Sentence, load_corpus
from recursionlib.corpus.loading import CorpusLike
from recursionlib.errors import InputWarning
from recursionlib.exploring import Explanation, explain_fits, sentence_table
from recursionlib.fitting import Fit, fit
from recursionlib.loading import GrammarLike
from recursionlib.prior import Prior, shared_terminals


@dataclass(frozen=True)
class Verdict:
    corpus: Corpus  # as read
    field: Contest
    fits: dict[str, Fit]
    prior: Prior

    @cached_property
    def failures(self) -> dict[str, list[Sentence]]:
        return {name: self.field.failed_by(fitted) for name, fitted in self.fits.items()}

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The table that `compare` gives, with each grammar's failures in one cell."""
        table = pd.DataFrame(score(self.fits, self.prior))
        failures = [" | ".join(map(" ".join, self.failures[name])) for name in table["grammar"]]
        return table.assign(set_aside=self.field.set_aside.types, left_out=self.field.left_out.types, failures=failures)

    @cached_property
    def sentences(self) -> pd.DataFrame:
        """What became of each type, and its log probability under each grammar that survives."""
        status = dict.fromkeys(self.field.set_aside, "set aside") | dict.fromkeys(self.field.left_out, "left out")
        failed = {name: set(failures) for name, failures in self.failures.items()}
        columns: dict[str, object] = {
            "status": [status.get(s, "scored") for s in self.corpus],
            "failed_by": [" | ".join(name for name in failed if s in failed[name]) for s in self.corpus],
        }
        for name, fitted in self.fits.items():
            if not fitted.failures:
                scores = dict(zip(fitted.corpus, fitted.log_probabilities, strict=True))
                columns[f"log_probability {name}"] = [scores.get(s) for s in self.corpus]
        return sentence_table(self.corpus, self.corpus, columns)

    def explanation(self, first: str, second: str) -> Explanation:
        """Its parts add up to the two grammars' distance in `scores`."""
        return explain_fits(self.fits[first], self.fits[second], self.prior, shared_terminals(self.field.grammars))


def judge(
    corpus: CorpusLike,
    grammars: Iterable[GrammarLike],
    common: bool,
    prior: Prior,
    restarts: int,
    seed: int,
    loaded: str = "",
) -> Verdict:
    """`loaded` is the file in which `build_report` hands over a corpus and grammars, in place of these."""
    if loaded:
        corpus, grammars = pickle.loads(Path(loaded).read_bytes())
    corpus = load_corpus(corpus)
    field = contest(grammars, corpus, common)
    if notices := field.notices():
        warnings.warn(" ".join(notices), InputWarning, stacklevel=1)
    fits = {g.name: fit(g, field.corpus, restarts=restarts, seed=seed) for g in field.grammars}
    return Verdict(corpus, field, fits, prior)
