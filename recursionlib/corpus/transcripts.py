"""From the utterances of a file with words (CHAT, CoNLL-U or trees) to counts and a ledger."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from sys import intern

from recursionlib.corpus import tags
from recursionlib.corpus.corpus import Occurrence, Sentence
from recursionlib.corpus.english import language, mapping
from recursionlib.corpus.options import CONJUNCTION, SPOKEN, Options
from recursionlib.corpus.readers import brackets, chat, conllu, formats, glossed, labels, tagged
from recursionlib.corpus.readers.sources import Source
from recursionlib.corpus.speakers import NOT_ADULT, ROLES, Speakers
from recursionlib.corpus.utterance import Places, Screen, Utterance
from recursionlib.errors import InputError

NOT_ENGLISH = "marked as another language"
_EXAMPLES = 3  # kept of each type

Outcome = tuple[Sentence, str]  # a sentence, and the reason to leave it out or else ""


@dataclass
class Tally:
    """A corpus while it is read: each utterance becomes a token or goes on one ledger line."""

    # By sentence, transcript and age.
    counts: Counter[tuple[Sentence, str, float | None]] = field(default_factory=Counter)
    ledger: Counter[str] = field(default_factory=Counter)
    examples: dict[Sentence, tuple[str, ...]] = field(default_factory=dict)
    languages: set[str] = field(default_factory=set)  # of the utterances whose words were read
    not_english: list[str] = field(default_factory=list)  # the treebanks that do not look English
    # Is told of each utterance that becomes a token, with its sentence and its file's format.
    on_token: Callable[[Utterance, Sentence, str], None] | None = None

    def add_example(self, sentence: Sentence, text: str) -> None:
        known = self.examples.get(sentence, ())
        if len(known) < _EXAMPLES and text and text not in known:
            self.examples[sentence] = (*known, text)

    def occurrences(self) -> list[Occurrence]:
        return [Occurrence(*key, count) for key, count in self.counts.items()]


def read(source: Source, options: Options, speakers: Speakers, tally: Tally, alone: bool) -> None:
    """Add one file to the tally. Unless it is `alone`, its transcripts take its name too."""
    tag_set = options.tags_for(source.format)
    exclude = options.exclude_for(source.format)
    outcome_of = _speech_outcome if source.format in SPOKEN else _tags_outcome
    function_words: Counter[str] = Counter()
    tree_tags: Counter[str] = Counter()
    for utterance in utterances(source, options, speakers):
        if source.format == formats.TREES and not utterance.fault:
            tree_tags.update(word.tag for word in utterance.words)
        if utterance.words and not utterance.switched_to:
            tally.languages.add(utterance.language)
        if source.format == formats.CONLLU:
            function_words.update(_function_words(utterance))
        sentence, reason = outcome_of(utterance, tag_set, exclude)
        if reason:
            tally.ledger[reason] += 1
            continue
        transcript = utterance.transcript
        if not alone and transcript != source.transcript:
            transcript = f"{source.transcript}/{transcript}"
        tally.counts[sentence, transcript, utterance.age] += 1
        tally.add_example(sentence, utterance.shown_text)
        if tally.on_token:
            tally.on_token(utterance, sentence, source.format)
    labels.warn_of_doubtful_tags(tree_tags, source.file)
    if source.format == formats.CONLLU and not language.is_english(function_words, source.file):
        tally.not_english.append(source.file)


def _function_words(utterance: Utterance) -> list[str]:
    forms = [word.form.lower() for word in utterance.words if word.tag in language.FUNCTION_TAGS]
    return [form for form in forms if any(map(str.isalpha, form))]


def utterances(source: Source, options: Options, speakers: Speakers) -> Iterator[Utterance]:
    """A file's utterances. One of another speaker or age has that for its fault, and no words."""

    def screen(utterance: Utterance) -> str:
        return speakers.fault(utterance.speaker, utterance.role) or options.age_fault(utterance.age)

    lines = source.lines()
    found = _read_format(source, lines, options, screen)
    has_roles = False
    if source.format == formats.CHAT or any("speaker_role" in line for line in lines):
        found = list(found)
        has_roles = any(utterance.role in ROLES for utterance in found)
    for utterance in found:
        # A speaker with no role of CHILDES's counts as an adult only if nobody in the file has one.
        presumed = speakers.presumed_adult(utterance.speaker, utterance.role)
        if presumed and "malformed" not in utterance.fault:
            if has_roles:
                utterance = utterance._replace(words=(), fault=NOT_ADULT)
            else:
                speakers.presumed.add((utterance.speaker, utterance.role))
        yield utterance


