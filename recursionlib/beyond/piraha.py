"""Does the Pirahã corpus favour recursion, at any site and on either division of the text? Could it?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from recursionlib.beyond import power
from recursionlib.beyond.sites import (
    UNBOUNDED,
    Site,
    Variants,
    cycle_kinds,
    flattened,
    without_recursion,
)
from recursionlib.checks.reweighting import bootstrap, intervals, spread
from recursionlib.corpus import Corpus, load_corpus
from recursionlib.errors import InputError
from recursionlib.files import bundled
from recursionlib.grammar import Grammar
from recursionlib.grammar.lookup import GrammarLike, load_grammar
from recursionlib.inference.comparison import Row, fit_each
from recursionlib.inference.fitting import RESTARTS
from recursionlib.inference.streams import Stream, scaled
from recursionlib.parser import parses
from recursionlib.prior import Prior

GRAMMAR = bundled("data") / "grammars" / "piraha.cfg"
SITES = (
    Site("possessors", "Nominal", embeds=True),
    Site("reported speech", "Report", embeds=True),
    Site("juxtaposed noun phrases", "Row"),
    Site("modifiers", "NP"),
    Site("chains of verbs", "Chain"),
)
STRINGS = "Clauses"
EVERYWHERE = Site("all sites", None)
DIVISIONS = {"utterances": "piraha-utterances", "sentences": "piraha"}
CORPORA = {
    1: 40,
    4: 10,
    16: 5,
}  # how many to sample from each truth, at each multiple of the real size


@dataclass(frozen=True, repr=False)
class Piraha:
    """The tables of `analyse`."""

    coverage: pd.DataFrame  # a row for each division
    scores: pd.DataFrame  # for each division, site and variant
    verdicts: pd.DataFrame  # for each division and site
    power: pd.DataFrame  # for each division, site and size
    english: pd.DataFrame  # for each source and size

    @property
    def summary(self) -> str:
        """The verdicts in one or two sentences of plain text."""
        table = self.verdicts
        favoured, decided = table[table["lead"] > 0], table[table["verdict"] != power.UNDECIDED]
        opening = f"A recursive grammar scores best in {len(favoured)} of {len(table)} comparisons"
        if hollow := (favoured["false_alarms"] > 0.5).sum():
            opening += f", but in {hollow} of those it also wins on most corpora sampled from a bounded grammar"
        if table["corpora"].min() < power.LEAST_CORPORA:
            return f"{opening}. This draft samples too few corpora for a verdict."
        if decided.empty:
            return f"{opening}. By the rule fixed in advance, this corpus cannot tell at any site."
        found = (f"{row.site} in the {row.division} ({row.shows})" for row in decided.itertuples())
        return f"{opening}. The corpus gives a verdict on {', '.join(found)}."


def analyse(
    grammar: GrammarLike = GRAMMAR,
    sites: Sequence[Site] = SITES,
    strings: str = STRINGS,
    *,
    effort: float = 1,
    prior: Prior | None = None,
    seed: int = 0,
    replicates: int = 400,
    corpora: Mapping[int, int] = CORPORA,
) -> Piraha:
    """Compare the variants at each site, and at all of them at once, on both divisions.

    The grammar is of utterances, and its non-terminal `strings` joins clauses. That is one more site, and the
    grammar of sentences is the same without it. `corpora` says how many to sample from each truth, at each
    multiple of the real size. `effort` scales those, the restarts and the bootstrap `replicates`.
    """
    grammar = load_grammar(grammar)
    joined = Site("strings of clauses", strings)
    restarts, replicates = scaled(RESTARTS, min(effort, 1)), scaled(replicates, effort, 8)
    if 1 not in corpora:
        raise InputError("corpora must have the key 1: a verdict needs samples of the real size")
    if len({site.name for site in (*sites, joined, EVERYWHERE)}) < len(sites) + 2:
        raise InputError(
            f"the sites need names of their own, and not '{joined.name}' or '{EVERYWHERE.name}'"
        )
    for site in (*sites, joined):
        cycle_kinds(grammar, site)
    single = without_recursion(grammar, strings)
    for site in sites:
        cycle_kinds(single.named(f"{grammar.name} without {joined.name}"), site)
    plans = {"utterances": (grammar, [*sites, joined]), "sentences": (single, list(sites))}
    coverage, scores, verdicts, curves = [], [], [], []
    for division, (base, places) in plans.items():
        whole = load_corpus(DIVISIONS[division])
        corpus = whole.parsed_by(base)
        if not corpus.types:
            raise InputError(
                f"it parses none of the {division}; the tags are {_tags(whole)}", grammar.name
            )
        coverage.append({"division": division, **_coverage(base, whole, corpus, seed)})
        # A draft leaves out the larger sizes.
        counts = {
            corpus.tokens * times: scaled(n, effort, int(times == 1))
            for times, n in corpora.items()
        }
        sizes = {size: n for size, n in counts.items() if n}
        for site in [*places, EVERYWHERE] if base.cycles() else []:
            label, variants = {"division": division, "site": site.name}, Variants(base, site)
            table, row = _compare(variants, corpus, strings, restarts, replicates, prior, seed)
            curves.append(power.simulate(variants, corpus, sizes, prior, seed).assign(**label))
            scores += [label | scored for scored in table]
            asides = {
                name: curves[-1][name].iloc[0]
                for name in ("largest_false_lead", "rule_probability")
            }
            verdicts.append(label | row | _judge(site, row, curves[-1]) | asides)
    return Piraha(
        pd.DataFrame(coverage),
        pd.DataFrame(scores),
        pd.DataFrame(verdicts).astype({"needed": "Int64"}),
        pd.concat(curves, ignore_index=True),
        power.english([row["scored"] for row in coverage], scaled(corpora[1], effort), prior, seed),
    )


def _compare(
    variants: Variants,
    corpus: Corpus,
    strings: str,
    restarts: int,
    replicates: int,
    prior: Prior | None,
    seed: int,
) -> tuple[list[Row], Row]:
    """The variants' scores, and the lead of those that recurse."""
    grammar, site, lost = variants.grammar, variants.site, variants.losses(corpus)
    comparison = fit_each(variants.on(corpus), corpus, prior, restarts, seed)
    table, fits = comparison.rows(), comparison.fits
    resampled = bootstrap(fits.values(), corpus, replicates, prior=prior, seed=seed)
    behind = intervals(resampled, table[0]["grammar"])
    recurses = resampled.columns.isin(UNBOUNDED)
    leads = resampled.loc[:, recurses].max(axis=1) - resampled.loc[:, ~recurses].max(axis=1)
    low, high = spread(leads.to_frame()).iloc[0]
    champion, rival = (
        next(row for row in table if (row["grammar"] in UNBOUNDED) == side)
        for side in (True, False)
    )
    shortest = min(lost[-1], key=len) if lost else ()
    over_flat = np.nan
    if site.symbol and (flat := flattened(grammar, site.symbol, strings)):
        pair = fit_each([fits["recursive"], flat], corpus, prior, restarts, seed).scores.set_index(
            "grammar"
        )
        over_flat = pair["log_posterior"]["recursive"] - pair["log_posterior"]["flat"]
    for row in table:
        row.update({column: behind[column][row["grammar"]] for column in behind.columns})
    return table, {
        "cycles": " and ".join(cycle_kinds(grammar, site)),
        "bound": len(lost),
        "types_lost": ", ".join(str(len(types)) for types in lost),
        "shortest_lost": " ".join(shortest),
        "champion": champion["grammar"],
        "rival": rival["grammar"],
        "lead": champion["log_posterior"] - rival["log_posterior"],
        "low": low,
        "high": high,
        "prior_lead": champion["log_prior"] - rival["log_prior"],
        "lead_over_flat": over_flat,
    }


