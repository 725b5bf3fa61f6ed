"""The corpus files in some files, folders and ZIPs: each once, with its format and a name."""

import codecs
import hashlib
import io
import os
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import IO

from recursionlib.corpus.readers import formats
from recursionlib.corpus.readers.chat import ADVICE
from recursionlib.corpus.readers.tagged import LINES_SURVEYED
from recursionlib.errors import InputError, InputWarning
from recursionlib.files import canonical, decode

# What an operating system leaves in folders and ZIPs.
_LITTER = re.compile(r"__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini")
# A name with one of these words in it, such as README, 0metadata.txt or my-notes.txt.
_PAPERWORK = re.compile(
    r"(\d*|.*[-_ .])"
    r"(read_?me|licen[cs]es?|copying|copyright|change(s|log)|contributing|citation|authors"
    r"|notice|notes|metadata|manifest|requirements|makefile)"
    r"([-_ .].*)?",
    re.IGNORECASE,
)
_DOCUMENT_SUFFIXES = {
    ".md", ".rst", ".html", ".htm", ".xml", ".pdf", ".tex", ".py", ".ipynb", ".log", ".zip", ".bak"
}  # fmt: skip
_ZIP_SIGNATURE = b"PK\x03\x04"
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}  # a workbook is a ZIP with one of these
_BYTES_SURVEYED = 200  # to tell a ZIP from a web page
_MOST_NAMED = 5  # files, in a message


@dataclass
class Source:
    """A file, on its own or in a ZIP."""

    file: str  # its name in an error
    opener: Callable[[], IO[bytes]]
    size: int
    identity: tuple[object, ...]  # shared by the links to one file
    format: str = ""
    transcript: str = ""  # its name in a corpus

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise InputError(f"cannot be unzipped ({error})", self.file) from None
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror})", self.file) from None

    def lines(self) -> list[str]:
        with self.open() as stream:
            return canonical(decode(stream.read(), self.file)).split("\n")

    def head(self) -> list[str]:
        """The first lines that are not blank."""
        filled = (line for line in self.lines() if line.strip())
        return list(islice(filled, LINES_SURVEYED))


@contextmanager
def sources(paths: Sequence[Path]) -> Iterator[list[Source]]:
    """The corpus files that the paths hold. They can be read for as long as the context lasts."""
    with ExitStack() as archives:
        found = _each_once([source for path in paths for source in _sources_in(path, archives)])
        _name_transcripts(found)
        yield found


def _sources_in(path: Path, archives: ExitStack) -> list[Source]:
    if path.is_dir():
        return _corpus_files(list(_walk(path, set())), path)
    source = _file(path)
    with source.open() as stream:
        start = stream.read(_BYTES_SURVEYED)
    if path.suffix.lower() == ".zip" or start.startswith(_ZIP_SIGNATURE):
        return _corpus_files(_members(source, start, archives), path)
    source.format = formats.detect(source.head(), source.file)
    return [source]


def _file(path: Path) -> Source:
    try:
        status = path.stat()
        if path.is_file():
            inode = status.st_ino or path.resolve()  # some file systems give none
            identity = (status.st_dev, inode)
            return Source(str(path), lambda: path.open("rb"), status.st_size, identity)
        data = path.read_bytes()  # a pipe can be read only once
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None
    return Source(str(path), partial(io.BytesIO, data), len(data), (path,))


def _walk(folder: Path, seen: set[Path]) -> Iterator[Source]:
    """Everything below the folder, in order. `seen` has the folders that were entered already."""
    seen.add(folder.resolve())
    try:
        entries = sorted(entry for entry in folder.iterdir() if not _LITTER.fullmatch(entry.name))
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", folder) from None
    for entry in entries:
        if entry.is_file():
            yield _file(entry)
        elif entry.is_dir() and not entry.name.startswith(".") and entry.resolve() not in seen:
            yield from _walk(entry, seen)
        else:  # a hidden folder, a loop or a broken link: to be named as passed over
            yield Source(str(entry), io.BytesIO, size=-1, identity=(entry,))


def _members(source: Source, start: bytes, archives: ExitStack) -> list[Source]:
    """The files in a ZIP that opens with the bytes `start`. It stays open until `archives` ends."""
    stream = archives.enter_context(source.opener())
    try:
        archive = archives.enter_context(zipfile.ZipFile(stream))
    except zipfile.BadZipFile as error:
        cause = f"cannot be unzipped ({error})"
        if start.lstrip(codecs.BOM_UTF8 + b" \t\r\n").startswith(b"<"):
            cause = "this is a web page, perhaps a sign-in page, not a ZIP"
        raise InputError(f"{cause}; {ADVICE}", source.file) from None
    if _OFFICE_MEMBERS.intersection(archive.namelist()):
        raise InputError("this is a workbook or a document; save it as CSV or as text", source.file)
    members = []
    for item in sorted(archive.infolist(), key=lambda item: item.filename):
        name = item.filename.replace("\\", "/")
        if item.is_dir() or any(map(_LITTER.fullmatch, name.split("/"))):
            continue
        opener = partial(archive.open, item)
        identity = (*source.identity, item.header_offset)
        members.append(Source(f"{source.file}/{name}", opener, item.file_size, identity))
    return members


