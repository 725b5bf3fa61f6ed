"""Sentence types, their counts, and a ledger of all that was left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from recursionlib.errors import InputError
from recursionlib.files import StrPath, write_text

if TYPE_CHECKING:
    import pandas as pd

    from recursionlib.loading import GrammarLike

Sentence = tuple[str, ...]


class Occurrence(NamedTuple):
    """How often one transcript has one type. `age` is the child's, in months."""

    sentence: Sentence
    transcript: str = ""
    age: float | None = None
    count: int = 1  # type: ignore[assignment]  # hides tuple.count


def as_sentence(tags: str | Iterable[str]) -> Sentence:
    """A sentence from "det n v" or from a sequence of tags."""
    sentence = tuple(tags.split() if isinstance(tags, str) else tags) if isinstance(tags, Iterable) else ()
    if not sentence or not all(isinstance(tag, str) and tag.split() == [tag] for tag in sentence):
        raise InputError(f"{tags!r} is not a sentence: one or more tags, each a string without spaces")
    return sentence


@dataclass(frozen=True, repr=False)
class Corpus:
    """Every utterance read is either a token of one type or on one line of the ledger.

    Types stand most frequent first, then shortest first, whatever the order of the source.
    Two corpora are equal if their occurrences and ledgers are.
    """

    name: str = field(compare=False)
    occurrences: tuple[Occurrence, ...]
    ledger: Mapping[str, int] = field(default_factory=dict, hash=False)
    credit: str = field(default="", compare=False)
    licence: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        merged: Counter[tuple[Sentence, str, float | None]] = Counter()
        totals: Counter[Sentence] = Counter()
        for sentence, transcript, age, count in self.occurrences:
            merged[sentence, transcript, age] += count
            totals[sentence] += count
        rows = [Occurrence(*key, count) for key, count in merged.items()]
        rows.sort(key=lambda row: (row.transcript, -1 if row.age is None else row.age))
        rows.sort(key=lambda row: (-totals[row.sentence], len(row.sentence), row.sentence))
        object.__setattr__(self, "occurrences", tuple(rows))
        object.__setattr__(self, "ledger", MappingProxyType({why: n for why, n in self.ledger.items() if n}))

    def __reduce__(self) -> tuple[Any, ...]:
        # A read-only mapping cannot be pickled, and worker processes need corpora.
        return Corpus, (self.name, self.occurrences, dict(self.ledger), self.credit, self.licence)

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
        return f"<Corpus {self.name}: {self.types:,} types, {self.tokens:,} of {self.utterances:,} utterances>"

    def without(self, sentences: Iterable[str | Iterable[str]], reason: str) -> Corpus:
        """This corpus with the tokens of those types moved to the ledger line `reason`."""
        if isinstance(sentences, str):
            raise InputError("without takes a list of sentences, not one string")
        gone = {as_sentence(sentence) for sentence in sentences}
        moved = sum(self.counts.get(sentence, 0) for sentence in gone)
        return replace(
            self,
            occurrences=tuple(row for row in self.occurrences if row.sentence not in gone),
            ledger={**self.ledger, reason: self.ledger.get(reason, 0) + moved},
        )

    def parsed_by(self, *grammars: GrammarLike) -> Corpus:
        """The types that all the grammars parse. Each other goes on the line of the first that fails."""
        from recursionlib.engine import parses
        from recursionlib.loading import load_grammar

        corpus = self
        for grammar in map(load_grammar, grammars):
            parsed = parses(grammar, corpus.sentences)
            failures = [sentence for sentence, ok in zip(corpus, parsed, strict=True) if not ok]
            corpus = corpus.without(failures, f"not parsed by {grammar.name}")
        return corpus

    def to_frame(self) -> pd.DataFrame:
        """One row for each type: `sentence` (its tags, joined by spaces), `length` and `count`."""
        import pandas as pd

        rows = [(" ".join(sentence), len(sentence), count) for sentence, count in self.counts.items()]
        return pd.DataFrame(rows, columns=["sentence", "length", "count"])

    def save(self, path: StrPath) -> None:
        """Write the table that `load_corpus` reads back, ledger and all."""
        from recursionlib.corpus import table

        write_text(path, table.write(self))
