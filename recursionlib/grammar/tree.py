"""Parse trees: as brackets, as pictures, and how deep they go."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count

from wcwidth import wcswidth

from recursionlib.grammar.rules import Rule, Terminal
from recursionlib.plumbing.display import html_image

_PEN = {False: 'stroke="currentColor"', True: 'stroke="#c2410c" stroke-width="3"'}  # by if marked
_LETTER = 8.5  # pixels across
_ROW = 40  # pixels down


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
            children = [s.tag if isinstance(s, Terminal) else built.pop() for s in rule.body]
            below = sum(child.log_probability for child in children if isinstance(child, Tree))
            built.append(Tree(rule.head, tuple(children), score + below))
        return built[0]

    @property
    def rule(self) -> Rule:
        """The rule that expands this tree's root."""
        body = [c.label if isinstance(c, Tree) else Terminal(c) for c in self.children]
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
        parts = []
        rows: list[list[tuple[float, bool]]] = [[]]  # at each level, the siblings placed so far
        left_edges = []  # of the subtrees that are entered and not yet left
        width = height = 0.0
        places = count()
        for node, entering in self._walk():
            if entering:
                rows.append([])
                left_edges.append(width)
            if entering and isinstance(node, Tree):
                continue
            # A node goes after its children: centred over them, but clear of what is to its left.
            children = rows.pop()
            text, font = (node.label, "normal") if isinstance(node, Tree) else (node, "italic")
            half_width = 7 + _LETTER * wcswidth(text) / 2
            x = left_edges.pop() + half_width
            if children:
                x = max(x, (children[0][0] + children[-1][0]) / 2)
            y = 16 + _ROW * len(left_edges)  # of the label's baseline
            parts.append(f'<text x="{x:.1f}" y="{y}" font-style="{font}">{escape(text)}</text>')
            for child_x, is_marked in children:
                link = f"M{x:.1f} {y + 5}L{child_x:.1f} {y + _ROW - 14}"
                parts.append(f'<path d="{link}" {_PEN[is_marked]}/>')
            rows[-1].append((x, isinstance(node, Tree) and next(places) in marked))
            width = max(width, x + half_width)
            height = max(height, y + 8)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" '
            f'viewBox="0 0 {width:.0f} {height:.0f}" role="img" aria-label="{escape(str(self))}" '
            'font-family="sans-serif" font-size="13" text-anchor="middle" fill="currentColor" '
            f'style="max-width:100%">{"".join(parts)}</svg>'
        )

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _repr_html_(self) -> str:
        image = html_image(self.to_svg(), str(self))
        caption = f"log probability {self.log_probability:.3f}"
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"


def reach(children: Iterable[tuple[bool, int]]) -> int:
    """The most links on any path down from a node, where only some parent-child links count.

    Each child is given as whether the link to it counts, and its own reach.
    """
    return max((is_link + below for is_link, below in children), default=0)
