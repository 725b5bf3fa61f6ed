"""Derive the tables in this folder again. They hold counts, and no words.

Usage: derive.py RAW_FOLDER OUT
"""

import sys
import warnings
from collections import Counter
from pathlib import Path

import pandas as pd

import recursionlib as rl
from recursionlib.corpus.options import Options
from recursionlib.depths.analyses import Analysis, top_down
from recursionlib.depths.reading import Treebank
from recursionlib.depths.sites import Links

SITES = ["noun", "possessor", "clause"]
_CLAUSES = {"S", "SQ", "SINV"}


def roles(analysis: Analysis) -> dict[int, str]:
    """The role of each whole noun phrase that has a word.

    One inside another NP is a part of that one.

    A subject is the first noun phrase directly under a clause. A bare one has nothing over it but
    fragments. Any other is an object, as in the split grammars.
    """
    labels = [link.partition(">")[2] for link in analysis.links]
    is_bare: dict[int | None, bool] = {None: True}
    found, with_subject = {}, set()
    for node in top_down(analysis.parents):  # sisters come from left to right
        parent, above = analysis.parents[node], analysis.links[node].partition(">")[0]
        is_bare[node] = is_bare[parent] and above in ("", "ROOT", "FRAG")
        if labels[node] == "NP" and above != "NP":
            is_subject = above in _CLAUSES and parent not in with_subject
            found[node] = "subject" if is_subject else "bare" if is_bare[node] else "object"
            with_subject.add(parent)
    return found


def role_counts(treebank: Treebank) -> pd.DataFrame:
    """The noun `phrases` of each role, by the depth of the site `noun` inside them."""
    site, counts = Links("noun"), Counter[tuple[str, int]]()
    for analysis in treebank:
        links = site.find(analysis)[1]
        for top, role in roles(analysis).items():
            inside = [link for link in links if top in _ancestors(analysis, link.node)]
            levels = [link.level for link in inside]
            counts[role, max(levels) - min(levels) + 1 if levels else 0] += 1
    rows = [(role, depth, n) for (role, depth), n in sorted(counts.items())]
    return pd.DataFrame(rows, columns=["role", "depth", "phrases"])


def _ancestors(analysis: Analysis, node: int) -> list[int]:
    found = []
    while (parent := analysis.parents[node]) is not None:
        found.append(node := parent)
    return found


def tables(raw: Path) -> dict[str, pd.DataFrame]:
    sentences, rates, centre = [], [], []
    for name, path in pd.read_csv(Path(__file__).with_name("treebanks.csv"))[
        ["treebank", "path"]
    ].to_numpy():
        for site in SITES:
            try:
                found = rl.depth(raw / path, site, speakers="all")
            except rl.InputError as error:
                if "occurs nowhere" not in str(error):
                    raise
                continue
            label = {"treebank": name, "site": site}
            can_nest = "cannot show" not in found.verdict
            sentences += [
                label | {"depth": d, "sentences": n, "can_nest": can_nest}
                for d, n in enumerate(found.sentences)
            ]
            rates += [label | row | label for row in found.rates.round(4).to_dict("records")]
            if found.centre is not None:
                centre += [label | row for row in found.centre.round(3).to_dict("records")]
    gold = Treebank(
        raw / "childes-treebank", Options.of(None, None, None, None, "raise", "sentences")
    )
    piraha = Treebank(
        raw / "piraha/corpus.txt", Options.of(None, None, None, None, "raise", "sentences")
    )
    pairs = Counter(link for analysis in piraha for link in analysis.links if link)
    return {
        "sentences": pd.DataFrame(sentences),
        "rates": pd.DataFrame(rates),
        "centre": pd.DataFrame(centre).drop(columns="site"),
        "adam_roles": role_counts(gold),
        "piraha_links": pd.DataFrame(
            [(*link.split(">"), n) for link, n in sorted(pairs.items())],
            columns=["parent", "child", "links"],
        ),
    }


if __name__ == "__main__":
    warnings.simplefilter("error", rl.InputWarning)  # no doubt about a treebank may pass unread
    raw, out = map(Path, sys.argv[1:])
    for name, table in tables(raw).items():
        table.to_csv(out / f"{name}.csv", index=False, lineterminator="\n")
