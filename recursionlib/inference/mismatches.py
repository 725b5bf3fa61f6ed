"""Where grammars' terminals and a corpus's tags do not match, since a typo can decide a verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from recursionlib.corpus import Corpus
from recursionlib.grammar import Grammar
from recursionlib.tables import first_few

_MOST_NAMED = 20


def mismatches(grammars: Iterable[Grammar], corpus: Corpus) -> list[str]:
    """Word a warning on any terminals that the corpus lacks, and one on any tags left unused."""
    types_with = Counter(tag for sentence in corpus for tag in set(sentence))
    grammar_with = {terminal: grammar for grammar in grammars for terminal in grammar.terminals}
    absent = [terminal for terminal in grammar_with if terminal not in types_with]
    used = sorted(tag for tag in types_with if tag in grammar_with)
    unused = sorted(tag for tag in types_with if tag not in grammar_with)
    unused.sort(key=lambda tag: -types_with[tag])

    def with_hint(terminal: str) -> str:
        # A typo leaves its tag unused, so those tags are the likeliest to be meant.
        hint = _hint(terminal, [*unused, *used], grammar_with[terminal].nonterminals)
        return f"{terminal} ({hint})"

    def with_count(tag: str) -> str:
        return f"{tag} (in {types_with[tag]:,} of {corpus.types:,} types)"

    messages = []
    if absent:
        messages.append(
            f"Terminals not in the corpus: {first_few(absent, _MOST_NAMED, with_hint)}. "
            "A rule with such a terminal is never used and only lowers the prior, "
            "which is no evidence against it."
        )
    if unused:
        messages.append(f"Tags that no grammar has: {first_few(unused, _MOST_NAMED, with_count)}.")
    return messages


def _hint(terminal: str, tags: Sequence[str], nonterminals: Sequence[str]) -> str:
    """Guess what the terminal should be. Unlike in `nearest_name`, the earlier tag wins a tie."""
    typed = terminal.lower()
    for symbol in [*tags, *nonterminals]:
        if _within_one_typo(typed, symbol.lower()):
            return f"did you mean {symbol}?"
    nearest = max(tags, key=lambda tag: SequenceMatcher(None, typed, tag.lower()).ratio())
    return f"the nearest tag is {nearest}"


def _within_one_typo(typed: str, meant: str) -> bool:
    """Tell whether at most one letter was added, dropped or changed, or two were swapped."""
    if typed == meant:
        return True
    if len(typed) < 2 or len(meant) < 2:
        return False  # any two single letters are one typo apart
    while typed[:1] == meant[:1]:
        typed = typed[1:]
        meant = meant[1:]
    added = typed[1:] == meant
    dropped = typed == meant[1:]
    changed = typed[1:] == meant[1:]
    swapped = typed[1:2] + typed[:1] + typed[2:] == meant
    return added or dropped or changed or swapped
