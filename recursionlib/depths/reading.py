"""Each tree of a treebank with who said it, for the chosen speakers and ages, and a ledger."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from recursionlib.corpus.options import Options
from recursionlib.corpus.readers import brackets, conllu, formats
from recursionlib.corpus.readers.sources import Source
from recursionlib.corpus.speakers import ROLES, Speakers
from recursionlib.corpus.transcripts import utterances
from recursionlib.corpus.utterance import GO_ON, Utterance, anonymous
from recursionlib.depths.trees import (
    GLOSSED,
    PENN,
    UD,
    Analysis,
    Brackets,
    link_name,
    of_columns,
    of_words,
)
from recursionlib.errors import InputError
from recursionlib.grammar.tree import Tree

NO_TREE = "no tree"
BAD_HEADS = "heads form a cycle or point outside the sentence, or are missing"
_BRACKETED = {formats.TREES: PENN, formats.PIRAHA: GLOSSED}
_UNLABELLED = {"", "_"}
_UD_SPLIT = re.compile(r"-ud-(train|dev|test)")  # such a file is no document


class Sentence(NamedTuple):
    """A tree and what is known of it."""

    analysis: Analysis
    utterance: Utterance
    id: str
    file: str = ""
    document: str = ""  # unique in the treebank; empty where the source marks none
    comments: Mapping[str, str] = {}
    opening_comments: Mapping[str, str] = {}  # those of its document's first sentence
    is_presumed_adult: bool = False  # so long as nobody in its file has one of CHILDES's roles


class Treebank:
    """The trees of some files, or of a list. The other members fill up as the trees are read."""

    def __init__(
        self, name: str, source: Callable[[], list[Source]] | list[Any], options: Options
    ) -> None:
        self.name = name
        self._source = source
        self._options = options
        self._speakers = Speakers(options.speakers)
        self.ledger: Counter[str] = Counter()
        self.files: dict[tuple[object, ...], str] = {}  # by identity
        self.files_with_roles: set[str] = set()
        self.doubt_about_speakers = ""
        self.has_transcripts = False
        self.has_parses_of_tags = False
        # What the annotation uses, by scheme. In CoNLL-U that takes in the speakers not chosen.
        self.links: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.features: set[str] = set()
        self.opening_keys: set[str] = set()  # of the comments where a document opens
        self.inner_keys: set[str] = set()  # and of all the others

    def __iter__(self) -> Iterator[Sentence]:
        if isinstance(self._source, list):
            self._options.check(formats.TREES, self.name)
            yield from self._values(self._source)
            return
        for source in self._source():
            if source.format not in (formats.CHAT, formats.CONLLU, *_BRACKETED):
                remedy = "give CoNLL-U, bracketed trees or CHAT with %gra"
                raise InputError(f"this holds {source.format} and no trees; {remedy}", source.file)
            self._options.check(source.format, source.file)
            self.files[source.identity] = source.file
            if source.format == formats.CONLLU:
                yield from self._conllu(source)
            else:
                yield from self._transcript_or_brackets(source)
        self.doubt_about_speakers = self._speakers.doubt()

    def _conllu(self, source: Source) -> Iterator[Sentence]:
        """Read straight from the columns, a sentence at a time, since such files can be huge."""
        file = source.transcript
        is_split = bool(_UD_SPLIT.search(file))
        presumed = set()
        opening: dict[str, str] = {}
        found = conllu.sentences(source.stream(), file, source.file, self._options.on_error)
        for number, (utterance, comments, columns) in enumerate(found, 1):
            speaker = (utterance.speaker, utterance.role)
            if conllu.opens_document(comments):
                opening = comments
                self.opening_keys.update(comments)
            else:
                self.inner_keys.update(comments)
            if utterance.role in ROLES:
                self.files_with_roles.add(file)
            if columns is None:
                self.ledger[conllu.MALFORMED] += 1
                continue
            if reason := self._speakers.fault(*speaker) or self._options.age_fault(utterance.age):
                self.ledger[reason] += 1
                self.links[UD].update(map(link_name, columns.relations))
                self.features.update(columns.features)
                continue
            analysis = self._tree_of(columns, source.file, utterance.line)
            if analysis is None:
                continue

            is_presumed = self._speakers.presumed_adult(*speaker)
            if is_presumed:
                presumed.add(speaker)
            if utterance.document:
                document = f"{file}/{utterance.document}"
            else:
                document = "" if is_split else file
            name = utterance.id or f"{file}:{number}"
            yield Sentence(
                analysis, utterance, name, file, document, comments, opening, is_presumed
            )
        if file not in self.files_with_roles:
            self._speakers.presumed |= presumed

    def _tree_of(self, columns: conllu.Columns, file: str, line: int | None) -> Analysis | None:
        """The tree of a sentence of CoNLL-U, or None if the sentence has gone on the ledger."""
        if conllu.SILENT.issuperset(columns.tags):
            self.ledger[conllu.NO_WORDS] += 1
            return None
        if _UNLABELLED.issuperset(columns.relations):
            self.ledger[NO_TREE] += 1
            return None
        analysis = of_columns(columns)
        if analysis and _is_whole(analysis):
            return self._noted(analysis)
        if self._options.on_error == "raise":
            raise InputError(f"the {BAD_HEADS}; {GO_ON}", file, line)
        self.ledger[BAD_HEADS] += 1
        return None

    def _transcript_or_brackets(self, source: Source) -> Iterator[Sentence]:
        file = source.transcript
        folder = PurePath(source.file).parent.name
        for number, utterance in enumerate(utterances(source, self._options, self._speakers), 1):
            analysis: Analysis | None
            if utterance.tree:
                analysis = Brackets(utterance.tree(), _BRACKETED[source.format])
            else:
                analysis = self._parsed_by_gra(utterance)
            if analysis is None:
                continue
            if source.format == formats.CHAT and not utterance.child:
                utterance = utterance._replace(child=folder)  # CHILDES has a folder for each child
            # A file of the Pirahã trees holds many stories.
            document = file if utterance.transcript == file else f"{file}/{utterance.transcript}"
            name = utterance.id or f"{file}:{number}"
            yield Sentence(self._noted(analysis), utterance, name, file, document)

    def _parsed_by_gra(self, utterance: Utterance) -> Analysis | None:
        """The tree of a CHAT utterance, or None if the utterance has gone on the ledger."""
        if all(word.relation in _UNLABELLED for word in utterance.words):
            is_the_cause = not utterance.words or "%gra" in utterance.fault
            self.ledger[utterance.fault if utterance.fault and is_the_cause else NO_TREE] += 1
            return None
        self.has_transcripts = True
        analysis = of_words(utterance.words)
        if utterance.stray_head or not _is_whole(analysis):
            self.ledger[BAD_HEADS] += 1
            return None
        return analysis

    def _values(self, values: Iterable[Any]) -> Iterator[Sentence]:
        """Read our own trees, NLTK's, or brackets in strings."""
        for number, value in enumerate(values, 1):
            if isinstance(value, Tree):
                self.has_parses_of_tags |= bool(value.log_probability)
                utterance = anonymous("", " ".join(value.leaves()), ())
                yield Sentence(self._noted(Brackets(value)), utterance, str(number))
                continue
            if not isinstance(value, str) and not hasattr(value, "pformat"):
                raise InputError(f"item {number} is neither a path nor a tree: {value!r:.60}")
            lines = str(value).splitlines()
            for utterance in brackets.read(lines, "", f"tree {number}", self._options.on_error):
                if utterance.tree:
                    yield Sentence(self._noted(Brackets(utterance.tree())), utterance, str(number))
                else:
                    self.ledger[utterance.fault or NO_TREE] += 1

    def _noted(self, analysis: Analysis) -> Analysis:
        """The same tree, once its labels have been added to those that the annotation uses."""
        self.links[analysis.scheme].update(analysis.links)
        self.features.update(analysis.features)
        return analysis


def _is_whole(analysis: Analysis) -> bool:
    return len(analysis.top_down) == len(analysis.parents)
