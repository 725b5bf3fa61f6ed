"""The members of a ZIP or a tar archive, each of which can be opened in any order."""

import codecs
import gzip
import io
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from recursionlib.corpus.readers import compression
from recursionlib.corpus.readers.chat import ADVICE
from recursionlib.corpus.readers.compression import BLOCK, Allowance, Bookmark, GzipReader
from recursionlib.errors import InputError

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

ZIP_SIGNATURE = b"PK\x03\x04"
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}  # a workbook is a ZIP with one of these
_BOOKMARK_SPACING = 2**20  # bytes at least, since each bookmark takes some 50 kB


class Member(NamedTuple):
    """An entry of an archive. A folder's name ends in a slash, and only a file has an opener."""

    name: str
    size: int
    offset: int
    opener: Opener | None


def is_tar(start: bytes) -> bool:
    """Whether these bytes open with a tar header, which has a checksum."""
    try:
        tarfile.TarInfo.frombuf(start[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def zip_members(opener: Opener, file: str, allowance: Allowance, held: ExitStack) -> list[Member]:
    """The members of a ZIP, which stays open as long as `held` does."""
    stream = held.enter_context(opener())
    start = compression.signature(stream)
    try:
        archive = held.enter_context(zipfile.ZipFile(stream))
    except zipfile.BadZipFile as error:
        cause = f"cannot be unzipped ({error})"
        if start.lstrip(codecs.BOM_UTF8 + b" \t\r\n").startswith(b"<"):
            cause = "this is a web page, perhaps a sign-in page, not a ZIP"
        raise InputError(f"{cause}; {ADVICE}", file) from None
    if _OFFICE_MEMBERS.intersection(archive.namelist()):
        raise InputError("this is a workbook or a document; save it as CSV or as text", file)
    members = []
    for item in archive.infolist():
        name = _plain_name(item.filename, item.is_dir())
        allowance.count(f"{file}/{name}", item.file_size)
        member_opener = None if item.is_dir() else partial(archive.open, item)
        members.append(Member(name, item.file_size, item.header_offset, member_opener))
    return members


def tar_members(opener: Opener, file: str, allowance: Allowance, held: ExitStack) -> list[Member]:
    """The members of a tar, which is read once from end to end to list and to check them."""
    members: dict[str, Member] = {}
    replaced = []
    with opener() as packed, compression.decompressed(packed) as contents:
        tar: _PlainTar | _GzipTar | _RepackedTar
        if contents is packed:
            tar = _PlainTar(opener, contents)
        elif isinstance(contents, gzip.GzipFile):
            tar = _GzipTar(opener, packed)
        else:
            tar = _RepackedTar(contents, held)
        with tarfile.TarFile(fileobj=cast(IO[bytes], tar.contents)) as archive:
            for item in archive:
                name = _plain_name(item.name, item.isdir())
                allowance.count(f"{file}/{name}", item.size)
                if name in members:  # an update, which was added to the end
                    replaced.append(members[name]._replace(opener=None))
                is_file = item.isfile() and not item.issparse()
                member_opener = tar.opener_of(item) if is_file else None
                members[name] = Member(name, item.size, item.offset, member_opener)
            _check_end(tar.contents, archive.offset, file, allowance)
    return [*replaced, *members.values()]


def _plain_name(name: str, is_folder: bool) -> str:
    """A member's name with forward slashes, and with no / or ./ in front."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if is_folder:
        parts.append("")
    return "/".join(parts)


def _check_end(
    contents: IO[bytes] | GzipReader, last_header: int, file: str, allowance: Allowance
) -> None:
    """Refuse a tar unless zeros end it, since `tarfile` takes any bad header for the end."""
    if contents.tell() < last_header + tarfile.BLOCKSIZE:
        raise EOFError("it is cut short")
    while padding := contents.read(BLOCK):
        if padding.count(0) < len(padding):
            raise tarfile.ReadError("a header is corrupt")
        allowance.count(file, contents.tell() - last_header)


class _PlainTar:
    """A tar that is not compressed, so that a member is simply sought."""

    def __init__(self, opener: Opener, contents: IO[bytes]) -> None:
        self._opener = opener
        self.contents = contents

    def opener_of(self, item: tarfile.TarInfo) -> Opener:
        return partial(_open_member, self._opener, None, item.offset_data, item.size)


class _GzipTar:
    """A tar in gzip. A member is read from a bookmark that was left shortly before it."""

    def __init__(self, opener: Opener, packed: IO[bytes]) -> None:
        self._opener = opener
        self._bookmark = Bookmark.at_header(0)
        self.contents = GzipReader(packed, self._bookmark)

    def opener_of(self, item: tarfile.TarInfo) -> Opener:
        if self.contents.tell() - self._bookmark.position > _BOOKMARK_SPACING:
            self._bookmark = self.contents.bookmark()
        return partial(_open_member, self._opener, self._bookmark, item.offset_data, item.size)


class _RepackedTar:
    """A tar in xz or bzip2. These allow no bookmarks, so members go to a temporary gzip file."""

    def __init__(self, contents: IO[bytes], held: ExitStack) -> None:
        self.contents = contents
        self._path = Path(held.enter_context(tempfile.TemporaryDirectory())) / "members.gz"

    def opener_of(self, item: tarfile.TarInfo) -> Opener:
        with self._path.open("ab") as repacked:
            start = repacked.tell()
            with gzip.GzipFile(fileobj=repacked, mode="wb", compresslevel=1) as part:
                shutil.copyfileobj(_Stretch(self.contents, item.size), part)
        opener = partial(self._path.open, "rb")
        return partial(_open_member, opener, Bookmark.at_header(start), 0, item.size)


@contextmanager
def _open_member(
    opener: Opener, bookmark: Bookmark | None, offset: int, size: int
) -> Iterator[IO[bytes]]:
    with opener() as packed:
        contents = GzipReader(packed, bookmark) if bookmark else packed
        contents.seek(offset)
        with io.BufferedReader(_Stretch(contents, size)) as member:
            yield member


class _Stretch(io.RawIOBase):
    """The next `size` bytes of a stream, as a stream of their own."""

    def __init__(self, stream: IO[bytes] | GzipReader, size: int) -> None:
        self._stream = stream
        self._left = size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), self._left)
        data = self._stream.read(size)
        if len(data) < size:
            raise EOFError("it is cut short")
        buffer[:size] = data
        self._left -= size
        return size
