"""The trees in a packed forest: the best ones, and measures taken over all of them."""

import heapq
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, cached_property
from itertools import count, product
from typing import Any, TypeVar

import numpy as np

from recursionlib.grammar import Grammar, Rule
from recursionlib.grammar.graph import components
from recursionlib.grammar.tree import Tree
from recursionlib.parser.binarize import FIRST_RULE, ONE, Binarized
from recursionlib.parser.chart import Chart
from recursionlib.parser.edges import LEFT, PARENT, RIGHT, Pruned
from recursionlib.parser.native import Floats, Ints, Nodes, kernel

V = TypeVar("V", bound=Hashable)
# None, or a pair (top, rest). Unlike lists, such stacks can share their lower parts.
_Stack = Any
# What a node can measure: tuples with a value for each non-terminal that the node holds.
_Values = frozenset[tuple[Any, ...]]
_TOLL = 1e-12  # on every rule, so that going round a unary cycle is never free
_NO_EDGE = -1


class Derivations:
    """A forest whose edges apply the grammar's own rules, so that trees can be read off it."""

    def __init__(self, grammar: Grammar, sentences: Sequence[Sequence[str]]) -> None:
        self._rules = grammar.rules
        unary = components(rule for rule in grammar.rules if len(rule.body) == 1)
        self._has_unary_cycle = any(unary.values())
        binarized = Binarized(grammar, for_trees=True)
        self._weights = binarized.size  # the nodes below this are weights
        pruned = Pruned(Chart(binarized, sentences))
        self._edges, self._roots, self._nodes = pruned.circuit(binarized.size)
        (weights,) = binarized.weights(np.array([grammar.probabilities]))
        with np.errstate(divide="ignore"):
            self._log_weights = np.log(weights)

    def used_rules(self) -> set[Rule]:
        """The rules that are in some parse of some sentence."""
        factors = np.unique(self._edges[:, LEFT]).tolist()
        return {self._rules[node - FIRST_RULE] for node in factors if self._is_rule(node)}

    def trees(self, sentence: int) -> Iterator[Tree]:
        """That sentence's parses, most probable first. A unary cycle makes them endless.

        This is an A* search over leftmost derivations. A partial one has the rules `used` so far
        and the nodes still `pending`, and is ranked by how far it falls short of the best parse.
        """
        best = self._viterbi
        root = int(self._roots[sentence])
        if best[root] == -np.inf:
            return
        latest_first = count(0, -1)  # breaks ties, so that the search finishes one tree at a time
        agenda: list[tuple[float, int, _Stack, _Stack]] = [(0.0, 0, None, (root, None))]
        while agenda:
            shortfall, _, used, pending = heapq.heappop(agenda)
            while pending and pending[0] < self._weights:
                weight, pending = pending
                if weight != ONE:
                    used = (weight, used)
            if not pending:
                yield self._tree(used)
                continue
            node, rest = pending
            for _, left, right in self._edges_into(node).tolist():
                loss = best[node] - (best[left] + best[right])
                if loss < np.inf:
                    expanded = (left, (right, rest))
                    heapq.heappush(agenda, (shortfall + loss, next(latest_first), used, expanded))

    def values(
        self, measure: Callable[[Rule, tuple[V, ...]], V], best: bool = False
    ) -> list[set[V]]:
        """For each sentence, every value that a measure takes on its parses, or on the `best` one.

        `measure` gives a tree's value from its top rule and its subtrees' values. It must take few
        values. This is the inside sweep again, with sets of values in place of probabilities.
        """

        # Many nodes have the same set, so each step is worked out only once.
        @cache
        def measured(weight: int, below: tuple[V, ...]) -> tuple[V]:
            return (measure(self._rules[weight - FIRST_RULE], below),)

        @cache
        def after_rule(known: _Values, weight: int, bodies: _Values) -> _Values:
            return shared(known | {measured(weight, below) for below in bodies})

        @cache
        def after_pair(known: _Values, lefts: _Values, rights: _Values) -> _Values:
            return shared(known | {a + b for a, b in product(lefts, rights)})

        @cache
        def shared(values: _Values) -> _Values:
            """Equal sets become one object, which is quick to look up."""
            return values

        found: list[_Values] = [frozenset()] * self._nodes
        found[ONE] = frozenset({()})
        edges = self._best_edges() if best else self._edges
        columns = edges.T.tolist()
        while True:
            before = found.copy()
            for parent, left, right in zip(*columns, strict=True):
                if FIRST_RULE <= left < self._weights:
                    found[parent] = after_rule(found[parent], left, found[right])
                else:
                    found[parent] = after_pair(found[parent], found[left], found[right])
            # Only a unary cycle can bring a node more values on a second sweep.
            if not self._has_unary_cycle or found == before:
                break
        return [{value for (value,) in found[root]} for root in self._roots.tolist()]

    def _is_rule(self, node: int) -> bool:
        return FIRST_RULE <= node < self._weights

    @cached_property
    def _viterbi(self) -> Floats:
        """The log probability of each node's best subtree."""
        best = np.full(self._nodes, -np.inf)
        best[: self._weights] = self._log_weights - _TOLL
        improved = True
        while improved:
            improved = _improve(self._edges, best)
        return best

    @cached_property
    def _by_parent(self) -> tuple[Ints, Ints]:
        """The edges' numbers in order of their parents, and where each parent's begin."""
        parents = self._edges[:, PARENT]
        order = np.argsort(parents, kind="stable")
        return order, np.searchsorted(parents[order], np.arange(self._nodes + 1))

    def _edges_into(self, node: int) -> Nodes:
        order, starts = self._by_parent
        return self._edges[order[starts[node] : starts[node + 1]]]

    def _tree(self, used: _Stack) -> Tree:
        """The tree of a finished derivation, whose last weight is on top of the stack."""
        steps = []
        while used:
            weight, used = used
            steps.append((self._rules[weight - FIRST_RULE], float(self._log_weights[weight])))
        return Tree.from_derivation(steps[::-1])

    def _best_edges(self) -> Nodes:
        """The edges of each sentence's first tree. Of two that tie, `trees` takes the later."""
        best = self._viterbi
        parents, lefts, rights = self._edges.T
        is_best = (best[lefts] + best[rights] == best[parents]) & (best[parents] > -np.inf)
        chosen = np.full(self._nodes, _NO_EDGE)
        np.maximum.at(chosen, parents[is_best], np.flatnonzero(is_best))

        is_used = np.zeros(len(self._edges), np.bool_)
        nodes = self._roots
        while len(nodes):
            edges = np.setdiff1d(chosen[nodes], [_NO_EDGE])
            is_used[edges] = True
            nodes = self._edges[edges, LEFT : RIGHT + 1].ravel()
        return self._edges[is_used]


@kernel
def _improve(edges: Nodes, best: Floats) -> bool:
    """Make one sweep of Viterbi's algorithm, and say whether any node's score rose."""
    improved = False
    for edge in range(len(edges)):
        parent = edges[edge, PARENT]
        score = best[edges[edge, LEFT]] + best[edges[edge, RIGHT]]
        if score > best[parent]:
            best[parent] = score
            improved = True
    return improved
