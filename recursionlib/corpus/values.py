"""Corpora given as Python values: a list of sentences, counts, a Series or a DataFrame."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from recursionlib.corpus.columns import Columns, find_columns, read_count
from recursionlib.corpus.corpus import Corpus, Occurrence, as_sentence, collector_paused, summed
from recursionlib.corpus.utterance import GO_ON, MALFORMED_LINE
from recursionlib.errors import InputError

NAME = "sentences"  # of a corpus that has no file to be named after
_NUMERIC_KINDS = "iuf"  # NumPy's codes for integers, unsigned integers and floats


@collector_paused()
def as_corpus(value: Any) -> Corpus:
    """The corpus that the value holds, with nothing left out."""
    if isinstance(value, Corpus):
        return value
    return Corpus(NAME, tuple(summed(read(value, Counter()))))


def read(value: Any, ledger: Counter[str], on_error: str = "raise") -> Iterator[Occurrence]:
    """An occurrence for each item. A malformed item is an error, or is counted in `ledger`."""
    items: Iterable[Any]
    read_item: Callable[[Any], Occurrence]
    if hasattr(value, "columns"):
        read_item = partial(_from_row, _columns_of(value))
        filled = value.astype(object).where(value.notna(), "")
        items = filled.itertuples(index=False, name=None)
    elif isinstance(value, Mapping) or _is_series_of_counts(value):
        read_item = _from_pair
        # A Counter keeps its zeros.
        items = ((sentence, count) for sentence, count in value.items() if str(count) != "0")
    else:
        read_item = _from_sentence
        items = value
    for number, item in enumerate(items, 1):
        try:
            yield read_item(item)
        except ValueError as error:
            if on_error == "raise":
                raise InputError(f"row {number}: {error}; {GO_ON}") from None
            ledger[MALFORMED_LINE] += 1


def _is_series_of_counts(value: Any) -> bool:
    return hasattr(value, "dtype") and value.dtype.kind in _NUMERIC_KINDS


def _from_sentence(sentence: Any) -> Occurrence:
    return Occurrence(as_sentence(sentence))


def _from_pair(pair: tuple[Any, Any]) -> Occurrence:
    sentence, count = pair
    return Occurrence(as_sentence(sentence), count=read_count(str(count)))


def _columns_of(frame: Any) -> Columns:
    names = list(frame.columns)
    if len(names) == 1:
        names = ["sentence"]
    first_row = list(frame.iloc[0]) if len(frame) else []
    try:
        columns = find_columns(names)
        if columns is None:
            raise ValueError(f"it needs a column sentence, and perhaps count; it has {names}")
        columns.report_unused(first_row, "the DataFrame")
    except ValueError as error:
        raise InputError(str(error), "the DataFrame") from None
    return columns


def _from_row(columns: Columns, cells: tuple[Any, ...]) -> Occurrence:
    if len(columns.sentence) == 1:
        tags = cells[columns.sentence[0]]
    else:
        tags = [cells[place] for place in columns.sentence if cells[place]]
    return columns.occurrence(as_sentence(tags), cells)
