"""A sentence's tree as nodes and their parents, whether it came as dependencies or as brackets."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from recursionlib.grammar.tree import Tree
from recursionlib.readers.conllu import SILENT, Columns, spoken_head
from recursionlib.readers.utterance import Word

# The schemes of annotation, as messages name them.
UD = "Universal Dependencies"
CLASSIC = "classic %gra"
PENN = "Penn brackets"
GLOSSED = "the Pirahã trees"

ROOT = -1  # the parent of a node that has none
NO_LINK = ""

_CLASSIC_NOMINAL = re.compile(r"(n|pro|qn|det:num)(:.*)?")
_CLASSIC_POSSESSIVES = ("det:poss", "pro:poss:det")
_CLASSIC_DETERMINERS = ("det", "det:art", "det:dem", *_CLASSIC_POSSESSIVES)
# CHAT gives a feature's value without its name. These are the values that leave no doubt.
_FEATURE_OF_VALUE = {
    **dict.fromkeys(["Prs", "Dem", "Int", "Rel"], "PronType"),
    **dict.fromkeys(["Nom", "Acc", "Gen", "Dat"], "Case"),
}
CHAT_FEATURES = {f"{name}={value}".lower() for value, name in _FEATURE_OF_VALUE.items()}
_PARENTHESES = str.maketrans("[]", "()")


@dataclass(eq=False)
class Analysis:
    """A tree whose nodes are numbered. A link is known by its lower node."""

    scheme: str
    words: Sequence[str]  # punctuation included
    length: int  # the words that are not punctuation
    parents: list[int]
    links: list[str]  # the name of the link into each node: nmod:poss, or NP>PP
    tags: Sequence[str]
    features: Sequence[str]  # as in CoNLL-U: Case=Gen|Number=Sing
    top_down: list[int]  # the nodes, each after its parent

    @cached_property
    def spans(self) -> tuple[list[int], list[int]]:
        """For each node, the first of the words at or below it; and for each, the last."""
        first, last = self._own_spans()
        for node in reversed(self.top_down[self.parents.count(ROOT) :]):
            parent = self.parents[node]
            if first[node] < first[parent]:
                first[parent] = first[node]
            if last[node] > last[parent]:
                last[parent] = last[node]
        return first, last

    def _own_spans(self) -> tuple[list[int], list[int]]:
        """The same without the nodes below. In dependencies, each node is its own word."""
        return list(range(len(self.words))), list(range(len(self.words)))

    def side(self, node: int) -> str:
        """Whether a node stands to the "left" or to the "right" of its head."""
        return "left" if node < self.parents[node] else "right"

    def dependents(self, node: int) -> list[str]:
        """The relations, without subtypes, by which words hang from a node. Punctuation is none."""
        if node not in self.parents:  # a quick test, for speed
            return []
        below = [link for link, at in zip(self.links, self.parents, strict=True) if at == node]
        return [relation for relation in map(main_relation, below) if relation != "punct"]

    def daughters(self, node: int) -> list[str]:
        """The labels or words just below a phrase, in their order. Only brackets have phrases."""
        raise NotImplementedError

    def bracketed(self, nodes: Iterable[int]) -> str:
        """The words, with square brackets around these nodes. The text's own become round."""
        words = list(self.words)
        text = "".join(words)
        if "[" in text or "]" in text:
            words = [word.translate(_PARENTHESES) for word in words]
        first, last = self.spans
        for node in nodes:
            words[first[node]] = "[" + words[first[node]]
            words[last[node]] += "]"
        return " ".join(words)


def _top_down(parents: list[int]) -> list[int]:
    """The nodes, each after its parent, less any whose heads form a cycle."""
    children: list[list[int]] = [[] for _ in range(len(parents) + 1)]  # the last list is ROOT's
    for node, parent in enumerate(parents):
        children[parent].append(node)
    order = children[ROOT]
    for node in order:  # the list grows as it is read
        order += children[node]
    return order


def _dependencies(
    scheme: str,
    words: Sequence[str],
    tags: Sequence[str],
    features: Sequence[str],
    parents: list[int],
    links: list[str],
) -> Analysis | None:
    """A tree whose nodes are the words, or None if their heads form a cycle.

    A punctuation mark is a root of its own, with nothing below it.
    """
    silent = {node for node, tag in enumerate(tags) if tag in SILENT}
    if not silent.isdisjoint(parents):
        parents = [spoken_head(parents, silent, node) for node in range(len(words))]
    for node in silent:
        if parents[node] not in silent:  # a cycle stays
            parents[node] = ROOT
    top_down = _top_down(parents)
    if len(top_down) < len(words):
        return None
    for root in top_down[: parents.count(ROOT)]:
        links[root] = NO_LINK
    length = len(words) - len(silent)
    return Analysis(scheme, words, length, parents, links, tags, features, top_down)


