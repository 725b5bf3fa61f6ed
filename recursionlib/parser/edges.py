"""From a chart to the packed forest: prune from the top down, then list what is left.

The forest is an arithmetic circuit. Its first nodes are the weights, and an edge (head, a, b) says
`value[head] += value[a] * value[b]`. Edges come in an order in which that can be done.
"""

from typing import NamedTuple

import numpy as np

from recursionlib.parser.binarize import DIRECT, LEXICAL, ONE, ZERO, States
from recursionlib.parser.chart import Chart, add, holds, members
from recursionlib.parser.lexicon import Lexicon
from recursionlib.parser.native import Bits, Ints, Nodes, inline, kernel, lowest_bit, popcount
from recursionlib.parser.substrings import LAST_TAG, Table, room_to_split, split
from recursionlib.progress import progress


class Circuit(NamedTuple):
    edges: Nodes  # [edge, (head, a, b)]
    roots: Nodes  # [sentence], ZERO where it does not parse
    nodes: int


class Pruned:
    """The states of a chart that some sentence's parse uses, and the number of edges between them."""

    def __init__(self, chart: Chart) -> None:
        chart.reserve(chart.has.nbytes * 3, chart.nbytes)
        self.chart = chart
        self.used = np.zeros(chart.has.shape, np.uint64)
        start = chart.states.start
        self.used[chart.rows[chart.parsed], start >> 6] = 1 << (start & 63)
        self._arrays = chart.table, chart.states, chart.has, chart.opens, chart.closes, self.used
        self.edges, wanted = 0, np.zeros((2 * len(self.used), chart.has.shape[1]), np.uint64)
        for first, last in progress(chart.batches[::-1], "pruning"):
            self.edges += _prune(first, last, *self._arrays, wanted)

    def circuit(self, weights: int) -> Circuit:
        chart = self.chart
        first_node = np.empty(self.used.shape, np.uint32)  # [substring, word]
        nodes = _number(self.used, weights, first_node)
        chart.reserve(12 * self.edges + 16 * nodes, chart.nbytes + 2 * self.used.nbytes)
        edges = np.empty((self.edges, 3), np.uint32)
        count = 0
        for first, last in progress(chart.batches, "building the forest"):
            count = _list(first, last, *self._arrays, chart.lexicon, first_node, edges, count)
        roots = _roots(chart.rows, chart.states, self.used, first_node)
        return Circuit(edges, roots, nodes)


@kernel
def _prune(
    first: int,
    last: int,
    table: Table,
    states: States,
    has: Bits,
    opens: Bits,
    closes: Bits,
    used: Bits,
    wanted: Bits,
) -> int:
    """`wanted[2 * row]` and the row after it are the used pairs of which a substring is the left and right half."""
    lefts, rights = room_to_split(table, first, last)
    agenda = np.empty(has.shape[1] * 64, np.int64)
    left, right, links, links_of = states.left, states.right, states.links, states.links_of
    edges = 0
    for row in range(last - 1, first - 1, -1):
        for i in range(members(wanted, 2 * row, agenda)):
            add(used, row, left[agenda[i]])
        for i in range(members(wanted, 2 * row + 1, agenda)):
            add(used, row, right[agenda[i]])
        waiting = members(used, row, agenda)
        if not waiting:
            continue
        while waiting:
            waiting -= 1
            head = agenda[waiting]
            for link in range(links_of[head], links_of[head + 1]):
                child = links[link, 2]
                if holds(has, row, child):
                    edges += links[link, 1] != DIRECT
                    if not holds(used, row, child):
                        add(used, row, child)
                        agenda[waiting] = child
                        waiting += 1
        for k in range(split(table, row, lefts, rights)):
            for word in range(has.shape[1]):
                bits = used[row, word] & opens[lefts[k], word] & closes[rights[k], word]
                wanted[2 * lefts[k], word] |= bits
                wanted[2 * rights[k] + 1, word] |= bits
                edges += popcount(bits)
    return edges


