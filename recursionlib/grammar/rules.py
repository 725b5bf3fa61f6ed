"""Rules, and what can be said of a plain list of them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from recursionlib.errors import LimitError
from recursionlib.files import canonical

MAX_GROWTH = 50_000  # rules that optional elements, or one step of a transformation, may add
_SHRINK = 2**64  # divides weights whose sum would overflow; a power of two changes no ratio


@dataclass(frozen=True, slots=True)
class Terminal:
    """A tag in the body of a rule. Non-terminals are plain strings, so the two may share a name."""

    tag: str

    def __str__(self) -> str:
        return self.tag


Symbol = str | Terminal


@dataclass(frozen=True)
class Rule:
    """`head -> body`. Two rules are equal when their heads and bodies are.

    `roles` has a string for each symbol of the body: "subject" for NP@subject, and "" for NP.
    """

    head: str
    body: tuple[Symbol, ...]
    weight: float | None = field(default=None, compare=False)
    roles: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "body", tuple(self.body))
        if not self.roles:
            object.__setattr__(self, "roles", ("",) * len(self.body))

    def __str__(self) -> str:
        return f"{self.head} -> {' '.join(map(str, self.body))}"


class Fault(NamedTuple):
    """What is wrong, or may be, at one place in a list of rules."""

    rule_index: int
    cause: str


def with_terminals(rules: Sequence[Rule]) -> list[Rule]:
    """The rules, with each string that heads none of them made a `Terminal`."""
    heads = {rule.head for rule in rules}

    def resolve(symbol: Symbol) -> Symbol:
        if isinstance(symbol, str) and symbol not in heads:
            return Terminal(symbol)
        return symbol

    resolved = []
    for rule in rules:
        body = tuple(map(resolve, rule.body))
        if body != rule.body:
            rule = Rule(rule.head, body, rule.weight, rule.roles)
        resolved.append(rule)
    return resolved


def in_canonical_form(rule: Rule) -> Rule:
    """The rule, spelled so that symbols which look alike are alike."""
    if str(rule).isascii():
        return rule
    body: list[Symbol] = []
    for symbol in rule.body:
        if isinstance(symbol, Terminal):
            body.append(Terminal(canonical(symbol.tag)))
        else:
            body.append(canonical(symbol))
    return Rule(canonical(rule.head), tuple(body), rule.weight, rule.roles)


def with_weight(rule: Rule, weight: float | None) -> Rule:
    return Rule(rule.head, rule.body, weight, rule.roles)


def by_head(rules: Iterable[Rule]) -> dict[str, list[Rule]]:
    """Each head's rules, with the heads in the order of their first rules."""
    groups: dict[str, list[Rule]] = {}
    for rule in rules:
        groups.setdefault(rule.head, []).append(rule)
    return groups


def tags_of(rules: Iterable[Rule]) -> tuple[str, ...]:
    """The tags of the terminals, each once, in the order in which they first appear."""
    symbols = (symbol for rule in rules for symbol in rule.body)
    tags = (symbol.tag for symbol in symbols if isinstance(symbol, Terminal))
    return tuple(dict.fromkeys(tags))


def probabilities_of(rules: Sequence[Rule]) -> tuple[float, ...]:
    """Each rule's weight, or an equal share where its head has no weights."""
    groups = by_head(rules)
    probabilities = []
    for rule in rules:
        if rule.weight is None:
            probabilities.append(1 / len(groups[rule.head]))
        else:
            probabilities.append(rule.weight)
    return tuple(probabilities)


def normalized(rules: Sequence[Rule]) -> list[Rule]:
    """The rules, with each head's weights made to sum to one."""
    totals = {head: sum(rule.weight or 0.0 for rule in own) for head, own in by_head(rules).items()}
    if math.inf in totals.values():
        shrinking = {head: _SHRINK for head, total in totals.items() if total == math.inf}
        return normalized(_divide_weights(rules, shrinking))
    # Weights that already sum to one keep their last digit, so that saving and loading is exact.
    divisors = {
        head: total for head, total in totals.items() if not math.isclose(total, 1, rel_tol=1e-14)
    }
    return _divide_weights(rules, divisors)


def _divide_weights(rules: Sequence[Rule], divisors: Mapping[str, float]) -> list[Rule]:
    """The rules, with each weight divided by its head's divisor, if the head has one."""
    divided = []
    for rule in rules:
        if rule.weight is not None and rule.head in divisors:
            rule = with_weight(rule, rule.weight / divisors[rule.head])
        divided.append(rule)
    return divided


def first_fault(rules: Sequence[Rule]) -> Fault | None:
    """The first rule that no grammar may have, among rules that `with_terminals` gave."""
    has_positive_weight = {rule.head for rule in rules if rule.weight}
    first_index: dict[Rule, int] = {}
    first_of_head: dict[str, Rule] = {}
    for index, rule in enumerate(rules):
        head = rule.head
        if not rule.body:
            cause = f"a rule for {head} has an empty right-hand side, which is not supported"
            return Fault(index, cause)
        if first_index.setdefault(rule, index) != index:
            return Fault(index, f"the rule {rule} is repeated")
        first = first_of_head.setdefault(head, rule)
        if (rule.weight is None) != (first.weight is None):
            cause = f"some rules for {head} have a weight and some do not; give all or none"
            return Fault(index, cause)
        if rule.weight is None:
            continue
        if not 0 <= rule.weight < math.inf:
            remedy = "weights must be finite and not negative"
            return Fault(index, f"the weight of {rule} is {rule.weight}; {remedy}")
        if head not in has_positive_weight:
            return Fault(index, f"every rule for {head} has weight zero")
    return None


def check_growth(
    added: int, cause: str, source: str | None = None, line: int | None = None
) -> None:
    """Refuse to multiply rules without bound. `cause` says which rule is being multiplied."""
    if added > MAX_GROWTH:
        raise LimitError(
            f"{cause}, and would add over the limit of {MAX_GROWTH:,} rules. "
            "Break that rule into shorter ones, with new non-terminals",
            source,
            line,
        )
