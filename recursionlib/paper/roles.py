"""How deeply subjects and objects are embedded.

*Stacking* is the number of modifiers on one noun phrase, which is what Table 1 limits. *Nesting* is the
length of a chain of noun phrases, each inside a modifier of the last, as in the paper's example (1).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.grammar import Grammar, Rule
from recursionlib.grammar.depth import Reach, reach
from recursionlib.paper.grammars import ROLES
from recursionlib.parser.derivations import Derivations

_ROLE = {f"{symbol}{suffix}": role for role, suffix in ROLES.items() for symbol in ("NP", "NN")}


class Depths(NamedTuple):
    """Over one role's noun phrases in a tree: the greatest depths, and how many have a modifier."""

    nesting: int = 0
    stacking: int = 0
    modified: int = 0


class _Value(NamedTuple):
    entries: Reach  # of the links that enter a noun phrase
    modifiers: Reach  # of the links from a modified noun phrase to its head, which is one too
    subject: Depths
    object: Depths


def _measure(rule: Rule, below: tuple[_Value, ...]) -> _Value:
    role = _ROLE.get(rule.head)
    continued = (
        bool(role) and _ROLE.get(str(rule.body[0])) == role
    )  # as in NP -> NP PP, where both NPs are one phrase
    children = [symbol for symbol in rule.body if isinstance(symbol, str)]
    is_entry = [child in _ROLE and not (continued and i == 0) for i, child in enumerate(children)]
    entries = reach(zip(is_entry, (value.entries for value in below), strict=True))
    is_modified = continued and len(rule.body) > 1
    modifiers = (
        reach([(True, below[0].modifiers)])
        if is_modified
        else below[0].modifiers
        if continued
        else Reach()
    )

    found = {}
    for name in ROLES:
        own = (
            Depths(entries.depth, modifiers.run, is_modified and modifiers.run == 1)
            if name == role
            else Depths()
        )
        nesting, stacking, modified = zip(
            own, *(getattr(value, name) for value in below), strict=True
        )
        found[name] = Depths(max(nesting), max(stacking), sum(modified))
    return _Value(Reach(entries.depth), modifiers, **found)


def role_depths(fitted: Iterable[Grammar], corpus: Corpus) -> pd.DataFrame:
    """`depth_table` for split grammars such as BB-subject, each under the analysis of `fragments` in its name."""
    tables = {
        grammar.name.partition("-")[2]: depth_table(grammar, corpus.sentences) for grammar in fitted
    }
    return pd.concat(tables, names=["fragments"]).reset_index("fragments").reset_index(drop=True)


def depth_table(grammar: Grammar, sentences: Sequence[Sentence]) -> pd.DataFrame:
    """How many types reach each depth, in the best parse and at the least over all parses.

    `grammar` is a fitted B/B grammar. The measure "modified" counts noun phrases that have a modifier.
    """
    derivations = Derivations(grammar, sentences)
    counts: Counter[tuple[str, str, str, int]] = Counter()
    for (best,), values in zip(
        derivations.values(_measure, best=True), derivations.values(_measure), strict=True
    ):
        for role in ROLES:
            for k, measure in enumerate(Depths._fields):
                counts[role, measure, "best", getattr(best, role)[k]] += 1
                counts[
                    role, measure, "least", min(getattr(value, role)[k] for value in values)
                ] += 1
    rows = [(*key, types) for key, types in sorted(counts.items())]
    return pd.DataFrame(rows, columns=["role", "measure", "parse", "depth", "types"])
