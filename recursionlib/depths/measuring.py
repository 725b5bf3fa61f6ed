"""`depth`: from a treebank and a site to counts, rates and a verdict."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from recursionlib.corpus.corpus import collector_paused
from recursionlib.corpus.options import Ages, Names, Options
from recursionlib.corpus.paths import corpus_path
from recursionlib.depths.analyses import GLOSSED, PENN, UD
from recursionlib.depths.bounds import bound_test
from recursionlib.depths.counting import Counts
from recursionlib.depths.rates import POOLED, rate_table, units
from recursionlib.depths.reading import BAD_HEADS, FROM_TAGS, Treebank
from recursionlib.depths.result import Depth
from recursionlib.depths.sites import NAMED, Links
from recursionlib.errors import InputError, InputWarning
from recursionlib.files import StrPath
from recursionlib.grammar.graph import reachable
from recursionlib.grammar.tree import Tree

NO_CYCLE = "These trees cannot show nesting: no link of the site lies on a cycle of their labels."
VERSION_1 = (
    "This is version 1 of Universal Dependencies, in which nmod also covers the obliques of verbs."
)


def depth(
    treebank: StrPath | Iterable[Any],
    site: str | Iterable[str],
    *,
    speakers: Names | None = None,
    ages: Ages | None = None,
    on_error: Literal["raise", "ledger"] = "raise",
    seed: int = 0,
) -> Depth:
    """How deep the site's links go in real trees, and whether the trees show a bound.

    treebank: a file, folder or ZIP of CoNLL-U, bracketed trees or CHAT; a list of those, which
        are counted both apart and together; or a list of trees.
    site: "noun", "possessor" or "clause", or links such as "nmod,acl" or "NP>PP,NP>SBAR".
    The other options are those of `load_corpus`, and `seed` is for the intervals.
    """
    options, links = Options.of(speakers, ages, None, None, on_error, "sentences"), Links(site)
    treebanks = _treebanks(treebank, options)
    counted = [_count(one, links) for one in treebanks]
    whole = Counts(links)
    for counts in counted:
        whole.absorb(counts)
    _check_occurs(whole, ", ".join(one.name for one in treebanks))
    can_nest = [_can_nest(counts) for counts in counted]
    parts = [
        _result(one.name, counts, one.ledger, one.notes, nests, seed)
        for one, counts, nests in zip(treebanks, counted, can_nest, strict=True)
    ]
    result = parts[0]
    if len(parts) > 1:
        ledger = sum((one.ledger for one in treebanks), Counter())
        notes = {note for part in parts for note in part.notes} | _overlap(treebanks)
        result = replace(
            _result("together", whole, ledger, notes, any(can_nest), seed), parts=tuple(parts)
        )
    for note in result.notes:
        warnings.warn(note, InputWarning, stacklevel=2)
    return result


def _treebanks(given: Any, options: Options) -> list[Treebank]:
    is_one = (
        isinstance(given, str | os.PathLike | Tree)
        or hasattr(given, "pformat")
        or not isinstance(given, Iterable)
    )
    items = [given] if is_one else list(given)
    if not items:
        raise InputError("there are no trees; give a path, or a list of paths or of trees")
    if not all(
        isinstance(item, os.PathLike) or (isinstance(item, str) and item.lstrip()[:1] != "(")
        for item in items
    ):
        return [Treebank(items, options)]
    paths: list[Path] = list(dict.fromkeys(map(corpus_path, items)))
    treebanks = [Treebank(path, options) for path in paths]
    names = Counter(one.name for one in treebanks)
    for one, path in zip(treebanks, paths, strict=True):
        one.name = one.name if names[one.name] == 1 else str(path)
    return treebanks


def _overlap(treebanks: list[Treebank]) -> set[str]:
    times = Counter(identity for one in treebanks for identity in one.files)
    again = sorted(
        {file for one in treebanks for identity, file in one.files.items() if times[identity] > 1}
    )
    return (
        {f"Given more than once, and counted each time in “together”: {', '.join(again)}."}
        if again
        else set()
    )


@collector_paused()
def _count(treebank: Treebank, site: Links) -> Counts:
    counts = Counts(site)
    for analysis in treebank:
        counts.add(analysis)
    if not counts.depths:
        lines = (
            ", ".join(f"{reason}: {count:,}" for reason, count in treebank.ledger.items())
            or "it is empty"
        )
        advice = (
            "give trees or transcripts with %gra, "
            'and check the speakers (speakers="all" keeps everyone)'
        )
        raise InputError(f"no tree is left ({lines}); {advice}", treebank.name)
    return counts


def _check_occurs(counts: Counts, where: str) -> None:
    """Refuse a site that occurs nowhere, and warn of a link of the user's own that does not."""
    seen = sum(counts.seen.values(), Counter())
    if not counts.links:
        names = ", ".join(name for name in NAMED if _occurs(name, counts))
        named = f"their named sites are {names}" if names else "no named site occurs in them"
        common = [f"{link} ({count:,})" for link, count in seen.most_common() if link]
        raise InputError(
            f"the site {counts.site.name} occurs nowhere. "
            f"These trees have the links {', '.join(common[:60])}"
            f"{' and rarer ones' if len(common) > 60 else ''}; {named}",
            where,
        )
    for member in counts.site.name.split(","):
        if not _occurs(member, counts):
            warnings.warn(
                f"{where}: {member} occurs nowhere; is it spelt as in the trees?", InputWarning, 3
            )


