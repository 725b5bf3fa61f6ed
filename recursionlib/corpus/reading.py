"""Files, or Python values, made into a corpus as the options ask."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from recursionlib.corpus import transcripts, values
from recursionlib.corpus.corpus import Corpus, Occurrence, collector_paused, summed
from recursionlib.corpus.english import language, mapping
from recursionlib.corpus.options import NO_AGE, Options
from recursionlib.corpus.paths import name_of
from recursionlib.corpus.readers import brackets, chat, formats, plain
from recursionlib.corpus.readers.sources import Source, sources
from recursionlib.corpus.speakers import CHILD, NOT_ADULT, NOT_CHOSEN, Speakers
from recursionlib.corpus.utterance import MALFORMED_LINE
from recursionlib.errors import InputError, InputWarning

_MOST_NAMED = 3  # paths or tags, in a corpus's name or in a message


def from_value(value: Any, options: Options) -> Corpus:
    """What the options keep of a corpus, a list of sentences, counts or a DataFrame."""
    is_corpus = isinstance(value, Corpus)
    given: Corpus = value if is_corpus else Corpus(values.NAME, ())
    options.check(formats.PLAIN, given.name)
    if is_corpus and not options.choose_anything():
        return given
    ledger = Counter(given.ledger)
    found = given.occurrences if is_corpus else values.read(value, ledger, options.on_error)
    rows = _chosen(found, ledger, options, given.name)
    if ledger:
        _check_understood(rows, ledger, options, given.name)
    examples = given.examples if options.tags in (None, "source") else {}
    return Corpus(given.name, tuple(rows), ledger, given.credit, given.licence, examples)


def from_files(paths: list[Path], options: Options) -> Corpus:
    """One corpus from all the corpus files in these files, folders and archives."""
    with sources(paths) as found:
        return from_sources(found, paths, options, transcripts.Tally())


def from_sources(
    found: list[Source], paths: list[Path], options: Options, tally: transcripts.Tally
) -> Corpus:
    """One corpus from the files that were found at these paths, by way of an empty tally."""
    speakers = Speakers(options.speakers)
    rows: list[Occurrence] = []
    table_notes: list[plain.Notes] = []
    _check_options(found, options)
    alone = len(found) == 1
    for source in found:
        if source.format == formats.PLAIN:
            notes = plain.Notes()
            rows += _read_table(source, options, notes, alone)
            table_notes.append(notes)
        else:
            transcripts.read(source, options, speakers, tally, alone)
    speakers.check()
    if options.tags_for(formats.CHAT) == "paper":
        _check_english(tally)
    rows += tally.occurrences()
    ledger = _commonest_first(tally.ledger)
    for notes in table_notes:
        ledger.update(notes.ledger)

    # A table that is taken as it was saved may have a ledger and no sentences.
    only_tables = all(source.format == formats.PLAIN for source in found)
    as_saved = only_tables and not (options.ages or options.tags or MALFORMED_LINE in ledger)
    if not as_saved:
        _check_understood(rows, ledger, options, ", ".join(map(str, paths[:_MOST_NAMED])))
    credit = _each_once(notes.credit for notes in table_notes)
    licence = _each_once(notes.licence for notes in table_notes)
    return Corpus(_name(paths), tuple(rows), ledger, credit, licence, tally.examples)


def _check_options(found: list[Source], options: Options) -> None:
    """Refuse an option that some file cannot honour, and warn if tag sets would be mixed."""
    for source in found:
        options.check(source.format, source.file)
    if options.tags is not None:
        return
    with_words = {source.format for source in found} - {formats.PLAIN}
    tag_sets = {options.tags_for(file_format) for file_format in with_words}
    if len(tag_sets) > 1:
        _warn(
            'trees keep their tags, but transcripts get the paper\'s; set tags="paper" or "source"'
        )


def _read_table(
    source: Source, options: Options, notes: plain.Notes, alone: bool
) -> list[Occurrence]:
    """The chosen rows of one table. Unless it is `alone`, its transcripts take its name too."""
    found = plain.read(source.lines(), source.file, notes, options.on_error)
    rows = _chosen(found, notes.ledger, options, source.file)
    if not rows and not notes.ledger:
        raise InputError("there are no sentences in this file", source.file)
    if alone:
        return rows
    return [
        row._replace(transcript=f"{source.transcript}/{row.transcript}".rstrip("/")) for row in rows
    ]


@collector_paused()
def _chosen(
    rows: Iterable[Occurrence], ledger: Counter[str], options: Options, file: str
) -> list[Occurrence]:
    """The rows that the options keep, with repeats added up. The others go on the ledger."""
    lost: Counter[str] = Counter()
    if options.ages:
        rows = _of_age(rows, options, lost)
    if options.tags_for(formats.PLAIN) != "source":
        rows = _retagged(rows, options, lost)
    kept = summed(rows)
    options.check_stored(ledger, file)  # only now has the table's own ledger been read
    if not kept and set(lost) == {NO_AGE}:
        raise InputError("ages cannot apply, as there is no age column", file)
    ledger.update(lost)
    return kept


def _of_age(
    rows: Iterable[Occurrence], options: Options, lost: Counter[str]
) -> Iterator[Occurrence]:
    for row in rows:
        if reason := options.age_fault(row.age):
            lost[reason] += row.count
        else:
            yield row


def _retagged(
    rows: Iterable[Occurrence], options: Options, lost: Counter[str]
) -> Iterator[Occurrence]:
    tag_set = options.tags_for(formats.PLAIN)
    exclude = options.exclude_for(formats.PLAIN)
    for row in rows:
        wordless = [(tag, "") for tag in row.sentence]
        sentence, reason = transcripts.retag(wordless, tag_set, exclude)
        if reason:
            lost[reason] += row.count
        else:
            yield row._replace(sentence=sentence)


def _commonest_first(ledger: Mapping[str, int]) -> Counter[str]:
    reasons = sorted(ledger, key=lambda reason: (-ledger[reason], reason))
    return Counter({reason: ledger[reason] for reason in reasons})


def _each_once(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(text for text in texts if text))


def _name(paths: list[Path]) -> str:
    """The corpus's name: "adam", "adam + eve" or "adam + 5 more"."""
    names = list(dict.fromkeys(map(name_of, paths)))
    if len(names) > _MOST_NAMED:
        return f"{names[0]} + {len(names) - 1} more"
    return " + ".join(names)


