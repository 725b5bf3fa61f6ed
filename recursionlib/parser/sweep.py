"""Inside and outside over a circuit, for several fits side by side.

Outside values are the derivatives of the log likelihood, so a weight times its own is its expected count.
"""

import math
from typing import NamedTuple

import numpy as np

from recursionlib.parser.native import (
    Flags,
    Floats,
    Ints,
    Lanes,
    Nodes,
    fma,
    inline,
    kernel,
    load,
    store,
)

# Above this, whatever underflowed on the way to a sentence's probability is too small to show in it.
TINY = 1e-280


class Job(NamedTuple):
    """What a pass reads and fills in. It stops after the inside sweep if `log_probabilities` has rows."""

    weights: Floats  # [fit, weight]
    data: Floats  # [row, sentence] how often each sentence counts
    rows: Ints  # [fit] its row of data
    log_probabilities: Floats  # [fit, sentence]
    log_likelihood: Floats  # [fit]
    counts: Floats  # [fit, weight]
    underflow: Flags  # [fit] set where the results must be computed again in logs


@kernel
def sweep(
    edges: Nodes,
    roots: Nodes,
    job: Job,
    first: int,
    last: int,
    inside: Floats,
    outside: Floats,
    lanes: Lanes,
) -> None:
    """Fits `first` to `last`. `inside` and `outside` are scratch space: [node, lane]."""
    width, size = len(lanes), job.weights.shape[1]
    probability, slope = np.empty((width, len(roots))), np.empty((width, len(roots)))
    for block in range(first, last, width):
        fits = min(width, last - block)
        inside.reshape(-1)[:] = 0
        for lane in range(fits):
            inside[:size, lane] = job.weights[block + lane]
        for edge in range(len(edges)):
            head, a, b = edges[edge, 0], edges[edge, 1], edges[edge, 2]
            store(
                inside,
                head,
                fma(load(inside, a, lanes), load(inside, b, lanes), load(inside, head, lanes)),
            )

        for sentence in range(len(roots)):
            for lane in range(len(lanes)):
                probability[lane, sentence] = inside[roots[sentence], lane]
        slope[fits:] = 0
        for lane in range(fits):
            score(job, block + lane, probability[lane], slope[lane])
        if len(job.log_probabilities):
            continue

        outside.reshape(-1)[:] = 0
        for sentence in range(len(roots)):
            for lane in range(len(lanes)):
                outside[roots[sentence], lane] += slope[lane, sentence]
        for back in range(len(edges)):
            i = np.uint64(len(edges) - 1 - back)
            head, a, b = edges[i, 0], edges[i, 1], edges[i, 2]
            above, left, right = (
                load(outside, head, lanes),
                load(inside, a, lanes),
                load(inside, b, lanes),
            )
            store(outside, a, fma(above, right, load(outside, a, lanes)))
            store(outside, b, fma(above, left, load(outside, b, lanes)))
        for lane in range(fits):
            for weight in range(size):
                job.counts[block + lane, weight] = inside[weight, lane] * outside[weight, lane]


@kernel
def score(job: Job, fit: int, probability: Floats, slope: Floats) -> None:
    """Record one fit's log likelihood, and put its derivative for each sentence in `slope`."""
    data = job.data[job.rows[fit]]
    logs = job.log_probabilities[fit] if len(job.log_probabilities) else np.empty(len(data))
    lost = 0
    for sentence in range(len(data)):
        p = max(probability[sentence], TINY)
        lost += (p == TINY) & (data[sentence] > 0)
        slope[sentence] = data[sentence] / p
        logs[sentence] = _log(p)
    a = b = c = d = 0.0  # four sums at once, because each addition waits for the last
    for i in range(len(data) // 4):
        a, b = a + data[4 * i] * logs[4 * i], b + data[4 * i + 1] * logs[4 * i + 1]
        c, d = c + data[4 * i + 2] * logs[4 * i + 2], d + data[4 * i + 3] * logs[4 * i + 3]
    for sentence in range(len(data) // 4 * 4, len(data)):
        a += data[sentence] * logs[sentence]
    job.log_likelihood[fit], job.underflow[fit] = a + b + c + d, lost > 0


@inline
def _log(x: float) -> float:
    """The log of a normal double. Unlike the C library's it vectorizes, and every pass takes thousands."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - 0x3FE6A09E667F3BCD) >> 52  # leaves a mantissa between 1/sqrt(2) and sqrt(2)
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    z = (mantissa - 1) / (mantissa + 1)
    s = z * z
    series = 1 / 11 + s * (1 / 13 + s * (1 / 15 + s * (1 / 17 + s * (1 / 19))))
    series = 1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7 + s * (1 / 9 + s * series))))
    return float(np.int32(exponent) * math.log(2) + 2 * z * series)


@kernel
def sweep_in_logs(
    edges: Nodes, roots: Nodes, job: Job, fit: int, inside: Floats, uses: Floats
) -> None:
    """The same pass for one fit, safe from underflow. The way down carries expected uses, which are safe."""
    size, data = job.weights.shape[1], job.data[job.rows[fit]]
    inside[:], uses[:] = -np.inf, 0
    inside[:size] = np.log(job.weights[fit])
    for edge in range(len(edges)):
        head, term = edges[edge, 0], inside[edges[edge, 1]] + inside[edges[edge, 2]]
        if term > -np.inf:
            inside[head] = max(term, inside[head]) + math.log1p(math.exp(-abs(term - inside[head])))
    job.log_likelihood[fit] = 0
    for sentence, root in enumerate(roots):
        if data[sentence] > 0:
            job.log_likelihood[fit] += data[sentence] * inside[root]
            uses[root] += data[sentence]
    if len(job.log_probabilities):
        job.log_probabilities[fit] = inside[roots]
        return
    for edge in range(len(edges) - 1, -1, -1):
        head, a, b = edges[edge, 0], edges[edge, 1], edges[edge, 2]
        if inside[head] > -np.inf:
            share = uses[head] * math.exp(inside[a] + inside[b] - inside[head])
            uses[a] += share
            uses[b] += share
    job.counts[fit] = uses[:size]
