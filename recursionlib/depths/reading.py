"""Whole trees from the corpus readers, with their choices of speakers and ages, and a ledger."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from recursionlib.corpus.options import Options
from recursionlib.corpus.readers import brackets, formats
from recursionlib.corpus.readers.sources import Source, sources
from recursionlib.corpus.speakers import Speakers
from recursionlib.corpus.transcripts import utterances
from recursionlib.corpus.utterance import GO_ON, Utterance
from recursionlib.depths.analyses import GLOSSED, PENN, Analysis, of_tree, of_words, top_down
from recursionlib.errors import InputError
from recursionlib.grammar.tree import Tree

NO_TREE, BAD_HEADS = "no tree", "heads form a cycle or point outside the sentence, or are missing"
AUTOMATIC = "The parses on %gra tiers are mostly automatic, so some of this depth is the parser's."
FROM_TAGS = (
    "These trees are a grammar's parses of tags, which hide attachment, so they give no verdict."
)
_SCHEMES = {formats.TREES: PENN, formats.PIRAHA: GLOSSED}


class Treebank:
    """The trees of a path or of a list. As they are read, `ledger` and `notes` fill up."""

    def __init__(self, source: Path | Iterable[Any], options: Options) -> None:
        self._source, self._options = source, options
        self.name = (
            "trees"
            if not isinstance(source, Path)
            else source.resolve().name
            if source.is_dir()
            else source.stem
        )
        self.ledger: Counter[str] = Counter()
        self.notes: set[str] = set()
        self.files: dict[tuple[object, ...], str] = {}  # by identity

    def __iter__(self) -> Iterator[Analysis]:
        if not isinstance(self._source, Path):
            self._options.check(formats.TREES, self.name)
            yield from self._values(self._source)
            return
        speakers = Speakers(self._options.speakers)
        with sources([self._source]) as found:
            self.files = {source.identity: source.file for source in found}
            for source in found:
                if source.format not in (formats.CHAT, formats.CONLLU, *_SCHEMES):
                    cause = (
                        f"this holds {source.format} and no trees; "
                        "give CoNLL-U, bracketed trees or CHAT with %gra"
                    )
                    raise InputError(cause, source.file)
                self._options.check(source.format, source.file)
                for number, utterance in enumerate(utterances(source, self._options, speakers), 1):
                    if analysis := self._analysis(
                        utterance, source, utterance.id or f"{source.transcript}:{number}"
                    ):
                        yield analysis
        speakers.check()

    def _analysis(self, utterance: Utterance, source: Source, name: str) -> Analysis | None:
        document, text = (
            f"{source.file}/{utterance.document or utterance.transcript}",
            utterance.text,
        )
        if utterance.tree:
            return of_tree(utterance.tree(), name, document, text, _SCHEMES[source.format])
        if all(word.relation in ("", "_") for word in utterance.words):
            has_own_line = not utterance.words or "%gra" in utterance.fault
            self.ledger[(utterance.fault if has_own_line else "") or NO_TREE] += 1
            return None
        analysis = of_words(utterance.words, name, document, text)
        if source.format == formats.CHAT:
            self.notes.add(AUTOMATIC)
        if not utterance.stray_head and len(top_down(analysis.parents)) == len(analysis.parents):
            return analysis
        if source.format == formats.CONLLU and self._options.on_error == "raise":
            raise InputError(f"the {BAD_HEADS}; {GO_ON}", source.file, utterance.line)
        self.ledger[BAD_HEADS] += 1
        return None

    def _values(self, values: Iterable[Any]) -> Iterator[Analysis]:
        """Our own trees, NLTK's, or brackets in strings."""
        for number, value in enumerate(values, 1):
            if isinstance(value, Tree) and value.log_probability:
                self.notes.add(FROM_TAGS)
            if isinstance(value, Tree):
                yield of_tree(value, str(number), "", " ".join(value.leaves()))
                continue
            if not isinstance(value, str) and not hasattr(value, "pformat"):
                raise InputError(f"item {number} is neither a path nor a tree: {value!r:.60}")
            for utterance in brackets.read(
                str(value).splitlines(), "", f"tree {number}", self._options.on_error
            ):
                if utterance.tree:
                    yield of_tree(utterance.tree(), str(number), "", utterance.text)
                else:
                    self.ledger[utterance.fault or NO_TREE] += 1
