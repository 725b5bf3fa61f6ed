"""Which links count: a named site, or the user's own links."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from recursionlib.depths.analyses import CLASSIC, GLOSSED, PENN, UD, Analysis, top_down
from recursionlib.errors import InputError
from recursionlib.grammar.tree import Reach, reach

NAMED = {
    "noun": {
        UD: "nmod,acl",
        CLASSIC: "njct,mod:noun,cmod:noun,xmod:noun",
        PENN: "NP>PP,NP>SBAR,NP>S,NP>VP",
        GLOSSED: "NP*>POS,NP*>PP",
    },
    "possessor": {UD: "nmod:poss", CLASSIC: "mod:poss,det:poss", GLOSSED: "NP*>POS"},
    "clause": {UD: "ccomp,csubj,advcl,acl", CLASSIC: "comp,csubj,cjct,cmod,cpred,cpobj,cobj"},
}


class Link(NamedTuple):
    """One of a site's links in a tree, named by its lower `node`."""

    node: int
    relation: str  # the member of the site that it matches
    above: int | None  # the node of the next link up
    level: int  # the site's links from the root down to this one, itself included
    holding: bool  # whether another lies below it


class Links:
    """A site's links, for each scheme of annotation."""

    def __init__(self, site: str | Iterable[str]) -> None:
        given = re.sub(r"\s*>\s*", ">", site if isinstance(site, str) else ",".join(map(str, site)))
        self.name = ",".join(dict.fromkeys(re.findall(r"[^,\s]+", given)))
        if not self.name:
            raise InputError(
                f"a site is {', '.join(NAMED)}, or links joined by commas, "
                "such as nmod,acl or NP>PP"
            )
        self._relations: dict[str, dict[str, str]] = {
            scheme: {} for scheme in (UD, CLASSIC, PENN, GLOSSED)
        }

    def members(self, scheme: str) -> list[str]:
        """The links that the site stands for. A name that the scheme lacks stands for none."""
        spelt = (
            NAMED[name.lower()].get(scheme, "") if name.lower() in NAMED else name
            for name in self.name.split(",")
        )
        return [member for members in spelt for member in members.split(",") if member]

    def relation(self, scheme: str, link: str) -> str:
        """The member that a link matches, or "". `acl` takes in `acl:relcl`, and `*` stands for any
        letters.
        """
        known = self._relations[scheme]
        if link not in known:
            members = sorted(self.members(scheme), key=len, reverse=True)  # the narrowest first
            known[link] = next(
                (member for member in members if link and re.fullmatch(_pattern(member), link)), ""
            )
        return known[link]

    def find(self, analysis: Analysis) -> tuple[int, list[Link]]:
        """A tree's depth, and the site's links in it from the top down."""
        relations = [self.relation(analysis.scheme, link) for link in analysis.links]
        if not any(relations):
            return 0, []
        lowest: dict[int | None, int | None] = {
            None: None
        }  # for each node, the nearest link at or over it
        above: dict[int, int | None] = {}
        for node in top_down(analysis.parents):
            lowest[node] = lowest[analysis.parents[node]]
            if relations[node]:
                above[node], lowest[node] = lowest[node], node
        below = _reaches(above)
        levels: dict[int | None, int] = {None: 0}
        found = []
        for node, upper in above.items():
            levels[node] = levels[upper] + 1
            found.append(Link(node, relations[node], upper, levels[node], below[node].depth > 0))
        return below[None].depth, found


def _reaches(above: dict[int, int | None]) -> dict[int | None, Reach]:
    """The reach below each link and below the root, None, given the next link up from each."""
    children: dict[int | None, list[int]] = {}
    for node, parent in above.items():
        children.setdefault(parent, []).append(node)
    found: dict[int | None, Reach] = {}
    for upper in (*reversed(above), None):
        found[upper] = reach((True, found[child]) for child in children.get(upper, ()))
    return found


def _pattern(member: str) -> str:
    if ">" in member:
        return re.escape(member).replace(r"\*", "[^>]*")
    return re.escape(member.lower().replace("-", ":")).replace(r"\*", "[^>]*") + "(:.*)?"
