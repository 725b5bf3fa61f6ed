"""The paper's 21 grammars, derived from one base grammar so that they differ in nothing else."""

from collections.abc import Iterable
from itertools import product

import pandas as pd

from recursionlib.errors import InputError
from recursionlib.grammar import Grammar, GrammarLike, Rule, load_grammar
from recursionlib.grammar.noun_phrases import KINDS, UNSPLIT, vary
from recursionlib.grammar.rewriting import Copies, rename
from recursionlib.grammar.transformations import split_symbol

ROLES = {"subject": "_S", "object": "_O"}  # each also names an analysis of bare noun phrases


def three_way(base: GrammarLike, depth: int = 2) -> list[Grammar]:
    """R-CFG, B-CFG and N-CFG: the base grammar, its NP with shadow rules, and its NP limited to `depth`."""
    base = load_grammar(base)
    return [vary(base, kind, depth).named(name) for kind, name in zip(KINDS, UNSPLIT, strict=True)]


def nine_way(base: GrammarLike, fragments: str = "subject", depth: int = 2) -> list[Grammar]:
    """Each kind of subject with each kind of object. Bare noun phrases take the role `fragments`."""
    base = load_grammar(base)
    if fragments not in ROLES:
        raise InputError(f'fragments is "subject" or "object", not {fragments!r}')
    if not any("subject" in rule.roles for rule in base.rules):
        raise InputError(
            "no position is marked NP@subject, so subjects cannot be split from objects", base.name
        )

    def position(rule: Rule, i: int) -> str:
        return {"subject": "subject", "fragment": fragments}.get(rule.roles[i], "object")

    copies = Copies(base, "_")
    split = split_symbol(base, "NP", position)
    split = rename(
        split, {copies.name("NP", role): f"NP{suffix}" for role, suffix in ROLES.items()}
    )
    return [
        vary(vary(split, s, depth, "_S"), o, depth, "_O").named(split_name(s, o, fragments))
        for s, o in product(KINDS, KINDS)
    ]


def all_grammars(base: Grammar, depth: int = 2) -> dict[str, Grammar]:
    grammars = three_way(base, depth) + [
        g for fragments in ROLES for g in nine_way(base, fragments, depth)
    ]
    return {grammar.name: grammar for grammar in grammars}


def split_name(subjects: str, objects: str, fragments: str = "subject") -> str:
    """As in BR-subject: B subjects, R objects, and bare noun phrases analysed as subjects."""
    return f"{subjects}{objects}-{fragments}"


def split_names(fragments: str, subjects: str = KINDS) -> list[str]:
    return [split_name(s, o, fragments) for s, o in product(subjects, KINDS)]


def with_kinds(scores: pd.DataFrame) -> pd.DataFrame:
    """A comparison of split grammars, with each one's analysis of `fragments` and kinds of `subject` and `object`."""
    kinds = {
        split_name(s, o, fragments): (fragments, s, o)
        for fragments, s, o in product(ROLES, KINDS, KINDS)
    }
    labels = [kinds[name] for name in scores["grammar"]]
    return scores.join(pd.DataFrame(labels, scores.index, ["fragments", "subject", "object"]))


def rule_table(grammars: Iterable[Grammar]) -> pd.DataFrame:
    """Table 1: the `expansions` of each `head` in the family of NP, for each `grammar`."""
    rows = []
    for grammar in grammars:
        levels = [head for head in grammar.nonterminals if "NP" in grammar.stands_for(head)]
        for head in [*levels, *({"N"} & set(grammar.nonterminals))]:
            bodies = (" ".join(map(str, rule.body)) for rule in grammar.rules_for(head))
            rows.append((grammar.name, head, " | ".join(bodies)))
    return pd.DataFrame(rows, columns=["grammar", "head", "expansions"])
