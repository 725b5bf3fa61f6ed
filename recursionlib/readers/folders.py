"""The files in a folder or an archive, and which of them make its corpus.

1. What is hidden, a backup or empty is not read.
2. A file with the suffix of a transcript or a treebank is read, and its faults are errors.
3. Paperwork and documents, known by their names, are not read.
4. Any other file is read if it opens as a transcript or a treebank.
5. Only if there are none of these, tables and tagged words are read, but not prose.
"""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

from recursionlib.plumbing import files
from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.prose import first_few
from recursionlib.readers import archives, formats, paths, tables
from recursionlib.readers.titles import LINES_SURVEYED

# What an operating system leaves in folders and archives.
_LITTER = re.compile(
    r"""(.*/)? ( __MACOSX(/.*)? | \$RECYCLE\.BIN(/.*)? | \._.* | \.DS_Store | Icon\r
               | Thumbs\.db | desktop\.ini | .*:Zone\.Identifier )""",
    re.IGNORECASE | re.VERBOSE,
)
# Hidden files, backups, and where a UD treebank keeps drafts and copies of its trees.
SHUT = re.compile(r"(^|/)(\.|~\$|not-to-release(/|$))|(~|\.bak)$", re.IGNORECASE)
_USUAL_NAMES = (
    "read.?me|licen[cs]es?|copying|copyright|change(s|log)|contributing|citation|authors|notice"
)
_RAW_TEXT = r"-ud-(train|dev|test)[-\w]*\.txt"  # UD repeats each file's sentences in one of these
_PAPERWORK = re.compile(
    rf"""(?<![a-z]) ( {_USUAL_NAMES} | notes | metadata | manifest | requirements | makefile
                    | liesmich | lisez.?moi | leeme | lizenz | licencia ) (?![a-z]) [^/]* $
       | \.(md|rst|html?|xml|pdf|tex|py|ipynb|log) $ | {_RAW_TEXT}
    """,
    re.IGNORECASE | re.VERBOSE,
)
USUAL = re.compile(  # beside transcripts and treebanks, so that no warning names it
    rf"""(^|/) ( \d* ({_USUAL_NAMES}) (\.(md|rst|txt|cff|bib))?
               | 0metadata\.\w+ | stats\.xml | eval\.log | treebanks\.csv
               | (not-to-release | \.git(hub|ignore|attributes)?) (/.*)? ) $
       | {_RAW_TEXT}
    """,
    re.IGNORECASE | re.VERBOSE,
)
_COMMON_WORD = re.compile(r"\b(the|this|these|of|is|are|was|were|from|for|by|with|please)\b")


@dataclass
class Source:
    """A file, which may be compressed, on its own or in an archive."""

    file: str  # its name in a message
    place: str  # its path below the one that was given
    identity: tuple[object, ...]  # shared by the links to one file
    opener: archives.Opener = io.BytesIO  # what is never read, such as a broken link, is empty
    size_in_archive: int = 0
    format: str = ""
    transcript: str = ""  # its name in a corpus

    def head(self) -> list[str]:
        """The first lines that are not blank."""
        lines = files.preview(archives.start_of(self.opener, self.file)).split("\n")
        return list(filter(str.strip, lines))[:LINES_SURVEYED]

    def stream(self) -> Iterator[str]:
        """The lines, canonical and without their ends. Only a block is in memory at a time."""
        return chain.from_iterable(self._blocks_of_lines())

    def _blocks_of_lines(self) -> Iterator[list[str]]:
        archives.check_size(self.size_in_archive, archives.MOST_IN_FILE, self.file)
        with archives.unpacked(self.opener, self.file, archives.MOST_IN_FILE) as contents:
            for block in files.decode(contents, self.file):
                yield block.removesuffix("\n").split("\n")


def listed(path: Path, held: ExitStack) -> list[Source] | Source:
    """What a folder or an archive holds, or else the one file. `held` keeps archives open."""
    if path.is_dir():
        found = list(_walk(path, "", set(), held))
    else:
        source = _file(path, path.name)
        if not archives.is_archive(archives.start_of(source.opener, source.file), source.file):
            return source
        found = list(_members(source, "", held))
    return [source for source in found if not _LITTER.fullmatch(source.place)]


