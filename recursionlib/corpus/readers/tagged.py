"""Sentences of word/TAG, word_TAG or word|TAG, one a line, and how words are told from tags."""

import re
from collections.abc import Iterator, Sequence

from recursionlib.corpus import tags
from recursionlib.corpus.english import classic, ud
from recursionlib.corpus.readers.brackets import is_spoken
from recursionlib.corpus.utterance import GO_ON, Utterance, Word
from recursionlib.errors import InputError

MALFORMED = "malformed line"
_COMMENT = re.compile(r"\s*#(?![/_|\\])")
_OPENS_CHUNK = re.compile(r"(?<!\S)\[([A-Z]*(?!\S)|(?=\w[^\s\]]*\s))")
_CLOSES_CHUNK = re.compile(r"\](?!\S)|^\s*=+\s*$|^\*x\*.*")  # or is a rule or a banner


def read(
    lines: list[str], transcript: str, file: str, on_error: str = "raise"
) -> Iterator[Utterance]:
    mark = separator([line for line in lines if line.strip()][:300])
    for number, line in enumerate(lines, 1):
        if not line.strip() or _COMMENT.match(line):
            continue
        parts = [token.rpartition(mark) for token in line.split()]
        if not (bare := ["".join(part) for part in parts if not all(part)]):
            words = tuple(Word(tag, word) for word, _, tag in parts if is_spoken(tag, word))
            yield Utterance("", "", transcript, None, " ".join(word.lemma for word in words), words)
        elif on_error == "raise":
            raise InputError(
                f"{bare[0]!r} is not word{mark}TAG, as the rest are; {GO_ON}", file, number
            )
        else:
            yield Utterance("", "", transcript, None, "", (), MALFORMED)


def separator(head: list[str]) -> str:
    """The mark between word and tag, or "" if these lines are not tagged words. A header makes them a table."""
    lines = [line for line in head if not _COMMENT.match(line)]
    tokens = [token for line in lines for token in line.split() if not token.isdecimal()]
    for mark in "/_|\\":
        parts = (token.rpartition(mark) for token in tokens)
        pairs = [(word.partition(mark)[0] or word, tag) for word, _, tag in parts if word and tag]
        if 3 * len(pairs) > 2 * len(tokens) and mark in lines[0] and are_words_and_tags(pairs):
            return mark
    return ""


def is_chunked(head: list[str]) -> bool:
    """Whether these are tagged words with phrases in square brackets, where a line need not be a sentence."""
    bare = (_CLOSES_CHUNK.sub("", _OPENS_CHUNK.sub("", line)) for line in head)
    return any(map(_OPENS_CHUNK.search, head)) and bool(
        separator([line for line in bare if line.strip()])
    )


def are_words_and_tags(pairs: Sequence[tuple[str, str]]) -> bool:
    """Whether these are like (newt, NN), and not two tags or two halves of one: (S, NP), (n, PL)."""
    known = {tag.lower() for tag in (*tags.penn(), *classic.KINDS, *ud.KINDS)}
    words = sum(not word.isupper() and word.lower() not in known for word, _ in pairs)
    tagged = sum(tag.isupper() or tag.lower() in known for _, tag in pairs)
    stops = (".", ".") in pairs
    return 2 * words >= len(pairs) and (stops or 2 * tagged > len(pairs))
