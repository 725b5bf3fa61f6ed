"""Where grammars' terminals and a corpus's tags do not match, since a typo can decide a verdict."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher

from recursionlib.corpus import Corpus, CorpusLike, load_corpus
from recursionlib.errors import InputWarning
from recursionlib.grammar import Grammar, GrammarLike, load_grammar
from recursionlib.inference.fitting import Fit
from recursionlib.tables import first_few, listed

_MOST_NAMED = 20
_EXAMPLES = 5  # of each side's tags, where they are different sets
# A terminal that is one of these is no typo. They are not read from R-CFG, which users may edit.
_PAPERS_TAGS = {
    *("adj", "aux", "c", "comp", "det", "inf", "n"),
    *("part", "prep", "pro", "prop", "to", "v", "wh"),
}
_MOST_SLIPS = 2  # more terminals than this, and over a quarter of them, are hardly all typos


def load_and_check(source: GrammarLike, corpus: CorpusLike) -> tuple[Grammar, Corpus]:
    """Load a user's grammar and corpus, and warn as `compare` does if a symbol seems mistyped."""
    grammar = load_grammar(source)
    corpus = load_corpus(corpus)
    # A `Fit` had its warning when it was made.
    if corpus.types and not isinstance(source, Fit) and _is_suspect(grammar, corpus):
        for message in mismatches([grammar], corpus):
            warnings.warn(message, InputWarning, stacklevel=3)
    return grammar, corpus


def _is_suspect(grammar: Grammar, corpus: Corpus) -> bool:
    """Tell whether the corpus lacks a terminal for some other reason than that it is small."""
    tags = set().union(*corpus.sentences)
    absent = set(grammar.terminals) - tags
    if not absent <= _PAPERS_TAGS:
        return True
    unused = tags - set(grammar.terminals)  # as prep is, if prop was typed for it
    return bool(absent and unused)


def mismatches(grammars: Iterable[Grammar], corpus: Corpus) -> list[str]:
    """Word the warnings: on grammars for other tags, on stray terminals, and on unused tags."""
    types_with = Counter(tag for sentence in corpus for tag in set(sentence))
    foreign = []
    native = []
    for grammar in grammars:
        if _has_other_tags(grammar, types_with):
            foreign.append(grammar)
        else:
            native.append(grammar)
    messages = []
    if foreign:
        messages.append(_other_tags(foreign, types_with))
    if native:
        messages += _slips(native, corpus, types_with)
    return messages


def _has_other_tags(grammar: Grammar, tags: Collection[str]) -> bool:
    """Tell whether the grammar was written for another set of tags, and not just mistyped."""
    terminals = set(grammar.terminals)
    shared = len(terminals.intersection(tags))
    absent = len(terminals) - shared
    if not shared:
        return absent > 1
    knows_few_tags = shared < len(tags) / 2
    return knows_few_tags and absent > max(_MOST_SLIPS, len(terminals) / 4)


def _other_tags(grammars: list[Grammar], types_with: Counter[str]) -> str:
    terminals = dict.fromkeys(terminal for grammar in grammars for terminal in grammar.terminals)
    absent = [terminal for terminal in terminals if terminal not in types_with]
    unused = [tag for tag in types_with if tag not in terminals]
    unused.sort(key=lambda tag: (-types_with[tag], tag))
    return (
        f"The corpus uses other tags ({first_few(unused, _EXAMPLES)}) than "
        f"{listed(grammar.name for grammar in grammars)} ({first_few(absent, _EXAMPLES)}), "
        "so map its tags as you load it, or use a grammar that was written for them."
    )


def _slips(grammars: list[Grammar], corpus: Corpus, types_with: Counter[str]) -> list[str]:
    """Word a warning on any terminals that the corpus lacks, and one on any tags left unused."""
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
