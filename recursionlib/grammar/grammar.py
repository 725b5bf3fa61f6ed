"""Context-free grammars, with or without rule probabilities."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from html import escape
from typing import Any, NamedTuple

from recursionlib.errors import InputError, InputWarning
from recursionlib.files import StrPath, canonical, write_text
from recursionlib.grammar.bounds import Bound, describe
from recursionlib.grammar.cycles import Cycle, shortest_cycles
from recursionlib.grammar.notation import read_rules
from recursionlib.grammar.productions import (
    Rule,
    Terminal,
    by_head,
    first_fault,
    in_canonical_form,
    normalized,
    probabilities_of,
    tags_of,
    with_terminals,
)
from recursionlib.grammar.writing import show_rules, write_rules
from recursionlib.tables import Markup, html_block, html_table

Sources = Mapping[str, frozenset[str]]


class Tie(NamedTuple):
    """How an unrolled grammar shares the probabilities of the one that it came from."""

    base: Grammar
    depth: int
    origins: tuple[int, ...]  # for each rule, the index of the base rule that it copies


class Grammar:
    """An immutable grammar without empty rules.

    A string in a body that heads no rule is taken as a terminal. Weights are normalized for each head.
    In a derived grammar, `sources` has for each copy of a non-terminal the symbols that it descends from, and
    `bounds` has the limits on depth that were applied.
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
        rules = list(map(in_canonical_form, rules))
        if not rules:
            raise InputError("the grammar has no rules", name)
        if fault := first_fault(rules):
            raise InputError(fault[1], name)
        self.name = name
        self.tie = tie
        self.bounds = bounds
        self.rules = tuple(normalized(with_terminals(rules)))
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
        """If the grammar is depth-limited: whether stacking or nesting is bounded, and which recursion remains."""
        return describe(self.bounds, self.rules, self.stands_for) if self.bounds else ""

    def rules_for(self, head: str) -> tuple[Rule, ...]:
        head = canonical(head)
        if head not in self._by_head:
            raise InputError(
                f"{head} is not a non-terminal; there are {', '.join(self.nonterminals)}", self.name
            )
        return tuple(self._by_head[head])

    def stands_for(self, symbol: str) -> frozenset[str]:
        """The non-terminal, and those that it is a copy of."""
        return self.sources.get(symbol, frozenset()) | {symbol}

    def with_weights(self, weights: Iterable[float]) -> Grammar:
        """The same rules with these weights, in the order of `rules`."""
        rules = (
            Rule(rule.head, rule.body, float(w), rule.roles)
            for rule, w in zip(self.rules, weights, strict=True)
        )
        return Grammar(rules, self.start, self.name, self.tie, self.sources, self.bounds)

    def named(self, name: str) -> Grammar:
        renamed = copy(self)
        renamed.name = name
        return renamed

    def cycles(self) -> list[Cycle]:
        """The shortest cycle through each recursive rule, with its kind. Empty if nothing is recursive."""
        return shortest_cycles(self.rules)

    @staticmethod
    def from_text(text: str, name: str = "grammar") -> Grammar:
        """Read rules in the paper's notation, NLTK's or Johnson's."""
        return Grammar(*read_rules(text, source=name), name)

    def to_text(self, notation: str = "paper") -> str:
        """The grammar in the notation "paper", "nltk" or "johnson", or an error if that would not read back."""
        return write_rules(self.rules, self.start, notation, source=self.name)

    def save(self, path: StrPath, notation: str = "paper") -> None:
        if self.tie:
            warnings.warn(
                f"a file cannot record that {self.name} is tied; it reads back untied",
                InputWarning,
                2,
            )
        write_text(path, self.to_text(notation))

    @staticmethod
    def from_nltk(grammar: Any, name: str = "grammar") -> Grammar:
        """Convert an `nltk.CFG` or `nltk.PCFG`."""
        rules = [
            Rule(
                str(production.lhs()),
                tuple(Terminal(s) if isinstance(s, str) else str(s) for s in production.rhs()),
                production.prob() if hasattr(production, "prob") else None,
            )
            for production in grammar.productions()
        ]
        rules = list(map(in_canonical_form, rules))
        if missing := {s for r in rules for s in r.body if isinstance(s, str)} - {
            r.head for r in rules
        }:
            raise InputError(f"the non-terminal {min(missing)} heads no rule", name)
        return Grammar(rules, str(grammar.start()), name)

    def to_nltk(self) -> Any:
        """An `nltk.PCFG`. NLTK must be installed."""
        try:
            from nltk import PCFG, Nonterminal, ProbabilisticProduction
        except ModuleNotFoundError as error:
            advice = 'to_nltk needs NLTK: run `pip install nltk`. to_text("nltk") writes its notation without it.'
            raise ModuleNotFoundError(advice, name="nltk") from error

        productions = [
            ProbabilisticProduction(
                Nonterminal(rule.head),
                [s.tag if isinstance(s, Terminal) else Nonterminal(s) for s in rule.body],
                prob=probability,
            )
            for rule, probability in zip(self.rules, self.probabilities, strict=True)
        ]
        return PCFG(Nonterminal(self.start), productions)

    def __eq__(self, other: object) -> bool:
        """The same start symbol and rules, whatever their order, weights and name."""
        return isinstance(other, Grammar) and (self.start, set(self.rules)) == (
            other.start,
            set(other.rules),
        )

    def __hash__(self) -> int:
        return hash((self.start, frozenset(self.rules)))

    def __str__(self) -> str:
        return show_rules(self.rules, self.start) + (self.note and f"# {self.note}\n")

    def __repr__(self) -> str:
        return f"<Grammar {self._caption()}{self.note and '. '}{self.note}>"

    def _caption(self) -> str:
        return f"{self.name}: {len(self.rules)} rules, {len(self.nonterminals)} non-terminals, start {self.start}"

    def _repr_html_(self, caption: str = "") -> str:
        def expansion(rule: Rule) -> str:
            items = (
                f"<i>{escape(s.tag)}</i>" if isinstance(s, Terminal) else escape(s)
                for s in rule.body
            )
            weight = (
                ""
                if rule.weight is None
                else f'&nbsp;<small style="opacity:.6">{rule.weight:.3f}</small>'
            )
            return "&nbsp;".join(items) + weight

        rows = [
            (f"{head} →", Markup("&ensp;| ".join(map(expansion, rules))))
            for head, rules in self._by_head.items()
        ]
        return html_block(
            (caption or self._caption()) + (self.note and f". {self.note}"), html_table(rows)
        )
