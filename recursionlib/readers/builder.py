"""From the stream of utterances to a corpus: each becomes a token, or goes on the ledger."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from recursionlib.corpus import Corpus, Occurrence, Sentence, collector_paused
from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.files import warn
from recursionlib.plumbing.prose import first_few
from recursionlib.readers import brackets, chat, formats, labels, tables, values
from recursionlib.readers.english import exclusions, language, mapping
from recursionlib.readers.options import NO_AGE, SPOKEN, Options
from recursionlib.readers.paths import are_paths, corpus_path, name_of
from recursionlib.readers.rows import Row
from recursionlib.readers.sources import Source, sources
from recursionlib.readers.speakers import CHILD, NOT_ADULT, NOT_CHOSEN
from recursionlib.readers.stream import Stream, is_tree, peek
from recursionlib.readers.tagging import NOT_ENGLISH, Tagger, is_english
from recursionlib.readers.utterance import Utterance

_MOST_NAMED = 3  # paths or tags, in a corpus's name or in a message
_EXAMPLES = 3  # kept of each type
GIVE_TREES = "give the path of CoNLL-U, bracketed trees or CHAT with %gra"

OnToken = Callable[[Utterance, Sentence, Tagger], None]


class Reading:
    """A corpus while it is read. `on_token` is told of each utterance that becomes a token."""

    def __init__(
        self,
        options: Options,
        on_token: OnToken | None = None,
    ) -> None:
        self._options = options
        self._on_token = on_token
        self._stream = Stream(options)
        self._rows: list[Occurrence] = []
        self._ledger: Counter[str] = Counter()
        self._tables: list[tables.Notes] = []
        self._examples: dict[Sentence, tuple[str, ...]] = {}
        self._defaults: dict[str, str] = {}  # for each default tag set in use, a file that has it

    def files(self, paths: list[Path]) -> Corpus:
        """Read all the corpus files in these files, folders and archives."""
        with sources(paths, self._options.column) as found:
            for source in found:
                prefix = source.transcript if len(found) > 1 else ""
                if source.format == formats.PLAIN:
                    self._add_table(source, prefix)
                else:
                    self._add(self._stream.utterances(source), source.format, source.file, prefix)
        names = list(dict.fromkeys(map(name_of, paths)))
        name = " + ".join(names)
        if len(names) > _MOST_NAMED:
            name = f"{names[0]} + {len(names) - 1} more"
        return self._corpus(name, first_few(paths, _MOST_NAMED))

    def trees(self, items: Iterable[Any]) -> Corpus:
        """Read a list of trees."""
        self._add(self._stream.trees(items, "trees"), formats.TREES, "trees")
        return self._corpus("trees", "trees")

    def value(self, value: Any) -> Corpus:
        """Read a corpus again, or a list of sentences, counts or a DataFrame."""
        options = self._options
        if not isinstance(value, Corpus):
            notes = tables.Notes()
            rows = values.read(value, notes.ledger, options.on_error, options.column)
            self._add_rows(rows, notes, values.NAME)
            return self._corpus(values.NAME, values.NAME)
        notes = tables.Notes(value.credit, value.licence, Counter(value.ledger))
        self._add_rows(((row, "", "") for row in value.occurrences), notes, value.name)
        if options.tags in (None, "source"):
            self._examples.update(value.examples)
        return self._corpus(value.name, value.name)

    def _add_table(self, source: Source, prefix: str) -> None:
        options = self._options
        notes = tables.Notes()
        rows = tables.read(source.stream(), source.file, notes, options.on_error, options.column)
        self._add_rows(rows, notes, source.file, prefix)

    def _add_rows(
        self, rows: Iterable[Row], notes: tables.Notes, file: str, prefix: str = ""
    ) -> None:
        tagger = self._tagger(formats.PLAIN, file)
        for row, reason in self._stream.rows(rows, file):
            if tagger.tag_set != "source" and not reason:
                sentence, reason = tagger.retag((tag, "") for tag in row.sentence)
                row = row._replace(sentence=sentence)
            self._count(row, reason, prefix)
        self._options.check_stored(notes.ledger, file)  # only now has its own ledger been read
        self._tables.append(notes)

    def _add(self, found: Iterator[Utterance], form: str, file: str, prefix: str = "") -> None:
        opening, found = peek(found)
        tagger = self._tagger(form, file, form in SPOKEN and is_english(opening))
        is_english_by_default = tagger.tag_set == "paper" and self._options.tags is None
        if form == formats.TREES:
            labels.check_tags(opening, file)
        for utterance in found:
            if utterance.left_out:
                self._ledger[utterance.left_out] += 1
                continue
            sentence, reason = tagger.sentence(utterance)
            if is_english_by_default and not reason and utterance.language not in language.CODES:
                reason = NOT_ENGLISH
            row = Occurrence(sentence, utterance.transcript, utterance.age)
            if not self._count(row, reason, prefix):
                continue
            known = self._examples.get(sentence, ())
            if len(known) < _EXAMPLES and (text := utterance.shown_text) not in ("", *known):
                self._examples[sentence] = (*known, text)
            if self._on_token:
                self._on_token(utterance, sentence, tagger)

    def _count(self, row: Occurrence, reason: str, prefix: str) -> bool:
        """Keep a row, unless there is a reason to put it on the ledger. Say whether it was kept."""
        if reason := reason or self._options.length_fault(row.sentence):
            self._ledger[reason] += row.count
            return False
        if prefix not in ("", row.transcript):
            row = row._replace(transcript=f"{prefix}/{row.transcript}".rstrip("/"))
        self._rows.append(row)
        return True

    def _tagger(self, form: str, file: str, is_english: bool | None = False) -> Tagger:
        """Only English transcripts and dependency trees get the paper's categories by default."""
        tag_set = self._options.tags
        if tag_set is None:
            tag_set = "source" if is_english is False else "paper"
            if is_english is None:
                warn(
                    f"{file} is too short to show its language, and is taken for English; "
                    'if it is not, use tags="source" (--tags source)'
                )
            if form != formats.PLAIN:
                self._defaults.setdefault(tag_set, file)
        elif tag_set == "paper" and form in SPOKEN and is_english is False:
            warn(f"{file} does not look English, which the paper's categories are for")
        if len(self._defaults) > 1:
            raise InputError(
                f"this would get the paper's English categories, but {self._defaults['source']} "
                'would keep its own tags; choose tags="paper" or tags="source" (--tags source) '
                "for both",
                self._defaults["paper"],
            )
        exclude = self._options.exclude
        if exclude is None:  # the exclusions are about English, so only its tags imply them
            exclude = exclusions.ALL if tag_set == "paper" else frozenset()
        return Tagger(tag_set, exclude, has_dependencies=form in SPOKEN)

    def _corpus(self, name: str, where: str) -> Corpus:
        self._stream.finish(where)
        ledger = sum((notes.ledger for notes in self._tables), Counter[str]())
        commonest_first = sorted(self._ledger, key=lambda line: (-self._ledger[line], line))
        ledger.update({line: self._ledger[line] for line in commonest_first})
        self._check_understood(ledger, where)
        credit = _each_once(notes.credit for notes in self._tables)
        licence = _each_once(notes.licence for notes in self._tables)
        return Corpus(name, tuple(self._rows), ledger, credit, licence, self._examples)

    def _check_understood(self, ledger: Counter[str], where: str) -> None:
        """Refuse a source that could not be understood, rather than return what little survives."""
        options = self._options
        is_papers = options.tags == "paper" or "paper" in self._defaults
        unknown = [line for line, _ in ledger.most_common() if line.startswith(mapping.UNKNOWN_TAG)]
        lost = sum(ledger[line] for line in unknown)
        if is_papers and lost > sum(row.count for row in self._rows):
            raise InputError(
                "most utterances have tags that do not map to the paper's "
                f'({", ".join(unknown[:_MOST_NAMED])}); use tags="source" (--tags source) or a '
                "mapping of your own",
                where,
            )
        # A table that is taken as it was saved may have a ledger and no sentences.
        is_as_saved = bool(self._tables) and options == Options(column=options.column)
        if not self._rows and not (is_as_saved and ledger.keys() - {CHILD, NOT_ADULT}):
            raise InputError(_why_empty(ledger), where)


