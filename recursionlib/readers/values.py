"""Corpora given as Python values: a list of sentences, counts, a Series or a DataFrame."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.files import canonical
from recursionlib.readers import columns
from recursionlib.readers.rows import Row, Table

NAME = "sentences"  # of a corpus that has no file to be named after


def read(
    value: Any, ledger: Counter[str], on_error: str = "raise", column: str | None = None
) -> Iterator[Row]:
    """A row for each item. A malformed item is an error, or is counted in `ledger`."""
    if hasattr(value, "columns"):
        return _read_frame(value, ledger, on_error, column)
    if column is not None:
        raise InputError("column applies only to a table or a DataFrame")
    if isinstance(value, Mapping) or _is_numeric(value):
        # A Counter keeps its zeros.
        pairs = ((sentence, count) for sentence, count in value.items() if str(count) != "0")
    else:
        pairs = ((sentence, 1) for sentence in value)
    rows = ([_canonical(sentence), count] for sentence, count in pairs)
    table = Table(columns.COUNT_LAST, NAME, unit="row", is_ours=True)
    return table.read(enumerate(rows, 1), ledger, on_error)


def _is_numeric(value: Any) -> bool:
    return hasattr(value, "dtype") and value.dtype.kind in "iuf"  # NumPy's integers and floats


def _read_frame(
    frame: Any, ledger: Counter[str], on_error: str, column: str | None
) -> Iterator[Row]:
    is_one_column = len(frame.columns) == 1
    if not _is_numeric(frame.index):  # value_counts and groupby leave the sentences there
        frame = frame.reset_index(allow_duplicates=True)
    filled = frame.astype(object).where(frame.notna(), "")
    rows = [list(map(_canonical, row)) for row in filled.itertuples(index=False, name=None)]
    names = [str(name) for name in frame.columns]
    found = columns.find(names, None if column is None else str(column))
    if column is None and rows:
        found = found or columns.unnamed(names, rows[0])
    if column is None and is_one_column:
        found = found or columns.Columns(tuple(names), (len(names) - 1,))
    if found is None:
        raise InputError(f'name the column of tags with column="NAME"; the DataFrame has {names}')
    table = Table(found, "the DataFrame", unit="row", is_chosen=column is not None)
    return table.read(enumerate(rows, 1), ledger, on_error)


def _canonical(cell: Any) -> Any:
    return canonical(cell) if isinstance(cell, str) else cell
