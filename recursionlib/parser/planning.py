"""Memory and threads: how many fits run side by side, and on how many cores."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from recursionlib.parser import dense
from recursionlib.parser.limits import limits, reserve, room
from recursionlib.parser.native import Floats

LANES = 8  # fits side by side, which makes one cache line for each node
_DOUBLE_BYTES = 8
_LINE_BYTES = LANES * _DOUBLE_BYTES
_DENSE_EXTRA = 3  # a dense pass takes up to three times the memory of its scratch space
_EDGES_A_ROUND = 50_000_000  # for each thread: after Ctrl-C the others finish the round
_EDGES_A_THREAD = 30_000  # with fewer, waking a thread costs about as much as it saves

Work = Callable[[int, Floats], None]  # takes the first fit of a block, and scratch space


class Workers:
    """The threads that sweep one forest, each with scratch space [row, lane] of its own.

    Fits go out in *blocks*. On a list of edges a block has a fit in each lane. A dense pass fills
    its lanes with substrings, so its block is one fit. `held` is the bytes that the forest holds.
    """

    def __init__(self, edges: int, rows: int, held: int, is_dense: bool = False) -> None:
        self._edges = edges
        self._rows = rows
        self._held = held
        self._is_dense = is_dense
        self._scratch: dict[int, list[Floats]] = {}  # for each number of lanes, by thread

    def share_out(self, fits: int, work: Work) -> None:
        """Call `work` on every block of the fits."""
        spaces = self._scratch_for(fits)
        block = 1 if self._is_dense else spaces[0].shape[1]
        firsts = range(0, fits, block)
        blocks_each = max(_EDGES_A_ROUND // (block * self._edges + 1), 1)
        blocks_a_round = blocks_each * len(spaces)
        for start in range(0, len(firsts), blocks_a_round):
            # The threads draw on one queue, so that a slow core holds up no other.
            queue = iter(firsts[start : start + blocks_a_round])
            others = [_pool().submit(_drain, queue, work, space) for space in spaces[1:]]
            _drain(queue, work, spaces[0])
            for other in others:
                other.result()

    def _scratch_for(self, fits: int) -> list[Floats]:
        """Scratch space for as many threads as are of use and fit in memory."""
        lanes = self._useful_lanes(fits)
        threads = self._useful_threads(fits)
        if not self._is_dense and lanes not in self._scratch and not self._has_room(lanes):
            lanes = 1
        if lanes not in self._scratch:
            reserve(self._bytes(lanes), self._held)
            self._scratch[lanes] = [self._allocate(lanes)]
        spaces = self._scratch[lanes]
        while len(spaces) < threads and self._has_room(lanes):
            spaces.append(self._allocate(lanes))
        return spaces[:threads]

    def _useful_lanes(self, fits: int) -> int:
        if self._is_dense:
            return dense.WIDTH
        if fits <= 2:
            return 1  # too few to fill the lanes
        return LANES

    def _useful_threads(self, fits: int) -> int:
        blocks = fits if self._is_dense else math.ceil(fits / LANES)
        worth_waking = blocks * self._edges // _EDGES_A_THREAD
        return max(min(limits.cores, blocks, worth_waking), 1)

    def _has_room(self, lanes: int) -> bool:
        return self._bytes(lanes) <= room(self._held)

    def _bytes(self, lanes: int) -> int:
        """The memory that one more thread takes."""
        size = _DOUBLE_BYTES * self._rows * lanes
        return _DENSE_EXTRA * size if self._is_dense else size

    def _allocate(self, lanes: int) -> Floats:
        """Make scratch space that starts on a cache line, so that no vector straddles two."""
        self._held += self._bytes(lanes)
        size = self._rows * lanes
        buffer = np.zeros(size + LANES)
        skip = (-buffer.ctypes.data % _LINE_BYTES) // _DOUBLE_BYTES
        return buffer[skip : skip + size].reshape(self._rows, lanes)


def _drain(queue: Iterator[int], work: Work, scratch: Floats) -> None:
    for first in queue:
        work(first, scratch)


def _pool() -> ThreadPoolExecutor:
    """The threads beside the caller's own."""
    return _pool_of(os.getpid(), limits.cores)


@cache
def _pool_of(process: int, cores: int) -> ThreadPoolExecutor:
    """Each process has its own, because threads do not survive a fork."""
    return ThreadPoolExecutor(max(cores - 1, 1))
