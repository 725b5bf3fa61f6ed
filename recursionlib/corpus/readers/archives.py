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
from recursionlib.corpus.readers.compression import (
    BLOCK,
    CUT_SHORT,
    Allowance,
    Bookmark,
    Contents,
    Decompressed,
)
from recursionlib.errors import InputError

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

ZIP_SIGNATURE = b"PK\x03\x04"
_OTHER_SIGNATURES = {b"7z\xbc\xaf": "7-Zip", b"Rar!\x1a": "RAR", b"(\xb5/\xfd": "Zstandard"}
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}  # a workbook is a ZIP with one of these
_BOOKMARK_SPACING = 2**20  # bytes at least, since each bookmark takes some 50 kB


class Member(NamedTuple):
    """An entry of an archive. A folder's name ends in a slash, and only a file has an opener."""

    name: str
    size: int
    offset: int
    opener: Opener | None


def open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def is_tar(start: bytes) -> bool:
    """Whether these bytes open with a tar header, which has a checksum."""
    try:
        tarfile.TarInfo.frombuf(start[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def refuse_other_kinds(start: bytes, file: str) -> None:
    """Refuse, by its name, a kind of packing that is not read."""
    for signature, kind in _OTHER_SIGNATURES.items():
        if start.startswith(signature):
            raise InputError(f"this is packed with {kind}; unpack it, and give what it holds", file)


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
        is_folder = item.filename.endswith(("/", "\\"))  # PowerShell writes backslashes
        name = _plain_name(item.filename, is_folder)
        allowance.count(item.header_offset, item.file_size)
        member_opener = None if is_folder else partial(archive.open, item)
        members.append(Member(name, item.file_size, item.header_offset, member_opener))
    return members


def tar_members(opener: Opener, allowance: Allowance, held: ExitStack) -> list[Member]:
    """The members of a tar, which is read once from end to end to list and to check them."""
    members: dict[str, Member] = {}
    replaced = []
    with opener() as packed:
        contents = compression.decompressed(packed)
        opener_of = _way_back(opener, contents, held)
        with tarfile.TarFile(fileobj=cast(IO[bytes], contents)) as archive:
            for item in archive:
                allowance.count(item.offset, tarfile.BLOCKSIZE + item.size)
                name = _plain_name(item.name, item.isdir())
                if name in members:  # an update, which was added to the end
                    replaced.append(members[name]._replace(opener=None))
                is_file = item.isfile() and not item.issparse()
                member_opener = opener_of(item) if is_file else None
                members[name] = Member(name, item.size, item.offset, member_opener)
            _check_end(contents, archive.offset, allowance)
    return [*replaced, *members.values()]


def _plain_name(name: str, is_folder: bool) -> str:
    """A member's name with forward slashes, and with no / or ./ in front."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    if is_folder:
        parts.append("")
    return "/".join(parts)


def _check_end(contents: Contents, last_header: int, allowance: Allowance) -> None:
    """Refuse a tar unless zeros end it, since `tarfile` takes any bad header for the end."""
    if contents.tell() < last_header + tarfile.BLOCKSIZE:
        raise EOFError(CUT_SHORT)
    while padding := contents.read(BLOCK):
        if padding.count(0) < len(padding):
            raise tarfile.ReadError("a header is corrupt")
        allowance.count(last_header, contents.tell() - last_header)


def _way_back(
    opener: Opener, contents: Contents, held: ExitStack
) -> Callable[[tarfile.TarInfo], Opener]:
    """What gives a member its opener, at the moment when `contents` has come to that member."""
    if not isinstance(contents, Decompressed):
        return lambda item: partial(_open_member, opener, None, item.offset_data, item.size)
    if contents.is_gzip:
        return _Bookmarks(opener, contents).opener_of
    folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
    return partial(_repack, contents, folder / "members.gz")


class _Bookmarks:
    """Opens each member of a tar in gzip from a bookmark that was left shortly before it."""

    def __init__(self, opener: Opener, contents: Decompressed) -> None:
        self._opener = opener
        self._contents = contents
        self._latest = contents.bookmark()

    def opener_of(self, item: tarfile.TarInfo) -> Opener:
        if self._contents.tell() - self._latest.position > _BOOKMARK_SPACING:
            self._latest = self._contents.bookmark()
        return partial(_open_member, self._opener, self._latest, item.offset_data, item.size)


def _repack(contents: Decompressed, temporary: Path, item: tarfile.TarInfo) -> Opener:
    """Add the member to a temporary gzip file, since xz and bzip2 allow no bookmarks."""
    with temporary.open("ab") as repacked:
        start = Bookmark.at_header(repacked.tell())
        with gzip.GzipFile(fileobj=repacked, mode="wb", compresslevel=1) as part:
            shutil.copyfileobj(_Stretch(contents, item.size), part)
    return partial(_open_member, partial(open_file, temporary), start, 0, item.size)


@contextmanager
def _open_member(
    opener: Opener, bookmark: Bookmark | None, offset: int, size: int
) -> Iterator[IO[bytes]]:
    with opener() as packed:
        contents = Decompressed.from_bookmark(packed, bookmark) if bookmark else packed
        contents.seek(offset)
        with io.BufferedReader(_Stretch(contents, size)) as member:
            yield member


class _Stretch(io.RawIOBase):
    """The next `size` bytes of a stream, as a stream of their own."""

    def __init__(self, stream: Contents, size: int) -> None:
        self._stream = stream
        self._left = size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = min(len(buffer), self._left)
        data = self._stream.read(size)
        if len(data) < size:
            raise EOFError(CUT_SHORT)
        buffer[:size] = data
        self._left -= size
        return size
