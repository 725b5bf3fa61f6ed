"""A bracketed tree, with its modifiers lifted, its roles marked, and its rules cut into pairs."""

import re
from collections.abc import Iterable, Sequence

from recursionlib.readers.labels import bare_label
from recursionlib.readers.utterance import Phrase, Word
from recursionlib.tools.induction.phrases import (
    COORDINATION,
    Leaf,
    Node,
    as_modifier,
    holds_noun_phrase,
    label_of,
    phrase,
)
from recursionlib.tools.usable_trees import UnusableTree

_WRAPPERS = ("", "ROOT", "TOP")
_QUESTIONS = ("SQ", "SINV")
_CLAUSES = ("S", "IP", *_QUESTIONS)
_MODIFIERS = ("PP", "SBAR", "S", "VP", "RRC", "CP", "IP")  # of a noun
_CONJUNCTIONS = ("CC", "CONJ", "CCONJ", "KON")
_PUNCTUATION = re.compile(r"[^\w$#]+|\$\W+|-[LR]RB-|PU|PUNCT?|HYPH")
_FUNCTION = re.compile(r"-([A-Za-z]\w*)")  # as in NP-SBJ-1
_SUBJECTS = {"SBJ", "SUBJ", "SUJ", "SB"}

Parts = Sequence[Node | Leaf]


def from_brackets(
    brackets: Iterable[Phrase], words: Sequence[Word], tags: Sequence[list[Leaf]]
) -> Node:
    """Build the tree of a sentence from its phrases, given in the order in which they close."""
    if any(word.tag in _CONJUNCTIONS for word in words[1:]):
        raise UnusableTree(COORDINATION)
    parts: list[list[Node | Leaf]] = [list(own) for own in tags]  # by the word that each starts at
    for written, start, end in brackets:
        label = bare_label(written, phrase=True)
        if label in _WRAPPERS or start == end:
            continue
        children = [child for own in parts[start:end] for child in own]
        parts[start:end] = [[] for _ in range(start, end)]
        before, inner, after = _between_punctuation(children)
        own = [_with_function(_node(label, inner), written)] if inner else []
        parts[start] = [*before, *own, *after]
    top = [child for own in parts for child in own]
    return _in_pairs(_with_fragments(Node("ROOT", tuple(top))))


def _between_punctuation(children: Parts) -> tuple[Parts, Parts, Parts]:
    """Part a phrase's children from the punctuation at its edges, which is never its head."""
    places = [place for place, child in enumerate(children) if not _is_punctuation(child)]
    start = min(places, default=0)
    end = max(places, default=-1) + 1
    return children[:start], children[start:end], children[end:]


def _is_punctuation(child: Node | Leaf) -> bool:
    return isinstance(child, Leaf) and bool(_PUNCTUATION.fullmatch(child.tag))


def _node(label: str, children: Parts) -> Node:
    if label == "NP":
        return _noun_phrase(children)
    match children:
        case [Node("VP", inverted)] if label in _QUESTIONS:  # as the CHILDES Treebank has them
            children = inverted
    if label in _CLAUSES:
        children = _with_subject(children)
    return phrase(label, children)


def _with_function(node: Node, written: str) -> Node:
    """Believe a noun phrase's function tags. What stands between < and > is a semantic role."""
    functions = _FUNCTION.findall(written.upper())
    if node.label != "NP" or not functions or re.search("[<>]", written):
        return node
    role = "subject" if _SUBJECTS.intersection(functions) else ""
    return node._replace(role=role, has_function=True)


def _noun_phrase(children: Parts) -> Node:
    """Lift each modifier out of a flat noun phrase, or the transformations would not see it."""
    if len(children) > 1:
        first, last = children[0], children[-1]
        if label_of(last) in _MODIFIERS or holds_noun_phrase(last):
            _, head, marks = _between_punctuation(children[:-1])
            return Node("NP", (_noun_phrase(head), _modifier([*marks, last])))
        if holds_noun_phrase(first):
            marks, head, _ = _between_punctuation(children[1:])
            return Node("NP", (_modifier([first, *marks]), _noun_phrase(head)))
    return phrase("NP", children)


def _modifier(parts: Parts) -> Node | Leaf:
    """A modifier takes the comma that sets it off."""
    return as_modifier(parts[0]) if len(parts) == 1 else Node("Mod", tuple(parts))


def _with_subject(children: Parts) -> Parts:
    """Where no tag says, the subject is the last noun phrase before the VP, or else the first."""
    nouns = {place: child for place, child in enumerate(children) if isinstance(child, Node)}
    nouns = {place: node for place, node in nouns.items() if node.label == "NP"}
    untagged = [place for place, node in nouns.items() if not node.has_function]
    if not untagged or any(node.role for node in nouns.values()):
        return children
    before_verb = [place for place in untagged if "VP" in map(label_of, children[place:])]
    place = before_verb[-1] if before_verb else untagged[0]
    return [*children[:place], nouns[place]._replace(role="subject"), *children[place + 1 :]]


def _with_fragments(node: Node) -> Node:
    """Mark the noun phrases that stand in no clause."""
    if node.label == "NP":
        return node._replace(role=node.role or "fragment")
    if node.label not in ("ROOT", "FRAG"):
        return node
    parts = [_with_fragments(part) if isinstance(part, Node) else part for part in node.children]
    return node._replace(children=tuple(parts))


def _in_pairs(node: Node) -> Node:
    """Cut each long rule from the right. Its pieces share one label, which keeps them few."""
    children = [_in_pairs(part) if isinstance(part, Node) else part for part in node.children]
    rest = "N" if node.label == "NP" else f"{node.label}_rest"
    while len(children) > 2:
        children[-2:] = [Node(rest, tuple(children[-2:]))]
    return node._replace(children=tuple(children))
