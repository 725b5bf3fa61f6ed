"""The paper's 21 grammars, derived from one base grammar so that they differ in nothing else."""

from itertools import product

from recursionlib.errors import InputError
from recursionlib.grammar import Grammar, Rule
from recursionlib.variants import add_shadow_rules, limit_depth, namer, rename, split_symbol

KINDS = "RBD"  # recursive, both, depth-limited
ROLES = {"subject": "_S", "object": "_O"}  # each also names an analysis of bare noun phrases
UNSPLIT = ("R-CFG", "B-CFG", "N-CFG")


def three_way(base: Grammar, depth: int = 2) -> list[Grammar]:
    """R-CFG, B-CFG and N-CFG."""
    return [_vary(base, "", kind, depth).named(name) for kind, name in zip(KINDS, UNSPLIT, strict=True)]


def nine_way(base: Grammar, fragments: str = "subject", depth: int = 2) -> list[Grammar]:
    """Each kind of subject with each kind of object. Bare noun phrases take the role `fragments`."""
    if not any("subject" in rule.roles for rule in base.rules):
        raise InputError("no position is marked NP@subject, so subjects cannot be split from objects", base.name)

    def position(rule: Rule, i: int) -> str:
        return {"subject": "subject", "fragment": fragments}.get(rule.roles[i], "object")

    copy = namer(base, "_")
    split = split_symbol(base, "NP", position)
    split = rename(split, {copy("NP", role): f"NP{suffix}" for role, suffix in ROLES.items()}, base.name)
    return [
        _vary(_vary(split, "_S", s, depth), "_O", o, depth).named(split_name(s, o, fragments))
        for s, o in product(KINDS, KINDS)
    ]


def all_grammars(base: Grammar, depth: int = 2) -> dict[str, Grammar]:
    grammars = three_way(base, depth) + [g for fragments in ROLES for g in nine_way(base, fragments, depth)]
    return {grammar.name: grammar for grammar in grammars}


def split_name(subjects: str, objects: str, fragments: str = "subject") -> str:
    """As in BR-subject: B subjects, R objects, and bare noun phrases analysed as subjects."""
    return f"{subjects}{objects}-{fragments}"


def _vary(grammar: Grammar, suffix: str, kind: str, depth: int) -> Grammar:
    """One kind of noun phrase, with Table 1's names: NN, N2, and N3 and so on for greater depths."""
    if kind == "R":
        return grammar
    symbol, level = f"NP{suffix}", namer(grammar)
    names = {level(symbol, d): f"N{d + 1 if d else 'N'}{suffix}" for d in range(depth)}
    if taken := set(names.values()) & set(grammar.nonterminals):
        raise InputError(f"the name {min(taken)} is needed for the derived grammars; rename it", grammar.name)
    varied = add_shadow_rules(grammar, symbol) if kind == "B" else limit_depth(grammar, symbol, depth)
    return rename(varied, names, grammar.name)
