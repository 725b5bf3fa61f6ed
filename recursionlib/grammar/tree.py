"""Parse trees, as brackets and as pictures."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count
from unicodedata import east_asian_width

from recursionlib.grammar.productions import Rule, Terminal
from recursionlib.tables import html_image

MARK = "#c2410c"  # the colour of a marked link
_GAP, _ROW = 14, 40  # pixels


def text_width(text: str) -> float:
    """About how many pixels a label takes."""
    return 8.5 * sum(1 + (east_asian_width(letter) in "WF") for letter in text)


@dataclass(frozen=True, eq=False)
class Tree:
    """A non-terminal over its children, which are trees or tags."""

    label: str
    children: tuple[Tree | str, ...]
    log_probability: float = 0.0  # of all the rules in this tree

    @staticmethod
    def from_derivation(steps: Sequence[tuple[Rule, float]]) -> Tree:
        """The tree of a leftmost derivation, given as rules with their log probabilities."""
        done: list[Tree] = []
        for rule, score in reversed(steps):
            children = tuple(s.tag if isinstance(s, Terminal) else done.pop() for s in rule.body)
            below = sum(child.log_probability for child in children if isinstance(child, Tree))
            done.append(Tree(rule.head, children, score + below))
        return done[0]

    @property
    def rule(self) -> Rule:
        return Rule(
            self.label,
            tuple(c.label if isinstance(c, Tree) else Terminal(c) for c in self.children),
        )

    def _walk(self) -> Iterator[tuple[Tree | str, bool]]:
        """Each node on the way down (True), and each tree again on the way up. No tree is too deep for it."""
        stack: list[tuple[Tree | str, bool]] = [(self, True)]
        while stack:
            node, down = stack.pop()
            yield node, down
            if down and isinstance(node, Tree):
                stack += [(node, False), *((child, True) for child in reversed(node.children))]

    def subtrees(self) -> Iterator[Tree]:
        """This tree and all those in it, children before parents."""
        return (node for node, down in self._walk() if isinstance(node, Tree) and not down)

    def leaves(self) -> tuple[str, ...]:
        return tuple(node for node, _ in self._walk() if isinstance(node, str))

    def __eq__(self, other: object) -> bool:
        """The same rules in the same places, compared without recursion."""
        return isinstance(other, Tree) and [t.rule for t in self.subtrees()] == [
            t.rule for t in other.subtrees()
        ]

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        parts = (
            f" {n}" if isinstance(n, str) else f" ({n.label}" if down else ")"
            for n, down in self._walk()
        )
        return "".join(parts)[1:]

    def __repr__(self) -> str:
        return f"<Tree {self}, log probability {self.log_probability:.3f}>"

    def to_svg(self, marked: Collection[int] = ()) -> str:
        """The tree as a drawing. The links to the `marked` nodes, by their places in `subtrees()`, stand out."""
        marks: list[str] = []
        places = count()
        centres: list[list[tuple[float, bool]]] = [
            []
        ]  # of the children placed so far, at each open level
        starts: list[float] = []
        right, height = 0.0, 0
        for node, down in self._walk():
            if isinstance(node, Tree) and down:
                centres.append([])
                starts.append(right)
                continue
            if isinstance(node, Tree):
                below, left, text, style = centres.pop(), starts.pop(), node.label, "normal"
            else:
                below, left, text, style = [], right, node, "italic"
            half = (text_width(text) + _GAP) / 2
            x = max(left + half, (below[0][0] + below[-1][0]) / 2 if below else 0)
            y = _ROW * (len(centres) - 1) + 16
            right, height = max(right, x + half), max(height, y + 8)
            centres[-1].append((x, isinstance(node, Tree) and next(places) in marked))
            marks.append(f'<text x="{x:.1f}" y="{y}" font-style="{style}">{escape(text)}</text>')
            for centre, is_marked in below:
                pen = f'stroke="{MARK}" stroke-width="3"' if is_marked else 'stroke="currentColor"'
                marks.append(f'<path d="M{x:.1f} {y + 5}L{centre:.1f} {y + _ROW - 14}" {pen}/>')
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{right:.0f}" viewBox="0 0 {right:.0f} {height}" '
            f'role="img" aria-label="{escape(str(self))}" font-family="sans-serif" font-size="13" '
            f'text-anchor="middle" fill="currentColor" style="max-width:100%">{"".join(marks)}</svg>'
        )

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _repr_html_(self) -> str:
        caption = f"log probability {self.log_probability:.3f}"
        return f"<figure>{html_image(self.to_svg(), str(self))}<figcaption>{caption}</figcaption></figure>"