@kernel
def _number(used: Bits, nodes: int, first_node: Nodes) -> int:
    for row in range(used.shape[0]):
        for word in range(used.shape[1]):
            first_node[row, word] = nodes
            nodes += popcount(used[row, word])
    return nodes


@inline
def _node(used: Bits, first_node: Nodes, first_pair: int, row: int, state: int) -> int:
    earlier = used[row, state >> 6] & ((np.uint64(1) << np.uint64(state & 63)) - np.uint64(1))
    node: int = first_node[row, state >> 6] + popcount(earlier)
    return ONE if state < first_pair else node


@kernel
def _list(
    first: int,
    last: int,
    table: Table,
    states: States,
    has: Bits,
    opens: Bits,
    closes: Bits,
    used: Bits,
    lexicon: Lexicon,
    first_node: Nodes,
    edges: Nodes,
    count: int,
) -> int:
    lefts, rights = room_to_split(table, first, last)
    heads = np.empty(has.shape[1] * 64, np.int64)
    left, right, links, links_of = states.left, states.right, states.links, states.links_of
    first_pair, into = states.first_pair, states.into
    _, weights_of, weights = lexicon
    for row in range(first, last):
        found = members(used, row, heads)
        if not found:
            continue
        for k in range(split(table, row, lefts, rights)):
            for word in range(has.shape[1]):
                bits = used[row, word] & opens[lefts[k], word] & closes[rights[k], word]
                while bits:
                    pair = word * 64 + lowest_bit(bits)
                    bits &= bits - np.uint64(1)
                    edges[count, 0] = _node(used, first_node, first_pair, row, into[pair])
                    edges[count, 1] = _node(used, first_node, first_pair, lefts[k], left[pair])
                    edges[count, 2] = _node(used, first_node, first_pair, rights[k], right[pair])
                    count += 1
        for i in range(found):
            for link in range(links_of[heads[i]], links_of[heads[i] + 1]):
                if links[link, 1] != DIRECT and holds(has, row, links[link, 2]):
                    weight = links[link, 1]
                    if weight <= LEXICAL:
                        weight = weights[weights_of[table[row, LAST_TAG]] + LEXICAL - weight]
                    edges[count, 0], edges[count, 1] = first_node[row, 0] + i, weight
                    edges[count, 2] = _node(used, first_node, first_pair, row, links[link, 2])
                    count += 1
    return count


@kernel
def _roots(rows: Ints, states: States, used: Bits, first_node: Nodes) -> Nodes:
    roots = np.full(len(rows), ZERO, np.uint32)
    for sentence, row in enumerate(rows):
        if holds(used, row, states.start):
            roots[sentence] = _node(used, first_node, states.first_pair, row, states.start)
    return roots


def simplify(circuit: Circuit, weights: int) -> Circuit:
    """Drop, in place, the nodes that only multiply another by one. Terminals make many of them."""
    count, nodes = _simplify(*circuit, weights)
    return Circuit(circuit.edges[:count], circuit.roots, nodes)


@kernel
def _simplify(edges: Nodes, roots: Nodes, nodes: int, weights: int) -> tuple[int, int]:
    incoming = np.zeros(nodes, np.uint32)
    for edge in range(len(edges)):
        incoming[edges[edge, 0]] += 1
    renamed = np.zeros(nodes, np.uint32)
    renamed[:weights] = np.arange(weights)
    count, nodes = 0, weights
    for edge in range(len(edges)):
        head, a, b = edges[edge, 0], renamed[edges[edge, 1]], renamed[edges[edge, 2]]
        if incoming[head] == 1 and (a == ONE or b == ONE):
            renamed[head] = b if a == ONE else a
            continue
        if not renamed[head]:
            renamed[head] = nodes
            nodes += 1
        edges[count, 0], edges[count, 1], edges[count, 2] = renamed[head], a, b
        count += 1
    for sentence in range(len(roots)):
        roots[sentence] = renamed[roots[sentence]]
    return count, nodes
