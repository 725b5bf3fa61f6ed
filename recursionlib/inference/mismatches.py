"""Where the grammars' terminals and a corpus's tags do not match, which can decide a verdict by a slip."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

from recursionlib.corpus import Corpus
from recursionlib.grammar import Grammar

_NAMED = 20


def mismatches(grammars: Iterable[Grammar], corpus: Corpus) -> list[str]:
    """A sentence on the terminals that the corpus lacks, and one on the tags that no grammar has, if there are any."""
    tags = Counter(tag for sentence in corpus for tag in set(sentence))
    terminals = {terminal: grammar for grammar in grammars for terminal in grammar.terminals}
    unknown = [
        tag
        for tag, _ in sorted(tags.items(), key=lambda item: (-item[1], item[0]))
        if tag not in terminals
    ]
    candidates = [
        *unknown,
        *sorted(set(tags) & set(terminals)),
    ]  # a slip leaves its tag unused, so those come first

    def with_hint(terminal: str) -> str:
        if meant := next(
            (s for s in (*candidates, *terminals[terminal].nonterminals) if _one_slip(terminal, s)),
            None,
        ):
            return f"{terminal} (did you mean {meant}?)"
        nearest = max(
            candidates, key=lambda tag: SequenceMatcher(None, terminal.lower(), tag.lower()).ratio()
        )
        return f"{terminal} (the nearest tag is {nearest})"

    found = []
    if absent := [terminal for terminal in terminals if terminal not in tags]:
        found.append(
            f"Terminals not in the corpus: {_some(absent, with_hint)}. A rule with such a terminal is never used "
            "and only lowers the prior, which is no evidence against it."
        )
    if unknown:
        named = _some(unknown, lambda tag: f"{tag} (in {tags[tag]:,} of {corpus.types:,} types)")
        found.append(f"Tags that no grammar has: {named}.")
    return found


def _some(names: Sequence[str], spell: Callable[[str], str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(map(spell, names[:_NAMED])) + more


def _one_slip(a: str, b: str) -> bool:
    """Whether only the case differs, or a letter was added, dropped or changed, or two were swapped."""
    a, b = a.lower(), b.lower()
    if a == b or min(len(a), len(b)) < 2:  # any two single letters are one slip apart
        return a == b
    same = next(
        (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )
    a, b = a[same:], b[same:]
    added, dropped, changed, swapped = (
        a[1:] == b,
        a == b[1:],
        a[1:] == b[1:],
        a[:2][::-1] + a[2:] == b,
    )
    return added or dropped or changed or swapped
