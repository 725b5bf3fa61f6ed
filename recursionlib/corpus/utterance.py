"""What a reader of transcripts yields, whatever the format and the tagging."""

from collections.abc import Callable
from typing import NamedTuple

from recursionlib.grammar.tree import Tree

GO_ON = 'to count it as malformed and go on, use on_error="ledger"'


class Word(NamedTuple):
    """A word as its source tagged it. `head` indexes the utterance's words; the root has none.

    `pause` says that a pause or a comma comes before the word. `ud` says that the tag is one of Universal
    Dependencies, some of which are spelt like classic ones. `form` is the word as written, where known.
    """

    tag: str
    lemma: str
    features: tuple[str, ...] = ()
    head: int | None = None
    relation: str = ""
    pause: bool = False
    ud: bool = False
    form: str = ""


class Utterance(NamedTuple):
    """`age` is the child's, in months. `fault` is the ledger line of an utterance that cannot be used.

    `language` is the code of the speaker's main language, where the source gives one, and `switched_to`
    that of a language marked on this utterance alone.
    """

    speaker: str
    role: str
    transcript: str
    age: float | None
    text: str
    words: tuple[Word, ...] = ()
    fault: str = ""
    language: str = ""
    switched_to: str = ""
    id: str = ""
    document: str = ""  # within the file, if that has several
    line: int | None = None
    stray_head: bool = False  # whether a word's head is missing or outside the sentence
    tree: Callable[[], Tree] | None = (
        None  # builds the phrases of a bracketed tree, for whoever wants them
    )
