"""From whatever names a corpus to the corpus."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

from recursionlib.corpus import transcripts
from recursionlib.corpus.corpus import Corpus, Occurrence, collector_paused
from recursionlib.corpus.english import language, mapping
from recursionlib.corpus.options import NO_AGE, Ages, Names, Options
from recursionlib.corpus.readers import chat, formats, plain, tagged, values
from recursionlib.corpus.readers.notes import Notes
from recursionlib.corpus.readers.sources import sources
from recursionlib.corpus.speakers import CHILD, NOT_ADULT, NOT_CHOSEN, Speakers
from recursionlib.corpus.tally import Tally
from recursionlib.errors import InputError, InputWarning
from recursionlib.files import StrPath, bundled_corpora

CorpusLike = Corpus | StrPath | Iterable[StrPath | Iterable[str]]
_SUFFIXES = (*formats.SUFFIXES, ".zip")


def load_corpus(
    source: CorpusLike,
    *more_paths: StrPath,
    speakers: Names | None = None,
    ages: Ages | None = None,
    exclude: Names | None = None,
    tags: StrPath | Mapping[str, str | None] | None = None,
    on_error: Literal["raise", "ledger"] = "raise",
    division: Literal["sentences", "utterances"] = "sentences",
) -> Corpus:
    """A corpus from bundled names ("adam"), files, folders or ZIPs, or from sentences, counts or a DataFrame.

    speakers: "adults" (the default), "child", "all", or roles or codes.
    ages: the child's (low, high), both included, in months or as "2;6"; either may be None.
    exclude: "all", "none", or some of complement, subordinate, conjunction, serial and topicalized.
    tags: "paper" (the default for CHAT and CoNLL-U), "source", or a mapping, as a file or a dict.
    on_error: "ledger" counts malformed trees and lines where "raise" stops at the first.
    division: "utterances" joins the sentences of each utterance of the Pirahã corpus.
    """
    options = Options.of(speakers, ages, exclude, tags, on_error, division)
    if not isinstance(source, str | os.PathLike | Corpus):
        if not isinstance(source, Iterable) or isinstance(source, bytes):
            raise InputError(f"a corpus is a name, a path or a list of sentences, not {source!r}")
        if not hasattr(source, "items"):
            source = list(source)
    if isinstance(source, str | os.PathLike):
        return _from_files([corpus_path(name) for name in (source, *more_paths)], options)
    if isinstance(source, list) and _are_paths(source):
        return _from_files([corpus_path(name) for name in (*source, *more_paths)], options)
    if more_paths:
        raise InputError(
            "only paths can be read together; give sentences in one list, and options by name"
        )
    return _from_value(source, options)


def corpus_path(name: object) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"{name!r} is not a path; paths and sentences cannot be mixed")
    if isinstance(name, str) and name in bundled_corpora():
        return bundled_corpora()[name]
    # Unlike Path's methods, these take a name of any length.
    for path in (name, os.path.expanduser(name)):  # noqa: PTH111
        if os.path.exists(path):  # noqa: PTH110
            return Path(path)
    near = get_close_matches(os.fspath(name).lower(), bundled_corpora(), 1)
    guess = f"did you mean {near[0]}? The" if near else "the"
    raise InputError(
        f"no such file or folder; {guess} bundled corpora are {', '.join(bundled_corpora())}", name
    )


def _are_paths(items: list[Any]) -> bool:
    """Whether a list names files. A mistyped path must not become a sentence, nor a tag a folder."""
    if any(isinstance(item, os.PathLike) for item in items):
        return True
    if not items or not all(isinstance(item, str) for item in items):
        return False
    names = {
        item for item in items[:100] if any(map(str.isalnum, item))
    }  # "." and "/" are tags too
    folders = {os.path.dirname(os.path.expanduser(name)) for name in names if name[:2] != ". "}  # noqa: PTH111, PTH120
    if any(name.lower().endswith(_SUFFIXES) for name in names) or any(map(os.path.isdir, folders)):
        return True
    tables = bundled_corpora()
    there = {name for name in names if name in tables or os.path.exists(name)}  # noqa: PTH110
    if there and there != set(items):
        _warn(
            f"this list is read as sentences, though {min(there)} is a path too; give paths as Path objects"
        )
    elif there - set(tables):
        _warn(
            f"this list is read as paths, since all exist; a sentence may be written as {(min(there),)}"
        )
    return there == set(items)


def _from_value(value: Any, options: Options) -> Corpus:
    name = value.name if isinstance(value, Corpus) else "sentences"
    options.check(formats.PLAIN, name)
    if isinstance(value, Corpus):
        if options == Options(None, None, None, None, options.on_error, "sentences"):
            return value
        notes = Notes(value.credit, value.licence, Counter(value.ledger))
        rows = _chosen(value.occurrences, notes, options, name)
        examples = value.examples if options.tags in (None, "source") else {}
    else:
        notes, examples = Notes(), {}
        rows = _chosen(values.read(value, notes, options.on_error), notes, options, name)
    if notes.ledger:
        _check(rows, notes.ledger, options, name)
    return Corpus(name, tuple(rows), notes.ledger, notes.credit, notes.licence, examples)


def _from_files(paths: list[Path], options: Options) -> Corpus:
    tally, speakers = Tally(), Speakers(options.speakers)
    rows: list[Occurrence] = []
    notes: list[Notes] = []
    with sources(paths) as found:
        for source in found:
            options.check(source.format, source.file)
        forms = {source.format for source in found}
        if (
            options.tags is None
            and len({options.tags_for(form) for form in forms - {formats.PLAIN}}) > 1
        ):
            _warn(
                'trees keep their tags, but transcripts get the paper\'s; set tags="paper" or "source"'
            )
        for source in found:
            if source.format != formats.PLAIN:
                transcripts.read(source, options, speakers, tally, alone=len(found) == 1)
                continue
            notes.append(note := Notes())
            read = plain.read(source.lines(), source.file, note, options.on_error)
            table = _chosen(read, note, options, source.file)
            if not table and not note.ledger:
                raise InputError("there are no sentences in this file", source.file)
            if len(found) > 1:
                name = source.transcript
                table = [
                    row._replace(transcript=f"{name}/{row.transcript}".rstrip("/")) for row in table
                ]
            rows += table
    speakers.check()
    if options.tags_for(formats.CHAT) == "paper":
        _check_english(tally)
    rows += tally.occurrences()
    ledger = Counter(dict(sorted((+tally.ledger).items(), key=lambda line: (-line[1], line[0]))))
    for note in notes:
        ledger.update(note.ledger)
    if forms != {formats.PLAIN} or options.ages or options.tags or tagged.MALFORMED in ledger:
        _check(rows, ledger, options, ", ".join(map(str, paths[:3])))
    names = list(
        dict.fromkeys(path.resolve().name if path.is_dir() else path.stem for path in paths)
    )
    credit = "; ".join(dict.fromkeys(note.credit for note in notes if note.credit))
    licence = "; ".join(dict.fromkeys(note.licence for note in notes if note.licence))
    name = " + ".join(names) if len(names) < 4 else f"{names[0]} + {len(names) - 1} more"
    return Corpus(name, tuple(rows), ledger, credit, licence, tally.examples)


@collector_paused()
def _chosen(
    rows: Iterable[Occurrence], notes: Notes, options: Options, file: str
) -> list[Occurrence]:
    """The rows that the options keep, with repeats added up as they come. The others go on the ledger."""
    chosen, exclude = options.tags_for(formats.PLAIN), options.exclude_for(formats.PLAIN)
    kept: dict[tuple[Any, ...], Occurrence] = {}
    lost: Counter[str] = Counter()
    for row in rows:
        reason = options.ages and options.age_fault(row.age)
        if not reason and chosen != "source":
            sentence, reason = transcripts.retag(
                [(tag, "") for tag in row.sentence], chosen, exclude
            )
            row = row._replace(sentence=sentence)
        if reason:
            lost[reason] += row.count
            continue
        key, size = row[:3], len(kept)
        old = kept.setdefault(key, row)
        if len(kept) == size:
            kept[key] = Occurrence(row.sentence, row.transcript, row.age, old.count + row.count)
    options.check_stored(notes.ledger, file)
    if not kept and set(lost) == {NO_AGE}:
        raise InputError("ages cannot apply, as there is no age column", file)
    notes.ledger.update(lost)
    return list(kept.values())


def _check_english(tally: Tally) -> None:
    doubts = [
        f"there is speech in {code}" for code in sorted(tally.languages.difference(language.CODES))
    ]
    if files := tally.not_english:
        doubts.append(
            f"{files[0]} does not look English"
            + (f", nor do {len(files) - 1} more" if files[1:] else "")
        )
    if doubts:
        but = " and ".join(doubts)
        _warn(
            f'the paper\'s categories are for English, but {but}; use tags="source" or a mapping file',
            5,
        )


def _check(rows: list[Occurrence], ledger: Counter[str], options: Options, where: str) -> None:
    """Refuse a source that could not be understood, rather than return what little survives."""
    unknown = [line for line, _ in ledger.most_common() if line.startswith(mapping.UNKNOWN_TAG)]
    lost = sum(ledger[line] for line in unknown)
    if options.tags in (None, "paper") and lost and lost > sum(row.count for row in rows):
        raise InputError(
            f"most utterances have tags that do not map to the paper's ({', '.join(unknown[:3])}); "
            'use tags="source" or a mapping of your own',
            where,
        )
    if rows:
        return
    if not ledger:
        raise InputError(f"there are no utterances here; {chat.ADVICE}", where)
    lines = ", ".join(f"{reason}: {count}" for reason, count in ledger.items())
    reasons = set(ledger) - {CHILD, NOT_ADULT, NOT_CHOSEN}
    if reasons == {chat.UNTAGGED}:
        raise InputError(
            f"nothing is tagged ({lines}); use transcripts with %mor and %gra tiers", where
        )
    if reasons == {NO_AGE}:
        raise InputError("ages cannot apply, as no age is given", where)
    remedy = '; choose other speakers, or use speakers="all"' if reasons != set(ledger) else ""
    raise InputError(f"no utterance is left ({lines}){remedy}", where)


def _warn(message: str, stacklevel: int = 4) -> None:
    warnings.warn(message, InputWarning, stacklevel)
