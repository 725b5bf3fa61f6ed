"""The trees that a grammar is read off: phrases over tags, with the roles of noun phrases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recursionlib.grammar import Rule, Terminal

COORDINATION = "coordination"


class Leaf(NamedTuple):
    tag: str
    place: int  # in the sentence


class Node(NamedTuple):
    label: str
    children: tuple[Node | Leaf, ...]
    role: str = ""
    has_function: bool = False  # whether the treebank itself says what it does in its clause


def phrase(label: str, parts: Iterable[Node | Leaf]) -> Node:
    """Make a phrase of those parts that have a tag left, since reading may delete words.

    It gives way to an only child of its own kind, and a noun phrase that has lost its head gives
    way to its modifier.
    """
    children = tuple(part for part in parts if isinstance(part, Leaf) or part.children)
    match children:
        case [Node() as only] if only.label == label:
            return only
        case [Node() as only] if label == "NP" and holds_noun_phrase(only):
            return only
    return Node(label, children)


def label_of(node: Node | Leaf) -> str:
    """A phrase's label, or nothing for a tag."""
    return node.label if isinstance(node, Node) else ""


def holds_noun_phrase(node: Node | Leaf) -> bool:
    if isinstance(node, Leaf):
        return False
    return node.label == "NP" or any(map(holds_noun_phrase, node.children))


def as_modifier(node: Node | Leaf) -> Node | Leaf:
    """In NP -> NP NP nothing would say which is the head, so the other gets a label of its own."""
    if label_of(node) == "NP":
        return Node("Mod", (node,))
    return node


def leaves(node: Node | Leaf) -> Iterator[Leaf]:
    if isinstance(node, Leaf):
        yield node
    else:
        for child in node.children:
            yield from leaves(child)


def rules(node: Node) -> Iterator[Rule]:
    """Give each rule of the tree, as often as it is used."""
    body: list[str | Terminal] = []
    roles = []
    for child in node.children:
        if isinstance(child, Node):
            body.append(child.label)
            roles.append(child.role)
            yield from rules(child)
        else:
            body.append(Terminal(child.tag))
            roles.append("")
    yield Rule(node.label, tuple(body), roles=tuple(roles))
