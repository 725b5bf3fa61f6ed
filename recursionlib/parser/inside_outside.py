"""The inside-outside algorithm (Baker 1979; Lari and Young 1990), over a forest's list of edges.

A *node* is a symbol over a stretch of tags. An *edge* (parent, left, right) is one way to make the
node `parent` from two others. The first nodes are the *weights*, which hold the rule probabilities,
so an edge that applies a rule has that rule's weight as one of its two parts.

A node's *inside* value is the probability that its symbol yields its tags. Its *outside* value is
the probability of the rest of a sentence around it, over the probability of that whole sentence,
summed over the sentences. So inside times outside is how often the node is expected to be used,
and for a weight that is the expected count of its rule.
"""

from typing import NamedTuple

import numpy as np

from recursionlib.parser.arithmetic import Lanes, Numbers, clear, dot, in_lanes, in_logs, log
from recursionlib.parser.edges import LEFT, PARENT, RIGHT
from recursionlib.parser.native import Flags, Floats, Ints, Nodes, inline, kernel

# Above this, whatever underflowed on the way to a sentence's probability is too small to show.
_TINY = 1e-280


@inline
def _sweep_up(edges: Nodes, inside: Numbers) -> None:
    """Compute the inside values. A node's edges come after all those of its parts."""
    for edge in range(len(edges)):
        parent, left, right = _nodes_of(edges, edge)
        inside[parent] += inside[left] * inside[right]


@inline
def _sweep_down(edges: Nodes, inside: Numbers, outside: Numbers) -> None:
    """Compute the outside values from those of the roots, taking the edges in reverse."""
    for steps_back in range(len(edges)):
        parent, left, right = _nodes_of(edges, len(edges) - 1 - steps_back)
        outside[left] += outside[parent] * inside[right]
        outside[right] += outside[parent] * inside[left]


@inline
def _nodes_of(edges: Nodes, edge: int) -> tuple[int, int, int]:
    row = np.uint64(edge)
    return edges[row, PARENT], edges[row, LEFT], edges[row, RIGHT]


class Batch(NamedTuple):
    """Fits to one forest: what a pass reads for each of them, and then what it fills in."""

    weights: Floats  # [fit, weight]
    data: Floats  # [row, sentence] how often each sentence counts
    rows: Ints  # [fit] its row of `data`

    log_probabilities: Floats  # [fit, sentence]; it has no rows where counts are wanted instead
    log_likelihood: Floats  # [fit]
    counts: Floats  # [fit, weight]
    underflow: Flags  # [fit] set where the pass must be made again, in logarithms


@inline
def wants_counts(batch: Batch) -> bool:
    return len(batch.log_probabilities) == 0


@kernel
def run(
    edges: Nodes, roots: Nodes, batch: Batch, first: int, scratch: Floats, lanes: Lanes
) -> None:
    """Make one pass for the fits from `first` on, one to a lane. Each sentence has a root node."""
    fits = min(len(lanes), len(batch.weights) - first)
    weights = batch.weights.shape[1]
    nodes = len(scratch) // 2
    inside = scratch[:nodes]  # [node, lane]
    outside = scratch[nodes:]

    # Up, from the rule probabilities to the probability of each sentence.
    clear(inside)
    for lane in range(fits):
        for weight in range(weights):
            inside[weight, lane] = batch.weights[first + lane, weight]
    _sweep_up(edges, in_lanes(inside, lanes))

    probabilities = np.empty((len(lanes), len(roots)))
    for sentence in range(len(roots)):
        for lane in range(len(lanes)):
            probabilities[lane, sentence] = inside[roots[sentence], lane]
    root_outside = np.empty_like(probabilities)
    root_outside[fits:] = 0
    for lane in range(fits):
        score(batch, first + lane, probabilities[lane], root_outside[lane])
    if not wants_counts(batch):
        return

    # Down, from the sentences to the expected count of each rule.
    clear(outside)
    for sentence in range(len(roots)):
        for lane in range(len(lanes)):
            outside[roots[sentence], lane] += root_outside[lane, sentence]
    _sweep_down(edges, in_lanes(inside, lanes), in_lanes(outside, lanes))

    for lane in range(fits):
        for weight in range(weights):
            batch.counts[first + lane, weight] = inside[weight, lane] * outside[weight, lane]


@kernel
def score(batch: Batch, fit: int, probabilities: Floats, root_outside: Floats) -> None:
    """Record a fit's log likelihood (Equation 3), and fill in each sentence's outside value."""
    data = batch.data[batch.rows[fit]]
    logs = np.empty(len(data)) if wants_counts(batch) else batch.log_probabilities[fit]
    underflows = 0
    for sentence in range(len(data)):
        probability = max(probabilities[sentence], _TINY)
        root_outside[sentence] = data[sentence] / probability
        logs[sentence] = log(probability)
        underflows += int((probability == _TINY) & (data[sentence] > 0))
    batch.log_likelihood[fit] = dot(data, logs)
    batch.underflow[fit] = underflows > 0


@kernel
def run_in_logs(edges: Nodes, roots: Nodes, nodes: int, batch: Batch, fit: int) -> None:
    """Make the same pass for one fit in logarithms, which is slower but cannot underflow."""
    weights = batch.weights.shape[1]
    data = batch.data[batch.rows[fit]]
    inside = np.full(nodes, -np.inf)
    outside = np.full(nodes, -np.inf)

    for weight in range(weights):
        inside[weight] = np.log(batch.weights[fit, weight])
    _sweep_up(edges, in_logs(inside))

    batch.log_likelihood[fit] = 0
    for sentence, root in enumerate(roots):
        if data[sentence] == 0:
            continue
        batch.log_likelihood[fit] += data[sentence] * inside[root]
        if inside[root] > -np.inf:
            outside[root] = np.logaddexp(outside[root], np.log(data[sentence]) - inside[root])
    if not wants_counts(batch):
        for sentence, root in enumerate(roots):
            batch.log_probabilities[fit, sentence] = inside[root]
        return

    _sweep_down(edges, in_logs(inside), in_logs(outside))
    for weight in range(weights):
        batch.counts[fit, weight] = np.exp(inside[weight] + outside[weight])
