"""The distinct substrings of a corpus, numbered so that each comes after its parts."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from recursionlib.parser.limits import check_length, reserve
from recursionlib.parser.native import Ints, inline, kernel

# [substring, column]. Row 0 is the empty string. PREFIX lacks the last tag and SUFFIX the first.
Table = NDArray[np.int32]
# A row's children form a binary tree that branches on the bits of their tags, in _SIBLING and the next column.
LENGTH, PREFIX, SUFFIX, LAST_TAG, _CHILD, _SIBLING = range(6)


class _Last:
    """The latest table, since one corpus is mostly parsed by several grammars in a row."""

    kept: tuple[object, dict[str, int], Table, Ints] | None = None


def index(sentences: Sequence[Sequence[str]], tags: Mapping[str, int]) -> tuple[Table, Ints]:
    """The table of substrings, and each sentence's row in it. Unknown tags are all -1."""
    kept = _Last.kept
    if kept is None or kept[0] is not sentences or kept[1].keys() != tags.keys():
        table, rows = _index(sentences, tags)
        is_small = isinstance(sentences, tuple) and len(table) < 2_000_000  # a list might change
        if len(sentences) > 1:  # a single sentence is quick, and would push its corpus out
            _Last.kept = (sentences, dict(tags), table, rows) if is_small else None
        return table, rows
    _, old, table, rows = kept
    check_length(sentences[int(table[rows, LENGTH].argmax())] if sentences else ())
    if old != tags:
        renumbered = np.array([*(tags[tag] for tag in sorted(old, key=old.__getitem__)), -1])
        table = table.copy()
        table[:, LAST_TAG] = renumbered[table[:, LAST_TAG]]
    return table, rows


def _index(sentences: Sequence[Sequence[str]], tags: Mapping[str, int]) -> tuple[Table, Ints]:
    lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
    if len(sentences):
        check_length(sentences[int(lengths.argmax())])
    reserve(8 * int(lengths.sum()))
    text = np.fromiter(
        map(tags.get, chain.from_iterable(sentences), repeat(-1)), np.int64, lengths.sum()
    )
    starts = np.concatenate([[0], lengths.cumsum()])
    rows = np.empty(len(sentences), np.int64)
    table = np.zeros((min(2 * len(text) + 1, 1 << 17), _SIBLING + 2), np.int32)
    done, size = _add(text, starts, 0, table, 1, rows)
    while done < len(sentences):
        reserve(2 * table.nbytes, table.nbytes)
        table = np.pad(table, ((0, len(table)), (0, 0)))
        done, size = _add(text, starts, done, table, size, rows)
    return table[:size], rows


@inline
def _slot(table: Table, row: int, tag: int) -> tuple[int, int]:
    """The cell that holds the row's child with this tag, or else the empty one that would."""
    column, bits = _CHILD, tag
    while table[row, column] and table[table[row, column], LAST_TAG] != tag:
        row, column, bits = table[row, column], _SIBLING + (bits & 1), bits >> 1
    return row, column


@kernel
def _add(
    text: Ints, starts: Ints, first: int, table: Table, size: int, rows: Ints
) -> tuple[int, int]:
    """Grow a suffix trie by whole sentences while they are sure to fit."""
    for sentence in range(first, len(rows)):
        length = starts[sentence + 1] - starts[sentence]
        if size + length * (length + 1) // 2 > len(table):
            return sentence, size
        whole = 0
        for tag in text[starts[sentence] : starts[sentence + 1]]:
            # Walk down the suffixes of what has been read, to the longest that this tag has followed.
            part, new = whole, 0
            while True:
                known = table[_slot(table, part, tag)]
                if known:
                    break
                new += 1
                if part == 0:
                    break
                part = table[part, SUFFIX]
            part = whole
            for row in range(size + new - 1, size - 1, -1):
                table[row, LENGTH], table[row, LAST_TAG] = table[part, LENGTH] + 1, tag
                table[row, PREFIX], table[row, SUFFIX] = part, row - 1 if row > size else known
                table[_slot(table, part, tag)] = row
                part = table[part, SUFFIX]
            size += new
            whole = size - 1 if new else known
        rows[sentence] = whole
    return len(rows), size


@kernel
def room_to_split(table: Table, first: int, last: int) -> tuple[Ints, Ints]:
    longest = 0
    for row in range(first, last):
        longest = max(longest, table[row, LENGTH])
    return np.empty(longest, np.int64), np.empty(longest, np.int64)


@inline
def split(table: Table, row: int, lefts: Ints, rights: Ints) -> int:
    """Fill `lefts` and `rights` with the two parts of a substring at each split point; return how many."""
    splits = table[row, LENGTH] - 1
    left = right = row
    for k in range(splits):
        left, right = table[left, PREFIX], table[right, SUFFIX]
        lefts[splits - 1 - k], rights[k] = left, right
    return int(splits)


def batches(table: Table, words: int) -> list[tuple[int, int]]:
    """Ranges of rows that each take a kernel a moment, so that Ctrl-C is heard between them."""
    work = np.cumsum(table[:, LENGTH] + 8, dtype=np.int64)
    step = 20_000_000 // (words + 8)
    ends = [1, *np.searchsorted(work, np.arange(step, work[-1], step)).tolist(), len(table)]
    return [(ends[i], ends[i + 1]) for i in range(len(ends) - 1)]
