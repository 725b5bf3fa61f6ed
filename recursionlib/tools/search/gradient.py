"""The gradient of the log likelihood in the probability of every rule that a draft might have.

For a rule A -> B C it is the sum, over all stretches of tags and all their splits, of the outside
value of A, times the inside values of B and C. A forest holds only the parses that exist, and an
absent rule would make new ones. So this makes its own two sweeps, over all substrings.
"""

import math
from typing import NamedTuple

import numpy as np

from recursionlib.grammar import Symbol, Terminal
from recursionlib.parser.limits import reserve
from recursionlib.parser.native import Floats, Ints, inline, kernel
from recursionlib.parser.substrings import (
    LAST_TAG,
    LENGTH,
    PREFIX,
    SUFFIX,
    Table,
    index,
    room_to_split,
    split,
)
from recursionlib.tools.search.drafts import Draft, Key, heads_of, totals_of, unary_cycles
from recursionlib.tools.search.objective import Objective
from recursionlib.tools.search.work import Work

_MOST_GAIN = 4  # nats that one occurrence of a substring is taken to gain at most
_CELL_BYTES = 24  # for a symbol over a substring: its two values, and its place in a list
_NEGLIGIBLE = 1e-150  # an inside value so small that the product of two would underflow
_NOT_ZERO = 1e-300
_HEAD, _LEFT, _RIGHT = range(3)


class RuleValues(NamedTuple):
    """A number for every possible rule."""

    symbols: list[Symbol]  # the non-terminals, and then the tags
    values: Floats  # [left, right, head]; an extra last `right` stands for none, as in a unary rule

    def best(self, most: int) -> dict[Key, float]:
        """The rules with the greatest values, if those are positive."""
        flat = self.values.ravel()
        places = np.flatnonzero(flat > 0)
        if len(places) > most:
            least = np.partition(flat[places], -most)[-most]
            places = places[flat[places] >= least][:most]
        best = {}
        for left, right, head in np.transpose(np.unravel_index(places, self.values.shape)).tolist():
            body = (self.symbols[left], *self.symbols[right : right + 1])
            best[str(self.symbols[head]), body] = float(self.values[left, right, head])
        return best


class _Rules(NamedTuple):
    symbols: Ints  # [rule, (head, left, right)]
    probabilities: Floats


def gradient(
    draft: Draft, objective: Objective, work: Work, steps: Floats | None = None
) -> RuleValues:
    """The derivative of the log likelihood in each rule's probability, with the others held fixed.

    One odd sentence can give a rule a huge derivative and little gain, since a logarithm levels
    off. So if `steps` has a probability for each head, this is the mean slope over that step.
    """
    heads = heads_of(draft)
    symbols: list[Symbol] = [*heads, *map(Terminal, objective.tags)]
    number = {symbol: i for i, symbol in enumerate(symbols)}
    binary, unary = _rule_arrays(draft, number)
    table, roots = index(objective.sentences, {tag: i for i, tag in enumerate(objective.tags)})
    shape = len(symbols), len(symbols) + 1, len(heads)
    reserve(_CELL_BYTES * len(table) * len(symbols) + np.float64().nbytes * math.prod(shape))
    work.add_gradient(splits=int(table[:, LENGTH].sum()), rules=len(draft))

    inside = _inside(table, binary, unary, len(heads), len(symbols))
    outside = np.zeros_like(inside)
    start = number[objective.start]
    outside[roots, start] = objective.weights / np.maximum(inside[roots, start], _NOT_ZERO)
    _outside(table, binary, unary, len(heads), inside, outside)

    levelling = np.zeros(len(heads)) if steps is None else steps / _MOST_GAIN
    occurrences = _occurrences(table, roots, objective.weights)
    values = np.zeros(shape)
    _sum_up(table, occurrences, inside, outside[:, : len(heads)].copy(), levelling, values)
    return RuleValues(symbols, values)


def _rule_arrays(draft: Draft, number: dict[Symbol, int]) -> tuple[_Rules, _Rules]:
    """The binary rules, and the unary ones, each after those for its body."""
    totals = totals_of(draft)

    def arrays(keys: list[Key]) -> _Rules:
        rows = [(number[head], number[body[0]], number[body[-1]]) for head, body in keys]
        probabilities = [draft[head, body] / totals[head] for head, body in keys]
        return _Rules(np.array(rows, np.int64).reshape(-1, 3), np.array(probabilities))

    binary: list[Key] = [(head, body) for head, body in draft if len(body) == 2]
    unary: list[Key] = [(head, body) for head, body in draft if len(body) == 1]
    bottom_up = list(unary_cycles(draft))
    unary.sort(key=lambda key: bottom_up.index(key[0]))
    return arrays(binary), arrays(unary)


