"""The corpus files in some files, folders and ZIPs: each once, with its format and a name of its own."""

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
from itertools import islice, takewhile
from pathlib import Path, PurePath
from typing import IO

from recursionlib.corpus.readers import formats
from recursionlib.corpus.readers.chat import ADVICE
from recursionlib.errors import InputError, InputWarning
from recursionlib.files import canonical, decode

_LITTER = re.compile(r"__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini")
_PAPERWORK = re.compile(
    r"(\d*|.*[-_ .])(read_?me|licen[cs]es?|copying|copyright|change(s|log)|contributing|citation|authors"
    r"|notice|notes|metadata|manifest|requirements|makefile)([-_ .].*)?",
    re.IGNORECASE,
)
_DOCUMENTS = {
    ".md",
    ".rst",
    ".html",
    ".htm",
    ".xml",
    ".pdf",
    ".tex",
    ".py",
    ".ipynb",
    ".log",
    ".zip",
    ".bak",
}


@dataclass
class Source:
    """`transcript` names it in a corpus, `file` in an error. `identity` is shared by links to one file."""

    file: str
    opener: Callable[[], IO[bytes]]
    size: int
    identity: tuple[object, ...]
    format: str = ""
    transcript: str = ""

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
        return list(islice(filter(str.strip, self.lines()), 300))


@contextmanager
def sources(paths: Sequence[Path]) -> Iterator[list[Source]]:
    with ExitStack() as archives:
        found = _once([source for path in paths for source in _sources(path, archives)])
        _name(found)
        yield found


def _sources(path: Path, archives: ExitStack) -> list[Source]:
    if path.is_dir():
        return _corpus_files(list(_walk(path, set())), path)
    source = _file(path)
    with source.open() as stream:
        start = stream.read(200)
    if path.suffix.lower() == ".zip" or start.startswith(b"PK\x03\x04"):
        return _corpus_files(_members(source, start, archives), path)
    source.format = formats.detect(source.head(), source.file)
    return [source]


def _file(path: Path) -> Source:
    try:
        status = path.stat()
        if path.is_file():
            identity = (status.st_dev, status.st_ino or path.resolve())
            return Source(str(path), lambda: path.open("rb"), status.st_size, identity)
        data = path.read_bytes()  # a pipe can be read only once
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None
    return Source(str(path), partial(io.BytesIO, data), len(data), (path,))


def _walk(folder: Path, seen: set[Path]) -> Iterator[Source]:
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
            yield Source(str(entry), io.BytesIO, -1, (entry,))


def _members(source: Source, start: bytes, archives: ExitStack) -> list[Source]:
    try:
        archive = archives.enter_context(zipfile.ZipFile(archives.enter_context(source.opener())))
    except zipfile.BadZipFile as error:
        page = start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
        cause = "this is a web page, perhaps a sign-in page, not a ZIP"
        raise InputError(
            f"{cause if page else f'cannot be unzipped ({error})'}; {ADVICE}", source.file
        ) from None
    if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise InputError("this is a workbook or a document; save it as CSV or as text", source.file)
    members = []
    for item in sorted(archive.infolist(), key=lambda item: item.filename):
        name = item.filename.replace("\\", "/")
        if not item.is_dir() and not any(map(_LITTER.fullmatch, name.split("/"))):
            identity = (*source.identity, item.header_offset)
            members.append(
                Source(
                    f"{source.file}/{name}", partial(archive.open, item), item.file_size, identity
                )
            )
    return members


def _corpus_files(files: list[Source], where: Path) -> list[Source]:
    """Any text can pass for tag sequences, so those are read only where there is nothing else."""
    for source in files:
        source.format = _format_inside(source, where)
    found = [source for source in files if source.format not in ("", formats.PLAIN, formats.TAGGED)]
    found = found or [source for source in files if source.format]
    kept = set(map(id, found))
    others = [os.path.relpath(source.file, where) for source in files if id(source) not in kept]
    if not found:
        xml = "XML, but " if any(name.lower().endswith(".xml") for name in others) else ""
        only = (
            f" (only {', '.join(others[:5])}{', ...' if len(others) > 5 else ''})" if others else ""
        )
        raise InputError(
            f"holds {xml}no .cha files; {ADVICE}. It holds no other corpus either{only}", where
        )
    if others:
        _warn(f"{where}: passed over {', '.join(others)}; to read one of these, give its own path")
    return found


def _format_inside(source: Source, where: Path) -> str:
    """The format of a file that the user did not name, or "" if it is no part of the corpus."""
    path = PurePath(os.path.relpath(source.file, where))
    suffix = path.suffix.lower()
    if (
        source.size <= 0
        or any(part.startswith((".", "~$")) for part in path.parts)
        or suffix.endswith("~")
    ):
        return ""
    if formats.SUFFIXES.get(suffix, formats.PLAIN) != formats.PLAIN:
        return formats.detect(source.head(), source.file)
    if suffix in _DOCUMENTS or _PAPERWORK.fullmatch(path.name):
        return ""
    try:
        head = source.head()
        found = formats.detect(head, source.file)
    except InputError:
        return ""
    plausible = (not suffix or suffix in formats.SUFFIXES) and not formats.is_prose(head)
    return found if found != formats.PLAIN or plausible else ""


def _once(found: list[Source]) -> list[Source]:
    unique: dict[tuple[object, ...], Source] = {}
    if again := [
        source.file for source in found if unique.setdefault(source.identity, source) is not source
    ]:
        _warn(f"given more than once, and read once: {', '.join(again)}")
    sizes = Counter(source.size for source in unique.values())
    contents: dict[bytes, list[str]] = {}
    for source in unique.values():
        if sizes[source.size] > 1:
            digest = hashlib.sha256()
            with source.open() as stream:
                while chunk := stream.read(1 << 16):
                    digest.update(chunk)
            contents.setdefault(digest.digest(), []).append(source.file)
    if copies := [" = ".join(files) for files in contents.values() if len(files) > 1]:
        _warn(f"these files have the same contents, and each is counted: {'; '.join(copies)}")
    return list(unique.values())


def _name(found: list[Source]) -> None:
    """Name each by its path below the folder that holds them all, with no suffix unless it needs one."""
    paths = [PurePath(os.path.abspath(source.file)) for source in found]  # noqa: PTH100  (keeps links' names)
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    top = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    names = [PurePath(*path.parts[top:]) for path in paths]
    stems = Counter(name.with_suffix("") for name in names)
    for source, name in zip(found, names, strict=True):
        source.transcript = canonical(
            (name if stems[name.with_suffix("")] > 1 else name.with_suffix("")).as_posix()
        )


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)
