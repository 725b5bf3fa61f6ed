"""Sentence types, their counts, and a ledger of all that was left out."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from itertools import islice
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
    try:
        given = tags.split() if isinstance(tags, str) else list(tags)
        if given and (isinstance(tags, str) or " ".join(given).split() == given):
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
    merged: dict[tuple[str, float | None], Occurrence] = {}
    for row in rows:
        old = merged.get(row[1:3])
        merged[row[1:3]] = row if old is None else Occurrence(*row[:3], old.count + row.count)
    return sorted(merged.values(), key=lambda row: (row.transcript, -1 if row.age is None else row.age))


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
        # Tuples are hashed afresh at each look-up, so each type is looked up once and then goes by number.
        numbers: dict[Sentence, int] = {}
        firsts: list[Occurrence] = []
        repeats: dict[int, list[Occurrence]] = {}
        for row in self.occurrences:
            number = numbers.setdefault(row.sentence, len(firsts))
            if number == len(firsts):
                firsts.append(row)
            else:
                repeats.setdefault(number, [firsts[number]]).append(row)
        types, totals = list(numbers), [row.count for row in firsts]
        for number, group in repeats.items():
            totals[number] = sum(row.count for row in group)
        order = list(range(len(types)))
        order.sort(key=list(map("\0".join, types)).__getitem__)  # the order of the tuples, but quicker
        order.sort(key=list(map(len, types)).__getitem__)
        order.sort(key=totals.__getitem__, reverse=True)
        rows = []
        for number in order:
            if number in repeats:
                rows += _merged(repeats[number])
            else:
                rows.append(firsts[number])
        self._settle(rows, {types[number]: totals[number] for number in order}, self.ledger)

    def _settle(self, rows: list[Occurrence], counts: dict[Sentence, int], ledger: Mapping[str, int]) -> None:
        """Take rows and counts that are merged and in order."""
        vars(self).update(
            occurrences=tuple(rows),
            _counts=counts,
            ledger=MappingProxyType({why: n for why, n in ledger.items() if n}),
            examples=MappingProxyType({s: tuple(said) for s, said in self.examples.items() if s in counts}),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # A read-only mapping cannot be pickled, and worker processes need corpora.
        ledger, examples = dict(self.ledger), dict(self.examples)
        return Corpus, (self.name, self.occurrences, ledger, self.credit, self.licence, examples)

    @property
    def counts(self) -> Mapping[Sentence, int]:
        """The tokens of each type."""
        return MappingProxyType(vars(self)["_counts"])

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
        counts = vars(self)["_counts"].copy()
        moved = sum(counts.pop(sentence, 0) for sentence in gone)
        if not moved:
            return self
        corpus = Corpus(self.name, (), {}, self.credit, self.licence)
        vars(corpus)["examples"] = self.examples
        rows = [row for row in self.occurrences if row.sentence not in gone]
        corpus._settle(rows, counts, {**self.ledger, reason: self.ledger.get(reason, 0) + moved})
        return corpus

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
        """One row for each type: `sentence` (tags joined by spaces), `length`, `count` and any `example`."""
        import pandas as pd

        rows = [(" ".join(sentence), len(sentence), count) for sentence, count in self.counts.items()]
        frame = pd.DataFrame(rows, columns=["sentence", "length", "count"])
        if self.examples:
            frame["example"] = [self._example(sentence) for sentence in self]
        return frame

    def _example(self, sentence: Sentence) -> str:
        return next(iter(self.examples.get(sentence, ())), "")

    def _repr_html_(self) -> str:
        def table(caption: str, rows: Iterable[tuple[int, *tuple[str, ...]]]) -> str:
            left = ' style="text-align:left;padding-left:1em"'
            body = "".join(
                f'<tr><td style="text-align:right">{count:,}</td>'
                + "".join(f"<td{left}>{escape(text)}</td>" for text in texts)
                + "</tr>"
                for count, *texts in rows
            )
            return (
                f'<table><tr><th colspan="3" style="text-align:left">{caption}</th></tr>{body}</table>' if body else ""
            )

        commonest = [(n, " ".join(s), self._example(s)) for s, n in islice(self.counts.items(), 10)]
        return (
            # The classes keep MathJax from reading the text between two tags such as PRP$.
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(self.name)}</b>: '
            f"{self.types:,} types, {self.tokens:,} tokens of {self.utterances:,} utterances</p>"
            + table("Left out", ((n, reason) for reason, n in self.ledger.items()))
            + table("Commonest types", commonest)
            + "</div>"
        )

    def save(self, path: StrPath) -> None:
        """Write the table that `load_corpus` reads back, ledger and all."""
        from recursionlib.corpus import table

        write_text(path, table.write(self))
