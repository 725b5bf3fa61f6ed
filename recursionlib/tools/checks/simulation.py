"""Can the method tell? Sample corpora from a known grammar, and see which grammar is chosen."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import compress, product

import numpy as np
import pandas as pd

from recursionlib.comparison import Grammars
from recursionlib.em import MAX_ITER, em_with
from recursionlib.fitting import fit
from recursionlib.grammar.mismatches import no_tag_warnings
from recursionlib.parser import Forest
from recursionlib.parser.native import Floats, Ints
from recursionlib.plumbing.errors import InputError, InputWarning
from recursionlib.plumbing.progress import progress
from recursionlib.prior import Prior
from recursionlib.readers.loading import CorpusLike
from recursionlib.sampling import draw
from recursionlib.tools.checks.refits import (
    NUDGE,
    REFIT_TOL,
    best_runs,
    fit_by_types,
    win_shares,
)
from recursionlib.tools.streams import Stream

SAMPLE_TOL = 10 * REFIT_TOL  # looser, since only the winner on a sample is kept
_SAMPLES_AT_ONCE = 50
_EDGES_AT_ONCE = 1_000_000  # fewer samples are held if their forests are large

_Batch = list[list[Forest]]  # [sample][grammar] forests that wait to be fitted together


def recovery(
    grammars: Grammars,
    corpus: CorpusLike,
    sizes: Mapping[int, int],
    *,
    truths: Sequence[str] | None = None,
    unit: str = "types",
    prior: Prior | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Give the `share` of corpora sampled from each `truth` in which each grammar is `chosen`.

    `sizes` maps a `size`, in "types" or "tokens", to how many corpora to draw. Each truth is first
    fitted to the corpus's tokens. A sample is scored as the corpus is, on its types. A grammar that
    fails on one of them is eliminated, and `eliminated` is the share of corpora in which it was.
    """
    comparison = fit_by_types("recovery", grammars, corpus, prior, seed)
    candidates = comparison.grammars
    names = list(candidates)
    _check_options(sizes, unit)
    log_priors = np.array(list(comparison.log_priors().values()))

    tokens = list(comparison.scored.counts.values())
    with no_tag_warnings():  # the comparison has given them
        true_grammars = {
            truth: fit(grammar, comparison.scored, weights=tokens, seed=seed).grammar
            for truth, grammar in comparison.among(truths or names).grammars.items()
        }
    trials = [
        (truth, size, replicate)
        for truth, size in product(true_grammars, sizes)
        for replicate in range(sizes[size])
    ]

    log_likelihoods: list[Floats] = []  # for each trial, those of the candidates
    batch: _Batch = []
    too_long = 0
    for trial in progress(trials, "sampling", "corpus"):
        truth, size, replicate = trial
        rng = Stream.RECOVERY.generator(seed, names.index(truth), size, replicate)
        sample = draw(true_grammars[truth], rng, **{unit: size})
        too_long += sample.pop((), 0)  # `draw` counts such a sentence as the empty one
        sentences = tuple(sample)
        batch.append([Forest(grammar, sentences) for grammar in candidates.values()])
        edges = sum(forest.edges for forests in batch for forest in forests)
        if len(batch) == _SAMPLES_AT_ONCE or edges >= _EDGES_AT_ONCE or trial == trials[-1]:
            log_likelihoods.extend(_log_likelihoods(batch))
            batch = []
    if too_long:
        message = f"{too_long:,} draws grew past limits.max_length and were not scored"
        warnings.warn(message, InputWarning, stacklevel=2)

    index = pd.MultiIndex.from_tuples(trials, names=["truth", "size", "replicate"])
    posteriors = pd.DataFrame(log_priors + log_likelihoods, index, pd.Index(names, name="chosen"))
    outcomes = pd.DataFrame(
        {"share": win_shares(posteriors).stack(), "eliminated": posteriors.eq(-np.inf).stack()}
    )
    table = outcomes.groupby(["truth", "size", "chosen"], sort=False).mean().reset_index()
    return table.assign(corpora=table["size"].map(sizes))


def _check_options(sizes: Mapping[int, int], unit: str) -> None:
    if not isinstance(sizes, Mapping) or not sizes or min(*sizes, *sizes.values()) < 1:
        raise InputError(
            "sizes must map each size to a number of corpora, as in {100: 50, 1000: 20}"
        )
    if unit not in ("types", "tokens"):
        raise InputError(f'the unit must be "types" or "tokens", not {unit!r}')


def _log_likelihoods(batch: _Batch) -> Floats:
    """Fit each grammar to each sample that it parses in full, to give [sample, grammar]."""
    table = np.full((len(batch), len(batch[0])), -np.inf)
    for grammar, forests in enumerate(zip(*batch, strict=True)):
        survives = [forest.parsed.all() for forest in forests]
        if any(survives):
            table[survives, grammar] = _refit_together(list(compress(forests, survives)))
    return table


def _refit_together(forests: Sequence[Forest]) -> Floats:
    """Give one grammar's log likelihood on each of its forests.

    Each is the better of two fits: from uniform probabilities, and from the grammar's own. All run
    side by side, since on a small forest most of an update's time goes to calling numpy.
    """
    grammar = forests[0].grammar
    uniform = np.ones(len(grammar.rules))
    own = np.array(grammar.probabilities) + NUDGE
    starts = np.tile([uniform, own], (len(forests), 1))  # runs 0 and 1 are on forest 0, and so on
    each_type_once = [np.ones((1, len(forest.parsed))) for forest in forests]
    only_row = np.zeros(1, np.int64)

    def expect(theta: Floats, runs: Ints) -> tuple[Floats, Floats]:
        objectives = np.empty(len(runs))
        counts = np.empty_like(theta)
        for row, place in enumerate((runs // 2).tolist()):
            run = slice(row, row + 1)
            data = each_type_once[place]
            objectives[run], counts[run] = forests[place].expect(theta[run], data, only_row)
        return objectives, counts

    ends = em_with(expect, forests[0], starts, max_iter=MAX_ITER, tol=SAMPLE_TOL, accelerate=True)
    _, log_likelihoods = best_runs(ends, 2, grammar)
    return log_likelihoods
