"""What `search` returns, and how it shows itself."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from recursionlib.corpus import Corpus
from recursionlib.grammar import Grammar
from recursionlib.inference.describing import describe
from recursionlib.inference.explaining import titled_table
from recursionlib.tables import counted, html_block, html_frame


@dataclass(frozen=True, repr=False, eq=False)
class Search:
    """The best grammar found, and how the search got there."""

    grammar: Grammar
    log_prior: float
    log_likelihood: float
    corpus: Corpus  # what was scored; its ledger has the rest
    coverage: str
    climbs: pd.DataFrame  # a row for each independent climb, the best first
    trace: pd.DataFrame  # a row for each move that a climb kept
    interrupted: bool
    count: str = "types"  # or "tokens": what the likelihood counts

    @property
    def log_posterior(self) -> float:
        return self.log_prior + self.log_likelihood

    @property
    def moves(self) -> pd.DataFrame:
        """The moves that led to the best grammar, those that gained most first.

        Symbols are named as they were.
        """
        steps = self.trace[self.trace["climb"] == self.climbs["climb"].iloc[0]].reset_index(
            drop=True
        )
        steps = steps.loc[: steps["log_posterior"].idxmax()]
        steps = steps.loc[steps.index[steps["move"] == "begin"][-1] + 1 :]
        ranked: pd.DataFrame = steps.loc[steps["gain"] > 0.05, ["move", "gain", "candidate"]]
        return ranked.sort_values("gain", ascending=False, kind="stable", ignore_index=True)

    @cached_property
    def symbols(self) -> pd.DataFrame:
        return describe(self.grammar, self.corpus)

    def __repr__(self) -> str:
        scores = self.climbs["log_posterior"]
        spread = (
            f" The {len(scores)} climbs ended "
            f"within {scores.max() - scores.min():,.1f} nats of each other."
        )
        subject = "Interrupted. The best so far" if self.interrupted else "The best grammar found"
        return (
            f"{subject} has "
            f"{counted(len(self.grammar.rules), 'rule')}, "
            f"{counted(len(self.grammar.nonterminals), 'non-terminal')} "
            "and log posterior "
            f"{self.log_posterior:,.1f} ({self.coverage}).{spread if len(scores) > 1 else ''}"
        )

    def _repr_html_(self) -> str:
        from recursionlib.plots.grammars import trace
        from recursionlib.plots.images import embedded

        moves = titled_table(
            "The moves that gained most, with symbols as they were named at the time", self.moves
        )
        return html_block(repr(self), html_frame(self.symbols), embedded(trace(self)), moves)