@collector_paused()
def read_trees(treebank: Any, options: Options, on_token: OnToken) -> Corpus:
    """Read the trees in files, folders or archives, or in a list, for one who wants them too."""
    is_single = isinstance(treebank, str | os.PathLike) or is_tree(treebank)
    items = [treebank] if is_single or not isinstance(treebank, Iterable) else list(treebank)
    if any(map(is_tree, items)):
        return Reading(options, on_token).trees(items)
    if isinstance(treebank, Corpus) or not (is_single or are_paths(items)):
        raise InputError(f"a Corpus or a list of sentences has tags and no trees; {GIVE_TREES}")
    return Reading(options, on_token).files([corpus_path(name) for name in items])


def _each_once(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(text for text in texts if text))


def _why_empty(ledger: Counter[str]) -> str:
    lines = ", ".join(f"{reason}: {count}" for reason, count in ledger.items())
    about_speakers = set(ledger) & {CHILD, NOT_ADULT, NOT_CHOSEN}
    other_reasons = set(ledger) - about_speakers
    if not ledger:
        return "there are no utterances and no sentences here"
    if other_reasons == {chat.UNTAGGED}:
        return f"nothing is tagged ({lines}); use transcripts with %mor and %gra tiers"
    if chat.NO_GRA in other_reasons:
        return (
            f"""the paper's tags need %gra tiers ({lines}); use tags="source" (--tags source) """
            """without them"""
        )
    if brackets.UNTAGGED in ledger:
        return f"the trees are untagged ({lines}); tag their words, though depth needs no tags"
    if other_reasons == {NO_AGE}:
        return "ages cannot apply, as no age is given; a table needs a column age"
    if about_speakers:
        return (
            f'no utterance is left ({lines}); choose other speakers, or use speakers="all" '
            "(--speakers all)"
        )
    return f"no utterance is left ({lines})"
