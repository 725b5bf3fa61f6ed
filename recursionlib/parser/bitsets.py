"""Sets of states as bits, so that one instruction intersects 64 members.

A matrix holds a set in each row. State s is bit `s % 64` of the row's block `s // 64`.
"""

from typing import Any

import numpy as np
from numba.core import cgutils, types
from numpy.typing import NDArray

from recursionlib.parser.native import Flags, Ints, inline, intrinsic

Bits = NDArray[np.uint64]
BLOCK = 64  # bits


@inline
def block_of(state: int) -> int:
    return state >> 6


@inline
def bit_of(state: int) -> np.uint64:
    """The block in which only this state's bit is set."""
    return np.uint64(1) << np.uint64(state & 63)


@inline
def holds(sets: Bits, row: int, state: int) -> bool:
    return bool(sets[row, block_of(state)] & bit_of(state))


@inline
def add(sets: Bits, row: int, state: int) -> None:
    sets[row, block_of(state)] |= bit_of(state)


@inline
def list_members(sets: Bits, row: int, out: Ints) -> int:
    """Fill `out` with the states in a set, in rising order, and return how many there are."""
    count = 0
    for block in range(sets.shape[1]):
        bits = sets[row, block]
        while bits:
            out[count] = block * BLOCK + lowest_bit(bits)
            bits = without_lowest_bit(bits)
            count += 1
    return count


@inline
def without_lowest_bit(bits: np.uint64) -> np.uint64:
    return bits & (bits - np.uint64(1))


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.uint64), emit


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    """The number of bits that are set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.uint64), emit


def which_hold(sets: Bits, rows: Ints, state: int) -> Flags:
    """`holds` for many rows at once, outside a kernel."""
    block, place = divmod(state, BLOCK)
    held: Flags = (sets[rows, block] & np.uint64(1 << place)) > 0
    return held