def _occurs(site: str, counts: Counts) -> bool:
    alone = Links(site)
    return any(
        alone.relation(scheme, link) for scheme, links in counts.seen.items() for link in links
    )


def _result(
    name: str, counts: Counts, ledger: Counter[str], notes: set[str], can_nest: bool, seed: int
) -> Depth:
    links = pd.DataFrame(counts.links, columns=["sentence", "relation", "level", "holding"])
    unit = np.array(units(counts.documents))
    rates = rate_table(
        links.assign(unit=unit[links["sentence"].to_numpy(int)]), unit.max() + 1, seed
    )
    pooled = rates[rates["relation"] == POOLED]
    test = bound_test(pooled["links"].tolist(), pooled["holding"].tolist(), len(counts.depths))
    if FROM_TAGS in notes or (test.deepest and not can_nest):
        verdict = FROM_TAGS if FROM_TAGS in notes else NO_CYCLE
        test = replace(test, bayes_factor=None, bounded=False, needed=None, verdict=verdict)
    said = notes - {FROM_TAGS}
    if _is_version_1(counts):
        said.add(VERSION_1)
    if ledger[BAD_HEADS]:
        said = {note for note in said if BAD_HEADS not in note} | {
            f"Left out, as their {BAD_HEADS}: {ledger[BAD_HEADS]:,}."
        }
    rates.insert(0, "treebank", name)
    return Depth(
        **vars(test),
        name=name,
        site=counts.site.name,
        sentences=np.bincount(counts.depths).tolist(),
        links=pooled["links"].tolist(),
        holding=pooled["holding"].tolist(),
        rates=rates,
        centre=_centre_table(counts, pooled["links"].tolist()),
        ledger=dict(ledger.most_common()),
        notes=tuple(sorted(said)),
        cases=tuple(counts.deepest),
        central_cases=tuple(sorted(counts.central, key=lambda case: -case.depth)),
    )


def _can_nest(counts: Counts) -> bool:
    """Whether some link of the site lies on a cycle of the labels seen.

    Any dependency can lie below itself.
    """
    for scheme, links in counts.seen.items():
        site = [link.partition(">") for link in links if counts.site.relation(scheme, link)]
        children: dict[str, set[str]] = {}
        for parent, _, child in (link.partition(">") for link in links):
            children.setdefault(parent, set()).add(child)
        if any(
            scheme not in (PENN, GLOSSED) or parent in reachable(children, child)
            for parent, _, child in site
        ):
            return True
    return False


def _is_version_1(counts: Counts) -> bool:
    relations = {link.partition(":")[0] for link in counts.seen.get(UD, ())}
    is_old = bool(relations & {"dobj", "nsubjpass", "auxpass", "mwe"}) and not relations & {
        "obj",
        "obl",
    }
    return is_old and bool(counts.site.relation(UD, "nmod"))


def _centre_table(counts: Counts, links: list[int]) -> pd.DataFrame | None:
    """For each degree: its `sentences`, and the runs of central links that long, observed and
    expected.
    """
    if not counts.degrees:
        return None
    share = 1 - counts.degrees[0] / counts.degrees.total()
    sentences = Counter(case.depth for case in counts.central)
    rows = [
        # Each link at this level or deeper ends one chain of so many links, all of which must be
        # central.
        (
            degree,
            sentences[degree],
            sum(n for d, n in counts.degrees.items() if d >= degree),
            sum(links[degree - 1 :]) * share**degree,
        )
        for degree in range(
            1, max(*counts.degrees, 3) + 2
        )  # to 4 at least, so that treebanks can be summed
    ]
    return pd.DataFrame(rows, columns=["degree", "sentences", "observed", "expected"])
