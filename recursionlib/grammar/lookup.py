"""From whatever names a grammar to the grammar."""

import os
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from recursionlib.errors import InputError
from recursionlib.files import StrPath, bundled, read_text
from recursionlib.grammar.grammar import Grammar
from recursionlib.grammar.notation import read_rules
from recursionlib.grammar.noun_phrases import KINDS, UNSPLIT, vary

GrammarLike = Grammar | StrPath
BUNDLED = dict(zip(UNSPLIT, KINDS, strict=True))
BASE = bundled("data") / "grammars" / "base.cfg"


def load_grammar(source: GrammarLike) -> Grammar:
    """The grammar "R-CFG", "B-CFG" or "N-CFG", or the one in a file, a `Fit` or an NLTK object."""
    if isinstance(source, Grammar):
        return source
    if isinstance(fitted := getattr(source, "grammar", None), Grammar):
        return fitted
    if hasattr(source, "productions"):
        return Grammar.from_nltk(source)
    if isinstance(source, str) and source in BUNDLED:
        return vary(load_grammar(BASE), BUNDLED[source]).named(source)
    if not os.path.exists(source):  # noqa: PTH110  (unlike Path.exists, it takes a name of any length)
        if "->" in str(source) or "→" in str(source):
            raise InputError(
                "load_grammar takes a name or a path; for rules in a string, use Grammar.from_text"
            )
        cause = f"no such grammar file; the bundled grammars are {', '.join(BUNDLED)}"
        near = get_close_matches(str(source).upper(), BUNDLED, n=1, cutoff=0.7)
        raise InputError(f"{cause}. Did you mean {near[0]}?" if near else cause, source)
    return Grammar(*read_rules(read_text(source), str(source)), Path(source).stem)


def load_grammars(sources: Iterable[GrammarLike]) -> list[Grammar]:
    """The grammars, with names made distinct: by their paths if they have them, or else by number."""
    sources = [sources] if isinstance(sources, str | os.PathLike | Grammar) else list(sources)
    if not sources:
        raise InputError("give at least one grammar")
    grammars = [load_grammar(source) for source in sources]
    names = Counter(grammar.name for grammar in grammars)
    distinct: dict[str, Grammar] = {}
    for number, (source, grammar) in enumerate(zip(sources, grammars, strict=True), 1):
        name = (
            str(source)
            if names[grammar.name] > 1 and isinstance(source, str | os.PathLike)
            else grammar.name
        )
        while name in distinct:
            name = f"{name} ({number})"
        distinct[name] = grammar if name == grammar.name else grammar.named(name)
    return list(distinct.values())
