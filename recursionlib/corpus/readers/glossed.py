"""The Pirahã corpus of Futrell et al. (2016): shallow trees whose leaves are form/gloss/TAG."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby

from recursionlib.corpus.readers import brackets
from recursionlib.corpus.utterance import Utterance, Word

PLACEHOLDER_VERB = "VB0"
SPEECH_VERB = "VBS"
NO_TREE = "no tree"
LEAF = re.compile(r"\s[^\s()/]+/[^\s()/]+/[A-Z]+[\s)]")
_SPEAKING = {"speak", "talk", "tell", "say"}
_STORY = re.compile(r"#\s*SOURCE:\s*([^,]*?)(\.\w+)?\s*(,|$)")
_UTTERANCE = re.compile(r"#\s*\d+\.\d+(:|\s|$)")


def read(
    lines: Iterable[str],
    transcript: str,
    file: str,
    on_error: str = "raise",
    division: str = "sentences",
) -> Iterator[Utterance]:
    """The sentences, or the utterances as first transcribed. Each story is a transcript."""
    numbered = _sentences(lines, transcript, file, on_error)
    if division == "sentences":
        yield from (sentence for _, sentence in numbered if sentence.fault != NO_TREE)
        return
    for number, group in groupby(numbered, key=lambda pair: pair[0]):
        parts = [sentence for _, sentence in group]
        if not number:  # outside any utterance, a sentence stands alone
            yield from parts
            continue
        parts = parts[1:] or parts
        yield parts[0]._replace(
            text=" | ".join(part.text for part in parts),
            words=tuple(word for part in parts for word in part.words),
            fault=next((part.fault for part in parts if part.fault), ""),
        )


def _sentences(
    lines: Iterable[str], story: str, file: str, on_error: str
) -> Iterator[tuple[int, Utterance]]:
    """Each sentence with its utterance's number. An utterance opens with an empty one, as it may have none.

    Sentences go by their place in the file, since their own numbers have slips.
    """
    opened = number = 0
    stories: set[str] = set()
    for block in brackets.blocks(lines):
        for comment in block.comments:
            if source := _STORY.match(comment):
                story, number = source[1], 0
                story += f" ({len(stories) + 1})" if story in stories else ""
                stories.add(story)
            elif _UTTERANCE.match(comment):
                number = opened = opened + 1
                yield number, Utterance("", "", story, None, "", (), NO_TREE)
        try:
            parsed = brackets.parse(block.text)
        except ValueError as error:
            yield number, brackets.malformed(error, block, story, file, on_error)
            continue
        for tree in parsed:
            forms = " ".join(leaf.partition("/")[0] for _, leaf in tree.leaves if leaf != "*")
            words = placeholder_verbs(tree, [speech_verb(_word(leaf)) for _, leaf in tree.leaves])
            build = partial(brackets.spoken_tree, tree, has_tags=False) if forms else None
            yield (
                number,
                Utterance(
                    "",
                    "",
                    story,
                    None,
                    forms.replace(" -", "-"),
                    words,
                    id=f"{story}:{block.line}",
                    tree=build,
                ),
            )


def _word(leaf: str) -> Word | None:
    """A leaf's tag and gloss. None for an omission, and for an affix or root with no tag."""
    match leaf.split("/"):
        case [_, gloss, tag] if tag:
            return Word(tag, gloss)
        case [name, "NNP"]:  # a name needs no gloss
            return Word("NNP", name)
    return None


def speech_verb(word: Word | None) -> Word | None:
    """A verb glossed speak, talk, tell or say gets a tag of its own, so that reported speech can be seen."""
    speaks = word and word.tag == "VB" and word.lemma.strip("?").lower() in _SPEAKING
    return word._replace(tag=SPEECH_VERB) if word and speaks else word


def placeholder_verbs(tree: brackets.Bracketing, words: list[Word | None]) -> tuple[Word, ...]:
    """The tagged leaves, and a placeholder for each V that has none, so that its clause keeps a verb."""
    for label, start, end in tree.phrases:
        if label == "V" and start < end and not any(words[start:end]):
            words[start] = Word(PLACEHOLDER_VERB, "")
    return tuple(word for word in words if word)