def _judge(site: Site, row: Row, curve: pd.DataFrame) -> Row:
    """The verdict, what it shows, and the power behind it."""
    here = {name: curve[name].iloc[0] for name in ("power", "false_alarms", "corpora")}
    verdict = power.verdict(row["low"], row["high"], **here)
    if verdict != "recursive":
        shows = (
            ""
            if verdict == power.UNDECIDED
            else "no need of the rule"
            if row["rival"] == "absent"
            else "a bound"
        )
    elif site.symbol is None:
        shows = "iteration or embedding"
    elif not np.isnan(row["lead_over_flat"]):
        shows = "iteration or embedding, which the tags do not separate"
    else:
        shows = "embedding" if site.embeds or "centre" in row["cycles"] else "iteration"
    needed = {"needed": power.size_needed(curve), "largest_tried": curve["size"].max()}
    return {**here, "verdict": verdict, "shows": shows, **needed}


def _coverage(grammar: Grammar, whole: Corpus, parsed: Corpus, seed: int) -> Row:
    """What the grammar accepts: of the corpus, of its tokens shuffled, and of random tags at the same lengths."""
    rng, tags = Stream.SHUFFLES.generator(seed), _tags(whole).split()
    tokens = [sentence for sentence, count in whole.counts.items() for _ in range(count)]
    return {
        "rules": len(grammar.rules),
        "tokens": whole.tokens,
        "types": whole.types,
        "scored": parsed.tokens,
        "token_coverage": parsed.tokens / whole.tokens,
        "type_coverage": parsed.types / whole.types,
        "shuffled": parses(
            grammar, [rng.permutation(sentence).tolist() for sentence in tokens]
        ).mean(),
        "random": parses(
            grammar, [rng.choice(tags, len(sentence)).tolist() for sentence in tokens]
        ).mean(),
    }


def _tags(corpus: Corpus) -> str:
    return " ".join(sorted({tag for sentence in corpus for tag in sentence}))
