"""Parse trees: as brackets, as pictures, and how deep they go."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple
from unicodedata import east_asian_width

from recursionlib.grammar.rules import Rule, Symbol, Terminal
from recursionlib.tables import html_image

MARK = "#c2410c"  # the colour of a marked link
# A drawing's measures, in pixels. The height of a label is that of its baseline.
_LETTER = 8.5
_GAP = 14  # between labels in a row
_ROW = 40
_TOP_MARGIN = 16
_BOTTOM_MARGIN = 8
_BELOW_LABEL = 5  # where a link starts
_ABOVE_LABEL = 14  # where it ends


def text_width(text: str) -> float:
    """About how many pixels a label takes. A wide letter, as in Chinese, counts twice."""
    wide = [letter for letter in text if east_asian_width(letter) in ("W", "F")]
    return _LETTER * (len(text) + len(wide))


@dataclass(frozen=True, eq=False)
class Tree:
    """A non-terminal over its children, which are trees or tags."""

    label: str
    children: tuple[Tree | str, ...]
    log_probability: float = 0.0  # of all the rules in this tree

    @staticmethod
    def from_derivation(steps: Sequence[tuple[Rule, float]]) -> Tree:
        """The tree of a leftmost derivation, given as rules with their log probabilities."""
        built: list[Tree] = []  # from right to left, so a rule finds its first child on top
        for rule, score in reversed(steps):
            children: list[Tree | str] = []
            for symbol in rule.body:
                if isinstance(symbol, Terminal):
                    children.append(symbol.tag)
                else:
                    children.append(built.pop())
            below = sum(child.log_probability for child in children if isinstance(child, Tree))
            built.append(Tree(rule.head, tuple(children), score + below))
        return built[0]

    @property
    def rule(self) -> Rule:
        """The rule that expands this tree's root."""
        body: list[Symbol] = []
        for child in self.children:
            if isinstance(child, Tree):
                body.append(child.label)
            else:
                body.append(Terminal(child))
        return Rule(self.label, tuple(body))

    def _walk(self) -> Iterator[tuple[Tree | str, bool]]:
        """Each node as it is entered (True), and each tree again as it is left (False).

        It keeps its own stack, so that no tree is too deep for it.
        """
        stack: list[tuple[Tree | str, bool]] = [(self, True)]
        while stack:
            node, entering = stack.pop()
            yield node, entering
            if entering and isinstance(node, Tree):
                stack.append((node, False))
                for child in reversed(node.children):
                    stack.append((child, True))

    def subtrees(self) -> Iterator[Tree]:
        """This tree and all those in it, children before parents."""
        for node, entering in self._walk():
            if isinstance(node, Tree) and not entering:
                yield node

    def leaves(self) -> tuple[str, ...]:
        """The tags at the bottom of the tree, from left to right."""
        tags = []
        stack: list[Tree | str] = [self]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                tags.append(node)
            else:
                stack.extend(reversed(node.children))
        return tuple(tags)

    def __eq__(self, other: object) -> bool:
        """The same rules in the same places, compared without recursion."""
        if not isinstance(other, Tree):
            return False
        return [tree.rule for tree in self.subtrees()] == [tree.rule for tree in other.subtrees()]

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        parts = []
        for node, entering in self._walk():
            if isinstance(node, str):
                parts.append(f" {node}")
            elif entering:
                parts.append(f" ({node.label}")
            else:
                parts.append(")")
        return "".join(parts).removeprefix(" ")

    def __repr__(self) -> str:
        return f"<Tree {self}, log probability {self.log_probability:.3f}>"

    def to_svg(self, marked: Collection[int] = ()) -> str:
        """The tree as a drawing, in which the links to the `marked` nodes stand out.

        Those nodes are given by their places in `subtrees()`.
        """
        labels = _lay_out(self, marked)
        width = max(label.right for label in labels)
        height = max(label.y for label in labels) + _BOTTOM_MARGIN
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" '
            f'viewBox="0 0 {width:.0f} {height}" role="img" aria-label="{escape(str(self))}" '
            'font-family="sans-serif" font-size="13" text-anchor="middle" fill="currentColor" '
            f'style="max-width:100%">{"".join(map(_draw, labels))}</svg>'
        )

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _repr_html_(self) -> str:
        image = html_image(self.to_svg(), str(self))
        caption = f"log probability {self.log_probability:.3f}"
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"


class _Label(NamedTuple):
    """A node of a tree, at its place in the drawing."""

    text: str
    font_style: str
    x: float  # its centre
    y: int
    right: float
    is_marked: bool
    children: list[_Label]


def _lay_out(tree: Tree, marked: Collection[int]) -> list[_Label]:
    """Place each node after its children: centred over them, but clear of what is to its left."""
    labels = []
    rows: list[list[_Label]] = [[]]  # at each level down to here, the siblings placed so far
    left_edges: list[float] = []  # of the subtrees that are entered and not yet left
    right_edge = 0.0
    subtree_number = 0
    for node, entering in tree._walk():
        if isinstance(node, str):
            text = node
            font_style = "italic"
            is_marked = False
            children: list[_Label] = []
            left_edge = right_edge
        elif entering:
            rows.append([])
            left_edges.append(right_edge)
            continue
        else:
            text = node.label
            font_style = "normal"
            is_marked = subtree_number in marked
            children = rows.pop()
            left_edge = left_edges.pop()
            subtree_number += 1
        half_width = (text_width(text) + _GAP) / 2
        x = left_edge + half_width
        if children:
            x = max(x, (children[0].x + children[-1].x) / 2)
        y = _TOP_MARGIN + _ROW * len(left_edges)
        label = _Label(text, font_style, x, y, x + half_width, is_marked, children)
        right_edge = max(right_edge, label.right)
        rows[-1].append(label)
        labels.append(label)
    return labels


def _draw(label: _Label) -> str:
    """The label in SVG, with a link to each of its children."""
    place = f'x="{label.x:.1f}" y="{label.y}"'
    parts = [f'<text {place} font-style="{label.font_style}">{escape(label.text)}</text>']
    start = f"{label.x:.1f} {label.y + _BELOW_LABEL}"
    for child in label.children:
        end = f"{child.x:.1f} {child.y - _ABOVE_LABEL}"
        pen = f'stroke="{MARK}" stroke-width="3"' if child.is_marked else 'stroke="currentColor"'
        parts.append(f'<path d="M{start}L{end}" {pen}/>')
    return "".join(parts)


class Reach(NamedTuple):
    """How far a site's links go below a node. A *site* is a set of parent-child links.

    This is the one meaning of depth, in a treebank's trees and in a grammar's parses alike.
    """

    depth: int = 0  # the most links on one path down
    run: int = 0  # the most links in a row, from the node itself


def reach(children: Iterable[tuple[bool, Reach]]) -> Reach:
    """A node's reach, from each child's and whether the link to that child is one of the site's."""
    depth = 0
    run = 0
    for is_link, below in children:
        if is_link:
            depth = max(depth, below.depth + 1)
            run = max(run, below.run + 1)
        else:
            depth = max(depth, below.depth)
    return Reach(depth, run)
