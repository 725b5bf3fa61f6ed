"""When children first say something that the base grammar can parse only by iteration or by nesting."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.engine import parses
from recursionlib.engine.derivations import Derivations
from recursionlib.grammar import Grammar, Rule

KINDS = ("two adjectives", "nesting 1", "two modifiers", "nesting 2")
ENOUGH = 3  # an onset takes this many types, and this many transcripts
_MARKED = ("PP", "CP")  # a clause with no complementizer looks like a second sentence run on


class _Tree(NamedTuple):
    """What a tree holds, each counted up to the most that matters."""

    adjectives: int = 0  # on this noun
    modifiers: int = 0  # on this noun phrase
    chain: int = 0  # noun phrases, each in a marked modifier of the last
    most_adjectives: int = 0
    stacking: int = 0
    nesting: int = 0


def _measure(rule: Rule, below: tuple[_Tree, ...]) -> _Tree:
    _, _, chain, most_adjectives, stacking, nesting = map(max, zip(_Tree(), _Tree(), *below, strict=True))
    adjectives = modifiers = 0
    if rule.head in ("NP", "N") and str(rule.body[0]) == "adj":
        adjectives = min(1 + sum(tree.adjectives for tree in below), 2)
    if rule.head == "NP" and rule.body[0] == "NP":
        marked = rule.body[-1] in _MARKED
        modifiers = min(below[0].modifiers + marked, 2)
        chain = max(below[0].chain, min(below[-1].chain + 1, 3) if marked else 1)
    elif rule.head == "NP":
        chain = 1
    stacking, nesting = max(stacking, modifiers), max(nesting, chain - 1)
    if "fragment" in rule.roles:  # "otter in pond" may be a sentence without its copula
        chain = stacking = nesting = 0
    return _Tree(adjectives, modifiers, chain, max(most_adjectives, adjectives), stacking, nesting)


def evidence(base: Grammar, sentences: Sequence[Sentence]) -> dict[Sentence, tuple[bool, ...]]:
    """For each sentence that parses: whether every one of its parses shows each of `KINDS`."""
    parsed = [sentence for sentence, ok in zip(sentences, parses(base, sentences), strict=True) if ok]

    def shown(tree: _Tree) -> tuple[bool, ...]:
        return tree.most_adjectives >= 2, tree.nesting >= 1, max(tree.stacking, tree.nesting) >= 2, tree.nesting >= 2

    values = Derivations(base, parsed).values(_measure) if parsed else []
    return {s: tuple(map(all, zip(*map(shown, trees), strict=True))) for s, trees in zip(parsed, values, strict=True)}


def speech(corpora: Mapping[str, Corpus], base: Grammar) -> pd.DataFrame:
    """The corpora's occurrences, with the `child`, whether each is `parsed`, and a column for each kind.

    Where transcripts lie in folders, each folder is one child's.
    """
    found = evidence(base, list(dict.fromkeys(sentence for corpus in corpora.values() for sentence in corpus)))
    nothing = (False,) * len(KINDS)
    rows = [
        (
            f"{name}/{row.transcript.rpartition('/')[0]}".rstrip("/"),
            *row,
            row.sentence in found,
            *found.get(row.sentence, nothing),
        )
        for name, corpus in corpora.items()
        for row in corpus.occurrences
    ]
    columns = ["child", "sentence", "transcript", "age", "count", "parsed", *KINDS]
    return pd.DataFrame(rows, columns=columns).astype({"age": float})


def onsets(said: pd.DataFrame) -> pd.DataFrame:
    """For each child: the ages recorded, the coverage, and the age of each kind's onset, if it has one.

    `earliest` is the least age at which there could be one. Tokens with no age are counted as `undated`.
    """

    def onset(rows: pd.DataFrame) -> float:
        ages = [np.sort(rows.groupby(unit)["age"].min().dropna()) for unit in ("sentence", "transcript")]
        return max(float(age[ENOUGH - 1]) for age in ages) if min(map(len, ages)) >= ENOUGH else np.nan

    return pd.DataFrame(
        {
            "child": child,
            "tokens": rows["count"].sum(),
            "undated": rows["count"][rows["age"].isna()].sum(),
            "token_coverage": np.average(rows["parsed"], weights=rows["count"]),
            "type_coverage": rows.drop_duplicates("sentence")["parsed"].mean(),
            "first_age": rows["age"].min(),
            "last_age": rows["age"].max(),
            "earliest": onset(rows),
            **{kind: onset(rows[rows[kind]]) for kind in KINDS},
        }
        for child, rows in said.groupby("child", sort=False)
    )


def rates(said: pd.DataFrame, months: int = 6) -> pd.DataFrame:
    """In each span of ages, named by its start: the parsed `tokens`, and how many of them show each kind."""
    rows = said[said["parsed"]]
    counts = rows[list(KINDS)].mul(rows["count"], axis=0).assign(tokens=rows["count"])
    return counts.groupby(rows["age"] // months * months).sum()
