"""A treebank's constituents, as spans of the very tags that `load_corpus` gives.

Reading may delete a word, give it several tags, or give several words one. So tags are never
matched to leaves afterwards: each tag comes with the places of the words that it stands for.
"""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from recursionlib.corpus import Sentence
from recursionlib.plumbing.errors import InputError
from recursionlib.readers.builder import GIVE_TREES
from recursionlib.readers.labels import bare_label
from recursionlib.readers.options import Options
from recursionlib.readers.tagging import Tagger
from recursionlib.readers.utterance import Phrase, Places, Utterance
from recursionlib.tools.depth.trees import link_name
from recursionlib.tools.usable_trees import NO_TREE, UnusableTree, use_trees

SHORTEST = 3  # tags; a shorter sentence has no span but the whole

# Why a sentence is left out, though it has a tree.
BAD_HEADS = "with heads that are missing, outside the sentence or in a cycle"
TOO_SHORT = f"with fewer than {SHORTEST} tags"
NOT_ALIGNED = "not aligned (one tag stands for words on both sides of a bracket)"

GoldTrees = Counter[tuple[Sentence, frozenset[Phrase]]]


class Constituent(NamedTuple):
    label: str
    words: Collection[int]  # their places in the utterance


class Gold(NamedTuple):
    """The sentences that can be scored, each with its spans, and a count of all the others."""

    name: str
    trees: GoldTrees
    left_out: Counter[str]  # the corpus's other sentences, by reason
    ledger: Counter[str]  # the utterances that never became sentences

    @property
    def sentences(self) -> int:
        """The corpus's tokens, whether or not they can be scored."""
        return self.trees.total() + self.left_out.total()


def read_gold(treebank: Any, options: Options) -> Gold:
    """Read the trees in files, folders or archives, or in a list."""
    trees: GoldTrees = Counter()

    def add(utterance: Utterance, sentence: Sentence, tagger: Tagger) -> None:
        if len(sentence) < SHORTEST:
            raise UnusableTree(TOO_SHORT)
        spans = _spans(_constituents(utterance), tagger.origins(utterance))
        trees[sentence, spans] += 1

    corpus, left_out = use_trees(treebank, options, add)
    if left_out[NO_TREE] == corpus.tokens:
        raise InputError(f"there are no trees to score against; {GIVE_TREES}", corpus.name)
    return Gold(corpus.name, trees, left_out, Counter(corpus.ledger))


def _constituents(utterance: Utterance) -> list[Constituent]:
    """The phrases, or else each word with all below it."""
    if utterance.phrases:
        return [
            Constituent(bare_label(label, phrase=True), range(start, end))
            for label, start, end in utterance.phrases()
        ]
    if utterance.tagged.stray_head:
        raise UnusableTree(BAD_HEADS)
    words = utterance.words
    below: list[set[int]] = [set() for _ in words]
    for place in range(len(words)):
        above: int | None = place
        while above is not None:
            if place in below[above]:  # the heads have led round in a cycle
                raise UnusableTree(BAD_HEADS)
            below[above].add(place)
            above = words[above].head
    labels = [link_name(word.relation).partition(":")[0] for word in words]
    return list(map(Constituent, labels, below))


def _spans(constituents: list[Constituent], origins: list[Places]) -> frozenset[Phrase]:
    """The unbroken constituents of two tags or more, less the whole."""
    tags_of_word: dict[int, list[int]] = {}
    for tag, places in enumerate(origins):
        for place in places:
            tags_of_word.setdefault(place, []).append(tag)

    spans = set()
    for label, words in constituents:
        tags = {tag for place in words for tag in tags_of_word.get(place, ())}
        if len(tags) < 2:
            continue
        if any(place not in words for tag in tags for place in origins[tag]):
            raise UnusableTree(NOT_ALIGNED)
        start = min(tags)
        end = max(tags) + 1
        is_unbroken = end - start == len(tags)
        if is_unbroken and len(tags) < len(origins):
            spans.add(Phrase(label, start, end))
    return frozenset(spans)
