"""Where a climb from nothing begins: a small grammar with every rule, fitted from several random
starts.
"""

from itertools import product

import numpy as np
from numpy.random import Generator

from recursionlib.grammar import Symbol, Terminal
from recursionlib.searching.drafts import Draft, anything
from recursionlib.searching.scoring import Problem, Trial

_SAMPLE, _STARTS, _RULES = 300, 8, 150


def beginning(problem: Problem, rng: Generator, right_branching: bool) -> tuple[Draft, float]:
    """A draft that covers every sentence, and the work that it took.

    A right-branching draft is the quickest to improve on a large corpus. But a climb seldom leaves
    that shape, so other beginnings let EM choose one.
    """
    shorter = sorted(problem.sentences, key=len)[: max(3 * len(problem.sentences) // 4, 30)]
    chosen = rng.permutation(len(shorter))[:_SAMPLE]
    sample = tuple(shorter[i] for i in chosen if len(shorter[i]) <= max(15, len(shorter[0])))
    sample = sample or tuple(shorter[:1])
    tags = sorted({tag for sentence in sample for tag in sentence})
    dense = _dense(problem, tags, int(rng.integers(2, 7)), right_branching or problem.finite_state)
    trial = Trial(dense, problem._replace(sentences=sample))
    likelihoods, counts = trial.fit(rng.standard_exponential((_STARTS, len(dense))) ** 2, steps=60)
    best = counts[likelihoods.argmax()]
    least = max(np.sort(best)[-_RULES:][0], 0.5)
    draft = {key: count for key, count in zip(dense, best.tolist(), strict=True) if count >= least}
    return anything(problem.tags, problem.start, 1e-3) | draft, trial.forest.work


def _dense(problem: Problem, tags: list[str], size: int, right_branching: bool) -> Draft:
    """Every rule without a unary cycle.

    With many tags no rule has two; a right-branching one opens with one.
    """
    others = (
        name
        for number in range(1, size + len(problem.tags))
        if (name := f"X{number}") not in problem.tags
    )
    heads, terminals = [problem.start, *others][:size], list(map(Terminal, tags))
    symbols: list[Symbol] = [*heads, *terminals]
    pairs = [*product(terminals, heads)] if right_branching else [*product(symbols, symbols)]
    pairs = [
        pair
        for pair in pairs
        if len(tags) <= 6 or not all(isinstance(symbol, Terminal) for symbol in pair)
    ]
    return {
        (head, body): 1.0
        for head in heads
        for body in [*pairs, *((terminal,) for terminal in terminals)]
    }
