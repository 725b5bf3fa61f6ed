"""Put a treebank's trees to some use, and count the sentences whose trees will not serve."""

from collections import Counter
from typing import Any

from recursionlib.corpus import Corpus, Sentence
from recursionlib.readers.builder import OnToken, read_trees
from recursionlib.readers.options import Options
from recursionlib.readers.tagging import Tagger
from recursionlib.readers.utterance import Utterance

NO_TREE = "with no tree"


class UnusableTree(Exception):
    """A tree that must be left out. The message is the reason under which it is counted."""


def use_trees(treebank: Any, options: Options, use: OnToken) -> tuple[Corpus, Counter[str]]:
    """Call `use` on each token that has a tree. It may raise `UnusableTree`.

    Give the corpus, and its tokens that were left out, by reason.
    """
    left_out: Counter[str] = Counter()
    with_tree = 0

    def try_to_use(utterance: Utterance, sentence: Sentence, tagger: Tagger) -> None:
        nonlocal with_tree
        if not _has_tree(utterance):
            return
        with_tree += 1
        try:
            use(utterance, sentence, tagger)
        except UnusableTree as reason:
            left_out[str(reason)] += 1

    corpus = read_trees(treebank, options, try_to_use)
    return corpus, left_out + Counter({NO_TREE: corpus.tokens - with_tree})


def _has_tree(utterance: Utterance) -> bool:
    return bool(utterance.phrases) or any(word.relation.strip("_") for word in utterance.words)