@inline
def _possible_splits(splits: int, left_is_tag: bool, right_is_tag: bool) -> range:
    """A tag covers only itself, so it allows only the first split, or only the last."""
    first = max(splits - 1, 0) if right_is_tag else 0
    end = min(splits, 1) if left_is_tag else splits
    return range(first, end)


@kernel
def _inside(table: Table, binary: _Rules, unary: _Rules, heads: int, symbols: int) -> Floats:
    """The inside values [substring, symbol], from the shortest substrings up."""
    inside = np.zeros((len(table), symbols))
    lefts, rights = room_to_split(table, 0, len(table))
    for row in range(1, len(table)):
        if table[row, LENGTH] == 1:
            inside[row, heads + table[row, LAST_TAG]] = 1
        splits = split(table, row, lefts, rights)
        for rule, probability in enumerate(binary.probabilities):
            left = binary.symbols[rule, _LEFT]
            right = binary.symbols[rule, _RIGHT]
            total = 0.0
            for k in _possible_splits(splits, left >= heads, right >= heads):
                total += inside[lefts[k], left] * inside[rights[k], right]
            inside[row, binary.symbols[rule, _HEAD]] += probability * total
        for rule, probability in enumerate(unary.probabilities):
            child = unary.symbols[rule, _LEFT]
            inside[row, unary.symbols[rule, _HEAD]] += probability * inside[row, child]
    return inside


@kernel
def _outside(
    table: Table, binary: _Rules, unary: _Rules, heads: int, inside: Floats, outside: Floats
) -> None:
    """Fill in the outside values from those of the sentences, from the longest substrings down."""
    lefts, rights = room_to_split(table, 0, len(table))
    for row in range(len(table) - 1, 0, -1):
        for rule in range(len(unary.probabilities) - 1, -1, -1):
            above = unary.probabilities[rule] * outside[row, unary.symbols[rule, _HEAD]]
            outside[row, unary.symbols[rule, _LEFT]] += above
        splits = split(table, row, lefts, rights)
        for rule, probability in enumerate(binary.probabilities):
            above = probability * outside[row, binary.symbols[rule, _HEAD]]
            if above == 0:
                continue
            left = binary.symbols[rule, _LEFT]
            right = binary.symbols[rule, _RIGHT]
            for k in _possible_splits(splits, left >= heads, right >= heads):
                outside[lefts[k], left] += above * inside[rights[k], right]
                outside[rights[k], right] += above * inside[lefts[k], left]


@kernel
def _occurrences(table: Table, roots: Ints, weights: Floats) -> Floats:
    """How often each substring occurs: as a prefix of a suffix of a sentence."""
    counts = np.zeros(len(table))
    for sentence, root in enumerate(roots):
        counts[root] = weights[sentence]
    for part in (SUFFIX, PREFIX):
        for row in range(len(table) - 1, 0, -1):
            counts[table[row, part]] += counts[row]
    return counts


@kernel
def _sum_up(
    table: Table,
    occurrences: Floats,
    inside: Floats,
    outside: Floats,
    levelling: Floats,
    values: Floats,
) -> None:
    """For each rule, sum over the substrings its body's inside times its head's outside value."""
    symbols = inside.shape[1]
    heads = outside.shape[1]
    lefts, rights = room_to_split(table, 0, len(table))
    over = [np.flatnonzero(own > _NEGLIGIBLE) for own in inside]  # each substring's symbols
    sums = values.reshape(-1, heads)  # [body, head]
    body_inside = np.zeros(len(sums))
    bodies = np.empty(len(sums), np.int64)  # those that cover the substring in hand

    for row in range(1, len(table)):
        found = 0
        for only in over[row]:
            body = only * (symbols + 1) + symbols
            body_inside[body] = inside[row, only]
            bodies[found] = body
            found += 1
        for k in range(split(table, row, lefts, rights)):
            for left in over[lefts[k]]:
                for right in over[rights[k]]:
                    body = left * (symbols + 1) + right
                    if body_inside[body] == 0:
                        bodies[found] = body
                        found += 1
                    body_inside[body] += inside[lefts[k], left] * inside[rights[k], right]

        flattening = levelling / occurrences[row]
        for body in bodies[:found]:
            for head in range(heads):
                slope = body_inside[body] * outside[row, head]
                sums[body, head] += slope / (1 + slope * flattening[head])
            body_inside[body] = 0
