"""Inside and outside without a list of edges, for grammars whose rules apply almost everywhere.

Every pair and link is computed for every substring, on *tiles* of equally long substrings side by side.
"""

from typing import NamedTuple

import numpy as np

from recursionlib.parser.binarize import States
from recursionlib.parser.chart import Chart
from recursionlib.parser.native import (
    Floats,
    Ints,
    Nodes,
    dot,
    fma,
    inline,
    kernel,
    load,
    repeat,
    store,
)
from recursionlib.parser.substrings import LAST_TAG, LENGTH, PREFIX, SUFFIX
from recursionlib.parser.sweep import Job, score

WIDTH = 16
_LANES = (0,) * WIDTH
_SPEEDUP = 5  # products on a tile for the time of one listed edge


class Tiles(NamedTuple):
    """A substring's *place* is WIDTH times its tile plus its lane. Tile 0 is the empty padding."""

    splits_of: Ints  # [tile + 1] where each tile's splits begin
    parts: Nodes  # [split, (left, right), lane] places
    tags: Ints  # [place] for the tiles of single tags; -1 for none
    roots: Ints  # [sentence] places
    shared: Ints  # the states that longer substrings, or the root, read
    slot: Ints  # [state] its index in `shared`


def is_faster(chart: Chart, states: States, edges: int) -> bool:
    tiles = -(-np.bincount(chart.table[1:, LENGTH]) // WIDTH)
    splits = int(tiles @ (np.arange(len(tiles)) - 1))
    products = splits * (states.first_head - states.first_pair + 2 * len(_shared(states)))
    return bool(WIDTH * (products + tiles.sum() * len(states.links)) < _SPEEDUP * edges)


def _shared(states: States) -> Ints:
    return np.setdiff1d(np.concatenate([states.left, states.right, [states.start]]), [-1])


def tile(chart: Chart, states: States) -> Tiles:
    table = chart.table
    chart.reserve(16 * int(table[:, LENGTH].sum()), chart.nbytes)
    place = np.zeros(len(table), np.uint32)
    splits, parts, tags = [0, 0], [], np.full(WIDTH, -1)
    for length in range(1, table[:, LENGTH].max() + 1):
        rows = np.flatnonzero(table[:, LENGTH] == length)
        place[rows] = (len(splits) - 1) * WIDTH + np.arange(len(rows))
        if length == 1:
            tags = np.concatenate([tags, table[rows, LAST_TAG]])
        left = right = np.pad(rows, (0, -len(rows) % WIDTH)).reshape(-1, WIDTH)
        level = np.empty((len(left), length - 1, 2, WIDTH), np.uint32)
        for k in range(length - 1):
            left, right = table[left, PREFIX], table[right, SUFFIX]
            level[:, length - 2 - k, 0], level[:, k, 1] = place[left], place[right]
        parts.append(level.reshape(-1, 2, WIDTH))
        splits += [length - 1] * len(left)
    shared = _shared(states)
    slot = np.searchsorted(shared, np.arange(len(states.left)))
    return Tiles(
        np.cumsum(splits),
        np.concatenate(parts),
        tags,
        place[chart.rows].astype(np.int64),
        shared,
        slot,
    )


@inline
def _gather(value: Floats, parts: Nodes, first: int, splits: int, halves: Floats) -> None:
    """halves[(split, side, slot), lane] = value[place, slot]"""
    slots = value.shape[1]
    for k in range(splits):
        for side in range(2):
            base = (2 * k + side) * slots
            for lane in range(WIDTH):
                place = parts[first + k, side, lane]
                for i in range(slots):
                    halves[np.uint64(base + i), lane] = value[place, i]


@kernel
def sweep(tiles: Tiles, states: States, job: Job, fit: int, inside: Floats) -> None:
    """One fit. `inside` is scratch space: [(tile, state), lane]."""
    splits_of, parts, tags, roots, shared, slot = tiles
    first_pair, first_head, start, left, right, _, links, links_of = states
    weights, size, slots, count = job.weights[fit], len(left), len(shared), len(splits_of) - 1
    value, slope = np.zeros((count * WIDTH, slots)), np.zeros((count * WIDTH, slots))
    halves = np.empty((2 * slots * (splits_of[-1] - splits_of[-2]), WIDTH))
    half_slopes = np.empty_like(halves)
    zero = repeat(0.0, _LANES)

    for place in range(len(tags)):
        if tags[place] >= 0:
            inside[place // WIDTH * size + tags[place], place % WIDTH] = 1
    for t in range(1, count):
        base, splits = t * size, splits_of[t + 1] - splits_of[t]
        _gather(value, parts, splits_of[t], splits, halves)
        for pair in range(first_pair, first_head):
            a, b, total = slot[left[pair]], slots + slot[right[pair]], zero
            for k in range(splits):
                total = fma(
                    load(halves, 2 * k * slots + a, _LANES),
                    load(halves, 2 * k * slots + b, _LANES),
                    total,
                )
            store(inside, base + pair, total)
        for head in range(first_head, size):
            total = zero
            for link in range(np.uint64(links_of[head]), np.uint64(links_of[head + 1])):
                weight = repeat(weights[np.uint64(links[link, 1])], _LANES)
                total = fma(weight, load(inside, base + links[link, 2], _LANES), total)
            store(inside, base + head, total)
        for i in range(slots):
            for lane in range(WIDTH):
                value[t * WIDTH + lane, i] = inside[base + shared[i], lane]

    seeds = np.empty(len(roots))
    score(job, fit, value[roots, slot[start]], seeds)
    if len(job.log_probabilities):
        return
    for sentence, root in enumerate(roots):
        slope[root, slot[start]] += seeds[sentence]

    outside, gradient = np.empty((size, WIDTH)), np.zeros(len(weights))
    for t in range(count - 1, 0, -1):
        base, splits = t * size, splits_of[t + 1] - splits_of[t]
        outside.reshape(-1)[:] = 0
        for i in range(slots):
            for lane in range(WIDTH):
                outside[shared[i], lane] = slope[t * WIDTH + lane, i]
        for head in range(size - 1, first_head - 1, -1):
            above = load(outside, head, _LANES)
            for link in range(np.uint64(links_of[head]), np.uint64(links_of[head + 1])):
                w, child = np.uint64(links[link, 1]), links[link, 2]
                gradient[w] += dot(above, load(inside, base + child, _LANES))
                store(
                    outside,
                    child,
                    fma(repeat(weights[w], _LANES), above, load(outside, child, _LANES)),
                )
        _gather(value, parts, splits_of[t], splits, halves)
        half_slopes.reshape(-1)[: 2 * splits * slots * WIDTH] = 0
        for pair in range(first_pair, first_head):
            a, b, above = slot[left[pair]], slots + slot[right[pair]], load(outside, pair, _LANES)
            for k in range(splits):
                i, j = 2 * k * slots + a, 2 * k * slots + b
                store(
                    half_slopes,
                    i,
                    fma(above, load(halves, j, _LANES), load(half_slopes, i, _LANES)),
                )
                store(
                    half_slopes,
                    j,
                    fma(above, load(halves, i, _LANES), load(half_slopes, j, _LANES)),
                )
        for half in range(2 * splits):
            for lane in range(WIDTH):
                place = parts[splits_of[t] + half // 2, half % 2, lane]
                for i in range(slots):
                    slope[place, i] += half_slopes[np.uint64(half * slots + i), lane]
    job.counts[fit] = weights * gradient
