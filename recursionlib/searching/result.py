"""What `search` returns, and how it shows itself."""

from dataclasses import dataclass
from functools import cached_property
from html import escape

import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.grammar import Grammar
from recursionlib.grammar.tree import Tree
from recursionlib.inference.describing import symbol_table, telling_examples
from recursionlib.inference.parsing import best_parses
from recursionlib.searching import judging, showing
from recursionlib.tables import counted, html_block

_LEAST_GAIN = 0.05  # in nats, of a move that is worth listing


@dataclass(frozen=True, repr=False, eq=False)
class Search:
    """The best grammar found, what it is like, and how the search got there.

    `repr` gives the score, and `str` the whole account. Whatever needs a parse waits until asked.
    """

    grammar: Grammar
    log_prior: float
    log_likelihood: float
    corpus: Corpus  # what was scored; its ledger has the rest
    coverage: str
    climbs: pd.DataFrame  # a row for each independent climb, the best first
    trace: pd.DataFrame  # a row for each move that a climb kept
    interrupted: bool
    count: str = "types"  # or "tokens": what the likelihood counts
    kept_start: bool = False  # nothing beat the start, so the grammar is its rules that are used

    @property
    def log_posterior(self) -> float:
        return self.log_prior + self.log_likelihood

    @property
    def moves(self) -> pd.DataFrame:
        """The moves that led to the best grammar, those that gained most first.

        Symbols are named as they were.
        """
        best_climb = self.climbs["climb"].iloc[0]
        steps = self.trace[self.trace["climb"] == best_climb].reset_index(drop=True)
        steps = steps.loc[: steps["log_posterior"].idxmax()]
        last_beginning = steps.index[steps["move"] == "begin"][-1]
        steps = steps.loc[last_beginning + 1 :]
        if self.kept_start:
            steps = steps.iloc[:0]
        gains: pd.DataFrame = steps.loc[steps["gain"] > _LEAST_GAIN, ["move", "gain", "candidate"]]
        return gains.sort_values("gain", ascending=False, kind="stable", ignore_index=True)

    @cached_property
    def symbols(self) -> pd.DataFrame:
        """The table of `describe`, with a column of `examples` that are chosen to differ."""
        table = symbol_table(self.grammar, self._parses.values())
        table["examples"] = [
            showing.examples_as_text(self._examples[symbol]) for symbol in table["symbol"]
        ]
        return table

    @cached_property
    def recursion(self) -> pd.DataFrame:
        """Which `symbol` recurs on which `side`, in the best parses of how many sentences."""
        return judging.recursion_table(self.grammar, self.corpus, self._recurrences)

    @property
    def shuffled(self) -> float:
        """The share of shuffled sentences that parse, or NaN if every shuffle is in the corpus."""
        return self._shuffles.share

    @cached_property
    def _parses(self) -> dict[Sentence, Tree]:
        return best_parses(self.grammar, self.corpus)

    @cached_property
    def _examples(self) -> showing.Examples:
        return telling_examples(self.grammar, self.corpus, self._parses)

    @cached_property
    def _recurrences(self) -> list[judging.Recurrence]:
        return judging.recurrences(self._parses)

    @cached_property
    def _shuffles(self) -> judging.Shuffles:
        return judging.try_shuffles(self.grammar, self.corpus)

    def _verdicts(self) -> list[str]:
        return [
            showing.recursion_verdict(self.recursion, self._recurrences, self.corpus),
            showing.shuffle_verdict(self._shuffles),
        ]

    def _spread(self) -> str:
        """Say how far apart the climbs were, if there were several."""
        scores = self.climbs["log_posterior"]
        if len(scores) == 1 or self.kept_start:
            return ""
        verb = "were stopped" if self.interrupted else "ended"
        gap = scores.max() - scores.min()
        return f" The {len(scores)} climbs {verb} within {gap:,.1f} nats of each other."

    def __repr__(self) -> str:
        subject = "The best so far" if self.interrupted else "The best grammar found"
        if self.kept_start:
            subject = "Nothing beat the start. Without any rules that go unused, it"
        if self.interrupted:
            subject = f"Interrupted. {subject}"
        rules = counted(len(self.grammar.rules), "rule")
        symbols = counted(len(self.grammar.nonterminals), "non-terminal")
        data = "each type once"
        if self.count == "tokens":
            data = counted(self.corpus.tokens, "token")
        return (
            f"{subject} has {rules}, {symbols} and log posterior {self.log_posterior:,.1f}, "
            f"counting {data} ({self.coverage}).{self._spread()}"
        )

    def __str__(self) -> str:
        # The verdicts come last, where a terminal leaves them in view.
        parts = [
            repr(self),
            showing.rules_as_text(self.grammar, self._examples),
            showing.recursion_as_text(self.recursion),
            "\n".join(self._verdicts()),
        ]
        return "\n\n".join(part for part in parts if part)

    def _repr_html_(self) -> str:
        from recursionlib.plots.grammars import trace
        from recursionlib.plots.images import embedded

        return html_block(
            repr(self),
            *(f"<p>{escape(verdict)}</p>" for verdict in self._verdicts()),
            showing.rules_as_html(self.grammar, self._examples),
            showing.recursion_as_html(self.recursion),
            f"<p>How the search climbed.</p>{embedded(trace(self))}",
        )