def _file(path: Path, place: str) -> Source:
    with archives.errors_named(str(path)):
        status = path.stat()
        if not path.is_file():  # a pipe, which can be read only once
            return Source(str(path), place, (path,), partial(io.BytesIO, path.read_bytes()))
    inode = status.st_ino or path.resolve()  # some file systems give none
    return Source(str(path), place, (status.st_dev, inode), partial(io.FileIO, path))


def _walk(folder: Path, place: str, seen: set[Path], held: ExitStack) -> Iterator[Source]:
    """All that lies below a folder, in order. `seen` has the folders that were entered already."""
    seen.add(folder.resolve())
    with archives.errors_named(str(folder)):
        entries = {entry: entry.is_file() for entry in sorted(folder.iterdir())}
    for entry, is_file in entries.items():
        below = place + entry.name
        is_open = not SHUT.search(below) and not _LITTER.fullmatch(below)
        if is_open and is_file and below.lower().endswith(paths.TAR_SUFFIXES):
            yield from _members(_file(entry, below), f"{below}/", held)
        elif is_file:
            yield _file(entry, below)
        elif is_open and entry.is_dir() and entry.resolve() not in seen:
            yield from _walk(entry, f"{below}/", seen, held)
        else:  # a hidden folder, a loop or a broken link
            yield Source(str(entry), below, (entry,))


def _members(archive: Source, place: str, held: ExitStack) -> Iterator[Source]:
    for name, (size, opener) in sorted(
        archives.members(archive.opener, archive.file, held).items()
    ):
        identity = (*archive.identity, name)
        yield Source(f"{archive.file}/{name}", place + name, identity, opener, size)


def corpus_files(listing: list[Source], where: Path, column: str | None = None) -> list[Source]:
    """The files that make the corpus, each now with its format."""
    chosen = list(annotated(listing, column)) or list(_tables(listing, column))
    if chosen:
        return chosen
    if not listing:
        raise InputError(f"is empty; for CHILDES, {formats.DOWNLOAD}", where)
    names = first_few([source.place for source in listing], 5)
    remedy = "give a file or an archive by its own path"
    if any(paths.suffix_of(source.file) == ".xml" for source in listing):
        remedy = formats.IF_XML
    raise InputError(f"holds no corpus, only {names}; {remedy}", where)


def annotated(listing: list[Source], column: str | None = None) -> Iterator[Source]:
    """The transcripts and treebanks."""
    for source, head in _candidates(listing):
        try:
            source.format = formats.detect(head, source.file, column)
        except InputError:
            if paths.suffix_of(source.file) in paths.ANNOTATED_SUFFIXES:
                raise
        if source.format in formats.ANNOTATED:
            yield source


def _tables(listing: list[Source], column: str | None) -> Iterator[Source]:
    for source, head in _candidates(listing):
        is_named_as_table = paths.suffix_of(source.file) in paths.PLAIN_SUFFIXES
        if is_named_as_table:  # a faulty table must not drop out from among the others
            source.format = formats.detect(head, source.file, column)
        may_be_table = is_named_as_table or (source.format and not paths.suffix_of(source.file))
        is_prose = _is_prose(head) and not tables.has_header(head, column)
        if source.format == formats.TAGGED or (may_be_table and not is_prose):
            yield source


def _candidates(listing: list[Source]) -> Iterator[tuple[Source, list[str]]]:
    """Each file that is neither hidden, paperwork nor empty, with its first lines."""
    for source in listing:
        is_meant = paths.suffix_of(source.file) in paths.ANNOTATED_SUFFIXES
        is_passed = SHUT.search(source.place) or (_PAPERWORK.search(source.place) and not is_meant)
        if not is_passed and (head := source.head()):
            yield source, head


def _is_prose(head: list[str]) -> bool:
    """Whether these lines are English: outside comments, they have two of its common words."""
    text = " ".join(line for line in head if not line.startswith(("#", '"#')))
    return len(set(_COMMON_WORD.findall(text.lower()))) >= 2
