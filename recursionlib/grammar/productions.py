"""Rules, and what can be said of a plain list of them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from recursionlib.files import canonical


@dataclass(frozen=True, slots=True)
class Terminal:
    """A tag in the body of a rule. Non-terminals are plain strings, so the two may share a name."""

    tag: str

    def __str__(self) -> str:
        return self.tag


Symbol = str | Terminal


@dataclass(frozen=True)
class Rule:
    """`head -> body`. Two rules are equal when their heads and bodies are."""

    head: str
    body: tuple[Symbol, ...]
    weight: float | None = field(default=None, compare=False)
    roles: tuple[str, ...] = field(
        default=(), compare=False
    )  # for each item: "subject" in NP@subject

    def __post_init__(self) -> None:
        object.__setattr__(self, "body", tuple(self.body))
        object.__setattr__(self, "roles", self.roles or ("",) * len(self.body))

    def __str__(self) -> str:
        return f"{self.head} -> {' '.join(map(str, self.body))}"


def with_terminals(rules: Sequence[Rule]) -> list[Rule]:
    """The rules, with each string that heads none of them made a `Terminal`."""
    heads = {rule.head for rule in rules}

    def resolved(symbol: Symbol) -> Symbol:
        return Terminal(symbol) if isinstance(symbol, str) and symbol not in heads else symbol

    bodies = ((rule, tuple(map(resolved, rule.body))) for rule in rules)
    return [
        rule if body == rule.body else Rule(rule.head, body, rule.weight, rule.roles)
        for rule, body in bodies
    ]


def in_canonical_form(rule: Rule) -> Rule:
    """The rule, spelled so that symbols which look alike are alike."""
    if str(rule).isascii():
        return rule
    body = tuple(
        Terminal(canonical(s.tag)) if isinstance(s, Terminal) else canonical(s) for s in rule.body
    )
    return Rule(canonical(rule.head), body, rule.weight, rule.roles)


def by_head(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    groups: dict[str, list[Rule]] = {}
    for rule in rules:
        groups.setdefault(rule.head, []).append(rule)
    return groups


def tags_of(rules: Iterable[Rule]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(s.tag for rule in rules for s in rule.body if isinstance(s, Terminal))
    )


def probabilities_of(rules: Sequence[Rule]) -> tuple[float, ...]:
    """Each rule's weight, or an equal share where its head has no weights."""
    groups = by_head(rules)
    return tuple(
        1 / len(groups[rule.head]) if rule.weight is None else rule.weight for rule in rules
    )


def normalized(rules: Sequence[Rule]) -> list[Rule]:
    """The rules, with each head's weights made to sum to one."""
    totals = {head: sum(rule.weight or 0.0 for rule in own) for head, own in by_head(rules).items()}

    if huge := {head for head, total in totals.items() if total == math.inf}:
        # A power of two changes no ratio.
        return normalized(
            [replace(r, weight=(r.weight or 0.0) / 2**64) if r.head in huge else r for r in rules]
        )

    def scaled(rule: Rule) -> Rule:
        # Weights that already sum to one are kept to the last digit, so that saving and loading is exact.
        if rule.weight is None or math.isclose(totals[rule.head], 1, rel_tol=1e-14):
            return rule
        return Rule(rule.head, rule.body, rule.weight / totals[rule.head], rule.roles)

    return [scaled(rule) for rule in rules]


def first_fault(rules: list[Rule]) -> tuple[int, str] | None:
    """The index of the first rule that no grammar may have, and why."""
    heads = {rule.head for rule in rules}
    positive = {rule.head for rule in rules if rule.weight}
    weighted: dict[str, bool] = {}
    seen = set()
    for index, rule in enumerate(rules):
        key = rule.head, tuple(s if s in heads else (str(s),) for s in rule.body)
        if not rule.body:
            return (
                index,
                f"a rule for {rule.head} has an empty right-hand side, which is not supported",
            )
        if key in seen:
            return index, f"the rule {rule} is repeated"
        if weighted.setdefault(rule.head, rule.weight is not None) != (rule.weight is not None):
            return (
                index,
                f"some rules for {rule.head} have a weight and some do not; give all or none",
            )
        if rule.weight is not None and not 0 <= rule.weight < math.inf:
            return (
                index,
                f"the weight of {rule} is {rule.weight}; weights must be finite and not negative",
            )
        if rule.weight is not None and rule.head not in positive:
            return index, f"every rule for {rule.head} has weight zero"
        seen.add(key)
    return None
