"""Where a climb from nothing begins: a small grammar with every rule, fitted to a sample."""

from itertools import count, islice, product

import numpy as np
from numpy.random import Generator

from recursionlib.grammar import Terminal
from recursionlib.searching.drafts import Body, Draft, anything
from recursionlib.searching.moves import Proposer
from recursionlib.searching.objective import Objective
from recursionlib.searching.scoring import Trial

_FEWEST_SYMBOLS = 2
_MOST_SYMBOLS = 6
_FEW_TAGS = 6  # with more, no rule has two of them
_SAMPLE = 300  # sentences at most, drawn from
_SHORTER = 0.75  # this share of them all, or else from
_LEAST_POOL = 30  # so many
_LONGEST = 15  # tags
_STARTS = 8
_UPDATES = 60
_RULES = 150  # that are kept at most, if they have
_LEAST_USES = 0.5


def beginning(proposer: Proposer, right_branching: bool) -> Draft:
    """A draft that covers every sentence.

    A right-branching draft is the quickest to improve on a large corpus. But a climb seldom leaves
    that shape, so other beginnings let EM choose one.
    """
    objective = proposer.objective
    rng = proposer.rng
    sample = _sample(objective, rng)
    size = int(rng.integers(_FEWEST_SYMBOLS, _MOST_SYMBOLS + 1))
    every_rule = _every_rule(sample, size, right_branching or objective.finite_state)

    starts = rng.standard_exponential((_STARTS, len(every_rule))) ** 2
    log_likelihoods, counts = Trial(every_rule, sample, proposer.work).fit(starts, _UPDATES)
    best = counts[log_likelihoods.argmax()]
    least = max(np.sort(best)[-_RULES:][0], _LEAST_USES)
    draft = anything(objective.tags, objective.start)
    for key, uses in zip(every_rule, best.tolist(), strict=True):
        if uses >= least:
            draft[key] = uses
    return draft


def _sample(objective: Objective, rng: Generator) -> Objective:
    """Some of the shorter sentences, since a sentence costs the cube of its length."""
    lengths = np.array([len(sentence) for sentence in objective.sentences])
    pool = max(int(_SHORTER * len(lengths)), _LEAST_POOL)
    shorter = np.argsort(lengths, kind="stable")[:pool]
    shorter = shorter[lengths[shorter] <= max(_LONGEST, lengths.min())]
    return objective.only(rng.permutation(shorter)[:_SAMPLE].tolist())


def _every_rule(sample: Objective, size: int, right_branching: bool) -> Draft:
    """Every rule over so many non-terminals, but for those that rewrite one as another."""
    names = (f"X{number}" for number in count(1))
    unused = (name for name in names if name not in sample.tags)
    heads = [sample.start, *islice(unused, size - 1)]
    tags = [Terminal(tag) for tag in sorted({tag for words in sample.sentences for tag in words})]

    bodies: list[Body] = [*product(tags), *product(tags, heads)]
    if not right_branching:
        bodies += product(heads, heads)
        bodies += product(heads, tags)
        if len(tags) <= _FEW_TAGS:
            bodies += product(tags, tags)
    return dict.fromkeys(product(heads, bodies), 1.0)
