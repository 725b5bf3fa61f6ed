"""Corpora given as Python values: a list of sentences, a mapping of counts, a Series or a DataFrame."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from recursionlib.corpus.corpus import Occurrence, as_sentence
from recursionlib.corpus.readers.columns import columns, months, whole_number
from recursionlib.corpus.readers.notes import Notes
from recursionlib.corpus.readers.tagged import MALFORMED
from recursionlib.corpus.utterance import GO_ON
from recursionlib.errors import InputError

Rows = tuple[Iterable[Any], Callable[[Any], Occurrence]]  # the items, and how to read one


def read(value: Any, notes: Notes, on_error: str = "raise") -> Iterator[Occurrence]:
    items, occurrence = _rows(value)
    for number, item in enumerate(items, 1):
        try:
            yield occurrence(item)
        except ValueError as error:
            if on_error == "raise":
                raise InputError(f"row {number}: {error}; {GO_ON}") from None
            notes.ledger[MALFORMED] += 1


def _rows(value: Any) -> Rows:
    if hasattr(value, "columns"):
        return _frame(value)
    if isinstance(value, Mapping) or getattr(getattr(value, "dtype", None), "kind", "O") in "iuf":
        if not hasattr(value, "items"):
            raise InputError("an array of numbers is not a list of sentences; tags are strings")
        pairs = (pair for pair in value.items() if str(pair[1]) != "0")  # a Counter keeps its zeros
        return pairs, lambda pair: Occurrence(
            as_sentence(pair[0]), "", None, whole_number(str(pair[1]))
        )
    return value, lambda sentence: Occurrence(as_sentence(sentence))


def _frame(frame: Any) -> Rows:
    try:
        found = columns(["sentence"] if len(frame.columns) == 1 else list(frame.columns))
        if found is None:
            raise ValueError(
                f"it needs a column sentence, and perhaps count; it has {list(frame.columns)}"
            )
        found.report_unused(list(frame.iloc[0]) if len(frame) else [], "the DataFrame")
    except ValueError as error:
        raise InputError(str(error), "the DataFrame") from None
    _, places, count, transcript, age = found

    def occurrence(cells: tuple[Any, ...]) -> Occurrence:
        return Occurrence(
            as_sentence(
                cells[places[0]] if len(places) == 1 else [cells[i] for i in places if cells[i]]
            ),
            "" if transcript is None else str(cells[transcript]).strip(),
            None if age is None else months(str(cells[age])),
            1 if count is None else whole_number(str(cells[count])),
        )

    return frame.astype(object).where(frame.notna(), "").itertuples(
        index=False, name=None
    ), occurrence
