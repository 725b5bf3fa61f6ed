"""What a reader of transcripts yields, whatever the format and the tagging."""

import re
from collections.abc import Callable
from typing import NamedTuple

from recursionlib.grammar.tree import Tree

GO_ON = 'to count it as malformed and go on, use on_error="ledger"'
MALFORMED_LINE = "malformed line"
_TIME_STAMP = re.compile("\x15[^\x15]*\x15")  # CHAT's link to the recording

Places = tuple[int, ...]  # indices into an utterance's words


class Word(NamedTuple):
    """A word as its source tagged it."""

    tag: str
    lemma: str
    features: tuple[str, ...] = ()
    head: int | None = None  # an index into the utterance's words; the root has none
    relation: str = ""
    pause: bool = False  # whether a pause or a comma comes before the word
    ud: bool = False  # whether the tag is Universal Dependencies'; some are spelt like classic ones
    form: str = ""  # the word as written, where known


class Phrase(NamedTuple):
    """A node of a tree, and the stretch of leaves, words or tags that it covers."""

    label: str
    start: int
    end: int


class Utterance(NamedTuple):
    """What one speaker said at one time, or one sentence of a treebank."""

    speaker: str
    role: str
    transcript: str
    age: float | None  # the child's, in months
    text: str
    words: tuple[Word, ...] = ()
    fault: str = ""  # the ledger line of an utterance that cannot be used
    language: str = ""  # the code of the speaker's main language, where the source gives one
    switched_to: str = ""  # the code of a language marked on this utterance alone
    id: str = ""
    document: str = ""  # within the file, if that has several
    line: int | None = None
    child: str = ""  # the name of the target child, where the source gives one
    corpus: str = ""  # and of the study that recorded that child
    stray_head: bool = False  # whether a word's head is missing or outside the sentence
    tree: Callable[[], Tree] | None = None  # builds a bracketed tree, for whoever wants it
    phrases: Callable[[], list[Phrase]] | None = None  # gives that tree's phrases, over `words`

    @property
    def shown_text(self) -> str:
        """The text as a reader should see it, without CHAT's time stamps."""
        return _TIME_STAMP.sub("", self.text).strip()


# A screen sees an utterance before its words are read, and gives a reason to pass over it, or "".
Screen = Callable[[Utterance], str]


def anonymous(
    transcript: str,
    text: str,
    words: tuple[Word, ...],
    id: str = "",
    tree: Callable[[], Tree] | None = None,
    phrases: Callable[[], list[Phrase]] | None = None,
) -> Utterance:
    """An utterance from a source that names no speaker and no age."""
    return Utterance("", "", transcript, None, text, words, id=id, tree=tree, phrases=phrases)


def unusable(transcript: str, fault: str) -> Utterance:
    """An utterance of which only the ledger line is known."""
    return Utterance("", "", transcript, None, "", fault=fault)
