"""Sentences of word/TAG, word_TAG or word|TAG, one a line, and how words are told from tags."""

import re
from collections.abc import Iterator, Sequence

from recursionlib.corpus import tags
from recursionlib.corpus.english import classic, ud
from recursionlib.corpus.readers.labels import is_spoken
from recursionlib.corpus.titles import IF_A_TITLE
from recursionlib.corpus.utterance import (
    GO_ON,
    MALFORMED_LINE,
    Utterance,
    Word,
    anonymous,
    unusable,
)
from recursionlib.errors import InputError

LINES_SURVEYED = 300  # filled lines at the top of a file, which tell its format
_SEPARATORS = "/_|\\"
_COMMENT = re.compile(r"\s*#(?![/_|\\])")  # but #/SYM is a word
_OPENS_CHUNK = re.compile(r"(?<!\S)\[([A-Z]*(?!\S)|(?=\w[^\s\]]*\s))")  # [ or [NP, or as in [The/DT
_CLOSES_CHUNK = re.compile(r"\](?!\S)|^\s*=+\s*$|^\*x\*.*")  # ], a line of =, or a *x* banner


def read(
    lines: list[str], transcript: str, file: str, on_error: str = "raise"
) -> Iterator[Utterance]:
    """One utterance for each line."""
    filled = [line for line in lines if line.strip()]
    mark = separator(filled[:LINES_SURVEYED])
    for number, line in enumerate(lines, 1):
        if not line.strip() or _COMMENT.match(line):
            continue
        try:
            words = _words(line, mark)
        except ValueError as error:
            if on_error == "raise":
                cause = f"{error}; {IF_A_TITLE}" if line == filled[0] else str(error)
                raise InputError(f"{cause}; {GO_ON}", file, number) from None
            yield unusable(transcript, MALFORMED_LINE)
            continue
        yield anonymous(transcript, " ".join(word.lemma for word in words), words)


def _words(line: str, mark: str) -> tuple[Word, ...]:
    words = []
    for token in line.split():
        word, _, tag = token.rpartition(mark)
        if not word or not tag:
            raise ValueError(f"{token!r} is not word{mark}TAG, as the rest are")
        if is_spoken(tag, word):
            words.append(Word(tag, word))
    return tuple(words)


def separator(head: list[str]) -> str:
    """The mark between word and tag, or "" if these lines are not tagged words."""
    lines = [line for line in head if not _COMMENT.match(line)]
    tokens = [token for token in " ".join(lines).split() if not token.isdecimal()]
    for mark in _SEPARATORS:
        pairs = _words_and_tags(tokens, mark)
        nearly_all_marked = len(pairs) > len(tokens) * 2 / 3
        if nearly_all_marked and are_words_and_tags(pairs):
            return mark
    return ""


def _words_and_tags(tokens: list[str], mark: str) -> list[tuple[str, str]]:
    """The word and the tag of each token that has both, as word/TAG or word/lemma/TAG."""
    pairs = []
    for token in tokens:
        before_tag, _, tag = token.rpartition(mark)
        if before_tag and tag:
            word = before_tag.partition(mark)[0] or before_tag  # the word may be the mark itself
            pairs.append((word, tag))
    return pairs


def is_chunked(head: list[str]) -> bool:
    """Whether these are tagged words in square-bracketed phrases, where a line is no sentence."""
    if not any(map(_OPENS_CHUNK.search, head)):
        return False
    unbracketed = [_CLOSES_CHUNK.sub("", _OPENS_CHUNK.sub("", line)) for line in head]
    return bool(separator([line for line in unbracketed if line.strip()]))


def are_words_and_tags(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether these are like (newt, NN), and not two tags (S, NP) or two halves of one (n, PL)."""
    known = {tag.lower() for tag in (*tags.penn(), *classic.KINDS, *ud.KINDS)}

    def is_tag(text: str) -> bool:
        return text.isupper() or text.lower() in known

    half = len(pairs) / 2
    words_first = [first for first, _ in pairs if not is_tag(first)]
    tags_second = [second for _, second in pairs if is_tag(second)]
    has_full_stop = (".", ".") in pairs
    return len(words_first) >= half and (has_full_stop or len(tags_second) > half)
