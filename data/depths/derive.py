"""Derive the tables in this folder again. They hold counts, and no words.

Usage: derive.py RAW_FOLDER OUT
"""

import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import roles
import strata

from recursionlib.corpus import collector_paused
from recursionlib.plumbing.errors import InputWarning
from recursionlib.plumbing.files import write_text
from recursionlib.readers.options import Options
from recursionlib.readers.sources import treebanks
from recursionlib.tools.depth import summaries
from recursionlib.tools.depth.counts import NOT_MARKED, count
from recursionlib.tools.depth.result import Depth
from recursionlib.tools.depth.sites import Site
from recursionlib.tools.depth.treebank import Sentence, Treebank

SITES = {name: Site(name) for name in ("noun", "possessor", "clause")}
FULL_POSSESSOR = "full possessor"  # one that is no pronoun or determiner
EVERYONE = Options.of(speakers="all")

Tables = dict[str, pd.DataFrame]  # by the name of the file


class Job(NamedTuple):
    """One treebank, and the function that makes its rows of the tables."""

    derive: Callable[[Treebank], Tables]
    folder: str  # that its tables go to
    name: str
    path: Path


def jobs(raw: Path) -> list[Job]:
    studied = pd.read_csv(Path(__file__).with_name("treebanks.csv"))[["treebank", "path"]]
    found = [Job(studied_closely, "", name, raw / path) for name, path in studied.to_numpy()]
    for folder in sorted((raw / "childes-2025").glob("*/")):
        found.append(Job(children, "children/", folder.name, folder))
    for name in credits(raw)["treebank"]:
        found.append(Job(language, "ud/", name, raw / "ud-all" / f"UD_{name}"))
    return found


def credits(raw: Path) -> pd.DataFrame:
    """Each UD treebank's language, family, makers and licence, as UD states them."""
    stated = pd.read_csv(raw / "ud-all/treebanks.csv", dtype=str)
    return stated.drop(columns=["genus", "genre", "parallel"])


def studied_closely(treebank: Treebank) -> Tables:
    """The rows of one of the treebanks that treebanks.csv lists."""
    trees = list(treebank)
    counts = _count_sites(treebank, trees)
    by_depth = {}
    rates = {}
    for site, one in _marked(counts).items():
        can_nest = not one.no_verdict
        by_depth[site] = strata.by_depth(one.tables.sentences).assign(can_nest=can_nest)
        rates[site] = summaries.rates(*one.tables).round(4)
    tables = {
        "sentences.csv": _stacked(by_depth, "site"),
        "rates.csv": _stacked(rates, "site"),
        "centre.csv": _centre(counts["clause"]),
        "cautions.csv": _cautions(counts),
    }
    if treebank.name == "Adam":
        tables["adam_roles.csv"] = roles.bracketed_counts(trees)
    if treebank.name == "Pirahã":
        pairs = Counter(link for tree in trees for link in tree.analysis.links if link)
        rows = [(*link.split(">"), links) for link, links in sorted(pairs.items())]
        tables["piraha_links.csv"] = pd.DataFrame(rows, columns=["parent", "child", "links"])
    return tables


def children(treebank: Treebank) -> Tables:
    """The rows of one corpus of CHILDES."""
    counts = {"clause": count(treebank, treebank, SITES["clause"])}
    return {
        "ages.csv": strata.by_age(counts["clause"].tables.sentences),
        "cautions.csv": _cautions(counts),
    }


