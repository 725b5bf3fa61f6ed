"""Phrases for a dependency tree, which has none.

A word takes its dependents one at a time, from the inside out. Each relation belongs to a *layer*,
and a phrase is named for the highest layer that it has reached. No noun phrase stands below the
layer of modifiers, so that in a tree one NP holds another only by a rule such as NP -> NP PP.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from heapq import merge
from typing import NamedTuple

from recursionlib.readers.utterance import Word
from recursionlib.tools.induction.phrases import (
    COORDINATION,
    Leaf,
    Node,
    as_modifier,
    holds_noun_phrase,
    phrase,
)
from recursionlib.tools.usable_trees import UnusableTree


class Layer(IntEnum):
    WORD = 0  # compounds and adjectives
    DETERMINER = 1
    MODIFIER = 2  # of a noun
    CASE = 3
    COMPLEMENT = 4  # of a predicate, with its adjuncts; any relation that is not listed
    AUXILIARY = 5
    SUBJECT = 6
    MARKER = 7
    ASIDE = 8


# Those of Universal Dependencies come first, and then those of classic %gra and of Stanford.
_RELATIONS = {
    Layer.WORD: "compound flat fixed goeswith amod nummod clf name mwe mod quant nn num",
    Layer.DETERMINER: "det advmod neg predet poss possessive",
    Layer.MODIFIER: "nmod acl appos njct cmod xmod postmod app prep rcmod relcl",
    Layer.CASE: "case",
    Layer.AUXILIARY: "aux cop expl auxpass inf",
    Layer.SUBJECT: "nsubj csubj expl:subj nsubjpass csubjpass subj",
    Layer.MARKER: "mark link",
    Layer.ASIDE: "discourse vocative dislocated cc com beg end",
}
_LAYERS = {name: layer for layer, names in _RELATIONS.items() for name in names.split()}
_INFLECTION = (Layer.AUXILIARY, Layer.SUBJECT)
_PHRASAL = (Layer.MODIFIER, Layer.COMPLEMENT, Layer.SUBJECT)  # where even one word is a phrase
_LEFT_OUT = {
    **dict.fromkeys(["conj", "orphan", "coord", "enum"], COORDINATION),
    **dict.fromkeys(["parataxis", "list"], "sentences side by side"),
    "reparandum": "a repair",
}
# The phrase that a word begins, by its tag in UD, classic CHAT or Penn. Any other begins an AP.
_PROJECTIONS = {
    "N": re.compile(r"NOUN|PROPN|NUM|n\b|qn|NN|CD"),
    "NP": re.compile(r"PRON|DET|pro\b|det\b|PRP|WP|DT|EX"),
    "VP": re.compile(r"VERB|AUX|(v|cop|aux|mod|part)\b|VB|MD"),
    "PP": re.compile(r"ADP|prep|IN$"),
}
_NOMINAL = ("N", "NP")
_NOUN_LABELS = ["N", "NP", "NP", "PP", "Pred"]  # for the layers up to that of complements
_CLAUSE_LABELS = {Layer.AUXILIARY: "AuxP", Layer.SUBJECT: "IP", Layer.MARKER: "CP"}


class _Dependent(NamedTuple):
    layer: Layer
    parts: tuple[Node | Leaf, ...]
    is_left: bool


def from_dependencies(words: Sequence[Word], tags: Sequence[list[Leaf]]) -> Node:
    """Build the tree of a sentence, given the tags that each word stands for."""
    for word in words:
        if reason := _LEFT_OUT.get(_main_relation(word)):
            raise UnusableTree(reason)
    roots = [place for place, word in enumerate(words) if word.head is None]
    if len(roots) != 1:
        raise UnusableTree("several roots, or none")
    (root,) = roots
    dependents = _dependents(root, words, tags)
    outer: list[_Dependent] = []
    while dependents and dependents[-1].layer == Layer.ASIDE:
        outer.insert(0, dependents.pop())
    main = _phrase(words[root], tags[root], dependents)
    if main.label == "NP":
        main = main._replace(role="fragment")
    tree = phrase("S", [main])
    for aside in outer:
        tree = _joined("S", (tree,), aside)
    return tree


def _main_relation(word: Word) -> str:
    return re.split("[:-]", word.relation.lower())[0]


def _projection(word: Word) -> str:
    tag = word.tag.upper() if word.ud else word.tag  # CHAT writes UD's tags in lower case
    fitting = [label for label, tags in _PROJECTIONS.items() if tags.match(tag)]
    return fitting[0] if fitting else "AP"


def _dependents(head: int, words: Sequence[Word], tags: Sequence[list[Leaf]]) -> list[_Dependent]:
    """List a word's dependents as it takes them: of the nearest on each side, the lower layer."""
    sides: dict[bool, list[_Dependent]] = {True: [], False: []}
    places = [place for place, word in enumerate(words) if word.head == head]
    for place in sorted(places, key=lambda place: abs(place - head)):
        layer, parts = _as_dependent(words[place], tags[place], _dependents(place, words, tags))
        if parts:
            sides[place < head].append(_Dependent(layer, parts, place < head))
    return list(merge(sides[False], sides[True], key=lambda dependent: dependent.layer))


