"""Sentence types, their counts, and a ledger of all that was left out."""

from __future__ import annotations

import gc
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from recursionlib.lookup import GrammarLike, load_grammar
from recursionlib.plumbing.display import Section, Shown
from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.files import StrPath, canonical, write_text
from recursionlib.plumbing.prose import counted

if TYPE_CHECKING:
    import pandas as pd

Sentence = tuple[str, ...]
FORMAT = "recursionlib corpus 1"  # of the table that `save` writes
_TYPES_SHOWN = 10


class Occurrence(NamedTuple):
    """How often one transcript has one type. `age` is the child's, in months."""

    sentence: Sentence
    transcript: str = ""
    age: float | None = None
    count: int = 1  # type: ignore[assignment]  # hides tuple.count


def as_sentence(tags: str | Iterable[str]) -> Sentence:
    """A sentence from "det n v" or from a sequence of tags."""
    with suppress(TypeError, AttributeError):  # these are not strings
        given = canonical(tags).split() if isinstance(tags, str) else list(map(canonical, tags))
        if given and " ".join(given).split() == given:  # so no tag is empty, and none has a space
            return tuple(given)
    raise InputError(f"{tags!r} is not a sentence: one or more tags, each a string without spaces")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would search rows for cycles as they pile up, in vain."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _in_order(rows: Iterable[Occurrence]) -> tuple[Occurrence, ...]:
    """The rows with repeats added up, in the order of their types, transcripts and ages."""
    tokens: defaultdict[Sentence, int] = defaultdict(int)
    totals: defaultdict[tuple[Sentence, str, float | None], int] = defaultdict(int)
    for sentence, transcript, age, count in rows:
        tokens[sentence] += count
        totals[sentence, transcript, age] += count

    def place(row: Occurrence) -> tuple[int, int, str, str, float]:
        """Most frequent first, then shortest first, then by spelling. An unknown age is lowest."""
        spelling = "\0".join(row.sentence)  # one string is quicker to compare
        age = -1 if row.age is None else row.age
        return -tokens[row.sentence], len(row.sentence), spelling, row.transcript, age

    summed = [Occurrence(*key, count) for key, count in totals.items()]
    return tuple(sorted(summed, key=place))


