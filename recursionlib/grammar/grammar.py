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
from recursionlib.grammar.graph import Cycle, children_of, components, shortest_cycles
from recursionlib.grammar.reading import read_rules
from recursionlib.grammar.rules import (
    Rule,
    Symbol,
    Terminal,
    by_head,
    first_fault,
    in_canonical_form,
    normalized,
    probabilities_of,
    tags_of,
    with_terminals,
    with_weight,
)
from recursionlib.grammar.writing import show_rules, write_rules
from recursionlib.tables import Markup, first_few, html_block, html_table

Sources = Mapping[str, frozenset[str]]  # for each copy of a non-terminal, what it descends from
_MOST_NAMED = 8  # recursive symbols that a note lists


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
        rules = with_terminals([in_canonical_form(rule) for rule in rules])
        if not rules:
            raise InputError("the grammar has no rules", name)
        if fault := first_fault(rules):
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
        sentences.append(_what_remains(recursive))
        return " ".join(sentences)

    def rules_for(self, head: str) -> tuple[Rule, ...]:
        """The rules that expand `head`, or an error if it is not a non-terminal."""
        head = canonical(head)
        if head not in self._by_head:
            known = ", ".join(self.nonterminals)
            raise InputError(f"{head} is not a non-terminal; there are {known}", self.name)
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
        children = children_of(rules)
        missing = set().union(*children.values()) - children.keys()
        if missing:
            raise InputError(f"the non-terminal {min(missing)} heads no rule", name)
        return Grammar(rules, str(grammar.start()), name)

    def to_nltk(self) -> Any:
        """An `nltk.PCFG`. NLTK must be installed."""
        try:
            from nltk import PCFG, Nonterminal, ProbabilisticProduction
        except ModuleNotFoundError as error:
            advice = (
                "to_nltk needs NLTK: run `pip install nltk`. "
                'to_text("nltk") writes its notation without it.'
            )
            raise ModuleNotFoundError(advice, name="nltk") from error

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
        text = show_rules(self.rules, self.start)
        if self.note:
            text += f"# {self.note}\n"
        return text

    def __repr__(self) -> str:
        return f"<Grammar {self._caption()}>"

    def _caption(self, summary: str = "") -> str:
        """A summary, which by default gives the grammar's size, and then the note."""
        if not summary:
            size = f"{len(self.rules)} rules, {len(self.nonterminals)} non-terminals"
            summary = f"{self.name}: {size}, start {self.start}"
        if self.note:
            return f"{summary}. {self.note}"
        return summary

    def _repr_html_(self, caption: str = "") -> str:
        rows = []
        for head, rules in self._by_head.items():
            expansions = "&ensp;| ".join(map(_html_expansion, rules))
            rows.append((f"{head} →", Markup(expansions)))
        return html_block(self._caption(caption), html_table(rows))


def _what_is_bounded(bound: Bound, still_nested: set[str]) -> str:
    symbol, depth, measure = bound
    if not measure:
        return f"{symbol} is not recursive, so nothing in it is bounded."
    if measure == "stacking" and symbol in still_nested:
        return f"The stacking of {symbol} is bounded at {depth}, but its nesting is not."
    return f"The {measure} of {symbol} is bounded at {depth}."


def _what_remains(recursive: list[str]) -> str:
    if not recursive:
        return "No recursion remains."
    return f"Recursion remains through {first_few(recursive, _MOST_NAMED)}."


def _rule_from_nltk(production: Any) -> Rule:
    """NLTK marks its symbols the other way round: there, a plain string is a terminal."""
    body: list[Symbol] = []
    for symbol in production.rhs():
        if isinstance(symbol, str):
            body.append(Terminal(symbol))
        else:
            body.append(str(symbol))
    weight = production.prob() if hasattr(production, "prob") else None
    return in_canonical_form(Rule(str(production.lhs()), tuple(body), weight))


def _html_expansion(rule: Rule) -> str:
    """The rule's body, with its terminals in italics, and then its weight."""
    parts = []
    for symbol in rule.body:
        if isinstance(symbol, Terminal):
            parts.append(f"<i>{escape(symbol.tag)}</i>")
        else:
            parts.append(escape(symbol))
    if rule.weight is not None:
        parts.append(f'<small style="opacity:.6">{rule.weight:.3f}</small>')
    return "&nbsp;".join(parts)