def _as_dependent(
    word: Word, tags: list[Leaf], dependents: list[_Dependent]
) -> tuple[Layer, tuple[Node | Leaf, ...]]:
    layer = _LAYERS.get(word.relation.lower(), _LAYERS.get(_main_relation(word), Layer.COMPLEMENT))
    if not dependents:
        if layer == Layer.MODIFIER and _projection(word) == "NP":  # as in "my"
            layer = Layer.DETERMINER
        if not tags or layer not in _PHRASAL or _projection(word) in ("AP", "PP"):
            return layer, tuple(tags)
    whole = _phrase(word, tags, dependents)
    if layer == Layer.SUBJECT:
        whole = _as_subject(whole)
    return layer, (whole,)


def _as_subject(node: Node) -> Node:
    """Mark a subject's noun phrase, which may stand inside a phrase with its case marker."""
    if node.label == "NP":
        return node._replace(role="subject")
    if node.label == "PP":
        parts = [_as_subject(part) if isinstance(part, Node) else part for part in node.children]
        return Node("Subject", tuple(parts))
    return node


def _phrase(word: Word, tags: list[Leaf], dependents: list[_Dependent]) -> Node:
    """Build the whole phrase that a word heads."""
    projection = _projection(word)
    reached = Layer.DETERMINER if projection == "NP" else Layer.WORD
    whole = Node(projection, tuple(tags))
    for dependent in dependents:
        if dependent.layer != Layer.ASIDE:
            reached = max(reached, dependent.layer)
        if any(map(holds_noun_phrase, dependent.parts)):
            reached = max(reached, Layer.MODIFIER)
        label = _label(projection, reached)
        if reached >= Layer.MODIFIER:
            whole = _as_noun_phrase(whole)
        if label == "NP":
            dependent = dependent._replace(parts=tuple(map(as_modifier, dependent.parts)))

        # The head word stands in one rule with its first dependent, a determiner with any other,
        # and the subject with the auxiliaries.
        is_first = label == whole.label and label not in _NOMINAL and whole.children == tuple(tags)
        has_determiner = reached == Layer.DETERMINER and whole.label == "NP"
        is_inflected = dependent.layer in _INFLECTION and {label, whole.label} <= {"AuxP", "IP"}
        is_flat = is_first or has_determiner or is_inflected
        whole = _joined(label, whole.children if is_flat else (whole,), dependent)
    return _as_noun_phrase(whole)


def _label(projection: str, layer: Layer) -> str:
    if layer in _CLAUSE_LABELS:
        return _CLAUSE_LABELS[layer]
    if projection in _NOMINAL:
        return _NOUN_LABELS[layer]
    return projection


def _as_noun_phrase(node: Node) -> Node:
    """A noun that has no determiner is a noun phrase too."""
    return phrase("NP", [node]) if node.label == "N" else node


def _joined(label: str, core: tuple[Node | Leaf, ...], dependent: _Dependent) -> Node:
    if dependent.is_left:
        return phrase(label, (*dependent.parts, *core))
    return phrase(label, (*core, *dependent.parts))
