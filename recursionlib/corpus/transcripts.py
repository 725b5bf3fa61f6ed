"""From the utterances of a file with words (CHAT, CoNLL-U or trees) to a tally, as the options ask."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from sys import intern

from recursionlib.corpus import tags
from recursionlib.corpus.corpus import Sentence
from recursionlib.corpus.english import language, mapping
from recursionlib.corpus.options import CONJUNCTION, SPOKEN, Options
from recursionlib.corpus.readers import brackets, chat, conllu, formats, glossed, tagged
from recursionlib.corpus.readers.sources import Source
from recursionlib.corpus.speakers import NOT_ADULT, ROLES, Speakers
from recursionlib.corpus.tally import Tally
from recursionlib.corpus.utterance import Utterance
from recursionlib.errors import InputError

MALFORMED_CHAT = "malformed CHAT"
NOT_ENGLISH = "marked as another language"
_TIMING = re.compile("\x15[^\x15]*\x15")
Screen = Callable[[Utterance], str]


def read(source: Source, options: Options, speakers: Speakers, tally: Tally, alone: bool) -> None:
    """Add one file to the tally. Unless it is `alone`, the transcripts inside it take its name too."""
    tagger = _tagger(source.format, options)
    function_words: Counter[str] = Counter()
    for utterance in utterances(source, options, speakers):
        if utterance.words and not utterance.switched_to:
            tally.languages.add(utterance.language)
        if source.format == formats.CONLLU:
            written = (
                word.form.lower() for word in utterance.words if word.tag in language.FUNCTION_TAGS
            )
            function_words.update(form for form in written if any(map(str.isalpha, form)))
        sentence, reason = tagger(utterance)
        if reason:
            tally.ledger[reason] += 1
            continue
        transcript = utterance.transcript
        if not alone and transcript != source.transcript:
            transcript = f"{source.transcript}/{transcript}"
        tally.counts[sentence, transcript, utterance.age] += 1
        tally.illustrate(sentence, _TIMING.sub("", utterance.text).strip())
    if source.format == formats.CONLLU and not language.is_english(function_words, source.file):
        tally.not_english.append(source.file)


def utterances(source: Source, options: Options, speakers: Speakers) -> Iterator[Utterance]:
    """A file's utterances. One that is of another speaker or age has that for its fault, and no words."""

    def screen(utterance: Utterance) -> str:
        return speakers.fault(utterance.speaker, utterance.role) or options.age_fault(utterance.age)

    lines = source.lines()
    found, has_roles = _read(source, lines, options, screen), False
    if source.format == formats.CHAT or any("speaker_role" in line for line in lines):
        found = list(found)
        has_roles = any(utterance.role in ROLES for utterance in found)
    for utterance in found:
        # A speaker with no role of CHILDES's counts as an adult only if nobody in the file has one.
        if (
            speakers.presumed_adult(utterance.speaker, utterance.role)
            and "malformed" not in utterance.fault
        ):
            if has_roles:
                utterance = utterance._replace(words=(), fault=NOT_ADULT)
            else:
                speakers.presumed.add((utterance.speaker, utterance.role))
        yield utterance


def _read(
    source: Source, lines: list[str], options: Options, screen: Screen
) -> Iterable[Utterance]:
    name, file = source.transcript, source.file
    if source.format == formats.CONLLU:
        return conllu.read(lines, name, file, screen, options.on_error)
    if source.format == formats.PIRAHA:
        return glossed.read(lines, name, file, options.on_error, options.division)
    if source.format == formats.TREES:
        return brackets.read(lines, name, file, options.on_error)
    if source.format == formats.TAGGED:
        return tagged.read(lines, name, file, options.on_error)
    text = "\n".join(lines)
    if options.on_error == "raise":
        return chat.read(text, name, file, screen)
    try:
        return list(chat.read(text, name, file, screen))
    except InputError:
        return _one_by_one(text, name, file, screen)


def _one_by_one(text: str, name: str, file: str, screen: Screen) -> Iterator[Utterance]:
    """Read each utterance of a damaged transcript under its header. A damaged header is still an error."""
    header, *blocks = re.split(r"(?m)^(?=\*)", chat.unindented(text))
    header = header or "@Begin\n"
    yield from chat.read(header, name, file, screen)
    sound = [header]
    for block in blocks:
        try:
            list(chat.read(header + block, name, file, lambda _: "not read yet"))
            sound.append(block)
        except InputError:
            yield Utterance("", "", name, None, "", (), MALFORMED_CHAT)
    yield from chat.read("".join(sound), name, file, screen)


def _tagger(form: str, options: Options) -> Callable[[Utterance], tuple[Sentence, str]]:
    chosen, exclude = options.tags_for(form), options.exclude_for(form)

    def paper(utterance: Utterance) -> tuple[Sentence, str]:
        if utterance.words and utterance.switched_to not in language.CODES:
            return (), NOT_ENGLISH
        return (
            ((), utterance.fault)
            if utterance.fault
            else mapping.categorize(utterance.words, exclude)
        )

    def other(utterance: Utterance) -> tuple[Sentence, str]:
        if form in SPOKEN and exclude:
            reason = paper(utterance)[1]
            if (
                utterance.fault
                or reason in (*exclude, NOT_ENGLISH)
                or reason.startswith(mapping.UNKNOWN_TAG)
            ):
                return (), reason
        elif utterance.fault and "%gra" not in utterance.fault:  # tags alone need no dependencies
            return (), utterance.fault
        return retag([(word.tag, word.lemma) for word in utterance.words], chosen, exclude)

    return paper if form in SPOKEN and chosen == "paper" else other


def retag(
    words: list[tuple[str, str]], chosen: str | tags.TagMap, exclude: frozenset[str]
) -> tuple[Sentence, str]:
    """A sentence from pairs of tag and word, each mapped without regard to its neighbours."""
    if not isinstance(chosen, str):
        return tags.apply(chosen, words)
    if chosen == "source":
        return tuple(
            intern("_".join(tag.split()) or "_") for tag, _ in words
        ), "" if words else tags.NO_TAGS
    sentence, reason = tags.apply(tags.penn(), words)
    if sentence[:1] == ("coord",):
        sentence = ("c", *sentence[1:])
    return sentence, CONJUNCTION if CONJUNCTION in exclude and "coord" in sentence else reason
