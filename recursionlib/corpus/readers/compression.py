"""Reading gzip, xz and bzip2, and the limits on how much is unpacked."""

import bz2
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, NamedTuple, cast

from recursionlib.errors import InputError, LimitError

GB = 10**9
MOST_IN_FILE = 1 * GB
MOST_IN_ARCHIVE = 8 * GB  # Universal Dependencies takes between 3 and 4
BLOCK = 2**16  # bytes that are unpacked at a time
CUT_SHORT = "it is cut short"

_NEW_GZIP = partial(zlib.decompressobj, 16 + zlib.MAX_WBITS)  # 16 asks for gzip's header
# The bytes that open each kind of compressed file, and what makes a decompressor for it.
_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    rb"\x1f\x8b": _NEW_GZIP,
    rb"\xfd7zXZ\x00": lzma.LZMADecompressor,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.BZ2Decompressor,
}
_SIGNATURE_LENGTH = 10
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
        if isinstance(error, OSError) and error.strerror:  # bzip2's have none
            raise InputError(f"cannot be read ({error.strerror})", file) from None
        cause = f"cannot be unpacked ({error}); download or copy it again"
        raise UnpackingError(cause, file) from None


class Allowance:
    """How much an archive has been found to unpack to, with its compressed members unpacked too."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._sizes: dict[int, int] = {}  # by each member's offset
        self._total = 0

    def count(self, offset: int, size: int) -> None:
        """Note that a member has at least this size, and refuse an archive that is too large."""
        known = self._sizes.get(offset, 0)
        if size > known:
            self._sizes[offset] = size
            self._total += size - known
        if self._total > MOST_IN_ARCHIVE:
            raise LimitError(
                f"this unpacks to more than {MOST_IN_ARCHIVE / GB:g} GB, the limit for an archive; "
                "unpack it yourself, and give the folder",
                self._file,
            )


def check_file_size(size: int, file: str) -> None:
    """Refuse a compressed file, or a member of an archive, that unpacks to too many bytes."""
    if size > MOST_IN_FILE:
        raise LimitError(
            f"this unpacks to more than {MOST_IN_FILE / GB:g} GB, the limit for one file; "
            "unpack it yourself, and give the unpacked file",
            file,
        )


def signature(stream: IO[bytes]) -> bytes:
    """The first bytes of a buffered stream, which are still there to be read."""
    return cast(io.BufferedReader, stream).peek(_SIGNATURE_LENGTH)


class Bookmark(NamedTuple):
    """A place in a gzip file from which reading can go on."""

    packed_position: int
    position: int
    decompressor: Any  # zlib's, which has the last 32 kB of the contents

    @classmethod
    def at_header(cls, packed_position: int) -> "Bookmark":
        return cls(packed_position, 0, _NEW_GZIP())


class Decompressed:
    """The contents of a compressed stream, which are read forwards only.

    The standard library's readers would not do. To go back, gzip's starts again from the top,
    and those for xz and bzip2 drop a corrupt later part of a file in silence.
    """

    def __init__(self, packed: IO[bytes], new_decompressor: Callable[[], Any]) -> None:
        self._packed = packed
        self._new_decompressor = new_decompressor
        self._decompressor = new_decompressor()
        self._position = 0
        self.is_gzip = new_decompressor is _NEW_GZIP

    @classmethod
    def from_bookmark(cls, packed: IO[bytes], bookmark: Bookmark) -> "Decompressed":
        packed.seek(bookmark.packed_position)
        contents = cls(packed, _NEW_GZIP)
        contents._position = bookmark.position
        contents._decompressor = bookmark.decompressor.copy()
        return contents

    def bookmark(self) -> Bookmark:
        """The present place. Only gzip's decompressor can be copied for this."""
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
            is_starved = False
            if self._decompressor.eof:
                packed = self._next_part()
                if not packed:
                    break
                self._decompressor = self._new_decompressor()
            elif self.is_gzip and self._decompressor.unconsumed_tail:
                packed = self._decompressor.unconsumed_tail
            elif self.is_gzip or self._decompressor.needs_input:
                packed = self._packed.read(_PACKED_BLOCK)
                is_starved = not packed
            else:
                packed = b""  # the decompressor has kept what it could not use
            piece = self._decompressor.decompress(packed, end - self._position)
            if is_starved and not piece and not self._decompressor.eof:
                raise EOFError(CUT_SHORT)
            self._position += len(piece)
            pieces.append(piece)
        return b"".join(pieces)

    def _next_part(self) -> bytes:
        """The start of the next part, as in files that were joined. Zeros may lie in between."""
        packed: bytes = self._decompressor.unused_data or self._packed.read(_PACKED_BLOCK)
        while packed and not packed.lstrip(b"\0"):
            packed = self._packed.read(_PACKED_BLOCK)
        return packed.lstrip(b"\0")


Contents = IO[bytes] | Decompressed


def decompressed(stream: IO[bytes]) -> Contents:
    """The stream's contents, if its first bytes show it to be compressed, or else the stream."""
    start = signature(stream)
    for opening, new_decompressor in _DECOMPRESSORS.items():
        if re.match(opening, start):
            return Decompressed(stream, new_decompressor)
    return stream
