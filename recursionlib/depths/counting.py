"""One pass over the trees, which keeps the counts and only the sentences worth showing."""

import heapq
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from recursionlib.depths.analyses import UD, Analysis
from recursionlib.depths.centre import CLAUSES, central_links, degrees
from recursionlib.depths.sites import Links

_KEPT = 20  # of the deepest sentences


class Case(NamedTuple):
    """A sentence, its depth or degree of centre embedding, and the nodes whose links make that."""

    depth: int
    analysis: Analysis
    marked: frozenset[int]


@dataclass
class Counts:
    site: Links
    depths: list[int] = field(default_factory=list)  # of each sentence
    documents: list[str] = field(default_factory=list)
    links: list[tuple[int, str, int, bool]] = field(
        default_factory=list
    )  # sentence, relation, level, holding
    seen: dict[str, Counter[str]] = field(
        default_factory=dict
    )  # every link, the site's or not, by scheme
    deepest: list[Case] = field(default_factory=list)
    central: list[Case] = field(default_factory=list)
    degrees: Counter[int] = field(default_factory=Counter)  # the clauses' links, by their degree

    def add(self, analysis: Analysis) -> None:
        depth, links = self.site.find(analysis)
        self.links += [
            (len(self.depths), link.relation, link.level, link.holding) for link in links
        ]
        self.depths.append(depth)
        self.documents.append(analysis.document)
        self.seen.setdefault(analysis.scheme, Counter()).update(analysis.links)
        if links and (len(self.deepest) < _KEPT or depth > self.deepest[-1].depth):
            self._keep([Case(depth, analysis, frozenset(link.node for link in links))])
        if links and analysis.scheme == UD and self.is_of_clauses:
            central = central_links(analysis, links)
            self.degrees.update(found := degrees(links, central))
            if central:
                self.central.append(Case(max(found), analysis, frozenset(central)))

    @property
    def is_of_clauses(self) -> bool:
        return all(member.lower().partition(":")[0] in CLAUSES for member in self.site.members(UD))

    def absorb(self, other: "Counts") -> None:
        self.links += [(len(self.depths) + sentence, *rest) for sentence, *rest in other.links]  # type: ignore[misc]
        self.depths += other.depths
        self.documents += other.documents
        for scheme, links in other.seen.items():
            self.seen.setdefault(scheme, Counter()).update(links)
        self._keep(other.deepest)
        self.central += other.central
        self.degrees += other.degrees

    def _keep(self, cases: list[Case]) -> None:
        self.deepest = heapq.nlargest(_KEPT, [*self.deepest, *cases], key=lambda case: case.depth)
