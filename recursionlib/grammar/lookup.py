"""From whatever names a grammar to the grammar."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from recursionlib.errors import InputError, nearest_name
from recursionlib.files import StrPath, bundled, exists, read_text, resolve
from recursionlib.grammar.grammar import Grammar
from recursionlib.grammar.noun_phrases import KINDS, UNSPLIT, vary
from recursionlib.grammar.reading import read_rules

GrammarLike = Grammar | StrPath
BUNDLED = dict(zip(UNSPLIT, KINDS, strict=True))  # each name, with its kind of noun phrase
BASE = bundled("data") / "grammars" / "base.cfg"


def load_grammar(source: GrammarLike) -> Grammar:
    """The grammar "R-CFG", "B-CFG" or "N-CFG", or the one in a file, a `Fit` or an NLTK object."""
    if isinstance(source, Grammar):
        return source
    fitted = getattr(source, "grammar", None)
    if isinstance(fitted, Grammar):
        return fitted
    if hasattr(source, "productions"):
        return Grammar.from_nltk(source)
    if isinstance(source, str) and source in BUNDLED:
        return vary(load_grammar(BASE), BUNDLED[source]).named(source)
    if not exists(resolve(source, {})):
        raise _not_found(source)
    rules, start = read_rules(read_text(source), str(source))
    return Grammar(rules, start, Path(source).stem)


def _not_found(source: StrPath) -> InputError:
    typed = str(source)
    if "->" in typed or "→" in typed:
        return InputError(
            "load_grammar takes a name or a path; for rules in a string, use Grammar.from_text"
        )
    cause = f"no such grammar file; the bundled grammars are {', '.join(BUNDLED)}"
    if nearest := nearest_name(typed, BUNDLED, cutoff=0.7):
        cause += f". Did you mean {nearest}?"
    return InputError(cause, source)


def load_grammars(sources: Iterable[GrammarLike]) -> list[Grammar]:
    """The grammars, with names made distinct: by their paths if they have them, else by number."""
    if isinstance(sources, str | os.PathLike | Grammar):
        sources = [sources]
    sources = list(sources)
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
