"""A treebank's constituents, as spans of the very tags that `load_corpus` gives.

Reading may delete a word, give it several tags, or give several words one. So tags are never
matched to leaves afterwards: each tag comes with the places of the words that it stands for.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from recursionlib.corpus import Corpus, Sentence, reading, transcripts
from recursionlib.corpus.corpus import collector_paused
from recursionlib.corpus.options import Options
from recursionlib.corpus.paths import are_paths, corpus_path
from recursionlib.corpus.readers import brackets, formats, labels
from recursionlib.corpus.readers.sources import Source, sources
from recursionlib.corpus.utterance import Phrase, Places, Utterance, Word, anonymous
from recursionlib.depths.trees import link_name
from recursionlib.errors import InputError
from recursionlib.files import StrPath
from recursionlib.grammar.tree import Tree
from recursionlib.tables import first_few

SHORTEST = 3  # tags; a shorter sentence has no span but the whole

# Why a sentence is left out.
NO_TREE = "with no tree"
BAD_HEADS = "with heads that are missing, outside the sentence or in a cycle"
TOO_SHORT = f"with fewer than {SHORTEST} tags"
NOT_ALIGNED = "not aligned (one tag stands for words on both sides of a bracket)"

_GIVE_TREES = "give the path of CoNLL-U, bracketed trees or CHAT with %gra"
_NO_TREES = f"there are no trees to score against; {_GIVE_TREES}"
_MOST_NAMED = 3  # paths in a message
_UNLABELLED = {"", "_"}


class NoTreesError(InputError):
    """A corpus that has no trees at all."""


class Constituent(NamedTuple):
    label: str
    words: Collection[int]  # their places in the utterance


class Gold:
    """The sentences that can be scored, each with its spans, and a count of all the others."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.name = "trees"
        self.trees: Counter[tuple[Sentence, frozenset[Phrase]]] = Counter()
        self.left_out: Counter[str] = Counter()  # the corpus's other sentences, by reason
        self.ledger: Counter[str] = Counter()  # the utterances that never became sentences

    @property
    def sentences(self) -> int:
        """The corpus's tokens, whether or not they can be scored."""
        return self.trees.total() + self.left_out.total()

    def add(self, utterance: Utterance, sentence: Sentence, file_format: str) -> None:
        """Take in one token of the corpus."""
        if not _has_tree(utterance):
            self.left_out[NO_TREE] += 1
            return
        if len(sentence) < SHORTEST:
            self.left_out[TOO_SHORT] += 1
            return
        constituents = _constituents(utterance)
        if constituents is None:
            self.left_out[BAD_HEADS] += 1
            return
        origins = transcripts.origins(utterance, self._options.tags_for(file_format), file_format)
        spans = _spans(constituents, origins)
        if spans is None:
            self.left_out[NOT_ALIGNED] += 1
            return
        self.trees[sentence, spans] += 1


@collector_paused()
def read_gold(treebank: Any, options: Options) -> Gold:
    """Read the trees in files, folders or archives, or in a list."""
    if isinstance(treebank, Corpus):
        raise NoTreesError(f"a Corpus holds tags and no trees; {_GIVE_TREES}", treebank.name)
    is_single = isinstance(treebank, str | os.PathLike) or _is_tree(treebank)
    items = [treebank] if is_single or not isinstance(treebank, Iterable) else list(treebank)
    if any(map(_is_tree, items)):
        return _from_trees(items, options)
    if is_single or are_paths(items):
        return _from_files(items, options)
    raise NoTreesError(_NO_TREES)


def _from_files(names: list[StrPath], options: Options) -> Gold:
    paths = [corpus_path(name) for name in names]
    gold = Gold(options)
    with sources(paths) as found:
        if not any(map(_may_have_trees, found)):
            raise NoTreesError(_NO_TREES, first_few(names, _MOST_NAMED))
        corpus = reading.from_sources(found, paths, options, transcripts.Tally(on_token=gold.add))
    gold.name = corpus.name
    gold.ledger.update(corpus.ledger)
    in_tables = corpus.tokens - gold.sentences
    gold.left_out += Counter({NO_TREE: in_tables})
    if gold.left_out[NO_TREE] == corpus.tokens:
        raise NoTreesError(f"no sentence has heads and relations; {_GIVE_TREES}", gold.name)
    return gold


