"""From an utterance's words to its sentence of tags: the paper's, the source's or the user's."""

from collections import Counter
from collections.abc import Iterable, Sequence
from sys import intern
from typing import NamedTuple

from recursionlib.corpus import Sentence
from recursionlib.readers import tags
from recursionlib.readers.english import language, mapping
from recursionlib.readers.options import CONJUNCTION
from recursionlib.readers.utterance import Places, Utterance

NOT_ENGLISH = "marked as another language"

Outcome = tuple[Sentence, str]  # a sentence, and the reason to leave it out or else ""


def is_english(utterances: Sequence[Utterance]) -> bool | None:
    """Judge a transcript by the language that it states, if any, and CoNLL-U by its words."""
    stated = Counter(utterance.language for utterance in utterances if utterance.language)
    if stated:
        return stated.most_common(1)[0][0] in language.CODES
    words: list[tuple[str, str, str]] = []
    for columns in filter(None, (utterance.columns for utterance in utterances)):
        words += zip(map(str.lower, columns.forms), columns.tags, columns.xpos, strict=True)
    return not words or language.is_english(words)


class Tagger(NamedTuple):
    """How one file's words become tags."""

    tag_set: tags.TagSet
    exclude: frozenset[str]
    has_dependencies: bool  # which the rules for English look at, as CHAT and CoNLL-U allow

    def sentence(self, utterance: Utterance) -> Outcome:
        if self.has_dependencies and self.tag_set == "paper":
            return self._categories(utterance)
        if self.has_dependencies and self.exclude:  # they are found with the paper's tags
            _, reason = self._categories(utterance)
            cannot_tell = reason == NOT_ENGLISH or reason.startswith(mapping.UNKNOWN_TAG)
            if utterance.fault or cannot_tell or reason in self.exclude:
                return (), reason
        if utterance.fault and "%gra" not in utterance.fault:  # tags alone need no dependencies
            return (), utterance.fault
        return self.retag((word.tag, word.lemma) for word in utterance.words)

    def _categories(self, utterance: Utterance) -> Outcome:
        """The paper's categories, by the rules for English, which look at a word's neighbours."""
        words, fault, _ = utterance.tagged
        if words and utterance.switched_to not in language.CODES:
            return (), NOT_ENGLISH
        return ((), fault) if fault else mapping.categorize(words, self.exclude)

    def retag(self, words: Iterable[tuple[str, str]]) -> Outcome:
        """A sentence from pairs of tag and word, each mapped without regard to its neighbours."""
        if not isinstance(self.tag_set, str):
            return tags.apply(self.tag_set, words)
        if self.tag_set == "source":
            spaceless = tuple(intern("_".join(tag.split()) or "_") for tag, _ in words)
            return spaceless, "" if spaceless else tags.NO_TAGS
        sentence, reason = tags.apply(tags.penn(), words)
        if sentence[:1] == ("coord",):  # an opening "and" or "but" joins nothing
            sentence = ("c", *sentence[1:])
        if CONJUNCTION in self.exclude and "coord" in sentence:
            reason = CONJUNCTION
        return sentence, reason

    def origins(self, utterance: Utterance) -> list[Places]:
        """For each tag of the utterance's sentence, the words that it stands for."""
        if self.has_dependencies and self.tag_set == "paper":
            return mapping.origins(utterance.words)
        found: list[Places] = []
        for place, word in enumerate(utterance.words):
            own_tags, _ = self.retag([(word.tag, word.lemma)])
            found += [(place,)] * len(own_tags)
        return found
