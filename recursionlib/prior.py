"""The prior probability of a grammar: Equation 2 of the paper."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from recursionlib.errors import InputError, whole_number
from recursionlib.grammar.lookup import GrammarLike, load_grammar


@dataclass(frozen=True)
class Prior:
    """The settings that the paper leaves open.

    p: the parameter of the geometric distributions on 1, 2, 3, ...
    grid: rule probabilities are multiples of 1 / grid, zero included.
    vocabulary: V, if not the number of non-terminals plus the number of terminals.
    """

    p: float = 0.5
    grid: int = 100
    vocabulary: int | None = None

    def __post_init__(self) -> None:
        if not 0 < self.p < 1:
            raise InputError(f"the prior's p must lie between 0 and 1, not {self.p}")
        for name, value in [("grid", self.grid), ("vocabulary", self.vocabulary)]:
            if value is not None:
                whole_number(value, f"the prior's {name}", 1)

    def terms(self, grammar: GrammarLike, terminals: Iterable[str] = ()) -> dict[str, float]:
        """The log of each factor of Equation 2. `terminals` count in V along with the grammar's own."""
        grammar = load_grammar(grammar)
        if grammar.tie:
            return {
                **self.terms(grammar.tie.base, terminals),
                "bound": self._geometric([grammar.tie.depth + 1]),
            }
        counts = [len(grammar.rules_for(head)) for head in grammar.nonterminals]
        lengths = [len(rule.body) for rule in grammar.rules]
        vocabulary = self.vocabulary or len(counts) + len({*grammar.terminals, *terminals})
        return {
            "nonterminals": self._geometric([len(counts)]),
            "rule_counts": self._geometric(counts),
            "theta": -sum(math.log(math.comb(int(self.grid) + r - 1, r - 1)) for r in counts),
            "rule_lengths": self._geometric(lengths),
            "symbols": -sum(lengths) * math.log(vocabulary),
        }

    def _geometric(self, draws: list[int]) -> float:
        return len(draws) * math.log(self.p) + (sum(draws) - len(draws)) * math.log1p(-self.p)


def log_prior(
    grammar: GrammarLike, prior: Prior | None = None, terminals: Iterable[str] = ()
) -> float:
    """The natural log of p(G), for the grammar as written."""
    return sum((prior or Prior()).terms(grammar, terminals).values())
