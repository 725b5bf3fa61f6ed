"""Count sites in one treebank, in one reading: for each, the two tables, a ledger and cautions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from recursionlib.corpus.corpus import collector_paused
from recursionlib.corpus.speakers import NOT_ADULT
from recursionlib.depths import cautions
from recursionlib.depths.cautions import Note
from recursionlib.depths.reading import Sentence, Treebank
from recursionlib.depths.sites import Site
from recursionlib.depths.tallying import Tables, Tally
from recursionlib.tables import counted

NOT_MARKED = "the annotation does not mark the site"
NOTHING_LEFT = "No tree is left: every sentence is on the ledger."


class Count(NamedTuple):
    """One site in one treebank. If the annotation does not mark the site, the tables are empty."""

    treebank: Treebank
    tables: Tables
    ledger: dict[str, int]
    notes: list[Note]

    @property
    def is_defined(self) -> bool:
        return len(self.tables.sentences) > 0


@collector_paused()
def count(
    treebank: Treebank,
    sites: Sequence[Site],
    comments: Sequence[str] = (),
    visit: Callable[[Sentence], None] | None = None,
) -> list[Count]:
    """Count each of the sites. `comments` are the keys to keep, and `visit` sees every tree."""
    tallies = [Tally(site, comments) for site in sites]
    with_genitives = [_with_genitives(site) for site in sites]
    possessors = [0] * len(sites)  # with the genitives among them
    schemes = []
    presumed = []
    for sentence in treebank:
        if visit:
            visit(sentence)
        schemes.append(sentence.analysis.scheme)
        presumed.append(sentence.is_presumed_adult)
        for i, (tally, wider) in enumerate(zip(tallies, with_genitives, strict=True)):
            tally.add(sentence)
            if wider:
                possessors[i] += len(wider.find(sentence.analysis))

    counts = []
    for tally, all_possessors in zip(tallies, possessors, strict=True):
        tables = tally.tables(treebank)
        genitives = max(all_possessors - len(tables.links), 0)
        counts.append(_finished(treebank, tally.site, tables, schemes, presumed, genitives))
    return counts


def _with_genitives(site: Site) -> Site | None:
    """The site with genitive nmods too, if it is one of possessors that may be missing them."""
    if site.name.lower() == "possessor":
        return Site(f"{cautions.ALL_POSSESSORS},nmod:gen")
    return None


def _finished(
    treebank: Treebank,
    site: Site,
    tables: Tables,
    schemes: list[str],
    presumed: list[bool],
    genitives: int,
) -> Count:
    """Move to the ledger what only the whole reading could show not to count."""
    ledger = treebank.ledger.copy()
    has_roles = tables.sentences["file"].isin(treebank.files_with_roles).to_numpy()
    is_not_adult = np.array(presumed, bool) & has_roles
    ledger[NOT_ADULT] += int(is_not_adult.sum())

    marking = [scheme for scheme in set(schemes) if cautions.marks(treebank, scheme, site)]
    is_marked = pd.Series(schemes).isin(marking).to_numpy()
    ledger[NOT_MARKED] += int((~is_marked & ~is_not_adult).sum())
    tables = tables.only(is_marked & ~is_not_adult)

    notes = cautions.notes(treebank, site, tables, genitives)
    if ledger[NOT_MARKED]:
        text = f"Left out: trees for which the site {site.name} is not defined."
        detail = f"The annotation of {counted(ledger[NOT_MARKED], 'tree')} does not mark it."
        notes.append(Note(text, detail))
    elif tables.sentences.empty:
        notes.append(Note(NOTHING_LEFT))
    return Count(treebank, tables, dict((+ledger).most_common()), notes)