class Brackets(Analysis):
    """The nodes are a tree's phrases and tags, in the order of their opening brackets."""

    def __init__(self, tree: Tree, scheme: str = PENN) -> None:
        self.scheme = scheme
        self.words: list[str] = []
        self.parents = []
        self.links = []
        self._nodes: list[Tree] = []
        self._places = []  # of each node, among its parent's children
        self._first = []  # word of each node
        self._last: list[int] = []
        waiting: list[tuple[Tree | str, int, int]] = [(tree, ROOT, 0)]
        while waiting:
            node, parent, place = waiting.pop()
            if isinstance(node, str):
                self._last[parent] = len(self.words)
                self.words.append(node.partition("/")[0] if scheme == GLOSSED else node)
                continue
            children = [(child, len(self._nodes), at) for at, child in enumerate(node.children)]
            waiting += reversed(children)
            link = NO_LINK if parent == ROOT else f"{self._nodes[parent].label}>{node.label}"
            self.links.append(link)
            self.parents.append(parent)
            self._nodes.append(node)
            self._places.append(place)
            self._first.append(len(self.words))
            self._last.append(len(self.words))
        self.length = sum(map(_is_word, self.words))
        self.tags = [node.label for node in self._nodes]
        self.features = [""] * len(self._nodes)
        self.top_down = _top_down(self.parents)

    def _own_spans(self) -> tuple[list[int], list[int]]:
        return self._first, self._last

    def daughters(self, node: int) -> list[str]:
        children = self._nodes[node].children
        return [child if isinstance(child, str) else child.label for child in children]

    def side(self, node: int) -> str:
        phrase = self._nodes[self.parents[node]]
        return "left" if self._places[node] <= _place_of_head(phrase) else "right"


def _place_of_head(phrase: Tree) -> int:
    """Brackets mark no head, so guess it: a child of the same label, or else the last word."""
    last_word = 0
    for place, child in enumerate(phrase.children):
        if isinstance(child, str):
            last_word = place
        elif child.label == phrase.label:
            return place
        elif len(child.children) == 1 and _is_word(child.children[0]):
            last_word = place
    return last_word


def _is_word(leaf: Tree | str) -> bool:
    return isinstance(leaf, str) and any(map(str.isalnum, leaf))


def of_columns(columns: Columns) -> Analysis | None:
    """The tree of a sentence of CoNLL-U, or None if its heads make none."""
    if "_" in columns.heads:
        return None
    parents = list(map(_node_with_id, columns.heads))
    if max(parents) >= len(parents):
        return None
    links = list(map(link_name, columns.relations))
    root = -1
    for _ in range(links.count("root")):  # some converters give the root a head
        root = links.index("root", root + 1)
        parents[root] = ROOT
    tags = columns.xpos if columns.tags[0] == "_" else columns.tags
    return _dependencies(UD, columns.forms, tags, columns.features, parents, links)


def of_words(words: tuple[Word, ...]) -> Analysis | None:
    """The tree of a CHAT utterance, if it has one. Its words are the lemmas of the %mor tier."""
    links = [link_name(word.relation) for word in words]
    scheme = UD if words[0].ud else CLASSIC
    if scheme == CLASSIC:
        links = [link + _classic_subtype(words, node, link) for node, link in enumerate(links)]
    return _dependencies(
        scheme,
        words=[word.lemma for word in words],
        tags=[word.tag.upper() for word in words],
        features=[_named_features(word.features) for word in words],
        parents=[ROOT if word.head is None else word.head for word in words],
        links=links,
    )


@cache
def _node_with_id(word_id: str) -> int:
    """CoNLL-U counts words from 1, and gives a root the head 0, which so becomes ROOT."""
    return int(word_id) - 1


@cache
def link_name(relation: str) -> str:
    """A relation as sites spell it. CHAT writes acl:relcl as ACL-RELCL."""
    return relation.lower().replace("-", ":")


@cache
def main_relation(link: str) -> str:
    """A link's name without its subtype, which follows a colon in UD and an @ in SUD."""
    return link.partition(":")[0].partition("@")[0]


@lru_cache(maxsize=65536)
def feature_values(features: str) -> frozenset[str]:
    """Each of a word's features as name=value, in lower case. PronType=Int,Rel gives two."""
    found: set[str] = set()
    for feature in features.lower().split("|"):
        name, _, values = feature.partition("=")
        found.update(f"{name}={value}" for value in values.split(",") if value)
    return frozenset(found)


@lru_cache(maxsize=4096)
def _named_features(values: tuple[str, ...]) -> str:
    known = [value for value in values if value in _FEATURE_OF_VALUE]
    return "|".join(f"{_FEATURE_OF_VALUE[value]}={value}" for value in known)


def _classic_subtype(words: tuple[Word, ...], node: int, link: str) -> str:
    """Classic %gra has no relation for a possessor, and may hang any clause or phrase by MOD."""
    word = words[node]
    if word.head is None:
        return ""
    if link in ("mod", "det") and _is_classic_possessor(words, node):
        return ":poss"
    is_phrase = link in ("cmod", "xmod") or (link == "mod" and word.tag == "prep")
    if is_phrase and _CLASSIC_NOMINAL.fullmatch(words[word.head].tag):
        return ":noun"
    return ""


def _is_classic_possessor(words: tuple[Word, ...], node: int) -> bool:
    word = words[node]
    if word.tag in _CLASSIC_POSSESSIVES or "POSS" in word.features or word.lemma == "whose":
        return True
    following = [other.tag for other in words[node + 1 : node + 3]]
    if following[:1] != ["poss"]:
        return False
    if word.head == node + 1 and link_name(words[node + 1].relation) != "mod":
        return False  # the 's modifies nothing, as in "that is Newt's"
    # Before a determiner, 's is a mistagged "is".
    return len(following) == 1 or following[1] not in _CLASSIC_DETERMINERS
