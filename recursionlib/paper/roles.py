"""How deeply subjects and objects are embedded.

*Stacking* is the number of modifiers on one noun phrase, which is what Table 1 limits. *Nesting* is
the length of a chain of noun phrases, each inside a modifier of the last, as in the paper's
example (1).
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.grammar import Grammar, Rule
from recursionlib.grammar.tree import reach
from recursionlib.paper.grammars import ROLES
from recursionlib.parser.derivations import Derivations

# The noun phrases of a grammar with B subjects and B objects.
_ROLE_OF = {"NP_S": "subject", "NN_S": "subject", "NP_O": "object", "NN_O": "object"}


class Depths(NamedTuple):
    """Over one role's noun phrases in a tree: the greatest depths, and how many have a modifier."""

    nesting: int = 0
    stacking: int = 0
    modified: int = 0


class _Subtree(NamedTuple):
    """All that a node needs to know about the tree below one of its children."""

    entries: int  # the most noun phrases that one path down from it enters
    modifiers: int  # how many are stacked on the noun phrase at its top, if it has one there
    subject: Depths
    object: Depths


def role_depths(fitted: Iterable[Grammar], corpus: Corpus) -> pd.DataFrame:
    """Count the types by the depth of their subjects and objects, under each fitted grammar.

    The grammars are BB-subject and BB-object. The column `fragments` tells them apart, and the
    others are those of `depth_table`. A modifier is seen only in a rule such as NP -> NP PP.
    """
    tables = {}
    for grammar in fitted:
        _, _, fragments = grammar.name.partition("-")
        tables[fragments] = depth_table(grammar, corpus.sentences)
    joined = pd.concat(tables, names=["fragments"])
    return joined.reset_index("fragments").reset_index(drop=True)


def depth_table(grammar: Grammar, sentences: Sequence[Sentence]) -> pd.DataFrame:
    """Count the types that reach each depth, in the best parse and at the least over all parses.

    `grammar` is fitted, and has B subjects and B objects. For the measure "modified", the `depth`
    is a number of noun phrases that have a modifier.
    """
    derivations = Derivations(grammar, sentences)
    best_parses = derivations.values(_measure, best=True)
    all_parses = derivations.values(_measure)

    # Most types measure the same as many others.
    alike = Counter(zip(map(frozenset, best_parses), map(frozenset, all_parses), strict=True))

    counts: Counter[tuple[str, str, str, int]] = Counter()
    for ((best_parse,), parses), types in alike.items():
        for role in ROLES:
            best = getattr(best_parse, role)
            possible = [getattr(parse, role) for parse in parses]
            for measure in Depths._fields:
                least = min(getattr(depths, measure) for depths in possible)
                counts[role, measure, "best", getattr(best, measure)] += types
                counts[role, measure, "least", least] += types
    rows = [(*key, types) for key, types in sorted(counts.items())]
    return pd.DataFrame(rows, columns=["role", "measure", "parse", "depth", "types"])


def _measure(rule: Rule, below: tuple[_Subtree, ...]) -> _Subtree:
    """Measure a tree from its top rule, and from the subtrees of that rule's non-terminals."""
    role = _ROLE_OF.get(rule.head)
    children = [symbol for symbol in rule.body if isinstance(symbol, str)]
    is_entry = [child in _ROLE_OF for child in children]
    modifiers = 0
    is_first_modifier = False

    # In NP -> NP PP and in NP -> NN, the first child is the same noun phrase, not a new one.
    if role and _ROLE_OF.get(str(rule.body[0])) == role:
        is_entry[0] = False
        modifiers = below[0].modifiers
        if len(rule.body) > 1:
            is_first_modifier = modifiers == 0
            modifiers += 1

    entries = reach(zip(is_entry, [subtree.entries for subtree in below], strict=True))
    depths = {
        "subject": [subtree.subject for subtree in below],
        "object": [subtree.object for subtree in below],
    }
    if role:
        # A noun phrase counts as modified once, however many modifiers it goes on to take.
        depths[role].append(Depths(entries, modifiers, modified=int(is_first_modifier)))
    return _Subtree(
        entries=entries,
        modifiers=modifiers,
        subject=_combined(depths["subject"]),
        object=_combined(depths["object"]),
    )


def _combined(parts: list[Depths]) -> Depths:
    """The depths of a whole tree, from those of its parts."""
    return Depths(
        nesting=max((part.nesting for part in parts), default=0),
        stacking=max((part.stacking for part in parts), default=0),
        modified=sum(part.modified for part in parts),
    )
