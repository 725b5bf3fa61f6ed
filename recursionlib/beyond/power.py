"""How often the method finds recursion in a small corpus, when it is there and when it is not."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from recursionlib.beyond.sites import UNBOUNDED, Variants
from recursionlib.corpus import Corpus, load_corpus
from recursionlib.corpus.corpus import Occurrence
from recursionlib.errors import InputWarning
from recursionlib.grammar import Grammar
from recursionlib.grammar.lookup import BUNDLED, load_grammars
from recursionlib.inference.comparison import Row, fit_each
from recursionlib.inference.fitting import fit
from recursionlib.inference.sampling import sample
from recursionlib.inference.streams import Stream
from recursionlib.prior import Prior

ERROR = 0.05  # the greatest share of wrong answers under which a win is a verdict
LEAST_CORPORA = 20  # fewer cannot show so small a share
UNDECIDED = "cannot tell"
POWER = 0.8  # the least share of right answers, under each truth, at a size that is enough
_TOL = 1e-6  # of a fit to a sampled corpus, whose lead needs no more digits


def simulate(
    variants: Variants, corpus: Corpus, sizes: Mapping[int, int], prior: Prior | None, seed: int
) -> pd.DataFrame:
    """The share of corpora in which recursion wins when it is true (`power`) and when it is not (`false_alarms`).

    `sizes` maps a number of tokens to a number of corpora. Unlike in `checks.recovery`, each corpus gets its own
    least bound, as the real one does: a bound kept from the real one would lose to the first deeper sentence.
    """
    recursive, *_, bounded = variants.on(corpus)
    truths = {"power": _fit_tokens(recursive, corpus), "false_alarms": _fit_tokens(bounded, corpus)}

    rules = truths["power"].rules_for(variants.site.symbol) if variants.site.symbol else ()
    again = [rule.weight or 0 for rule in rules if rule.head in rule.body]

    def lead(drawn: Corpus) -> float:
        table = _scores(variants.on(drawn), drawn, prior)
        best = [
            max(r["log_posterior"] for r in table if (r["grammar"] in UNBOUNDED) == side)
            for side in (True, False)
        ]
        return float(best[0] - best[1])

    rows: list[Row] = []
    for size, corpora in sizes.items():
        leads = {
            name: np.array([*map(lead, _samples(truth, size, corpora, seed))])
            for name, truth in truths.items()
        }
        row: Row = {
            "size": size,
            "corpora": corpora,
            **{name: (found > 0).mean() for name, found in leads.items()},
        }
        row["largest_false_lead"] = leads["false_alarms"].max()
        rows.append(row | {"rule_probability": sum(again) if again else np.nan})
    return pd.DataFrame(rows)


def verdict(low: float, high: float, power: float, false_alarms: float, corpora: int) -> str:
    """A lead counts only if its interval is clear of zero, and the other truth would seldom have given it."""
    if corpora < LEAST_CORPORA:
        return UNDECIDED
    if low > 0 and false_alarms <= ERROR:
        return "recursive"
    return "bounded" if high < 0 and power >= 1 - ERROR else UNDECIDED


def size_needed(simulated: pd.DataFrame) -> int | None:
    """The least size tried from which on the method is mostly right under each truth."""
    right = (simulated["power"] >= POWER) & (simulated["false_alarms"] + POWER <= 1)
    enough = simulated["size"][right[::-1].cummin()[::-1]]
    return int(enough.iloc[0]) if len(enough) else None


def english(sizes: Iterable[int], corpora: int, prior: Prior | None, seed: int) -> pd.DataFrame:
    """How often R-CFG, B-CFG and N-CFG win on so many of Adam's tokens, and on so many sampled from N-CFG."""
    grammars = load_grammars(BUNDLED)
    adam = load_corpus("adam").parsed_by(*grammars)
    limited, rng = _fit_tokens(grammars[-1], adam), Stream.SMALL_SAMPLES.generator(seed)
    rows = []
    for size in sizes:
        parts = rng.multivariate_hypergeometric(list(adam.counts.values()), size, corpora)
        real = (
            Corpus("adam", tuple(Occurrence(adam.sentences[i]) for i in part.nonzero()[0]))
            for part in parts
        )
        for source, drawn in [
            ("adam", real),
            (limited.name, _samples(limited, size, corpora, seed)),
        ]:
            wins = Counter(_scores(grammars, one, prior)[0]["grammar"] for one in drawn)
            rows.append(
                {"source": source, "size": size, "corpora": corpora}
                | {n: wins[n] / corpora for n in BUNDLED}
            )
    return pd.DataFrame(rows)


def _fit_tokens(grammar: Grammar, corpus: Corpus) -> Grammar:
    return fit(
        grammar, corpus, weights=list(corpus.counts.values()), restarts=0, tol=_TOL / 100
    ).grammar


def _samples(truth: Grammar, size: int, corpora: int, seed: int) -> Iterator[Corpus]:
    for state in (
        np.random.SeedSequence([seed, Stream.POWER, size]).generate_state(corpora).tolist()
    ):
        drawn = sample(truth, size, seed=state)
        if drawn.ledger:
            warnings.warn(
                "some draws grew past limits.max_length and were not scored", InputWarning, 2
            )
        yield drawn


def _scores(grammars: Iterable[Grammar], corpus: Corpus, prior: Prior | None) -> list[Row]:
    return fit_each(grammars, corpus, prior, restarts=0, seed=0, tol=_TOL).rows()
