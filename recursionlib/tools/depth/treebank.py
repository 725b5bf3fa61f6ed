"""Each tree of a treebank with who said it, for the chosen speakers and ages, and a ledger."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.prose import first_few
from recursionlib.readers import conllu, formats
from recursionlib.readers.options import Options
from recursionlib.readers.sources import Source
from recursionlib.readers.stream import Stream
from recursionlib.readers.utterance import GO_ON, Utterance
from recursionlib.tools.depth.trees import (
    GLOSSED,
    PENN,
    UD,
    Analysis,
    Brackets,
    link_name,
    of_columns,
    of_words,
)

FORMATS = "CoNLL-U, bracketed trees or CHAT with %gra"
NO_TREE = "no tree"
BAD_HEADS = "heads form a cycle or point outside the sentence, or are missing"
_BRACKETED = {formats.TREES: PENN, formats.PIRAHA: GLOSSED}
_UNLABELLED = {"", "_"}
UD_SPLIT = re.compile(r"-ud-(train|dev|test)")  # such a file is no document
_MOST_NAMES = 8


class Sentence(NamedTuple):
    """A tree and what is known of it."""

    analysis: Analysis
    utterance: Utterance
    id: str
    file: str = ""
    document: str = ""  # unique in the treebank; empty where the source marks none
    opening_comments: Mapping[str, str] = {}  # those of its document's first sentence


class Treebank:
    """The trees of some files, or of a list. The other members fill up as the trees are read."""

    def __init__(self, name: str, files_or_trees: list[Any], options: Options) -> None:
        self.name = name
        self.files = [item for item in files_or_trees if isinstance(item, Source)]
        self._trees = [] if self.files else files_or_trees
        self._on_error = options.on_error
        self.stream = Stream(options)
        self.ledger: Counter[str] = Counter()
        self.has_transcripts = False
        self.has_parses_of_tags = False
        # What the annotation uses, by scheme. In CoNLL-U that takes in the speakers not chosen.
        self.links: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.features: set[str] = set()
        self.keys: set[str] = set()  # of the comments
        self.inner_keys: set[str] = set()  # of those that stand where no document opens

    @property
    def may_have_comments(self) -> bool:
        return any(source.format == formats.CONLLU for source in self.files)

    def __iter__(self) -> Iterator[Sentence]:
        for source in self.files:
            yield from self._sentences(source)
        if self._trees:
            for utterance in self.stream.trees(self._trees, self.name):
                if analysis := self._analysis(utterance, formats.TREES, self.name):
                    yield Sentence(analysis, utterance, utterance.id)
        self.keys |= self.inner_keys
        self.stream.finish(self.name)

    def _sentences(self, source: Source) -> Iterator[Sentence]:
        if source.format not in (formats.CHAT, formats.CONLLU, *_BRACKETED):
            raise InputError(f"this holds no trees that can be read; give {FORMATS}", source.file)
        file = source.transcript
        whole_file = "" if UD_SPLIT.search(file) else file
        opening: Mapping[str, str] = {}
        for number, utterance in enumerate(self.stream.utterances(source), 1):
            if conllu.opens_document(utterance.comments):
                opening = utterance.comments
                self.keys.update(opening)
            else:
                self.inner_keys.update(utterance.comments)
            if analysis := self._analysis(utterance, source.format, source.file):
                part = utterance.document if utterance.transcript == file else utterance.transcript
                document = f"{file}/{part}" if part else whole_file
                name = utterance.id or f"{file}:{number}"
                yield Sentence(analysis, utterance, name, file, document, opening)

    def _analysis(self, utterance: Utterance, form: str, file: str) -> Analysis | None:
        """The utterance's tree, or None if it has gone on the ledger."""
        found: Analysis | str
        if utterance.left_out:
            found = utterance.left_out
            if utterance.columns:
                self.links[UD].update(map(link_name, utterance.columns.relations))
                self.features.update(utterance.columns.features)
        elif utterance.tree:
            tree = utterance.tree()
            self.has_parses_of_tags |= bool(tree.log_probability)
            found = Brackets(tree, _BRACKETED[form])
        elif utterance.columns:
            found = _of_columns(utterance.columns)
            if found == BAD_HEADS and self._on_error == "raise":
                raise InputError(f"the {BAD_HEADS}; {GO_ON}", file, utterance.line)
        else:
            found = _of_gra(utterance)
            self.has_transcripts |= found == BAD_HEADS or isinstance(found, Analysis)
        if isinstance(found, str):
            self.ledger[found] += 1
            return None
        self.links[found.scheme].update(found.links)
        self.features.update(found.features)
        return found


def some_names(treebanks: Iterable[Treebank]) -> str:
    return first_few([one.name for one in treebanks], _MOST_NAMES)


def _of_columns(columns: conllu.Columns) -> Analysis | str:
    """The tree of a sentence of CoNLL-U, or else its ledger line."""
    if conllu.SILENT.issuperset(columns.tags):
        return conllu.NO_WORDS
    if _UNLABELLED.issuperset(columns.relations):
        return NO_TREE
    return of_columns(columns) or BAD_HEADS


def _of_gra(utterance: Utterance) -> Analysis | str:
    """The tree of a CHAT utterance, or else its ledger line."""
    if all(word.relation in _UNLABELLED for word in utterance.words):
        is_the_cause = not utterance.words or "%gra" in utterance.fault
        return utterance.fault if utterance.fault and is_the_cause else NO_TREE
    analysis = of_words(utterance.words)
    return analysis if analysis and not utterance.tagged.stray_head else BAD_HEADS
