"""One grammar's parses of one corpus, ready for any number of passes."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from recursionlib.grammar import Grammar
from recursionlib.parser import dense
from recursionlib.parser.binarize import Binarized, binarize
from recursionlib.parser.chart import Chart
from recursionlib.parser.edges import Circuit, Pruned, simplify
from recursionlib.parser.limits import in_parallel, limits, reserve, room
from recursionlib.parser.native import Floats, Ints, aligned_zeros
from recursionlib.parser.substrings import LENGTH
from recursionlib.parser.sweep import Job, sweep, sweep_in_logs

_WIDTH = 8  # fits side by side: one cache line for each node
_FEW_EDGES = 100_000  # too few for the dense path to be worth weighing
_EDGES_A_ROUND = 50_000_000  # for each thread: after Ctrl-C the others finish the round


class Forest:
    """Rule probabilities are matrices [fit, rule], in the order of `grammar.rules`.

    A fit's results do not depend on which fits run beside it, nor on the number of cores.
    """

    def __init__(self, grammar: Grammar, sentences: Sequence[Sequence[str]]) -> None:
        self.grammar = grammar
        self._binarized = binarize(grammar)
        chart = Chart(self._binarized, sentences)
        self.parsed, self._splits = chart.parsed, int(chart.table[:, LENGTH].sum())
        self._pruned = Pruned(chart)
        self.edges = self._pruned.edges
        self._scratch: dict[tuple[int, int], Floats] = {}
        self._tiles = None
        self._states = (
            Binarized(grammar, whole_bodies=True).states if self.edges > _FEW_EDGES else None
        )
        if self._states and dense.is_faster(chart, self._states, self.edges):
            self._tiles = dense.tile(chart, self._states)
            self._held = chart.nbytes + self._tiles.parts.nbytes
            self._rows = (len(self._tiles.splits_of) - 1) * len(self._states.left)
        else:
            self._held, self._rows = 12 * self.edges, 2 * self.circuit.nodes
            del self._pruned
        heads = {head: i for i, head in enumerate(grammar.nonterminals)}
        self.heads = np.array([heads[rule.head] for rule in grammar.rules])
        self._by_head = np.argsort(self.heads, kind="stable")
        self._head_starts = np.searchsorted(self.heads[self._by_head], np.arange(len(heads)))

    @cached_property
    def circuit(self) -> Circuit:
        return simplify(self._pruned.circuit(self._binarized.size), self._binarized.size)

    def totals(self, values: Floats) -> Floats:
        """[fit, head] from [fit, rule]: the sum over each head's rules."""
        return np.add.reduceat(values.take(self._by_head, axis=1), self._head_starts, axis=1)

    def normalize(self, values: Floats, otherwise: Floats) -> Floats:
        """Each head's values as shares of their sum, or `otherwise` where that is zero."""
        totals = self.totals(values).take(self.heads, axis=1)
        shares: Floats = np.divide(values, totals, out=otherwise.copy(), where=totals > 0)
        return shares

    def log_probabilities(self, theta: Floats) -> Floats:
        """[fit, sentence]: the log of the sum over all parses."""
        out = np.empty((len(theta), len(self.parsed)))
        self._run(theta, self.parsed[None].astype(np.float64), np.zeros(len(theta), np.int64), out)
        out[:, ~self.parsed] = -np.inf
        return out

    def expect(self, theta: Floats, data: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """Each fit's log likelihood and expected rule counts; `data[rows[fit]]` weights its sentences.

        A head's only rule has probability one whatever the data, and its count is left at zero.
        """
        job = self._run(theta, data, rows, np.empty((0, 0)))
        return job.log_likelihood, self._binarized.rule_counts(job.weights, job.counts)

    def _run(self, theta: Floats, data: Floats, rows: Ints, out: Floats) -> Job:
        fits, weights = len(theta), self._binarized.weights(theta)
        job = Job(
            weights,
            data,
            rows,
            out,
            np.empty(fits),
            np.empty_like(weights),
            np.empty(fits, np.bool_),
        )
        width, threads = self._plan(fits)
        block = 1 if self._tiles else width
        step = block * threads * max(_EDGES_A_ROUND // (block * self.edges + 1), 1)

        def work(thread: int, turns: Iterator[int]) -> None:
            scratch = self._scratch[thread, width]
            for first in turns:
                if self._tiles and self._states:
                    dense.sweep(self._tiles, self._states, job, first, scratch)
                else:
                    edges, roots, nodes = self.circuit
                    last = min(first + block, fits)
                    sweep(
                        edges,
                        roots,
                        job,
                        first,
                        last,
                        scratch[:nodes],
                        scratch[nodes:],
                        (0,) * width,
                    )

        # Threads take blocks in turn, so that a slow core holds up no other.
        for start in range(0, fits, step):
            in_parallel(
                partial(work, turns=iter(range(start, min(start + step, fits), block))),
                range(threads),
            )
        for fit in job.underflow.nonzero()[0].tolist():
            self._after_underflow(job, fit)
        return job

    def _after_underflow(self, job: Job, fit: int) -> None:
        edges, roots, nodes = self.circuit
        sweep_in_logs(edges, roots, job, fit, np.empty(nodes), np.empty(nodes))

    def _plan(self, fits: int) -> tuple[int, int]:
        """The widest vectors and the most threads that are of use and fit in memory."""
        width = dense.WIDTH if self._tiles else _WIDTH if fits > 2 else 1
        threads = max(min(limits.cores, fits if self._tiles else -(-fits // _WIDTH)), 1)
        if (threads - 1, width) not in self._scratch:
            size = (
                8 * self._rows * (3 if self._tiles else 1)
            )  # the dense sweep takes up to twice as much again
            if not self._tiles and room(self._held) < size * width:
                width = 1
            if (0, width) not in self._scratch:
                reserve(size * width, self._held)
            for thread in range(threads):
                if (thread, width) not in self._scratch:
                    if thread and room(self._held) < size * width:
                        return width, thread
                    self._scratch[thread, width] = aligned_zeros(self._rows, width)
                    self._held += size * width
        return width, threads
