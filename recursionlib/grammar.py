"""Context-free grammars, with or without rule probabilities."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from recursionlib.errors import InputError, InputWarning
from recursionlib.files import StrPath, write_text

if TYPE_CHECKING:
    from recursionlib.cycles import Cycle


@dataclass(frozen=True, slots=True)
class Terminal:
    """A tag in the body of a rule. Non-terminals are plain strings, so the two may share a name."""

    tag: str

    def __str__(self) -> str:
        return self.tag


Symbol = str | Terminal
Sources = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Rule:
    """`head -> body`. Two rules are equal when their heads and bodies are."""

    head: str
    body: tuple[Symbol, ...]
    weight: float | None = field(default=None, compare=False)
    roles: tuple[str, ...] = field(default=(), compare=False)  # for each item: "subject" in NP@subject

    def __post_init__(self) -> None:
        object.__setattr__(self, "body", tuple(self.body))
        object.__setattr__(self, "roles", self.roles or ("",) * len(self.body))

    def __str__(self) -> str:
        return f"{self.head} -> {' '.join(map(str, self.body))}"


class Tie(NamedTuple):
    """How an unrolled grammar shares the probabilities of the one that it came from."""

    base: Grammar
    depth: int
    origins: tuple[int, ...]  # for each rule, the index of the base rule that it copies


class Grammar:
    """An immutable grammar without empty rules.

    A string in a body that heads no rule is taken as a terminal. Weights are normalized for each head.
    In a derived grammar, `sources` has for each copy of a non-terminal the symbols that it descends from.
    """

    def __init__(
        self,
        rules: Iterable[Rule],
        start: str | None = None,
        name: str = "grammar",
        tie: Tie | None = None,
        sources: Sources | None = None,
    ) -> None:
        rules = list(rules)
        if not rules:
            raise InputError("the grammar has no rules", name)
        if fault := first_fault(rules):
            raise InputError(fault[1], name)
        totals: dict[str, float] = {}
        for rule in rules:
            totals[rule.head] = totals.get(rule.head, 0.0) + (rule.weight or 0.0)
        # Weights that already sum to one are kept to the last digit, so that saving and loading is exact.
        totals = {head: 1.0 if math.isclose(total, 1, rel_tol=1e-14) else total for head, total in totals.items()}
        self.name = name
        self.tie = tie
        self.start = start or rules[0].head
        self.nonterminals = tuple(totals)
        self.sources = {copy: symbols for copy, symbols in (sources or {}).items() if copy in totals}
        self.rules = tuple(
            Rule(
                rule.head,
                tuple(Terminal(s) if isinstance(s, str) and s not in totals else s for s in rule.body),
                None if rule.weight is None else rule.weight / totals[rule.head],
                rule.roles,
            )
            for rule in rules
        )
        if self.start not in totals:
            raise InputError(f"the start symbol {self.start} heads no rule", name)

    @cached_property
    def terminals(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(s.tag for rule in self.rules for s in rule.body if isinstance(s, Terminal)))

    @cached_property
    def probabilities(self) -> tuple[float, ...]:
        """One for each rule: its weight, or an equal share where its head has no weights."""
        return tuple(1 / len(self._by_head[r.head]) if r.weight is None else r.weight for r in self.rules)

    @cached_property
    def _by_head(self) -> dict[str, list[Rule]]:
        groups: dict[str, list[Rule]] = {}
        for rule in self.rules:
            groups.setdefault(rule.head, []).append(rule)
        return groups

    def rules_for(self, head: str) -> tuple[Rule, ...]:
        if head not in self._by_head:
            raise InputError(f"{head} is not a non-terminal; there are {', '.join(self.nonterminals)}", self.name)
        return tuple(self._by_head[head])

    def _stands_for(self, symbol: str) -> frozenset[str]:
        return self.sources.get(symbol, frozenset()) | {symbol}

    def with_weights(self, weights: Iterable[float]) -> Grammar:
        """The same rules with these weights, in the order of `rules`."""
        rules = (replace(rule, weight=float(w)) for rule, w in zip(self.rules, weights, strict=True))
        return Grammar(rules, self.start, self.name, self.tie, self.sources)

    def named(self, name: str) -> Grammar:
        return Grammar(self.rules, self.start, name, self.tie, self.sources)

    def cycles(self) -> list[Cycle]:
        """The shortest cycle through each recursive rule, with its kind. Empty if nothing is recursive."""
        from recursionlib.cycles import shortest_cycles

        return shortest_cycles(self.rules)

    @staticmethod
    def from_text(text: str, name: str = "grammar") -> Grammar:
        """Read rules in the paper's notation, NLTK's or Johnson's."""
        from recursionlib.notation import read

        return read(text, name, source=name)

    def to_text(self, notation: str = "paper") -> str:
        """The grammar in the notation "paper", "nltk" or "johnson"."""
        from recursionlib.notation import write

        return write(self, notation)

    def save(self, path: StrPath, notation: str = "paper") -> None:
        if self.tie:
            warnings.warn(f"a file cannot record that {self.name} is tied; it reads back untied", InputWarning, 2)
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
        if missing := {s for r in rules for s in r.body if isinstance(s, str)} - {r.head for r in rules}:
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
        return isinstance(other, Grammar) and (self.start, set(self.rules)) == (other.start, set(other.rules))

    def __hash__(self) -> int:
        return hash((self.start, frozenset(self.rules)))

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Grammar {self._caption()}>"

    def _caption(self) -> str:
        return f"{self.name}: {len(self.rules)} rules, {len(self.nonterminals)} non-terminals, start {self.start}"

    def _repr_html_(self, caption: str = "") -> str:
        def expansion(rule: Rule) -> str:
            items = (f"<i>{escape(s.tag)}</i>" if isinstance(s, Terminal) else escape(s) for s in rule.body)
            weight = "" if rule.weight is None else f'&nbsp;<small style="opacity:.6">{rule.weight:.3f}</small>'
            return "&nbsp;".join(items) + weight

        rows = "".join(
            f'<tr><th>{escape(head)}&nbsp;→</th><td style="text-align:left">'
            f"{'&ensp;|&ensp;'.join(map(expansion, rules))}</td></tr>"
            for head, rules in self._by_head.items()
        )
        table = f'<table style="margin-left:0">{rows}</table>'
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(caption or self._caption())}</p>{table}</div>'


def first_fault(rules: list[Rule]) -> tuple[int, str] | None:
    """The index of the first rule that no grammar may have, and why."""
    heads = {rule.head for rule in rules}
    positive = {rule.head for rule in rules if rule.weight}
    weighted: dict[str, bool] = {}
    seen = set()
    for index, rule in enumerate(rules):
        key = rule.head, tuple(s if s in heads else (str(s),) for s in rule.body)
        if not rule.body:
            return index, f"a rule for {rule.head} has an empty right-hand side, which is not supported"
        if key in seen:
            return index, f"the rule {rule} is repeated"
        if weighted.setdefault(rule.head, rule.weight is not None) != (rule.weight is not None):
            return index, f"some rules for {rule.head} have a weight and some do not; give all or none"
        if rule.weight is not None and not 0 <= rule.weight < math.inf:
            return index, f"the weight of {rule} is {rule.weight}; weights must be finite and not negative"
        if rule.weight is not None and rule.head not in positive:
            return index, f"every rule for {rule.head} has weight zero"
        seen.add(key)
    return None
