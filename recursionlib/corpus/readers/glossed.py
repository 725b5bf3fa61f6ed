"""The Pirahã corpus of Futrell et al. (2016): shallow trees whose leaves are form/gloss/TAG."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter

from recursionlib.corpus.readers import brackets
from recursionlib.corpus.utterance import Phrase, Utterance, Word, anonymous, unusable

PLACEHOLDER_VERB = "VB0"
SPEECH_VERB = "VBS"
NO_TREE = "no tree"
LEAF = re.compile(r"\s[^\s()/]+/[^\s()/]+/[A-Z]+[\s)]")  # form/gloss/TAG
_SPEAKING = {"speak", "talk", "tell", "say"}
_NEW_STORY = re.compile(r"#\s*SOURCE:\s*(?P<name>[^,]*?)(\.\w+)?\s*(,|$)")  # "# SOURCE: name.pa"
_NEW_UTTERANCE = re.compile(r"#\s*\d+\.\d+(:|\s|$)")  # "# 1.2:", whose sentences are 1.2.1, ...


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
    for number, group in groupby(numbered, key=itemgetter(0)):
        sentences = [sentence for _, sentence in group]
        if number is None:  # outside any utterance, a sentence stands alone
            yield from sentences
            continue
        stand_in, *trees = sentences
        yield _joined(trees) if trees else stand_in


def _joined(sentences: list[Utterance]) -> Utterance:
    """The sentences as one utterance, which has the first fault that any of them has."""
    text = " | ".join(sentence.text for sentence in sentences)
    words = tuple(word for sentence in sentences for word in sentence.words)
    faults = [sentence.fault for sentence in sentences if sentence.fault]
    fault = faults[0] if faults else ""
    phrases = partial(_joined_phrases, sentences)
    return sentences[0]._replace(text=text, words=words, fault=fault, phrases=phrases)


def _joined_phrases(sentences: list[Utterance]) -> list[Phrase]:
    """The phrases of all the sentences, as stretches of the utterance's words."""
    phrases = []
    words_before = 0
    for sentence in sentences:
        if sentence.phrases:
            for label, start, end in sentence.phrases():
                phrases.append(Phrase(label, words_before + start, words_before + end))
        words_before += len(sentence.words)
    return phrases


def _sentences(
    lines: Iterable[str], story: str, file: str, on_error: str
) -> Iterator[tuple[int | None, Utterance]]:
    """Each sentence with the number of its utterance, if it is in one.

    An utterance may have no sentence, so each opens with a stand-in whose fault is `NO_TREE`.
    Sentences go by their place in the file, since their own numbers have slips.
    """
    utterances_seen = 0
    number = None
    stories: set[str] = set()
    for block in brackets.blocks(lines):
        for comment in block.comments:
            if new_story := _NEW_STORY.match(comment):
                story = new_story["name"]
                if story in stories:
                    story += f" ({len(stories) + 1})"
                stories.add(story)
                number = None
            elif _NEW_UTTERANCE.match(comment):
                utterances_seen += 1
                number = utterances_seen
                yield number, unusable(story, NO_TREE)
        try:
            trees = brackets.parse(block.text)
        except ValueError as error:
            yield number, brackets.malformed(error, block, story, file, on_error)
            continue
        for tree in trees:
            yield number, _sentence(tree, story, block.line)


def _sentence(tree: brackets.Bracketing, story: str, line: int) -> Utterance:
    forms = [leaf.partition("/")[0] for _, leaf in tree.leaves if leaf != "*"]
    text = " ".join(forms).replace(" -", "-")  # a suffix is a leaf of its own
    build = partial(brackets.spoken_tree, tree, has_tags=False) if text else None
    by_leaf = _words(tree)
    phrases = partial(brackets.phrases_over, tree, by_leaf)
    return anonymous(story, text, tuple(by_leaf.values()), f"{story}:{line}", build, phrases)


def _words(tree: brackets.Bracketing) -> dict[int, Word]:
    """The tagged leaves, and a placeholder for each V with none, so that its clause has a verb."""
    words = [_word(leaf) for _, leaf in tree.leaves]
    for label, start, end in tree.phrases:
        if label == "V" and start < end and not any(words[start:end]):
            words[start] = Word(PLACEHOLDER_VERB, "")
    return {leaf: word for leaf, word in enumerate(words) if word}


def _word(leaf: str) -> Word | None:
    """A leaf's tag and gloss. None for an omission, and for an affix or root with no tag.

    A verb of speaking gets a tag of its own, so that reported speech can be seen.
    """
    match leaf.split("/"):
        case [_, gloss, "VB"] if gloss.strip("?").lower() in _SPEAKING:
            return Word(SPEECH_VERB, gloss)
        case [_, gloss, tag] if tag:
            return Word(tag, gloss)
        case [name, "NNP"]:  # a name needs no gloss
            return Word("NNP", name)
    return None
