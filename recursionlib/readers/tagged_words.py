"""Sentences of word/TAG, word_TAG or word|TAG, one a line, and how words are told from tags."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from recursionlib.readers import tags
from recursionlib.readers.english import classic, ud
from recursionlib.readers.labels import is_spoken
from recursionlib.readers.titles import IF_A_TITLE, LINES_SURVEYED
from recursionlib.readers.utterance import MALFORMED_LINE, Utterance, Word, anonymous, malformed

Pairs = list[tuple[str, str]]  # of a word and its tag, or what may be so

_COMMENT = re.compile(r"\s*#(?![/_|\\])")  # but #/SYM is a word
_OPENS_CHUNK = re.compile(r"(?<!\S)\[([A-Z]*(?!\S)|(?=\w[^\s\]]*\s))")  # [ or [NP, or as in [The/DT
_MOR_ITEM = re.compile(r"[^|]+\|\+?(?P<stem>[^\W\d]\w*)")  # n|newt-PL or n|+n|row+n|boat
_MANY_WORDS = 20  # more than a user's tags have first halves, as in nm_sg


def read(
    lines: Iterable[str], transcript: str, file: str, on_error: str = "raise"
) -> Iterator[Utterance]:
    """One utterance for each line."""
    lines = list(lines)
    mark = separator(list(filter(str.strip, lines))[:LINES_SURVEYED])
    for number, line in enumerate(lines, 1):
        if not line.strip() or _COMMENT.match(line):
            continue
        tokens = [token.rpartition(mark) for token in line.split()]
        if faulty := ["".join(parts) for parts in tokens if not all(parts)]:
            cause = f"{faulty[0]!r} is not word{mark}TAG, as the rest are; {IF_A_TITLE}"
            malformed(cause, file, number, on_error)
            yield Utterance(transcript, left_out=MALFORMED_LINE)
            continue
        words = tuple(Word(tag, word) for word, _, tag in tokens if is_spoken(tag, word))
        yield anonymous(transcript, " ".join(word.lemma for word in words), words)


def separator(head: list[str]) -> str:
    """The mark between word and tag, or "" if these lines are not surely tagged words."""
    if any(map(_OPENS_CHUNK.search, head)):  # in chunked text, a line is no sentence
        return ""
    for mark, pairs in markings(head):
        words, their_tags = map(set, zip(*pairs, strict=True))
        are_varied = len(words) > max(_MANY_WORDS, 2 * len(their_tags))
        if are_varied or _end_in_known_tags(pairs):
            return mark
    return ""


def has_one_word_a_line(head: list[str]) -> bool:
    """Whether the lines are columns of words and their tags, such as `newt NN I-NP`."""
    rows = [line.split() for line in head]
    widths = set(map(len, rows))
    if len(rows) < 3 or len(widths) > 1 or widths == {1}:
        return False
    pairs = [(row[0], row[1]) for row in rows]
    return _open_with_words(pairs) and _end_in_known_tags(pairs)


def are_mor_items(head: list[str]) -> bool:
    """Whether many tokens have a word after their tag, as CHAT's `det|the n|newt .` has."""
    tokens = [token for token in " ".join(head).split() if any(map(str.isalpha, token))]
    items = filter(None, map(_MOR_ITEM.match, tokens))
    return sum(not _is_tag(item["stem"]) for item in items) > len(tokens) / 3


def markings(head: list[str]) -> Iterator[tuple[str, Pairs]]:
    """Each mark that follows a word in nearly every token, with the words and what follows."""
    lines = [line for line in head if not _COMMENT.match(line)]
    tokens = [token for token in " ".join(lines).split() if not token.isdecimal()]
    for mark in "/_|\\":
        parted = [token.rpartition(mark) for token in tokens]
        # A token may be word/lemma/TAG, and its word may be the mark itself.
        pairs = [(rest.partition(mark)[0] or rest, tag) for rest, _, tag in parted if rest and tag]
        if len(pairs) > len(tokens) * 2 / 3 and _open_with_words(pairs):
            yield mark, pairs


def _open_with_words(pairs: Pairs) -> bool:
    """Whether these are like (newt, NN), and not two tags (S, NP) or two halves of one (n, PL)."""
    return sum(not _is_tag(first) for first, _ in pairs) >= len(pairs) / 2


def _end_in_known_tags(pairs: Pairs) -> bool:
    return (".", ".") in pairs or sum(_is_tag(second) for _, second in pairs) > len(pairs) / 2


def _is_tag(text: str) -> bool:
    return text.isupper() or text.lower() in _known_tags()


@cache
def _known_tags() -> set[str]:
    return {tag.lower() for tag in (*tags.penn(), *classic.KINDS, *ud.KINDS)}