def _may_have_trees(source: Source) -> bool:
    if source.format == formats.CHAT:
        return any(line.lstrip().startswith(("%gra", "%ugra")) for line in source.lines())
    return source.format in (formats.CONLLU, formats.TREES, formats.PIRAHA)


def _is_tree(item: Any) -> bool:
    """Whether this is a tree of our own, one of NLTK's, or brackets in a string."""
    if isinstance(item, str):
        return item.lstrip().startswith("(")
    return isinstance(item, Tree) or hasattr(item, "pformat")


def _from_trees(items: list[Any], options: Options) -> Gold:
    gold = Gold(options)
    options.check(formats.TREES, gold.name)
    tag_set = options.tags_for(formats.TREES)
    exclude = options.exclude_for(formats.TREES)
    tree_tags: Counter[str] = Counter()
    for utterance in _utterances(items, options):
        if utterance.tree and not utterance.fault:  # brackets, and not a parse of tags
            tree_tags.update(word.tag for word in utterance.words)
        words = [(word.tag, word.lemma) for word in utterance.words]
        sentence, reason = transcripts.retag(words, tag_set, exclude)
        if utterance.fault or reason:
            gold.ledger[utterance.fault or reason] += 1
        else:
            gold.add(utterance, sentence, formats.TREES)
    labels.warn_of_doubtful_tags(tree_tags, gold.name)
    if brackets.UNTAGGED in gold.ledger and not gold.sentences:
        raise InputError("the trees are untagged; tag their words, since a grammar parses tags")
    return gold


def _utterances(items: list[Any], options: Options) -> Iterator[Utterance]:
    for number, item in enumerate(items, 1):
        if not _is_tree(item):
            raise InputError(f"item {number} is not a tree, as the others are: {item!r:.60}")
        if isinstance(item, Tree):  # its leaves are tags
            words = tuple(Word(tag, "") for tag in item.leaves())
            yield anonymous("", "", words, phrases=_phrases_of(item).copy)
        else:
            yield from brackets.read(str(item).splitlines(), "", f"tree {number}", options.on_error)


def _phrases_of(tree: Tree) -> list[Phrase]:
    """Each node of the tree, with the stretch of leaves below it."""
    phrases = []
    pending = [(tree, 0)]
    while pending:
        node, start = pending.pop()
        end = start
        for child in node.children:
            if isinstance(child, Tree):
                pending.append((child, end))
                end += len(child.leaves())
            else:
                end += 1
        phrases.append(Phrase(node.label, start, end))
    return phrases


def _has_tree(utterance: Utterance) -> bool:
    if utterance.phrases:
        return True
    return any(word.relation not in _UNLABELLED for word in utterance.words)


def _constituents(utterance: Utterance) -> list[Constituent] | None:
    """The phrases, or else each word with all below it. None if the heads make no tree."""
    if utterance.phrases:
        return [Constituent(label, range(start, end)) for label, start, end in utterance.phrases()]
    if utterance.stray_head:
        return None
    words = utterance.words
    below: list[set[int]] = [set() for _ in words]
    for place in range(len(words)):
        above: int | None = place
        while above is not None:
            if place in below[above]:  # the heads have led round in a cycle
                return None
            below[above].add(place)
            above = words[above].head
    labels = [link_name(word.relation).partition(":")[0] for word in words]
    return list(map(Constituent, labels, below))


def _spans(constituents: list[Constituent], origins: list[Places]) -> frozenset[Phrase] | None:
    """The unbroken constituents of two tags or more, less the whole. None if one divides a tag."""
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
            return None
        start = min(tags)
        end = max(tags) + 1
        is_unbroken = end - start == len(tags)
        if is_unbroken and len(tags) < len(origins):
            spans.add(Phrase(label, start, end))
    return frozenset(spans)
