"""The derivative of the log likelihood in the weight of every rule that a draft has or might have.

A forest holds only the parses that exist, so this takes its own inside and outside sweep over all
substrings.
"""

from typing import NamedTuple

import numpy as np

from recursionlib.grammar import Rule, Symbol, Terminal
from recursionlib.grammar.graph import components
from recursionlib.parser.limits import reserve
from recursionlib.parser.native import Floats, Ints, kernel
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
from recursionlib.searching.drafts import Draft, Key, heads_of, totals_of
from recursionlib.searching.scoring import Problem

_LEVEL = 4  # nats: the most that one occurrence of a substring is taken to gain


class Slopes(NamedTuple):
    symbols: list[Symbol]  # the heads come first
    values: Floats  # [left, right, head]; the last `right` stands for none, as in a unary rule
    splits: int  # of the substrings that were swept

    def best(self, count: int) -> dict[Key, float]:
        """The rules with the greatest values, if those are positive."""
        flat = self.values.ravel()
        places = np.flatnonzero(
            flat >= max(np.partition(flat, -min(count, len(flat)))[-min(count, len(flat))], 1e-9)
        )
        found = {}
        for left, right, head in zip(
            *np.unravel_index(places[:count], self.values.shape), strict=True
        ):
            body = tuple(self.symbols[i] for i in (left, right) if i < len(self.symbols))
            found[str(self.symbols[head]), body] = float(self.values[left, right, head])
        return found


class _Rules(NamedTuple):
    symbols: Ints  # [rule, (head, left, right)]
    theta: Floats


def slopes(draft: Draft, problem: Problem, steps: Floats | None = None) -> Slopes:
    """The derivative of the log likelihood in each rule's probability, with the others held fixed.

    One odd sentence can give a rule a huge derivative and no gain. So if `steps` has a probability
    for each head, this is the mean slope over that step: each substring's share levels off, as its
    logarithm does.
    """
    heads = heads_of(draft)
    symbols: list[Symbol] = [*heads, *map(Terminal, problem.tags)]
    number, totals = {symbol: i for i, symbol in enumerate(symbols)}, totals_of(draft)
    order = list(components(Rule(head, body) for head, body in draft if len(body) == 1))

    def arrays(keys: list[Key]) -> _Rules:
        rows = [(number[head], number[body[0]], number[body[-1]]) for head, body in keys]
        return _Rules(
            np.array(rows, np.int64).reshape(-1, 3),
            np.array([draft[key] / totals[key[0]] for key in keys]),
        )

    binary = arrays([key for key in draft if len(key[1]) == 2])
    unary = arrays(
        sorted((key for key in draft if len(key[1]) == 1), key=lambda key: order.index(key[0]))
    )
    table, roots = index(problem.sentences, {tag: i for i, tag in enumerate(problem.tags)})
    shape = len(symbols), len(symbols) + 1, len(heads)
    reserve(24 * len(table) * len(symbols) + 8 * int(np.prod(shape)))
    inside, root = _inside(table, binary, unary, len(heads), len(symbols)), number[problem.start]
    outside = np.zeros_like(inside)
    outside[roots, root] = 1 / np.maximum(inside[roots, root], 1e-300)
    _outside(table, binary, unary, len(heads), inside, outside)
    values, bend = np.zeros(shape), np.zeros(len(heads)) if steps is None else steps / _LEVEL
    _gather(
        table, _occurrences(table, roots), inside, outside[:, : len(heads)].copy(), bend, values
    )
    return Slopes(symbols, values, int(table[:, LENGTH].sum()))


@kernel
def _inside(table: Table, binary: _Rules, unary: _Rules, heads: int, symbols: int) -> Floats:
    inside = np.zeros((len(table), symbols))
    lefts, rights = room_to_split(table, 0, len(table))
    for row in range(1, len(table)):
        if table[row, LENGTH] == 1:
            inside[row, heads + table[row, LAST_TAG]] = 1
        splits = split(table, row, lefts, rights)
        for rule in range(len(binary.theta)):
            left, right, total = binary.symbols[rule, 1], binary.symbols[rule, 2], 0.0
            for k in range(
                max(splits - 1, 0) if right >= heads else 0,
                min(splits, 1) if left >= heads else splits,
            ):
                total += inside[lefts[k], left] * inside[rights[k], right]
            inside[row, binary.symbols[rule, 0]] += binary.theta[rule] * total
        for rule in range(len(unary.theta)):
            inside[row, unary.symbols[rule, 0]] += (
                unary.theta[rule] * inside[row, unary.symbols[rule, 1]]
            )
    return inside


@kernel
def _outside(
    table: Table, binary: _Rules, unary: _Rules, heads: int, inside: Floats, outside: Floats
) -> None:
    lefts, rights = room_to_split(table, 0, len(table))
    for row in range(len(table) - 1, 0, -1):
        for rule in range(len(unary.theta) - 1, -1, -1):
            outside[row, unary.symbols[rule, 1]] += (
                unary.theta[rule] * outside[row, unary.symbols[rule, 0]]
            )
        splits = split(table, row, lefts, rights)
        for rule in range(len(binary.theta)):
            left, right = binary.symbols[rule, 1], binary.symbols[rule, 2]
            share = binary.theta[rule] * outside[row, binary.symbols[rule, 0]]
            if share > 0:
                for k in range(
                    max(splits - 1, 0) if right >= heads else 0,
                    min(splits, 1) if left >= heads else splits,
                ):
                    outside[lefts[k], left] += share * inside[rights[k], right]
                    outside[rights[k], right] += share * inside[lefts[k], left]


@kernel
def _occurrences(table: Table, roots: Ints) -> Floats:
    """How often each substring occurs: as a prefix of a suffix of a sentence."""
    counts = np.zeros(len(table))
    counts[roots] = 1
    for part in (SUFFIX, PREFIX):
        for row in range(len(table) - 1, 0, -1):
            counts[table[row, part]] += counts[row]
    return counts


@kernel
def _gather(
    table: Table, occurrences: Floats, inside: Floats, above: Floats, bend: Floats, found: Floats
) -> None:
    """For each rule, sum its body's inside times its head's outside value, levelled off."""
    symbols, heads = inside.shape[1], above.shape[1]
    lefts, rights = room_to_split(table, 0, len(table))
    present, counts = (
        np.empty(inside.shape, np.int64),
        np.zeros(len(table), np.int64),
    )  # the symbols over each row
    bodies, met = np.zeros(symbols * (symbols + 1)), np.empty(symbols * (symbols + 1), np.int64)
    sums = found.reshape(-1, heads)
    for row in range(1, len(table)):
        for symbol in range(symbols):
            if inside[row, symbol] > 1e-150:
                present[row, counts[row]], met[counts[row]] = (
                    symbol,
                    symbol * (symbols + 1) + symbols,
                )
                bodies[met[counts[row]]] = inside[row, symbol]
                counts[row] += 1
        many = counts[row]
        for k in range(split(table, row, lefts, rights)):
            for i in range(counts[lefts[k]]):
                for j in range(counts[rights[k]]):
                    left, right = present[lefts[k], i], present[rights[k], j]
                    body = left * (symbols + 1) + right
                    if bodies[body] == 0:
                        met[many] = body
                        many += 1
                    bodies[body] += inside[lefts[k], left] * inside[rights[k], right]
        outer, flattening = above[row], bend / occurrences[row]
        for body in met[:many]:
            value, into = bodies[body], sums[body]
            for head in range(heads):
                into[head] += value * outer[head] / (1 + value * outer[head] * flattening[head])
            bodies[body] = 0
