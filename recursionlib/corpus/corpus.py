"""Sentence types, their counts, and a ledger of all that was left out."""

from __future__ import annotations

import gc
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from recursionlib.errors import InputError
from recursionlib.files import StrPath, canonical, write_text
from recursionlib.grammar import GrammarLike, load_grammar
from recursionlib.tables import html_block, html_table

if TYPE_CHECKING:
    import pandas as pd

Sentence = tuple[str, ...]
FORMAT = "recursionlib corpus 1"  # of the table that `save` writes


class Occurrence(NamedTuple):
    """How often one transcript has one type. `age` is the child's, in months."""

    sentence: Sentence
    transcript: str = ""
    age: float | None = None
    count: int = 1  # type: ignore[assignment]  # hides tuple.count


def as_sentence(tags: str | Iterable[str]) -> Sentence:
    """A sentence from "det n v" or from a sequence of tags."""
    try:
        given = canonical(tags).split() if isinstance(tags, str) else list(tags)
        if not (text := " ".join(given)).isascii():
            text = " ".join(given := list(map(canonical, given)))
        if given and text.split() == given:
            return tuple(given)
    except TypeError:
        pass
    raise InputError(f"{tags!r} is not a sentence: one or more tags, each a string without spaces")


@contextmanager
def collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and searching them for cycles again and again as they pile up is slow."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _merged(rows: list[Occurrence]) -> list[Occurrence]:
    """The rows of one type: one for each transcript and age, in their order."""
    if len(rows) == 1:
        return rows
    merged: dict[tuple[str, float | None], Occurrence] = {}
    for row in rows:
        old = merged.get((row.transcript, row.age))
        merged[row.transcript, row.age] = (
            row if old is None else row._replace(count=old.count + row.count)
        )
    return sorted(
        merged.values(), key=lambda row: (row.transcript, -1 if row.age is None else row.age)
    )


@dataclass(frozen=True, repr=False)
class Corpus:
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
        by_type: dict[Sentence, list[Occurrence]] = {}
        for row in self.occurrences:
            by_type.setdefault(row.sentence, []).append(row)

        def rank(rows: list[Occurrence]) -> tuple[int, int, str]:
            return (
                -sum(row.count for row in rows),
                len(rows[0].sentence),
                "\0".join(rows[0].sentence),
            )

        occurrences = tuple(
            row for rows in sorted(by_type.values(), key=rank) for row in _merged(rows)
        )
        ledger = {reason: count for reason, count in self.ledger.items() if count}
        examples = {
            sentence: tuple(said) for sentence, said in self.examples.items() if sentence in by_type
        }
        object.__setattr__(self, "occurrences", occurrences)
        object.__setattr__(self, "ledger", MappingProxyType(ledger))
        object.__setattr__(self, "examples", MappingProxyType(examples))

    def __reduce__(self) -> tuple[Any, ...]:
        # A read-only mapping cannot be pickled, and worker processes need corpora.
        ledger, examples = dict(self.ledger), dict(self.examples)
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
        return f"<Corpus {self.name}: {self.types:,} types, {self.tokens:,} of {self.utterances:,} utterances>"

    def without(self, sentences: Iterable[str | Iterable[str]], reason: str) -> Corpus:
        """This corpus with the tokens of those types moved to the ledger line `reason`."""
        if isinstance(sentences, str):
            raise InputError("without takes a list of sentences, not one string")
        gone = {as_sentence(sentence) for sentence in sentences}
        moved = sum(self.counts.get(sentence, 0) for sentence in gone)
        if not moved:
            return self
        rows = tuple(row for row in self.occurrences if row.sentence not in gone)
        return replace(
            self,
            occurrences=rows,
            ledger={**self.ledger, reason: self.ledger.get(reason, 0) + moved},
        )

    def parsed_by(self, *grammars: GrammarLike) -> Corpus:
        """The types that all the grammars parse. Each other goes on the line of the first that fails."""
        from recursionlib.parser import (
            parses,  # here, so that reading a corpus does not wait for numba
        )

        corpus = self
        for grammar in map(load_grammar, grammars):
            parsed = parses(grammar, corpus.sentences)
            failures = [sentence for sentence, ok in zip(corpus, parsed, strict=True) if not ok]
            corpus = corpus.without(failures, f"not parsed by {grammar.name}")
        return corpus

    def to_frame(self) -> pd.DataFrame:
        """One row for each type: `sentence` (tags joined by spaces), `length`, `count` and any `example`."""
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
        return next(iter(self.examples.get(sentence, ())), "")

    def _repr_html_(self) -> str:
        left_out = [(count, reason) for reason, count in self.ledger.items()]
        header = (
            ["Tokens", "Commonest types", "Example"]
            if self.examples
            else ["Tokens", "Commonest types"]
        )
        commonest = [
            (n, " ".join(s), self.example(s))[: len(header)]
            for s, n in islice(self.counts.items(), 10)
        ]
        return html_block(
            f"{self.name}: {self.types:,} types, {self.tokens:,} tokens of {self.utterances:,} utterances",
            html_table(left_out, ["Utterances", "Left out"]) if left_out else "",
            html_table(commonest, header),
        )

    def save(self, path: StrPath) -> None:
        """Write the table that `load_corpus` reads back, ledger and all."""
        write_text(path, _table(self))


def _table(corpus: Corpus) -> str:
    """Notes, a header, then counts and tag sequences."""
    notes = [("format", FORMAT), ("credit", corpus.credit), ("licence", corpus.licence)]
    notes += [("ledger", f"{count} {reason}") for reason, count in corpus.ledger.items()]
    lines = [f"# {key}: {_one_line(value)}" for key, value in notes if value]
    wide = any(row.transcript or row.age is not None for row in corpus.occurrences)
    lines.append("count\tsentence\ttranscript\tage" if wide else "count\tsentence")
    for sentence, transcript, age, count in corpus.occurrences:
        line = f"{count}\t{_text(' '.join(sentence))}"
        if wide:
            line += f"\t{_text(_one_line(transcript))}\t{'' if age is None else age}"
        lines.append(line)
    return "\n".join(lines) + "\n"


def _text(cell: str) -> str:
    """A space in front keeps a spreadsheet from taking the cell for a formula or a quotation."""
    return f" {cell}" if cell.startswith(("=", "+", "-", "@", '"')) else cell


def _one_line(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text)
