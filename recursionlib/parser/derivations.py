"""The trees in a packed forest: the best ones, and measures taken over all of them."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, cached_property
from itertools import count
from typing import Any, TypeVar

import numpy as np

from recursionlib.grammar import Grammar, Rule
from recursionlib.grammar.graph import components
from recursionlib.grammar.tree import Tree
from recursionlib.parser.binarize import FIRST_RULE, ONE, Binarized
from recursionlib.parser.chart import Chart
from recursionlib.parser.edges import Pruned
from recursionlib.parser.native import Floats, Ints, Nodes, kernel

V = TypeVar("V", bound=Hashable)


class Derivations:
    def __init__(self, grammar: Grammar, sentences: Sequence[Sequence[str]]) -> None:
        self._rules = grammar.rules
        self._has_unary_cycle = any(
            components(rule for rule in grammar.rules if len(rule.body) == 1).values()
        )
        binarized = Binarized(grammar, for_trees=True)
        self._weights = binarized.size
        self._edges, self._roots, self._nodes = Pruned(Chart(binarized, sentences)).circuit(
            binarized.size
        )
        with np.errstate(divide="ignore"):
            self._scores = np.log(binarized.weights(np.array([grammar.probabilities]))[0])

    def used_rules(self) -> set[Rule]:
        """The rules that are in some parse of some sentence."""
        factors = self._edges[:, 1]
        return {
            self._rules[w - FIRST_RULE]
            for w in np.unique(factors[factors < self._weights])
            if w != ONE
        }

    @cached_property
    def _viterbi(self) -> tuple[Floats, Ints, Ints]:
        best = np.full(self._nodes, -np.inf)
        best[: self._weights] = self._scores - 1e-12  # so that no unary cycle is free
        while _improve(self._edges, best):
            pass
        order = np.argsort(self._edges[:, 0], kind="stable")
        return best, order, np.searchsorted(self._edges[order, 0], np.arange(self._nodes + 1))

    def trees(self, sentence: int) -> Iterator[Tree]:
        """That sentence's parses, most probable first; a unary cycle makes them endless.

        An A* search over leftmost derivations, ranked by how far they fall short of the best parse.
        """
        best, order, first = self._viterbi
        root, ties = int(self._roots[sentence]), count(0, -1)
        # Linked lists, so that derivations share their beginnings: the weights used, and the nodes to expand.
        agenda: list[tuple[float, int, Any, Any]] = (
            [(0.0, 0, None, (root, None))] if best[root] > -np.inf else []
        )
        while agenda:
            shortfall, _, used, pending = heapq.heappop(agenda)
            while pending and pending[0] < self._weights:
                used, pending = used if pending[0] == ONE else (pending[0], used), pending[1]
            if not pending:
                steps = []
                while used:
                    weight, used = used
                    steps.append((self._rules[weight - FIRST_RULE], float(self._scores[weight])))
                yield Tree.from_derivation(steps[::-1])
                continue
            node, rest = pending
            for _, a, b in self._edges[order[first[node] : first[node + 1]]].tolist():
                if (loss := best[node] - (best[a] + best[b])) < np.inf:
                    heapq.heappush(agenda, (shortfall + loss, next(ties), used, (a, (b, rest))))

    def values(
        self, measure: Callable[[Rule, tuple[V, ...]], V], best: bool = False
    ) -> list[set[V]]:
        """For each sentence, every value that a measure takes on its parses, or only on the `best` one.

        `measure` gives a tree's value from its top rule and its subtrees' values. It must take few values.
        """

        @cache
        def measured(weight: int, below: tuple[V, ...]) -> tuple[V]:
            return (measure(self._rules[weight - FIRST_RULE], below),)

        found: defaultdict[int, set[tuple[V, ...]]] = defaultdict(set, {ONE: {()}})
        edges = (self._best_edges() if best else self._edges).tolist()
        while True:
            size = sum(map(len, found.values()))
            for head, a, b in edges:
                if FIRST_RULE <= a < self._weights:
                    found[head].update([measured(a, below) for below in found[b]])
                else:
                    found[head].update([left + right for left in found[a] for right in found[b]])
            if not self._has_unary_cycle or size == sum(map(len, found.values())):
                return [{value for (value,) in found[root]} for root in self._roots.tolist()]

    def _best_edges(self) -> Nodes:
        """The edges of each sentence's first tree, in their order. Of two that tie, `trees` takes the later."""
        best, (heads, a, b) = self._viterbi[0], self._edges.T
        winning = np.flatnonzero((best[a] + best[b] == best[heads]) & (best[heads] > -np.inf))
        chosen = np.full(self._nodes, -1)
        np.maximum.at(chosen, heads[winning], winning)
        used, nodes = np.zeros(len(self._edges), np.bool_), self._roots
        while len(edges := np.unique(chosen[nodes][chosen[nodes] >= 0])):
            used[edges], nodes = True, self._edges[edges, 1:].ravel()
        return self._edges[used]


@kernel
def _improve(edges: Nodes, best: Floats) -> bool:
    improved = False
    for edge in range(len(edges)):
        score = best[edges[edge, 1]] + best[edges[edge, 2]]
        if score > best[edges[edge, 0]]:
            best[edges[edge, 0]], improved = score, True
    return improved
