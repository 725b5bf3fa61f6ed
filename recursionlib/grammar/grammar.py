"""Context-free grammars, with or without rule probabilities."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

from recursionlib.grammar.graph import Cycle, components, shortest_cycles
from recursionlib.grammar.reading import read_rules
from recursionlib.grammar.rules import (
    Rule,
    Symbol,
    Terminal,
    by_head,
    faults,
    normalized,
    probabilities_of,
    resolved,
    tags_of,
    with_weight,
)
from recursionlib.grammar.writing import show_rules, write_rules
from recursionlib.plumbing.display import Section, as_html
from recursionlib.plumbing.errors import InputError, InputWarning, did_you_mean
from recursionlib.plumbing.files import StrPath, canonical, write_text
from recursionlib.plumbing.prose import first_few

Sources = Mapping[str, frozenset[str]]  # for each copy of a non-terminal, what it descends from


class Bound(NamedTuple):
    """A limit on depth that was applied to one symbol."""

    symbol: str
    depth: int
    measure: str  # "stacking" or "nesting"; empty if the symbol was not recursive


class Tie(NamedTuple):
    """How an unrolled grammar shares the probabilities of the one that it came from."""

    base: Grammar
    depth: int
    origins: tuple[int, ...]  # for each rule, the index of the base rule that it copies


class Grammar:
    """An immutable grammar without empty rules.

    A string in a body that heads no rule is taken as a terminal. Weights are normalized for each
    head. In a derived grammar, `sources` has for each copy of a non-terminal the symbols that it
    descends from, and `bounds` has the limits on depth that were applied.
    """

    def __init__(
        self,
        rules: Iterable[Rule],
        start: str | None = None,
        name: str = "grammar",
        tie: Tie | None = None,
        sources: Sources | None = None,
        bounds: tuple[Bound, ...] = (),
    ) -> None:
        rules = list(rules)
        if not rules or not isinstance(rules[0], Rule):
            raise InputError(
                "Grammar takes a list of one or more Rule objects; "
                'for rules in a string, write Grammar.from_text("S -> a")'
            )
        rules = list(resolved(rules))
        for fault in faults(rules):
            raise InputError(fault.cause, name)
        self.name = name
        self.tie = tie
        self.bounds = bounds
        self.rules = tuple(normalized(rules))
        self._by_head = by_head(self.rules)
        self.start = canonical(start or rules[0].head)
        self.nonterminals = tuple(self._by_head)
        self.sources = {
            head: symbols for head, symbols in (sources or {}).items() if head in self._by_head
        }
        if self.start not in self._by_head:
            raise InputError(f"the start symbol {self.start} heads no rule", name)

    @cached_property
    def terminals(self) -> tuple[str, ...]:
        return tags_of(self.rules)

    @cached_property
    def probabilities(self) -> tuple[float, ...]:
        """One for each rule: its weight, or an equal share where its head has no weights."""
        return probabilities_of(self.rules)

    @cached_property
    def note(self) -> str:
        """For a depth-limited grammar, this says what is bounded and which recursion remains."""
        if not self.bounds:
            return ""
        component = components(self.rules)
        recursive = [head for head in self.nonterminals if component[head]]
        still_nested = {symbol for head in recursive for symbol in self.stands_for(head)}
        sentences = [_what_is_bounded(bound, still_nested) for bound in self.bounds]
        if recursive:
            return " ".join([*sentences, f"Recursion remains through {first_few(recursive, 8)}."])
        return " ".join([*sentences, "No recursion remains."])

    def rules_for(self, head: str) -> tuple[Rule, ...]:
        """The rules that expand `head`, or an error if it is not a non-terminal."""
        head = canonical(head)
        if head not in self._by_head:
            cause = f"{head} is not a non-terminal; there are {first_few(self.nonterminals, 40)}."
            raise InputError(cause + did_you_mean(head, self.nonterminals), self.name)
        return tuple(self._by_head[head])

    def stands_for(self, symbol: str) -> frozenset[str]:
        """The non-terminal, and those that it is a copy of."""
        return self.sources.get(symbol, frozenset()) | {symbol}

    def with_weights(self, weights: Iterable[float]) -> Grammar:
        """The same rules with these weights, in the order of `rules`."""
        pairs = zip(self.rules, weights, strict=True)
        rules = [with_weight(rule, float(weight)) for rule, weight in pairs]
        return Grammar(rules, self.start, self.name, self.tie, self.sources, self.bounds)

    def named(self, name: str) -> Grammar:
        """The same grammar under another name."""
        renamed = copy(self)
        renamed.name = name
        return renamed

    def cycles(self) -> list[Cycle]:
        """The shortest cycle through each recursive rule, with its kind."""
        return shortest_cycles(self.rules)

    @staticmethod
    def from_text(text: str, name: str = "grammar") -> Grammar:
        """Read rules in the paper's notation, NLTK's or Johnson's."""
        rules, start = read_rules(text, source=name)
        return Grammar(rules, start, name)

    def to_text(self, notation: str = "paper") -> str:
        """The text in notation "paper", "nltk" or "johnson", or an error if it cannot read back."""
        return write_rules(self.rules, self.start, notation, source=self.name)

    def save(self, path: StrPath, notation: str = "paper") -> None:
        """Write the grammar to a file that `load_grammar` reads."""
        if self.tie:
            message = f"a file cannot record that {self.name} is tied; it reads back untied"
            warnings.warn(message, InputWarning, stacklevel=2)
        write_text(path, self.to_text(notation))

    @staticmethod
    def from_nltk(grammar: Any, name: str = "grammar") -> Grammar:
        """Convert an `nltk.CFG` or `nltk.PCFG`."""
        rules = [_rule_from_nltk(production) for production in grammar.productions()]
        used = {symbol for rule in rules for symbol in rule.body if isinstance(symbol, str)}
        if missing := used - {rule.head for rule in rules}:
            raise InputError(f"the non-terminal {min(missing)} heads no rule", name)
        return Grammar(rules, str(grammar.start()), name)

    def to_nltk(self) -> Any:
        """An `nltk.PCFG`. NLTK must be installed."""
        try:
            from nltk import PCFG, Nonterminal, ProbabilisticProduction
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError("to_nltk needs NLTK: run `pip install nltk`") from error

        def convert(symbol: Symbol) -> Any:
            return symbol.tag if isinstance(symbol, Terminal) else Nonterminal(symbol)

        productions = []
        for rule, probability in zip(self.rules, self.probabilities, strict=True):
            body = [convert(symbol) for symbol in rule.body]
            productions.append(ProbabilisticProduction(convert(rule.head), body, prob=probability))
        return PCFG(Nonterminal(self.start), productions)

    def __eq__(self, other: object) -> bool:
        """The same start symbol and rules, whatever their order, weights and name."""
        if not isinstance(other, Grammar):
            return False
        return self.start == other.start and set(self.rules) == set(other.rules)

    def __hash__(self) -> int:
        return hash((self.start, frozenset(self.rules)))

    def __str__(self) -> str:
        comment = f"# {self.note}\n" if self.note else ""
        return show_rules(self.rules, self.start) + comment

    def __repr__(self) -> str:
        return f"<Grammar {self._caption()}>"

    def _caption(self, summary: str = "") -> str:
        """A summary, which by default gives the grammar's size, and then the note."""
        size = f"{len(self.rules)} rules, {len(self.nonterminals)} non-terminals"
        summary = summary or f"{self.name}: {size}, start {self.start}"
        return f"{summary}. {self.note}" if self.note else summary

    def section(self, summary: str = "") -> Section:
        """The rules as a table, with a row for each head."""
        rows = [
            {"Head": f"{head} →", "Expansions": " | ".join(map(_expansion, rules))}
            for head, rules in self._by_head.items()
        ]
        return Section(caption=self._caption(summary), rows=rows)

    def _repr_html_(self) -> str:
        return as_html([self.section()])


def _what_is_bounded(bound: Bound, still_nested: set[str]) -> str:
    symbol, depth, measure = bound
    if not measure:
        return f"{symbol} is not recursive, so nothing in it is bounded."
    if measure == "stacking" and symbol in still_nested:
        return f"The stacking of {symbol} is bounded at {depth}, but its nesting is not."
    return f"The {measure} of {symbol} is bounded at {depth}."


def _rule_from_nltk(production: Any) -> Rule:
    """NLTK marks its symbols the other way round: there, a plain string is a terminal."""
    body = [Terminal(item) if isinstance(item, str) else str(item) for item in production.rhs()]
    weight = production.prob() if hasattr(production, "prob") else None
    return Rule(str(production.lhs()), tuple(body), weight)


def _expansion(rule: Rule) -> str:
    body = " ".join(map(str, rule.body))
    return body if rule.weight is None else f"{body} [{rule.weight:.3f}]"
