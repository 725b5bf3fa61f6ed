"""Reading gzip, xz and bzip2, and the limits on how much is unpacked."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple, cast

from recursionlib.errors import InputError, LimitError

GB = 10**9
MOST_IN_FILE = 1 * GB
MOST_IN_ARCHIVE = 8 * GB  # Universal Dependencies takes between 3 and 4
BLOCK = 2**16  # bytes that are unpacked at a time

GZIP = re.compile(rb"\x1f\x8b")
_XZ = re.compile(rb"\xfd7zXZ\x00")
_BZIP2 = re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)")  # then a block, or the end
_SIGNATURE_LENGTH = 10
_WITH_GZIP_HEADER = 16 + zlib.MAX_WBITS
_PACKED_BLOCK = 2**13
# zipfile raises a RuntimeError for a password, or for a method that it lacks.
_DAMAGE = (EOFError, RuntimeError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


class UnpackingError(InputError):
    """A compressed file or an archive that is cut short or corrupt."""


@contextmanager
def errors_named(file: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading or unpacking into an error that names the file."""
    try:
        yield
    except (OSError, *_DAMAGE) as error:
        if isinstance(error, OSError) and error.strerror:  # gzip's and bzip2's have none
            raise InputError(f"cannot be read ({error.strerror})", file) from None
        cause = f"cannot be unpacked ({error}); download or copy it again"
        raise UnpackingError(cause, file) from None


class Allowance:
    """How much an archive, or a compressed file on its own, has been found to unpack to."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._sizes: dict[str, int] = {}
        self._total = 0

    def count(self, member: str, size: int) -> None:
        """Note that a member has at least this size, and refuse an archive that is too large."""
        growth = max(0, size - self._sizes.get(member, 0))
        self._sizes[member] = self._sizes.get(member, 0) + growth
        self._total += growth
        if self._total > MOST_IN_ARCHIVE:
            raise LimitError(
                f"this unpacks to more than {MOST_IN_ARCHIVE / GB:g} GB, the limit for an archive; "
                "unpack it yourself, and give the folder",
                self._file,
            )

    def count_read(self, member: str, size: int) -> None:
        """Count a file that is to be read, and so must keep within a limit of its own."""
        self.count(member, size)
        if size > MOST_IN_FILE:
            raise LimitError(
                f"this unpacks to more than {MOST_IN_FILE / GB:g} GB, the limit for one file; "
                "unpack it yourself, and give the unpacked file",
                member,
            )


def signature(stream: IO[bytes]) -> bytes:
    """The first bytes of a buffered stream, which are still there to be read."""
    return cast(io.BufferedReader, stream).peek(_SIGNATURE_LENGTH)


def decompressed(stream: IO[bytes]) -> IO[bytes]:
    """The stream's contents, if its first bytes show it to be compressed, or else the stream."""
    start = signature(stream)
    if GZIP.match(start):
        return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    if _XZ.match(start):
        return lzma.LZMAFile(stream)
    if _BZIP2.match(start):
        return bz2.BZ2File(stream)
    return stream


class Bookmark(NamedTuple):
    """A place in a gzip file from which reading can go on."""

    packed_position: int
    position: int
    decompressor: Any  # zlib's, which has the last 32 kB of the contents

    @classmethod
    def at_header(cls, packed_position: int) -> "Bookmark":
        return cls(packed_position, 0, zlib.decompressobj(_WITH_GZIP_HEADER))


class GzipReader:
    """Reads gzip forwards from a bookmark. To go back, `gzip` would start again from the top."""

    def __init__(self, packed: IO[bytes], start: Bookmark) -> None:
        packed.seek(start.packed_position)
        self._packed = packed
        self._position = start.position
        self._decompressor = start.decompressor.copy()

    def bookmark(self) -> Bookmark:
        return Bookmark(self._packed.tell(), self._position, self._decompressor.copy())

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        """Skip forwards to a position in the contents, or to their end."""
        while self._position < position:
            if not self.read(min(BLOCK, position - self._position)):
                return

    def read(self, size: int) -> bytes:
        pieces = []
        end = self._position + size
        while self._position < end:
            if self._decompressor.eof and not self._start_next_part():
                break
            packed = self._packed.read(_PACKED_BLOCK)
            piece = self._decompressor.decompress(packed, end - self._position)
            if not packed and not piece and not self._decompressor.eof:
                raise EOFError("it is cut short")
            unused = self._decompressor.unused_data or self._decompressor.unconsumed_tail
            self._packed.seek(-len(unused), io.SEEK_CUR)
            self._position += len(piece)
            pieces.append(piece)
        return b"".join(pieces)

    def _start_next_part(self) -> bool:
        """Go on to the next gzip header, if there is one. Zeros may pad the parts of a file."""
        while packed := self._packed.read(_PACKED_BLOCK):
            if next_part := packed.lstrip(b"\0"):
                self._packed.seek(-len(next_part), io.SEEK_CUR)
                self._decompressor = zlib.decompressobj(_WITH_GZIP_HEADER)
                return True
        return False
