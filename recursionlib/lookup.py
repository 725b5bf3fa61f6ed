"""From whatever names a grammar to the grammar: a path, or the name of one of the paper's three.

Those three are derived from the base grammar, so this module stands above the transformations. It
also gives them as users call them, with a name or a path in place of a grammar.
"""

import os
from collections import Counter
from collections.abc import Callable, Collection
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from recursionlib.grammar import transformations
from recursionlib.grammar.grammar import Grammar
from recursionlib.grammar.mismatches import Sentences, warn_of_tags
from recursionlib.grammar.reading import read_rules
from recursionlib.grammar.rewriting import Copies, rename
from recursionlib.plumbing.errors import InputError, did_you_mean, whole_number
from recursionlib.plumbing.files import StrPath, bundled, exists, read_text, resolve

P = ParamSpec("P")
T = TypeVar("T")
GrammarLike = Grammar | StrPath

KINDS = "RBD"  # of noun phrase: recursive, both, depth-limited
UNSPLIT = ("R-CFG", "B-CFG", "N-CFG")  # the grammar of each kind
BUNDLED = dict(zip(UNSPLIT, KINDS, strict=True))
BASE = bundled("data") / "grammars" / "base.cfg"


def load_grammar(source: GrammarLike) -> Grammar:
    """The grammar "R-CFG", "B-CFG" or "N-CFG", or the one in a file, a `Fit` or an NLTK object."""
    source = getattr(source, "grammar", source)
    if isinstance(source, Grammar):
        return source
    if hasattr(source, "productions"):
        return Grammar.from_nltk(source)
    if isinstance(source, str) and source in BUNDLED:
        return vary(load_grammar(BASE), BUNDLED[source]).named(source)
    if exists(resolve(source, {})):
        rules, start = read_rules(read_text(source), str(source))
        return Grammar(rules, start, Path(source).stem)
    if "->" in str(source) or "→" in str(source):
        raise InputError("give a grammar's name or path; for rules, use Grammar.from_text")
    cause = f"no such grammar file; the bundled grammars are {', '.join(BUNDLED)}."
    raise InputError(cause + did_you_mean(str(source), BUNDLED), source)


def load_grammar_for(source: GrammarLike, sentences: Sentences) -> Grammar:
    """Load a grammar, and warn if its terminals seem mistyped for these sentences."""
    grammar = load_grammar(source)
    if not hasattr(source, "grammar"):  # a fit or a search had its warning when it was made
        warn_of_tags(grammar, sentences)
    return grammar


def load_grammars(sources: Collection[GrammarLike]) -> list[Grammar]:
    """The grammars, with names made distinct: by their paths if they have them, else by number."""
    if not sources:
        raise InputError("give at least one grammar")
    grammars = [load_grammar(source) for source in sources]
    uses = Counter(grammar.name for grammar in grammars)
    distinct: dict[str, Grammar] = {}
    for number, (source, grammar) in enumerate(zip(sources, grammars, strict=True), 1):
        name = grammar.name
        if uses[name] > 1 and isinstance(source, str | os.PathLike):
            name = str(source)
        while name in distinct:
            name = f"{name} ({number})"
        distinct[name] = grammar if name == grammar.name else grammar.named(name)
    return list(distinct.values())


def vary(grammar: Grammar, kind: str, depth: int = 2, suffix: str = "") -> Grammar:
    """The grammar with that kind of NP, where NP's name ends in `suffix`.

    The copies get the paper's names, with the same suffix: NN for the shadow, and N2, N3 and so on
    for the levels above it.
    """
    if kind == "R":
        return grammar
    depth = whole_number(depth, "the depth", 1)
    symbol = f"NP{suffix}"
    copies = Copies(grammar)
    names = {copies.name(symbol, 0): f"NN{suffix}"}
    for level in range(1, depth):
        names[copies.name(symbol, level)] = f"N{level + 1}{suffix}"
    taken = set(names.values()) & set(grammar.nonterminals)
    if taken:
        cause = f"the name {min(taken)} is needed for the derived grammars; rename it"
        raise InputError(cause, grammar.name)
    if kind == "B":
        return rename(transformations.add_shadow_rules(grammar, symbol), names)
    return rename(transformations.limit_depth(grammar, symbol, depth), names)


def _loading(
    transformation: Callable[Concatenate[Grammar, P], T],
) -> Callable[Concatenate[GrammarLike, P], T]:
    @wraps(transformation)
    def call(grammar: GrammarLike, *args: P.args, **options: P.kwargs) -> T:
        return transformation(load_grammar(grammar), *args, **options)

    return call  # type: ignore[return-value]  # `grammar` may also be given by keyword


add_shadow_rules = _loading(transformations.add_shadow_rules)
family = _loading(transformations.family)
inline = _loading(transformations.inline)
limit_depth = _loading(transformations.limit_depth)
rename_symbols = _loading(transformations.rename_symbols)
split_symbol = _loading(transformations.split_symbol)
