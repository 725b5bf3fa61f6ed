"""Recognition: which states cover each distinct substring, as sets of bits."""

from collections.abc import Sequence

import numpy as np

from recursionlib.grammar import Grammar
from recursionlib.parser.binarize import Binarized, binarize
from recursionlib.parser.limits import reserve, room
from recursionlib.parser.native import Bits, Flags, Ints, inline, kernel, lowest_bit
from recursionlib.parser.substrings import (
    LAST_TAG,
    LENGTH,
    Table,
    batches,
    index,
    room_to_split,
    split,
)
from recursionlib.progress import progress

_MEMO_BITS = 11
_LONG = 40  # tags; shorter sentences are not what fills the memory
Lists = tuple[Ints, Ints]  # where each state's list begins, and all the lists end to end


class Chart:
    """For each substring: the states it `has`, and the pairs that it `opens` and `closes` as one half.

    The pairs over a split are then `opens[left] & closes[right]`, 64 at a time.
    """

    def __init__(self, grammar: Binarized, sentences: Sequence[Sequence[str]]) -> None:
        self.states = states = grammar.states
        self.lexicon = grammar.lexicon
        self.table, self.rows = index(sentences, grammar.tags)
        words = len(states.left) // 64 + 1
        self.nbytes = len(self.table) * words * 24 + self.table.nbytes
        self.reserve(self.nbytes)
        self.has, self.opens, self.closes = np.zeros((3, len(self.table), words), np.uint64)
        self.batches = batches(self.table, words)

        def lists(keys: Ints, values: Ints) -> Lists:
            order = np.argsort(keys, kind="stable")
            return np.searchsorted(keys[order], np.arange(len(states.left) + 1)), values[order]

        every = np.arange(len(states.left))
        uses = (
            lists(states.links[:, 2], states.links[:, 0]),
            lists(states.left, every),
            lists(states.right, every),
        )
        for first, last in progress(self.batches, "parsing"):
            _recognize(
                self.table,
                self.lexicon.state,
                first,
                last,
                *uses,
                self.has,
                self.opens,
                self.closes,
            )
        self.parsed: Flags = (
            self.has[self.rows, states.start >> 6] & np.uint64(1 << (states.start & 63)) > 0
        )

    def reserve(self, size: float, held: float = 0) -> None:
        """Memory grows with substrings times states, so a refusal says how many there are of each."""
        if size > room(held):
            longest, states = self.table[:, LENGTH].max(), len(self.states.left)
            work = (
                f"parsing {len(self.rows):,} sentences of up to {longest} tags ({len(self.table) - 1:,} distinct "
                f"substrings) with this grammar ({states:,} symbols and parts of rules)"
            )
            if longest > _LONG:
                reserve(size, held, work, "Leave out the longest sentences")
            reserve(
                size,
                held,
                work,
                "Use fewer sentences or rules, put words only in rules such as N -> word",
            )


def parses(grammar: Grammar, sentences: Sequence[Sequence[str]]) -> Flags:
    """For each sentence, whether the grammar's rules derive it, whatever their weights."""
    return Chart(binarize(grammar), sentences).parsed


@inline
def holds(sets: Bits, row: int, state: int) -> bool:
    return bool(sets[row, state >> 6] >> np.uint64(state & 63) & np.uint64(1))


@inline
def add(sets: Bits, row: int, state: int) -> None:
    sets[row, state >> 6] |= np.uint64(1) << np.uint64(state & 63)


@inline
def members(sets: Bits, row: int, out: Ints) -> int:
    """Fill `out` with the states in a set, in rising order; return how many."""
    count = 0
    for word in range(sets.shape[1]):
        bits = sets[row, word]
        while bits:
            out[count] = word * 64 + lowest_bit(bits)
            bits &= bits - np.uint64(1)
            count += 1
    return count


@kernel
def _recognize(
    table: Table,
    state_of: Ints,
    first: int,
    last: int,
    heads: Lists,
    opened: Lists,
    closed: Lists,
    has: Bits,
    opens: Bits,
    closes: Bits,
) -> None:
    lefts, rights = room_to_split(table, first, last)
    agenda = np.empty(has.shape[1] * 64, np.int64)
    memo, memo_row = (
        np.zeros((1 << _MEMO_BITS, has.shape[1]), np.uint64),
        np.zeros(1 << _MEMO_BITS, np.int64),
    )
    (heads_at, head), (opened_at, opened_pair), (closed_at, closed_pair) = heads, opened, closed
    for row in range(first, last):
        if table[row, LENGTH] == 1 and table[row, LAST_TAG] >= 0:
            add(has, row, state_of[table[row, LAST_TAG]])
        for k in range(split(table, row, lefts, rights)):
            for word in range(has.shape[1]):
                has[row, word] |= opens[lefts[k], word] & closes[rights[k], word]
        # Many substrings start from the same states, and so end with the same.
        key = np.uint64(0)
        for word in range(has.shape[1]):
            key = (key ^ key >> np.uint64(29) ^ has[row, word]) * np.uint64(0x9E3779B97F4A7C15)
        slot, same = key >> np.uint64(64 - _MEMO_BITS), True
        for word in range(has.shape[1]):
            same &= memo[slot, word] == has[row, word]
            memo[slot, word] = has[row, word]
        if same:
            twin = memo_row[slot]
            for word in range(has.shape[1]):
                has[row, word], opens[row, word] = has[twin, word], opens[twin, word]
                closes[row, word] = closes[twin, word]
            continue
        memo_row[slot] = row
        waiting = members(has, row, agenda)
        while waiting:
            waiting -= 1
            state = agenda[waiting]
            for i in range(opened_at[state], opened_at[state + 1]):
                add(opens, row, opened_pair[i])
            for i in range(closed_at[state], closed_at[state + 1]):
                add(closes, row, closed_pair[i])
            for i in range(heads_at[state], heads_at[state + 1]):
                if not holds(has, row, head[i]):
                    add(has, row, head[i])
                    agenda[waiting] = head[i]
                    waiting += 1
