"""A sentence's tree as a list of nodes and their parents, whether it came as dependencies or as
brackets.
"""

import re
from typing import NamedTuple

from recursionlib.corpus.utterance import Word
from recursionlib.grammar.tree import Tree

UD, CLASSIC, PENN, GLOSSED = (
    "Universal Dependencies",
    "classic %gra",
    "Penn brackets",
    "the Pirahã trees",
)
_NOMINAL = re.compile(r"(n|pro|qn|det:num)(:.*)?")
_POSSESSIVES = ("det:poss", "pro:poss:det")


class Analysis(NamedTuple):
    """The nodes are the `words` of a dependency tree, or the `subtrees()` of a bracketed `tree`."""

    id: str
    document: str
    text: str
    scheme: str
    parents: list[int | None]
    links: list[str]  # the name of the link to each node from its parent: nmod:poss, or NP>PP
    words: tuple[Word, ...] = ()
    tree: Tree | None = None


def of_words(words: tuple[Word, ...], name: str, document: str, text: str) -> Analysis:
    # CHAT writes acl:relcl as ACL-RELCL. A word with no head is no link.
    links = ["" if word.head is None else word.relation.lower().replace("-", ":") for word in words]
    if not words[0].ud:
        links = [link + _subtype(words, node, link) for node, link in enumerate(links)]
    return Analysis(
        name,
        document,
        text,
        UD if words[0].ud else CLASSIC,
        [word.head for word in words],
        links,
        words,
    )


def _subtype(words: tuple[Word, ...], node: int, link: str) -> str:
    """Classic %gra has no relation for a possessor, and some releases hang any clause or phrase by
    a MOD.
    """
    word = words[node]
    if word.head is None or link not in ("mod", "det", "cmod", "xmod"):
        return ""
    clitic, after = [*(other.tag for other in words[node + 1 : node + 3]), "", ""][:2]
    # Before a determiner, 's is a mistagged "is".
    has_clitic = clitic == "poss" and after not in ("det", "det:art", "det:dem", *_POSSESSIVES)
    if link in ("mod", "det") and (
        has_clitic or word.tag in _POSSESSIVES or "POSS" in word.features
    ):
        return ":poss"
    is_phrase = link in ("cmod", "xmod") or (link == "mod" and word.tag == "prep")
    return ":noun" if is_phrase and _NOMINAL.fullmatch(words[word.head].tag) else ""


def of_tree(tree: Tree, name: str, document: str, text: str, scheme: str = PENN) -> Analysis:
    nodes = list(tree.subtrees())
    parents: list[int | None] = [None] * len(nodes)
    links = [""] * len(nodes)
    waiting: list[int] = []
    for index, node in enumerate(nodes):  # children come before their parent
        for _ in range(sum(isinstance(child, Tree) for child in node.children)):
            child = waiting.pop()
            parents[child], links[child] = index, f"{node.label}>{nodes[child].label}"
        waiting.append(index)
    return Analysis(name, document, text, scheme, parents, links, tree=tree)


def top_down(parents: list[int | None]) -> list[int]:
    """The nodes, each after its parent. Those whose heads form a cycle are missing."""
    children: dict[int | None, list[int]] = {}
    for node, parent in enumerate(parents):
        children.setdefault(parent, []).append(node)
    order = children.get(None, [])
    for node in order:
        order += children.get(node, ())
    return order
