"""Which links count: a named site, or the user's own links with their conditions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import NamedTuple

from recursionlib.plumbing.errors import InputError
from recursionlib.tools.depth.named_sites import CLAUSES, NAMED, Rule, is_adnominal
from recursionlib.tools.depth.trees import (
    ROOT,
    UD,
    Analysis,
    feature_values,
    link_name,
    main_relation,
)

TOP = -1  # what a link has above it, if it has no other

# A condition may hold one pair of brackets itself, as the layered feature Number[psor] does.
_CONDITION = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
_ITEM = re.compile(rf"([^,\s\[\]]+)((?:\s*{_CONDITION})*)")  # a label, and its conditions
_FEATURE = re.compile(r"\w+(\[\w+\])?=[^=|,]+(,[^=|,]+)*")  # Case=Dat,Gen
_SIDES = ("left", "right")
_ADNOMINAL = "adnominal"
_HOW_TO_WRITE = (
    f"a site is {', '.join(NAMED)}, or links joined by commas, such as nmod,acl or NP>PP; "
    "a link may have conditions, each in its own brackets, as in nmod[Case=Gen][left]"
)


class Link(NamedTuple):
    """One of a site's links in a tree."""

    node: int  # the child
    relation: str  # the member of the site that it matches
    level: int
    above: int  # the next link up, by its place in the tree's list of links


@dataclass(frozen=True)
class Member:
    """One kind of link in a site, such as nmod[Case=Gen][left]."""

    label: str
    conditions: tuple[str, ...] = ()
    rule: Rule | None = None  # what a named site asks besides

    def __str__(self) -> str:
        return self.label + "".join(f"[{condition}]" for condition in self.conditions)

    @property
    def features(self) -> list[frozenset[str]]:
        """For each condition on a feature, the values of which the child must have one."""
        return [feature_values(condition) for condition in self.conditions if "=" in condition]

    @property
    def relation(self) -> str:
        """The label without its subtype: acl, for acl:relcl."""
        return main_relation(link_name(self.label))

    def names(self, link: str) -> bool:
        """Whether the label fits a link. `acl` takes in `acl:relcl`, and `*` is any letters."""
        if ">" in self.label:
            pattern = re.escape(self.label)
        else:
            pattern = re.escape(link_name(self.label)) + "([:@].*)?"
        return bool(link and re.fullmatch(pattern.replace(r"\*", "[^>]*"), link))

    def allows(self, analysis: Analysis, node: int) -> bool:
        """Whether the link into a node meets the conditions and the rule."""
        for condition in self.conditions:
            if not _meets(condition.lower(), analysis, node):
                return False
        return self.rule is None or self.rule(analysis, node)


def _meets(condition: str, analysis: Analysis, node: int) -> bool:
    if condition in _SIDES:
        return analysis.side(node) == condition
    if condition == _ADNOMINAL:
        return is_adnominal(analysis, node)
    return not feature_values(condition).isdisjoint(feature_values(analysis.features[node]))


class Site:
    """A set of links, in each scheme of annotation. `items` are its parts as they were given."""

    def __init__(self, site: str | Iterable[str]) -> None:
        text = site if isinstance(site, str) else ",".join(map(str, site))
        self.items = _parse(text)
        self.name = ",".join(map(str, self.items))
        self._candidates = {
            scheme: cache(partial(_candidates, self.members(scheme))) for scheme in NAMED["noun"]
        }

    def has_name(self, name: str) -> bool:
        """Whether that named site is one of the items."""
        return any(item.label.lower() == name for item in self.items)

    def members(self, scheme: str) -> list[Member]:
        """The links that the site stands for. A name that the scheme lacks stands for none."""
        members = []
        for item in self.items:
            if item.label.lower() not in NAMED:
                members.append(item)
                continue
            for text, rule in NAMED[item.label.lower()].get(scheme, {}).items():
                (member,) = _parse(text)
                conditions = member.conditions + item.conditions
                members.append(Member(member.label, conditions, rule))
        return members

    def names(self, scheme: str, link: str) -> bool:
        """Whether some member's label fits a link, whatever its conditions."""
        return bool(self._candidates[scheme](link))

    @cached_property
    def is_of_clauses(self) -> bool:
        return all(member.relation in CLAUSES for member in self.members(UD))

    def find(self, analysis: Analysis) -> list[Link]:
        """The site's links in a tree, each after the one above it."""
        candidates = self._candidates[analysis.scheme]
        fitting = list(map(candidates, analysis.links))  # for each node
        links: list[Link] = []
        place_of = {ROOT: TOP}  # for the node of each link so far, its place among them
        for node in filter(fitting.__getitem__, analysis.top_down):
            relation = _relation(fitting[node], analysis, node)
            if not relation:
                continue
            ancestor = analysis.parents[node]
            while ancestor not in place_of:
                ancestor = analysis.parents[ancestor]
            above = place_of[ancestor]
            level = 1 if above == TOP else links[above].level + 1
            place_of[node] = len(links)
            links.append(Link(node, relation, level, above))
        return links


def _candidates(members: list[Member], link: str) -> list[tuple[str, Member]]:
    """The members whose labels fit a link's name, narrowest first and spelt out."""
    in_order = sorted(members, key=_narrowness, reverse=True)
    return [(str(member), member) for member in in_order if member.names(link)]


def _narrowness(member: Member) -> tuple[int, int]:
    return len(member.label), len(member.conditions)


def _relation(candidates: list[tuple[str, Member]], analysis: Analysis, node: int) -> str:
    """The first candidate that allows the link, or ""."""
    for spelling, member in candidates:
        if member.allows(analysis, node):
            return spelling
    return ""


def _parse(text: str) -> list[Member]:
    """The distinct items of a site, as in "possessor, nmod[Case=Gen]"."""
    text = re.sub(r"\s*>\s*", ">", text)
    left_over = _ITEM.sub("", text).replace(",", "").strip()
    items = []
    for label, brackets in _ITEM.findall(text):
        conditions = ["".join(one[1:-1].split()) for one in re.findall(_CONDITION, brackets)]
        for condition in conditions:
            if condition.lower() not in (*_SIDES, _ADNOMINAL) and not _FEATURE.fullmatch(condition):
                cause = f"[{condition}] is neither left, right, {_ADNOMINAL} nor one feature"
                raise InputError(f"{cause}; {_HOW_TO_WRITE}")
        if set(_SIDES).issubset(map(str.lower, conditions)):
            raise InputError(f"no link is both left and right; for either, write just {label}")
        items.append(Member(label, tuple(conditions)))
    if left_over:
        raise InputError(f"the brackets in {text!r} do not each follow a link; {_HOW_TO_WRITE}")
    if not items:
        raise InputError(_HOW_TO_WRITE)
    return list(dict.fromkeys(items))
