"""How often the method finds recursion in a small corpus, when it is there and when it is not.

A *truth* is a grammar from which corpora are sampled, so that the right answer is known.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress

import numpy as np
import pandas as pd

from recursionlib.beyond.sites import Variants, champion_and_rival
from recursionlib.corpus import Corpus, load_corpus
from recursionlib.corpus.corpus import Occurrence
from recursionlib.errors import InputWarning
from recursionlib.grammar import Grammar
from recursionlib.grammar.lookup import BUNDLED, load_grammar, load_grammars
from recursionlib.inference.comparison import Row, fit_each
from recursionlib.inference.fitting import fit
from recursionlib.inference.sampling import sample
from recursionlib.inference.streams import Stream
from recursionlib.prior import Prior

MAX_ERROR_RATE = 0.05  # a win is a verdict only if the other truth gives it no more often
MIN_CORPORA = 20  # fewer cannot show so small a rate
ENOUGH_POWER = 0.8  # a size is enough if the method is right so often under each truth
UNDECIDED = "cannot tell"
_SAMPLE_TOLERANCE = 1e-6  # of EM on a sampled corpus, whose lead needs no more digits
_TRUTH_TOLERANCE = _SAMPLE_TOLERANCE / 100


def simulate(
    variants: Variants, corpus: Corpus, sizes: Mapping[int, int], prior: Prior | None, seed: int
) -> pd.DataFrame:
    """Estimate the power curve at one site, by a parametric bootstrap.

    `sizes` maps a number of tokens to a number of corpora, and each size gives a row. `power` is
    the share of recursive corpora in which recursion wins, and `false_alarms` that of bounded ones.
    """
    recursive, *_, bounded = variants.on(corpus)
    recursive_truth = _fit_tokens(recursive, corpus)
    bounded_truth = _fit_tokens(bounded, corpus)

    rows = []
    for size, corpora in sizes.items():
        true_leads = _leads(variants, _samples(recursive_truth, size, corpora, seed), prior)
        false_leads = _leads(variants, _samples(bounded_truth, size, corpora, seed), prior)
        rows.append(
            {
                "size": size,
                "corpora": corpora,
                "power": (true_leads > 0).mean(),
                "false_alarms": (false_leads > 0).mean(),
                "largest_false_lead": false_leads.max(),
                "rule_probability": _rule_probability(recursive_truth, variants.site.symbol),
            }
        )
    return pd.DataFrame(rows)


def verdict(low: float, high: float, power: float, false_alarms: float, corpora: int) -> str:
    """Judge a lead, whose interval runs from `low` to `high`, by the rule fixed in advance.

    It counts only if the interval is clear of zero, and the other truth would seldom have given it.
    """
    if corpora < MIN_CORPORA:
        return UNDECIDED
    if low > 0 and false_alarms <= MAX_ERROR_RATE:
        return "recursive"
    if high < 0 and power >= 1 - MAX_ERROR_RATE:
        return "bounded"
    return UNDECIDED


def size_needed(curve: pd.DataFrame) -> int | None:
    """Find the least size on a power curve that is enough, as every larger one is too."""
    finds_recursion = curve["power"] >= ENOUGH_POWER
    # A sum, since in floating point 1 - 0.8 is less than 0.2.
    finds_bound = curve["false_alarms"] + ENOUGH_POWER <= 1
    is_enough = finds_recursion & finds_bound

    needed = None
    for row in reversed(curve.index):
        if not is_enough[row]:
            break
        needed = int(curve["size"][row])
    return needed


def english(sizes: Iterable[int], corpora: int, prior: Prior | None, seed: int) -> pd.DataFrame:
    """Count how often R-CFG, B-CFG and N-CFG win on small corpora of English.

    At each size, `corpora` are drawn from Adam's tokens, and as many are sampled from N-CFG.
    """
    grammars = load_grammars(BUNDLED)
    adam = load_corpus("adam").parsed_by(*grammars)
    limited = _fit_tokens(load_grammar("N-CFG"), adam)
    rng = Stream.SMALL_SAMPLES.generator(seed)

    rows = []
    for size in sizes:
        sources = {
            "adam": _subsets(adam, size, corpora, rng),
            limited.name: _samples(limited, size, corpora, seed),
        }
        for source, drawn in sources.items():
            wins = Counter(_scores(grammars, corpus, prior)[0]["grammar"] for corpus in drawn)
            shares = {name: wins[name] / corpora for name in BUNDLED}
            rows.append({"source": source, "size": size, "corpora": corpora, **shares})
    return pd.DataFrame(rows)


def _leads(variants: Variants, corpora: Iterable[Corpus], prior: Prior | None) -> np.ndarray:
    """Measure the lead of recursion in each corpus.

    Unlike in `checks.recovery`, each gets its own least bound, as the real corpus does: a bound
    kept from the real one would lose to the first deeper sentence.
    """
    leads = []
    for corpus in corpora:
        champion, rival = champion_and_rival(_scores(variants.on(corpus), corpus, prior))
        leads.append(champion["log_posterior"] - rival["log_posterior"])
    return np.array(leads)


def _rule_probability(grammar: Grammar, symbol: str | None) -> float:
    """Sum the probabilities of the rules by which the symbol holds itself. With none, it is NaN."""
    if symbol is None:
        return np.nan
    recursive_rules = [rule for rule in grammar.rules_for(symbol) if symbol in rule.body]
    if not recursive_rules:
        return np.nan
    return sum(rule.weight or 0 for rule in recursive_rules)


def _fit_tokens(grammar: Grammar, corpus: Corpus) -> Grammar:
    """Fit a truth. It is fitted to tokens, not to types, since it is tokens that are sampled."""
    counts = list(corpus.counts.values())
    return fit(grammar, corpus, weights=counts, restarts=0, tol=_TRUTH_TOLERANCE).grammar


def _samples(truth: Grammar, size: int, corpora: int, seed: int) -> Iterator[Corpus]:
    """Sample corpora of `size` tokens from a grammar."""
    seeds = np.random.SeedSequence([seed, Stream.POWER, size]).generate_state(corpora)
    for corpus_seed in seeds.tolist():
        corpus = sample(truth, size, seed=corpus_seed)
        if corpus.ledger:
            message = "some draws grew past limits.max_length and were not scored"
            warnings.warn(message, InputWarning, stacklevel=2)
        yield corpus


def _subsets(corpus: Corpus, size: int, corpora: int, rng: np.random.Generator) -> Iterator[Corpus]:
    """Draw `size` tokens without replacement for each of the corpora, and keep their types."""
    for counts in rng.multivariate_hypergeometric(list(corpus.counts.values()), size, corpora):
        types = compress(corpus.sentences, counts > 0)
        yield Corpus(corpus.name, tuple(Occurrence(sentence) for sentence in types))


def _scores(grammars: Iterable[Grammar], corpus: Corpus, prior: Prior | None) -> list[Row]:
    """Rank the grammars on a sampled corpus, after one run of EM for each."""
    return fit_each(grammars, corpus, prior, restarts=0, seed=0, tol=_SAMPLE_TOLERANCE).rows()
