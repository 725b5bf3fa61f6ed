"""A grammar as a graph: which symbols lead to which, and by which rules they lead back.

The nodes are the non-terminals. A head's *children* are the non-terminals in its rules.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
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
    bottom_up = _kosaraju(children)
    place = {head: i for i, head in enumerate(children)}
    component: dict[str, tuple[str, ...]] = {}
    for members in bottom_up:
        first = members[0]
        if len(members) > 1 or first in children.get(first, ()):
            in_order = tuple(sorted(members, key=lambda member: place[member]))
            component |= dict.fromkeys(members, in_order)
    reached = _count_reached(children, bottom_up)
    heads = sorted(children, key=lambda head: reached[head])
    return {head: component.get(head, ()) for head in heads}


def _kosaraju(children: Mapping[str, set[str]]) -> list[list[str]]:
    """The strongly connected components, each after those below it, by Kosaraju's algorithm."""
    parents: dict[str, list[str]] = {head: [] for head in children}
    for head, own in children.items():
        for child in own:
            parents.setdefault(child, []).append(head)

    # Search the reversed graph. The symbol that is finished last lies in a lowest component.
    finished: list[str] = []
    seen: set[str] = set()
    for symbol in parents:
        finished.extend(reachable(parents, symbol, seen))

    # So a search from it finds that component alone, and likewise for each symbol that is left.
    found = []
    assigned: set[str] = set()
    for symbol in reversed(finished):
        if symbol not in assigned:
            found.append(list(reachable(children, symbol, assigned)))
    return found


def _count_reached(children: Mapping[str, set[str]], bottom_up: list[list[str]]) -> dict[str, int]:
    """How many symbols each symbol leads to, counting itself."""
    # A set of symbols is an integer with a bit for each, so that a union is one quick step.
    reached: dict[str, int] = {}
    next_bit = 1
    for members in bottom_up:
        bits = 0
        for member in members:
            bits |= next_bit
            next_bit <<= 1
            for child in children.get(member, ()):
                if child in reached:  # else it is in this component
                    bits |= reached[child]
        for member in members:
            reached[member] = bits
    return {symbol: bits.bit_count() for symbol, bits in reached.items()}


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
    """A step from a rule's head to one symbol of its body. Edges sort in the grammar's order."""

    rule_index: int
    position: int
    head: str
    child: str


def shortest_cycles(rules: Sequence[Rule]) -> list[Cycle]:
    """The shortest cycle through each recursive edge: that edge, and a shortest path back."""
    edges_from: dict[str, list[_Edge]] = {rule.head: [] for rule in rules}
    edges_into: dict[str, dict[str, _Edge]] = {head: {} for head in edges_from}
    for edge in _recursive_edges(rules):
        edges_from[edge.head].append(edge)
        edges_into[edge.child].setdefault(edge.head, edge)  # of parallel edges, the first will do

    cycles: dict[tuple[tuple[int, ...], str], Cycle] = {}
    for head, edges in edges_from.items():
        way_back = _shortest_paths_to(head, {edge.child for edge in edges}, edges_into)
        for edge in edges:
            path = [edge]
            while edge.child != head:
                edge = way_back[edge.child]
                path.append(edge)
            indices = [edge.rule_index for edge in path]
            kind = _kind(path, rules)
            key = (tuple(sorted(indices)), kind)  # the same wherever the cycle is entered
            if key not in cycles:
                cycles[key] = Cycle(tuple(rules[index] for index in indices), kind)
    return list(cycles.values())


def _recursive_edges(rules: Sequence[Rule]) -> Iterator[_Edge]:
    """The edges that lie on a cycle, which are those with both ends in one component."""
    leader = {head: members[0] for head, members in components(rules).items() if members}
    for index, rule in enumerate(rules):
        if rule.head not in leader:
            continue
        for position, symbol in enumerate(rule.body):
            if isinstance(symbol, str) and leader.get(symbol) == leader[rule.head]:
                yield _Edge(index, position, rule.head, symbol)


def _shortest_paths_to(
    goal: str, origins: set[str], edges_into: Mapping[str, Mapping[str, _Edge]]
) -> dict[str, _Edge]:
    """The edge to take from each symbol, by breadth-first search backward from the goal.

    The search stops once it has met all the `origins`. Of equally good edges it takes the earliest.
    """
    edge_to_take: dict[str, _Edge] = {}
    seen = {goal}
    frontier = [goal]
    while not origins <= seen:
        layer: dict[str, _Edge] = {}
        for symbol in frontier:
            for parent, edge in edges_into[symbol].items():
                if parent in seen:
                    continue
                if parent not in layer or edge < layer[parent]:
                    layer[parent] = edge
        edge_to_take.update(layer)
        seen.update(layer)
        frontier = list(layer)
    return edge_to_take


def _kind(cycle: Sequence[_Edge], rules: Sequence[Rule]) -> str:
    """Where the symbol comes back, which depends on whether any rule puts others beside it."""
    others_before = False
    others_after = False
    for edge in cycle:
        if edge.position > 0:
            others_before = True
        if edge.position < len(rules[edge.rule_index].body) - 1:
            others_after = True
    if others_before and others_after:
        return "centre"
    if others_before:
        return "right"
    if others_after:
        return "left"
    return "unary"
