"""The Pirahã corpus of Futrell et al. (2016): shallow trees whose leaves are form/gloss/TAG."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from recursionlib.readers import brackets
from recursionlib.readers.utterance import Utterance, Word, anonymous, malformed

LEAF = re.compile(r"\s[^\s()/]+/[^\s()/]+/[A-Z]+[\s)]")  # form/gloss/TAG
_SPEAKING = {"speak", "talk", "tell", "say"}
_NEW_STORY = re.compile(r"\s*#\s*SOURCE:\s*(?P<name>[^,]*?)(\.\w+)?\s*(,|$)")  # "# SOURCE: name.pa"


def read(
    lines: Iterable[str], story: str, file: str, on_error: str = "raise"
) -> Iterator[Utterance]:
    """One utterance for each tree. Each story is a transcript."""
    lines = list(lines)
    stories = {0: story}  # by the line that opens each
    for number, match in enumerate(map(_NEW_STORY.match, lines), 1):
        if match and match["name"] in list(stories.values())[1:]:
            stories[number] = f"{match['name']} ({len(stories)})"
        elif match:
            stories[number] = match["name"]
    for line, text in brackets.blocks(lines):
        story = stories[max(start for start in stories if start < line)]
        try:
            yield from [_sentence(tree, story, line) for tree in brackets.parse(text)]
        except ValueError as error:
            malformed(error, file, line, on_error)
            yield Utterance(story, left_out=brackets.MALFORMED)


def _sentence(tree: brackets.Bracketing, story: str, line: int) -> Utterance:
    forms = [leaf.partition("/")[0] for _, leaf in tree.leaves if leaf != "*"]
    text = " ".join(forms).replace(" -", "-")  # a suffix is a leaf of its own
    build = partial(brackets.spoken_tree, tree, has_tags=False) if text else None
    by_leaf = _words(tree)
    phrases = partial(brackets.phrases_over, tree, by_leaf)
    words = tuple(by_leaf.values())
    name = f"{story}:{line}"
    return anonymous(story, text, words, id=name, line=line, tree=build, phrases=phrases)


def _words(tree: brackets.Bracketing) -> dict[int, Word]:
    """The tagged leaves, and a placeholder for each V with none, so that its clause has a verb."""
    words = [_word(leaf) for _, leaf in tree.leaves]
    for label, start, end in tree.phrases:
        if label == "V" and start < end and not any(words[start:end]):
            words[start] = Word("VB0", "")
    return {leaf: word for leaf, word in enumerate(words) if word}


def _word(leaf: str) -> Word | None:
    """A leaf's tag and gloss. None for an omission, and for an affix or root with no tag.

    A verb of speaking gets a tag of its own, so that reported speech can be seen.
    """
    match leaf.split("/"):
        case [_, gloss, "VB"] if gloss.strip("?").lower() in _SPEAKING:
            return Word("VBS", gloss)
        case [_, gloss, tag] if tag:
            return Word(tag, gloss)
        case [name, "NNP"]:  # a name needs no gloss
            return Word("NNP", name)
    return None
