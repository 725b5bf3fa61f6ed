"""A grammar as a graph: which symbols lead to which."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from recursionlib.grammar.productions import Rule

T = TypeVar("T")


def children_of(rules: Iterable[Rule]) -> dict[str, set[str]]:
    """For each head, the non-terminals in its rules."""
    children: dict[str, set[str]] = {}
    for rule in rules:
        children.setdefault(rule.head, set()).update(s for s in rule.body if isinstance(s, str))
    return children


def reachable(
    children: Mapping[T, Iterable[T]], root: T, seen: set[T] | None = None
) -> Iterator[T]:
    """What the root leads to, each after its children, and then itself. What is `seen` already is not entered."""
    seen = set() if seen is None else seen
    stack = [] if root in seen else [(root, iter(children.get(root, ())))]
    seen.add(root)
    while stack:
        for child in stack[-1][1]:
            if child not in seen:
                seen.add(child)
                stack.append((child, iter(children.get(child, ()))))
                break
        else:
            yield stack.pop()[0]


def components(rules: Iterable[Rule]) -> dict[str, tuple[str, ...]]:
    """Each head's strongly connected component, empty if it is on no cycle. Heads that reach less come first."""
    children = children_of(rules)
    parents: dict[str, list[str]] = {}
    for head, below in children.items():
        for child in below:
            parents.setdefault(child, []).append(head)
    # Kosaraju's algorithm, which meets each component after those below it.
    seen: set[str] = set()
    finished = [
        symbol for root in (*children, *parents) for symbol in reachable(parents, root, seen)
    ]
    place = {head: i for i, head in enumerate(children)}
    component: dict[str, tuple[str, ...]] = {}
    reach: dict[str, int] = {}  # sets of bits
    seen = set()
    for root in reversed(finished):
        members = tuple(
            sorted(reachable(children, root, seen), key=lambda symbol: place.get(symbol, 0))
        )
        below = {child for member in members for child in children.get(member, ())}
        bits = ((1 << len(members)) - 1) << len(reach)
        for child in below:
            bits |= reach.get(child, 0)
        reach |= dict.fromkeys(members, bits)
        component |= dict.fromkeys(members, members if root in below else ())
    return {
        head: component[head] for head in sorted(children, key=lambda head: reach[head].bit_count())
    }


def productive(rules: Sequence[Rule]) -> list[Rule]:
    """The rules that can be expanded all the way to terminals."""
    needs = [{s for s in rule.body if isinstance(s, str)} for rule in rules]
    waiting: dict[str, list[int]] = {}
    for index, symbols in enumerate(needs):
        for symbol in symbols:
            waiting.setdefault(symbol, []).append(index)
    done = [rule.head for rule, symbols in zip(rules, needs, strict=True) if not symbols]
    while done:
        for index in waiting.pop(head := done.pop(), ()):
            needs[index].remove(head)
            if not needs[index]:
                done.append(rules[index].head)
    return [rule for rule, symbols in zip(rules, needs, strict=True) if not symbols]


def useful(rules: Sequence[Rule], start: str) -> list[Rule]:
    """The rules that are in some complete derivation from `start`."""
    kept = productive(rules)
    reached = set(reachable(children_of(kept), start))
    return [rule for rule in kept if rule.head in reached]