def _corpus_files(files: list[Source], where: Path) -> list[Source]:
    """Those files of a folder or a ZIP that make its corpus. A warning names the others."""
    for source in files:
        source.format = _format_inside(source, where)
    # Any text can pass for tag sequences, so those are read only where there is nothing else.
    wanted = {source.format for source in files if source.format}
    if transcripts_and_trees := wanted - {formats.PLAIN, formats.TAGGED}:
        wanted = transcripts_and_trees
    others = [
        os.path.relpath(source.file, where) for source in files if source.format not in wanted
    ]
    if not wanted:
        raise InputError(_no_corpus_among(others), where)
    if others:
        _warn(f"{where}: passed over {', '.join(others)}; to read one of these, give its own path")
    return [source for source in files if source.format in wanted]


def _no_corpus_among(names: list[str]) -> str:
    """What to tell a user whose folder or ZIP holds only these files."""
    cause = "holds no .cha files"
    if any(name.lower().endswith(".xml") for name in names):
        cause = "holds XML, but no .cha files"
    message = f"{cause}; {ADVICE}. It holds no other corpus either"
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], "..."]
    if names:
        message += f" (only {', '.join(names)})"
    return message


def _format_inside(source: Source, where: Path) -> str:
    """The format of a file that the user did not name, or "" if it is no part of the corpus."""
    path = PurePath(os.path.relpath(source.file, where))
    suffix = path.suffix.lower()
    is_hidden = any(part.startswith((".", "~$")) for part in path.parts)
    is_backup = suffix.endswith("~")
    if source.size <= 0 or is_hidden or is_backup:
        return ""
    if formats.SUFFIXES.get(suffix, formats.PLAIN) != formats.PLAIN:
        return formats.detect(source.head(), source.file)  # meant as a corpus, so errors stand
    if suffix in _DOCUMENT_SUFFIXES or _PAPERWORK.fullmatch(path.name):
        return ""
    try:
        head = source.head()
        found = formats.detect(head, source.file)
    except InputError:
        return ""
    has_foreign_suffix = bool(suffix) and suffix not in formats.SUFFIXES
    if found == formats.PLAIN and (has_foreign_suffix or formats.is_prose(head)):
        return ""
    return found


def _each_once(found: list[Source]) -> list[Source]:
    """The files, less any that was given before. A copy is kept, with a warning."""
    unique: dict[tuple[object, ...], Source] = {}
    repeats = []
    for source in found:
        if source.identity in unique:
            repeats.append(source.file)
        else:
            unique[source.identity] = source
    if repeats:
        _warn(f"given more than once, and read once: {', '.join(repeats)}")
    kept = list(unique.values())
    _warn_of_copies(kept)
    return kept


def _warn_of_copies(found: list[Source]) -> None:
    sizes = Counter(source.size for source in found)
    by_contents: dict[bytes, list[str]] = {}
    for source in found:
        if sizes[source.size] > 1:
            with source.open() as stream:
                digest = hashlib.sha256(stream.read()).digest()
            by_contents.setdefault(digest, []).append(source.file)
    copies = [" = ".join(files) for files in by_contents.values() if len(files) > 1]
    if copies:
        _warn(f"these files have the same contents, and each is counted: {'; '.join(copies)}")


def _name_transcripts(found: list[Source]) -> None:
    """Name each by its path below the folder that holds them all, with a suffix only if needed."""
    # Unlike Path.resolve, abspath keeps the names of links.
    paths = [PurePath(os.path.abspath(source.file)) for source in found]  # noqa: PTH100
    names = _below_common_folder(paths)
    stems = Counter(name.with_suffix("") for name in names)
    for source, name in zip(found, names, strict=True):
        stem = name.with_suffix("")
        shortest = stem if stems[stem] == 1 else name
        source.transcript = canonical(shortest.as_posix())


def _below_common_folder(paths: list[PurePath]) -> list[PurePath]:
    levels_in_common = 0
    for folders in zip(*(path.parent.parts for path in paths), strict=False):
        if len(set(folders)) > 1:
            break
        levels_in_common += 1
    return [PurePath(*path.parts[levels_in_common:]) for path in paths]


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)
