"""Compressed files, and the members of a ZIP or a tar, whose names never become paths."""

import bz2
import errno
import gzip
import io
import lzma
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, Any

from recursionlib.plumbing.errors import InputError, LimitError
from recursionlib.plumbing.files import BLOCK

MOST_IN_FILE = 10**9  # bytes, once unpacked
MOST_IN_ARCHIVE = 8 * 10**9  # Universal Dependencies takes between 3 and 4 GB

Opener = Callable[[], Any]  # gives a binary stream of a file or a member, as it is stored
Members = dict[str, tuple[int, Opener]]  # with each one's size

_BY_SIGNATURE: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
}
_ZIP = b"PK\x03\x04"
_NOT_READ = (b"7z\xbc\xaf", b"Rar!\x1a", b"(\xb5/\xfd")
# zipfile raises a RuntimeError for a password, or for a method that it lacks.
_DAMAGE = (EOFError, RuntimeError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


class _Stored(io.BufferedReader):
    """A file's bytes as they are stored, and whether they have been read to the end."""

    is_spent = False

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        self.is_spent = not data
        return data

    def contents(self) -> IO[bytes]:
        for signature, decompress in _BY_SIGNATURE.items():
            if re.match(signature, self.peek()):
                return decompress(self)  # type: ignore[no-any-return]
        return self


@contextmanager
def errors_named(file: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading or unpacking into an error that names the file."""
    try:
        yield
    except (OSError, *_DAMAGE) as error:
        cause = f"cannot be unpacked ({error}); download it again, or unpack it yourself"
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            cause = f"cannot be unpacked, as {tempfile.gettempdir()} is full; set TMPDIR elsewhere"
        elif isinstance(error, OSError) and error.strerror:  # gzip's and bzip2's have none
            cause = f"cannot be read ({error.strerror})"
        raise InputError(cause, file) from None


def check_size(size: int, limit: int, file: str) -> None:
    if size > limit:
        cause = f"this unpacks to more than {limit / 10**9:g} GB, which is the limit"
        raise LimitError(f"{cause}; unpack it yourself, and give what it holds", file)


def start_of(opener: Opener, file: str) -> bytes:
    """The first block of a file's contents, which shows what kind of file it is."""
    with errors_named(file), _Stored(opener()) as stored, stored.contents() as contents:
        return contents.read(BLOCK)


@contextmanager
def unpacked(opener: Opener, file: str, limit: int) -> Iterator[IO[bytes]]:
    """The file itself, or if it is compressed, a temporary copy of its contents.

    So damage or too great a size is found before anything is parsed. The copy has no name, and
    vanishes even if the process is killed.
    """
    with errors_named(file), _Stored(opener()) as stored, stored.contents() as contents:
        if contents is stored:
            yield stored
            return
        with tempfile.TemporaryFile() as copy:
            while block := contents.read(BLOCK):
                copy.write(block)
                check_size(copy.tell(), limit, file)
            if not stored.is_spent:  # lzma and bz2 stop in silence at a joined file's corrupt part
                raise EOFError("a later part is corrupt")
            copy.seek(0)
            yield copy


def is_archive(start: bytes, file: str) -> bool:
    """Whether these bytes open a ZIP or a tar. Other kinds of packing are refused."""
    if start.startswith(_NOT_READ):
        raise InputError("this is packed with 7-Zip, RAR or Zstandard; unpack it yourself", file)
    with suppress(tarfile.HeaderError):
        return bool(tarfile.TarInfo.frombuf(start[: tarfile.BLOCKSIZE], "utf-8", "replace"))
    return start.startswith(_ZIP)


def members(opener: Opener, file: str, held: ExitStack) -> Members:
    """The files in an archive, by name. They can be read for as long as `held` lasts."""
    is_zip = start_of(opener, file).startswith(_ZIP)
    contents = held.enter_context(unpacked(opener, file, MOST_IN_ARCHIVE))
    with errors_named(file):
        found = _in_zip(contents, file) if is_zip else _in_tar(contents)
    total = 0
    for size, member in found.values():
        total += max(size, _decompressed_size(member))
        check_size(total, MOST_IN_ARCHIVE, file)
    return found


def _in_zip(contents: IO[bytes], file: str) -> Members:
    archive = zipfile.ZipFile(contents)
    if {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):
        raise InputError("this is a workbook or a document; save it as CSV or as text", file)
    return {
        _plain_name(item.filename): (item.file_size, partial(archive.open, item))
        for item in archive.infolist()
        if not item.filename.endswith(("/", "\\"))  # a folder; PowerShell writes backslashes
    }


def _in_tar(contents: IO[bytes]) -> Members:
    archive = tarfile.TarFile(fileobj=contents)
    found: Members = {}  # an update is added to the end of a tar, and replaces its namesake
    for item in archive:
        opener = partial(archive.extractfile, item) if item.isfile() else io.BytesIO  # a link
        if not item.isdir():
            found[_plain_name(item.name)] = item.size, opener

    # tarfile takes any cut or corrupt header for the end, where there should be only zeros.
    contents.seek(archive.offset)
    is_closed = contents.read(tarfile.BLOCKSIZE) == bytes(tarfile.BLOCKSIZE)
    rest = iter(partial(contents.read, BLOCK), b"")
    if not is_closed or any(block.strip(b"\0") for block in rest):
        raise tarfile.ReadError("it is cut short, or a header is corrupt")
    return found


def _plain_name(name: str) -> str:
    """A member's name with forward slashes, and with no / or ./ in front."""
    return "/".join(part for part in re.split(r"[/\\]", name) if part not in ("", "."))


def _decompressed_size(member: Opener) -> int:
    """The size of a member that is compressed in its turn, as far as the limit for one file."""
    size = 0
    # Its damage is reported when it is read, and so costs no other treebank.
    with suppress(OSError, *_DAMAGE), _Stored(member()) as stored, stored.contents() as inner:
        while inner is not stored and size <= MOST_IN_FILE and (block := inner.read(BLOCK)):
            size += len(block)
    return size