def _read_format(
    source: Source, lines: list[str], options: Options, screen: Screen
) -> Iterable[Utterance]:
    name = source.transcript
    file = source.file
    if source.format == formats.CONLLU:
        return conllu.read(lines, name, file, screen, options.on_error)
    if source.format == formats.PIRAHA:
        return glossed.read(lines, name, file, options.on_error, options.division)
    if source.format == formats.TREES:
        return brackets.read(lines, name, file, options.on_error)
    if source.format == formats.TAGGED:
        return tagged.read(lines, name, file, options.on_error)
    text = "\n".join(lines)
    try:
        return list(chat.read(text, name, file, screen))
    except InputError:
        if options.on_error == "raise":
            raise
        return chat.read_damaged(text, name, file, screen)


def _speech_outcome(utterance: Utterance, tag_set: tags.TagSet, exclude: frozenset[str]) -> Outcome:
    """What becomes of an utterance of CHAT or CoNLL-U."""
    if tag_set == "paper":
        return _paper_outcome(utterance, exclude)
    if exclude:  # whatever tags are wanted, the exclusions are found with the paper's
        _, reason = _paper_outcome(utterance, exclude)
        cannot_tell = reason == NOT_ENGLISH or reason.startswith(mapping.UNKNOWN_TAG)
        if utterance.fault or cannot_tell or reason in exclude:
            return (), reason
    return _tags_outcome(utterance, tag_set, exclude)


def _paper_outcome(utterance: Utterance, exclude: frozenset[str]) -> Outcome:
    """The paper's categories, by the rules for English, which look at each word's neighbours."""
    if utterance.words and utterance.switched_to not in language.CODES:
        return (), NOT_ENGLISH
    if utterance.fault:
        return (), utterance.fault
    return mapping.categorize(utterance.words, exclude)


def _tags_outcome(utterance: Utterance, tag_set: tags.TagSet, exclude: frozenset[str]) -> Outcome:
    """The words' tags, mapped one by one."""
    if utterance.fault and "%gra" not in utterance.fault:  # tags alone need no dependencies
        return (), utterance.fault
    return retag([(word.tag, word.lemma) for word in utterance.words], tag_set, exclude)


def retag(words: list[tuple[str, str]], tag_set: tags.TagSet, exclude: frozenset[str]) -> Outcome:
    """A sentence from pairs of tag and word, each mapped without regard to its neighbours."""
    if not isinstance(tag_set, str):
        return tags.apply(tag_set, words)
    if tag_set == "source":
        if not words:
            return (), tags.NO_TAGS
        spaceless = ["_".join(tag.split()) or "_" for tag, _ in words]
        return tuple(map(intern, spaceless)), ""
    sentence, reason = tags.apply(tags.penn(), words)
    if sentence[:1] == ("coord",):  # an opening "and" or "but" joins nothing
        sentence = ("c", *sentence[1:])
    if CONJUNCTION in exclude and "coord" in sentence:
        reason = CONJUNCTION
    return sentence, reason


def origins(utterance: Utterance, tag_set: tags.TagSet, file_format: str) -> list[Places]:
    """For each tag of the utterance's sentence, the words that it stands for."""
    if tag_set == "paper" and file_format in SPOKEN:
        return mapping.origins(utterance.words)
    found: list[Places] = []
    for place, word in enumerate(utterance.words):
        own_tags, _ = retag([(word.tag, word.lemma)], tag_set, frozenset())
        found += [(place,)] * len(own_tags)
    return found