def language(treebank: Treebank) -> Tables:
    """The rows of one treebank of Universal Dependencies."""
    trees = list(treebank)
    counts = _count_sites(treebank, trees)
    by_depth = {}
    by_stratum = {}
    stretches = {}
    for site, one in _marked(counts).items():
        sentences, links = one.tables
        by_depth[site] = strata.by_depth(sentences)
        by_stratum[site] = strata.by_stratum(links)
        stretches[site] = strata.stretches(links["holding"][links["level"] == 1])
    if "possessor" in stretches:
        top = counts["possessor"].tables.links.query("level == 1")
        is_full = ~top["tag"].isin(roles.LIGHT_TAGS)
        stretches[FULL_POSSESSOR] = strata.stretches(top["holding"][is_full])
    arguments: Counter[roles.Argument] = Counter()
    sizes = []
    for tree in trees:
        arguments.update(roles.arguments(tree.analysis))
        sizes += strata.clause_sizes(tree.analysis, SITES["clause"].find(tree.analysis))
    clauses = counts["clause"].tables.links
    return {
        "sentences.csv": _stacked(by_depth, "site"),
        "links.csv": _stacked(by_stratum, "site"),
        "stretches.csv": _stacked(stretches, "site"),
        "inner_clauses.csv": strata.inner_clauses(clauses, sizes),
        "centre.csv": _centre(counts["clause"]),
        "roles.csv": roles.argument_counts(arguments),
        "cautions.csv": _cautions(counts),
    }


def _count_sites(treebank: Treebank, trees: list[Sentence]) -> dict[str, Depth]:
    return {name: count(treebank, trees, site) for name, site in SITES.items()}


def _marked(counts: dict[str, Depth]) -> dict[str, Depth]:
    """A site that the annotation does not mark is missing, not zero."""
    return {site: one for site, one in counts.items() if one.sentences}


def _centre(clauses: Depth) -> pd.DataFrame:
    if clauses.centre is None:
        return pd.DataFrame()
    return clauses.centre.round(3)


def _cautions(counts: dict[str, Depth]) -> pd.DataFrame:
    """Every doubt about a treebank, and every tree that it left out."""
    rows = []
    for site, one in counts.items():
        rows += [(site, note.text, note.detail) for note in one.cautions]
        for reason, trees in one.ledger.items():
            if reason != NOT_MARKED:  # which has a note
                rows.append((site, f"Left out: {reason}.", f"There are {trees:,}."))
    return pd.DataFrame(rows, columns=["site", "caution", "detail"])


def _stacked(tables: Tables, column: str) -> pd.DataFrame:
    """The tables one under another, with their names in a new first column."""
    with_rows = {name: table for name, table in tables.items() if len(table)}
    if not with_rows:
        return pd.DataFrame()
    return pd.concat(with_rows, names=[column]).reset_index(column).reset_index(drop=True)


@collector_paused()
def run(job: Job) -> Tables:
    """Read one treebank, once. Any warning about its files joins its cautions."""
    recording = warnings.catch_warnings(record=True, action="always", category=InputWarning)
    with recording as given, treebanks(job.path) as found:
        (find_files,) = found.values()
        rows = job.derive(Treebank(job.name, find_files(), EVERYONE))
    for warning in given:
        text = str(warning.message).replace(str(job.path), job.path.name)
        rows["cautions.csv"].loc[len(rows["cautions.csv"])] = ["", text, ""]
    return {job.folder + file: table for file, table in rows.items()}


def tables(chosen: Iterable[Job]) -> Tables:
    """Run the jobs on all cores, and join their rows in the order of the jobs."""
    chosen = list(chosen)
    parts: defaultdict[str, Tables] = defaultdict(dict)
    with ProcessPoolExecutor() as pool:
        for job, rows in zip(chosen, pool.map(run, chosen), strict=True):
            for file, table in rows.items():
                parts[file][job.name] = table
    joined = {file: _stacked(each, "treebank") for file, each in parts.items()}
    for file in joined.keys() & {"adam_roles.csv", "piraha_links.csv"}:
        del joined[file]["treebank"]  # the file's name says which
    return joined


def main(raw: Path, out: Path) -> None:
    derived = tables(jobs(raw))
    derived["ud/treebanks.csv"] = credits(raw)
    for file, table in derived.items():
        write_text(out / file, table.to_csv(index=False, lineterminator="\n"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