def _check_english(tally: transcripts.Tally) -> None:
    """Warn if the paper's categories were given to what does not seem to be English."""
    other_languages = sorted(tally.languages.difference(language.CODES))
    signs = [f"there is speech in {code}" for code in other_languages]
    if tally.not_english:
        first, *others = tally.not_english
        sign = f"{first} does not look English"
        if others:
            sign += f", nor do {len(others)} more"
        signs.append(sign)
    if signs:
        _warn(
            f"the paper's categories are for English, but {' and '.join(signs)}; "
            'use tags="source" or a mapping file'
        )


def _check_understood(
    rows: list[Occurrence], ledger: Counter[str], options: Options, where: str
) -> None:
    """Refuse a source that could not be understood, rather than return what little survives."""
    unknown = [line for line, _ in ledger.most_common() if line.startswith(mapping.UNKNOWN_TAG)]
    if unknown and options.tags in (None, "paper"):
        lost = sum(ledger[line] for line in unknown)
        kept = sum(row.count for row in rows)
        if lost > kept:
            commonest = ", ".join(unknown[:_MOST_NAMED])
            raise InputError(
                f"most utterances have tags that do not map to the paper's ({commonest}); "
                'use tags="source" or a mapping of your own',
                where,
            )
    if not rows:
        raise InputError(_why_empty(ledger), where)


def _why_empty(ledger: Counter[str]) -> str:
    if not ledger:
        return f"there are no utterances here; {chat.ADVICE}"
    lines = ", ".join(f"{reason}: {count}" for reason, count in ledger.items())
    about_speakers = set(ledger) & {CHILD, NOT_ADULT, NOT_CHOSEN}
    other_reasons = set(ledger) - about_speakers
    if other_reasons == {chat.UNTAGGED}:
        return f"nothing is tagged ({lines}); use transcripts with %mor and %gra tiers"
    if brackets.UNTAGGED in ledger:
        return f"the trees are untagged ({lines}); tag their words, though depth needs no tags"
    if other_reasons == {NO_AGE}:
        return "ages cannot apply, as no age is given"
    if about_speakers:
        return f'no utterance is left ({lines}); choose other speakers, or use speakers="all"'
    return f"no utterance is left ({lines})"


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=6)  # the caller of load_corpus
