"""Everything that lies in a file, a folder or an archive, and how its lines are read."""

import io
import re
import tarfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import IO

from recursionlib.corpus import paths
from recursionlib.corpus.readers import archives, compression
from recursionlib.corpus.readers.compression import (
    BLOCK,
    Allowance,
    Contents,
    Decompressed,
    errors_named,
)
from recursionlib.corpus.readers.tagged import LINES_SURVEYED
from recursionlib.errors import InputError
from recursionlib.files import decode_lines

# What an operating system leaves in folders and archives.
_LITTER = re.compile(
    r"__MACOSX|\._.*|\.DS_Store|Icon\r|Thumbs\.db|desktop\.ini|\$RECYCLE\.BIN|.*:Zone\.Identifier",
    re.IGNORECASE,
)
NOT_TO_RELEASE = "not-to-release"  # where a UD treebank keeps drafts and copies of its trees
_READ_UNMEASURED = 2**24  # bytes of a compressed file, after which its size is found out


@dataclass
class Source:
    """A file, which may be compressed, on its own or in an archive.

    With no opener, it stands for a folder, a link or something else that is not read.
    """

    file: str  # its name in an error
    place: str  # its path below the one that was given, ending in a slash for a folder
    identity: tuple[object, ...]  # shared by the links to one file
    opener: archives.Opener | None = None
    size: int = 0  # as it is stored in its folder, or declared in its archive
    allowance: Allowance | None = None  # its archive's
    offset: int = 0  # in its archive
    error: InputError | None = None  # why it could not be listed
    format: str = ""
    transcript: str = ""  # its name in a corpus

    @property
    def inner_name(self) -> PurePath:
        """Its path without a suffix of compression: pond.conllu for pond.conllu.gz."""
        return paths.without_packing(PurePath(self.file))

    def lines(self) -> list[str]:
        """The file's lines, in canonical form and without their line ends."""
        return list(self.stream())

    def stream(self) -> Iterator[str]:
        """The same lines, of which only a block is in memory at a time."""
        return chain.from_iterable(decode_lines(self.blocks(), self.file))

    def head(self) -> list[str]:
        """The first lines that are not blank, with no warning, as the file may go unread."""
        lines = chain.from_iterable(decode_lines(self.blocks(), self.file, warn=False))
        filled = (line for line in lines if line.strip())
        return list(islice(filled, LINES_SURVEYED))

    def blocks(self) -> Iterator[bytes]:
        """The file's unpacked bytes, a block at a time."""
        if self.allowance:
            self._check_size(self.size)
        with self.open() as contents:
            is_size_known = not isinstance(contents, Decompressed)
            while block := contents.read(BLOCK):
                if not is_size_known:
                    self._check_size(contents.tell())
                    if contents.tell() > _READ_UNMEASURED:
                        self._measure()
                        is_size_known = True
                yield block

    @contextmanager
    def open(self) -> Iterator[Contents]:
        """The file's unpacked bytes, with no limit on them."""
        assert self.opener
        with errors_named(self.file), self.opener() as stored:
            yield compression.decompressed(stored)

    def _measure(self) -> None:
        """Unpack it and keep nothing, so that a refusal comes before the reader fills memory."""
        with self.open() as contents:
            while contents.read(BLOCK):
                self._check_size(contents.tell())

    def _check_size(self, size: int) -> None:
        compression.check_file_size(size, self.file)
        if self.allowance:
            self.allowance.count(self.offset, size)


def listed(path: Path, held: ExitStack) -> list[Source] | Source:
    """What a folder or an archive holds, or else the one file. `held` keeps archives open."""
    if path.is_dir():
        return list(_walk(path, "", set(), held))
    source = _file(path, path.name)
    with source.open() as contents:
        start = contents.read(tarfile.BLOCKSIZE)
    is_meant_as_zip = path.suffix.lower() == ".zip" and not isinstance(contents, Decompressed)
    if archives.is_tar(start):
        return _members(source, "", held, is_zip=False)
    if start.startswith(archives.ZIP_SIGNATURE) or is_meant_as_zip:
        return _members(source, "", held, is_zip=True)
    archives.refuse_other_kinds(start, source.file)
    return source


def is_shut(place: str) -> bool:
    """Whether a file or folder is passed over unopened, as hidden, a backup or not for release."""
    parts = place.split("/")
    is_hidden = any(part.startswith((".", "~$")) for part in parts)
    is_backup = place.lower().endswith(("~", ".bak"))
    return is_hidden or is_backup or NOT_TO_RELEASE in parts


def _file(path: Path, place: str) -> Source:
    with errors_named(str(path)):
        status = path.stat()
        if path.is_file():
            inode = status.st_ino or path.resolve()  # some file systems give none
            identity = (status.st_dev, inode)
            opener = partial(archives.open_file, path)
            return Source(str(path), place, identity, opener, status.st_size)
        data = path.read_bytes()  # a pipe can be read only once
    return Source(str(path), place, (path,), partial(_open_bytes, data), len(data))


def _open_bytes(data: bytes) -> IO[bytes]:
    return io.BufferedReader(io.BytesIO(data))


def _walk(folder: Path, place: str, seen: set[Path], held: ExitStack) -> Iterator[Source]:
    """The folder and all below it, in order. `seen` has the folders that were entered already."""
    seen.add(folder.resolve())
    itself = Source(str(folder), place, (folder,))
    try:
        with errors_named(str(folder)):
            entries = sorted(folder.iterdir())
            files = {entry for entry in entries if entry.is_file()}
    except InputError as error:
        itself.error = error
        entries = []
    yield itself
    for entry in entries:
        below = place + entry.name
        if _LITTER.fullmatch(entry.name):
            continue
        if entry in files:
            yield from _file_or_members(_file(entry, below), held)
        elif entry.is_dir() and not is_shut(f"{below}/") and entry.resolve() not in seen:
            yield from _walk(entry, f"{below}/", seen, held)
        else:  # a hidden folder, a loop or a broken link
            yield Source(str(entry), below, (entry,))


def _file_or_members(source: Source, held: ExitStack) -> list[Source]:
    """A file in a folder, or its members if it is a tar."""
    if is_shut(source.place):
        return [source]
    is_tar = source.file.lower().endswith(paths.TAR_SUFFIXES)
    try:
        with source.open() as contents:
            is_tar = archives.is_tar(contents.read(tarfile.BLOCKSIZE))
        if is_tar:
            return _members(source, f"{source.place}/", held, is_zip=False)
    except InputError as error:
        if is_tar:  # any other file's error comes again, if it is read
            source.error = error
    return [source]


def _members(archive: Source, place: str, held: ExitStack, is_zip: bool) -> list[Source]:
    """What an archive holds, in order of name. Their places begin with `place`."""
    assert archive.opener
    allowance = Allowance(archive.file)
    with errors_named(archive.file):
        if is_zip:
            members = archives.zip_members(archive.opener, archive.file, allowance, held)
        else:
            members = archives.tar_members(archive.opener, allowance, held)
    return [
        Source(
            file=f"{archive.file}/{member.name}",
            place=place + member.name,
            identity=(*archive.identity, member.offset),
            opener=member.opener,
            size=member.size,
            allowance=allowance,
            offset=member.offset,
        )
        for member in sorted(members, key=lambda member: member.name)
        if not any(map(_LITTER.fullmatch, member.name.split("/")))
    ]
