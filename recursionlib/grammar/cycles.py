"""Where a grammar's rules lead back to a symbol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from recursionlib.grammar.graph import components
from recursionlib.grammar.productions import Rule

_KINDS = {
    (False, False): "unary",
    (False, True): "left",
    (True, False): "right",
    (True, True): "centre",
}


@dataclass(frozen=True)
class Cycle:
    """Rules that lead from a symbol back to itself.

    The symbol comes back at the "left" edge of its expansion, at the "right" edge, or in the "centre";
    in a "unary" cycle it comes back alone.
    """

    rules: tuple[Rule, ...]
    kind: str

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(rule.head for rule in self.rules)

    def __repr__(self) -> str:
        return f"<{self.kind} cycle: {', '.join(map(str, self.rules))}>"


def shortest_cycles(rules: Sequence[Rule]) -> list[Cycle]:
    """A *step* goes from a rule's head to one of its symbols in the same component."""
    leader = {head: members[0] for head, members in components(rules).items() if members}
    steps: list[
        tuple[int, str, bool, bool]
    ] = []  # the rule, the symbol, and whether others stand before and after it
    steps_from: dict[str, list[int]] = {rule.head: [] for rule in rules}
    first_into: dict[str, dict[str, int]] = {head: {} for head in leader}
    for index, rule in enumerate(rules):
        for i, symbol in enumerate(rule.body):
            if (
                isinstance(symbol, str)
                and symbol in leader
                and leader[symbol] == leader.get(rule.head)
            ):
                steps_from[rule.head].append(len(steps))
                first_into[symbol].setdefault(rule.head, len(steps))
                steps.append((index, symbol, i > 0, i < len(rule.body) - 1))

    found: dict[tuple[tuple[int, ...], str], Cycle] = {}
    for head, firsts in steps_from.items():
        way = _ways_to(head, first_into, {steps[first][1] for first in firsts})
        for first in firsts:
            path = [steps[first]]
            while path[-1][1] != head:
                path.append(steps[way[path[-1][1]]])
            indices, _, before, after = zip(*path, strict=True)
            key = tuple(sorted(indices)), _KINDS[any(before), any(after)]
            if key not in found:
                found[key] = Cycle(tuple(rules[index] for index in indices), key[1])
    return list(found.values())


def _ways_to(
    goal: str, first_into: Mapping[str, Mapping[str, int]], wanted: set[str]
) -> dict[str, int]:
    """Each symbol's earliest step on a shortest way to the goal, as far out as the `wanted` symbols."""
    way, level = {goal: -1}, {goal: -1}
    while wanted := wanted - level.keys():
        nearer, level = level, {}
        for symbol in nearer:
            for parent, step in first_into[symbol].items():
                if parent not in way and step <= level.get(parent, step):
                    level[parent] = step
        way |= level
    return way