@dataclass(frozen=True, repr=False)
class Corpus(Shown):
    """Every utterance read is either a token of one type or on one line of the ledger.

    Types stand most frequent first, then shortest first, whatever the order of the source.
    Two corpora are equal if their occurrences and ledgers are. `examples` has up to three real
    utterances of each type, if the source had words; they are never saved.
    """

    name: str = field(compare=False)
    occurrences: tuple[Occurrence, ...]
    ledger: Mapping[str, int] = field(default_factory=dict, hash=False)
    credit: str = field(default="", compare=False)
    licence: str = field(default="", compare=False)
    examples: Mapping[Sentence, tuple[str, ...]] = field(default_factory=dict, compare=False)

    @collector_paused()
    def __post_init__(self) -> None:
        occurrences = _in_order(self.occurrences)
        ledger = {reason: count for reason, count in self.ledger.items() if count}
        present = {row.sentence for row in occurrences} if self.examples else set()
        examples = {key: tuple(said) for key, said in self.examples.items() if key in present}
        # The class is frozen, so its fields cannot simply be assigned.
        object.__setattr__(self, "occurrences", occurrences)
        object.__setattr__(self, "ledger", MappingProxyType(ledger))
        object.__setattr__(self, "examples", MappingProxyType(examples))

    def __reduce__(self) -> tuple[Any, ...]:
        # A read-only mapping cannot be pickled, and worker processes need corpora.
        ledger = dict(self.ledger)
        examples = dict(self.examples)
        return Corpus, (self.name, self.occurrences, ledger, self.credit, self.licence, examples)

    @cached_property
    def counts(self) -> Mapping[Sentence, int]:
        """The tokens of each type."""
        counts: dict[Sentence, int] = {}
        for row in self.occurrences:
            counts[row.sentence] = counts.get(row.sentence, 0) + row.count
        return MappingProxyType(counts)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        """The types, in the order of `counts`."""
        return tuple(self.counts)

    @property
    def types(self) -> int:
        return len(self.counts)

    @property
    def tokens(self) -> int:
        return sum(self.counts.values())

    @property
    def utterances(self) -> int:
        """All that was read: the tokens and the ledger."""
        return self.tokens + sum(self.ledger.values())

    def __len__(self) -> int:
        return self.types

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __repr__(self) -> str:
        return (
            f"<Corpus {self.name}: {self.types:,} types, "
            f"{self.tokens:,} of {self.utterances:,} utterances>"
        )

    def without(self, sentences: Iterable[str | Iterable[str]], reason: str) -> Corpus:
        """This corpus with the tokens of those types moved to the ledger line `reason`."""
        if isinstance(sentences, str):
            raise InputError("without takes a list of sentences, not one string")
        gone = {as_sentence(sentence) for sentence in sentences}
        moved = sum(self.counts.get(sentence, 0) for sentence in gone)
        if not moved:
            return self
        rows = tuple(row for row in self.occurrences if row.sentence not in gone)
        ledger = dict(self.ledger)
        ledger[reason] = ledger.get(reason, 0) + moved
        return replace(self, occurrences=rows, ledger=ledger)

    def parsed_by(self, *grammars: GrammarLike) -> Corpus:
        """The types that all the grammars parse. The ledger names the first to fail each other."""
        # Imported here, so that reading a corpus does not wait for numba.
        from recursionlib.parser import parses

        corpus = self
        for grammar in map(load_grammar, grammars):
            parsed = parses(grammar, corpus.sentences)
            failures = [sentence for sentence, ok in zip(corpus, parsed, strict=True) if not ok]
            corpus = corpus.without(failures, f"not parsed by {grammar.name}")
        return corpus

    def to_frame(self) -> pd.DataFrame:
        """A row for each type: `sentence` (as one string), `length`, `count` and any `example`."""
        import pandas as pd

        rows = [
            (" ".join(sentence), len(sentence), count) for sentence, count in self.counts.items()
        ]
        frame = pd.DataFrame(rows, columns=["sentence", "length", "count"])
        if self.examples:
            frame["example"] = [self.example(sentence) for sentence in self]
        return frame

    def example(self, sentence: Sentence) -> str:
        """One real utterance of the type, or "" if the source had no words."""
        said = self.examples.get(sentence)
        return said[0] if said else ""

    def sections(self) -> Iterator[Section]:
        lines = [
            (self.utterances, "utterances read"),
            *((-count, reason) for reason, count in self.ledger.items()),
            (self.tokens, f"tokens of {counted(self.types, 'type')}"),
        ]
        yield Section(self.name, rows=[{"count": count, "ledger": what} for count, what in lines])
        commonest = []
        for sentence, count in islice(self.counts.items(), _TYPES_SHOWN):
            example = {"example": self.example(sentence)} if self.examples else {}
            commonest.append({"tokens": count, "type": " ".join(sentence), **example})
        yield Section("The commonest types", rows=commonest)

    def save(self, path: StrPath) -> None:
        """Write the table that `load_corpus` reads back, ledger and all."""
        write_text(path, _table(self))


def _table(corpus: Corpus) -> str:
    """The text of a saved corpus: notes, a header, then counts and tag sequences."""
    notes = [("format", FORMAT), ("credit", corpus.credit), ("licence", corpus.licence)]
    notes += [("ledger", f"{count} {reason}") for reason, count in corpus.ledger.items()]
    lines = [f"# {key}: {_one_line(value)}" for key, value in notes if value]
    has_transcripts = any(row.transcript or row.age is not None for row in corpus.occurrences)
    rows = [["count", "sentence", "transcript", "age"]]
    for sentence, transcript, age, count in corpus.occurrences:
        texts = map(_text_cell, (" ".join(sentence), _one_line(transcript)))
        rows.append([str(count), *texts, "" if age is None else str(age)])
    lines += ["\t".join(cells if has_transcripts else cells[:2]) for cells in rows]
    return "\n".join(lines) + "\n"


def _text_cell(cell: str) -> str:
    """A space in front keeps a spreadsheet from taking the cell for a formula or a quotation."""
    return f" {cell}" if cell.startswith(("=", "+", "-", "@", '"')) else cell


def _one_line(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text)
