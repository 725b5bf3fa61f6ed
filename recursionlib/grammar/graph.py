"""A grammar as a graph: which symbols lead to which, and by which rules they lead back.

The nodes are the non-terminals. A head's *children* are the non-terminals in its rules.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import NamedTuple, TypeVar

from recursionlib.grammar.rules import Rule

Node = TypeVar("Node")


def children_of(rules: Iterable[Rule]) -> dict[str, set[str]]:
    """For each head, the non-terminals in its rules."""
    children: dict[str, set[str]] = {}
    for rule in rules:
        own = children.setdefault(rule.head, set())
        for symbol in rule.body:
            if isinstance(symbol, str):
                own.add(symbol)
    return children


def reachable(
    children: Mapping[Node, Iterable[Node]], root: Node, seen: set[Node] | None = None
) -> Iterator[Node]:
    """The root and all that it leads to, by depth-first search, each after its children.

    Searches that share a set `seen` pass over what the earlier ones found.
    """
    if seen is None:
        seen = set()
    if root in seen:
        return
    seen.add(root)
    # A stack of our own, since a chain of rules may be deeper than Python's.
    stack = [(root, iter(children.get(root, ())))]
    while stack:
        node, untried = stack[-1]
        for child in untried:
            if child not in seen:
                seen.add(child)
                stack.append((child, iter(children.get(child, ()))))
                break
        else:  # no child is left
            stack.pop()
            yield node


def productive(rules: Sequence[Rule]) -> list[Rule]:
    """The rules that can be expanded all the way to terminals.

    A rule is productive once all its non-terminals are, and then so is its head.
    """
    unproven = [{symbol for symbol in rule.body if isinstance(symbol, str)} for rule in rules]
    waiting_for: dict[str, list[int]] = {}
    agenda = []
    for index, symbols in enumerate(unproven):
        for symbol in symbols:
            waiting_for.setdefault(symbol, []).append(index)
        if not symbols:
            agenda.append(rules[index].head)
    while agenda:
        proven = agenda.pop()
        for index in waiting_for.pop(proven, ()):
            unproven[index].remove(proven)
            if not unproven[index]:
                agenda.append(rules[index].head)
    return [rule for rule, symbols in zip(rules, unproven, strict=True) if not symbols]


def useful(rules: Sequence[Rule], start: str) -> list[Rule]:
    """The rules that are in some complete derivation from `start`."""
    kept = productive(rules)
    reached = set(reachable(children_of(kept), start))
    return [rule for rule in kept if rule.head in reached]


def components(rules: Iterable[Rule]) -> dict[str, tuple[str, ...]]:
    """Each head's strongly connected component: the symbols that it leads to and that lead to it.

    The component is empty if the head is not recursive. Heads that reach fewer symbols come first,
    so each comes after those below it. Ties, and a component's members, keep the rules' order.
    """
    children = children_of(rules)
    reach = _closure(children)
    # Two symbols lead to each other just when they reach the same symbols.
    members: dict[int, list[str]] = {}
    for head, own in children.items():
        if reach[head] in map(reach.get, own):
            members.setdefault(reach[head], []).append(head)
    component = {symbols: tuple(heads) for symbols, heads in members.items()}
    bottom_up = sorted(children, key=lambda head: reach[head].bit_count())
    return {head: component.get(reach[head], ()) for head in bottom_up}


def _closure(children: Mapping[str, set[str]]) -> dict[str, int]:
    """The symbols that each leads to, with itself, as an integer with a bit for each symbol."""
    seen: set[str] = set()
    # With children before their parents, a few passes are enough.
    order = [symbol for head in children for symbol in reachable(children, head, seen)]
    reach = {symbol: 1 << place for place, symbol in enumerate(order)}
    before = None
    while reach != before:
        before = dict(reach)
        for symbol in order:
            for child in children.get(symbol, ()):
                reach[symbol] |= reach[child]
    return reach


@dataclass(frozen=True)
class Cycle:
    """Rules that lead from a symbol back to itself.

    The symbol comes back at the "left" edge of its expansion, at the "right" edge, or in the
    "centre"; in a "unary" cycle it comes back alone.
    """

    rules: tuple[Rule, ...]
    kind: str

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(rule.head for rule in self.rules)

    def __repr__(self) -> str:
        return f"<{self.kind} cycle: {', '.join(map(str, self.rules))}>"


class _Edge(NamedTuple):
    """A step from a rule's head to one symbol of its body."""

    rule_index: int
    position: int
    head: str
    child: str
    is_last: bool


def shortest_cycles(rules: Sequence[Rule]) -> list[Cycle]:
    """The shortest cycle through each recursive edge: that edge, and a shortest path back."""
    edges_from: dict[str, list[_Edge]] = {rule.head: [] for rule in rules}
    for edge in _recursive_edges(rules):
        edges_from[edge.head].append(edge)
    shortest_path = cache(partial(_shortest_path, edges_from))

    cycles: dict[tuple[tuple[int, ...], str], Cycle] = {}
    for edge in chain.from_iterable(edges_from.values()):
        path = [edge, *shortest_path(edge.child, edge.head)]
        indices = [step.rule_index for step in path]
        kind = _kind(path)
        key = (tuple(sorted(indices)), kind)  # the same wherever the cycle is entered
        cycles.setdefault(key, Cycle(tuple(rules[index] for index in indices), kind))
    return list(cycles.values())


def _recursive_edges(rules: Sequence[Rule]) -> Iterator[_Edge]:
    """The edges that lie on a cycle, which are those with both ends in one component."""
    leader = {head: members[0] for head, members in components(rules).items() if members}
    for index, rule in enumerate(rules):
        for position, symbol in enumerate(rule.body):
            if symbol in leader and leader[symbol] == leader.get(rule.head):
                yield _Edge(index, position, rule.head, symbol, position == len(rule.body) - 1)


def _shortest_path(edges_from: Mapping[str, list[_Edge]], origin: str, goal: str) -> list[_Edge]:
    """Search breadth first. Of equally short paths, this takes the one with the earliest rules."""
    path_to: dict[str, list[_Edge]] = {origin: []}
    queue = deque([origin])
    while goal not in path_to:
        for edge in edges_from[queue.popleft()]:
            if edge.child not in path_to:
                path_to[edge.child] = [*path_to[edge.head], edge]
                queue.append(edge.child)
    return path_to[goal]


def _kind(cycle: Sequence[_Edge]) -> str:
    """Where the symbol comes back, which depends on whether any rule puts others beside it."""
    is_first = all(edge.position == 0 for edge in cycle)
    if all(edge.is_last for edge in cycle):
        return "unary" if is_first else "right"
    return "left" if is_first else "centre"
