"""The one meaning of depth, in a treebank's trees and in a grammar's parses alike.

A *site* is a set of parent-child links. Depth is the greatest number of its links on one path down
a tree.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Reach(NamedTuple):
    """How far a site's links go below a node."""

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
