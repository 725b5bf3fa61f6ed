"""Where the bundled files are, and how text is read and written."""

import codecs
import hashlib
import io
import os
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

from recursionlib.plumbing.errors import InputError, InputWarning

StrPath = str | os.PathLike[str]
NOT_TEXT = (
    "this is not a text file, or is in an encoding that is not read, such as Shift-JIS, GBK or "
    "UTF-16 with no byte-order mark; save it as UTF-8 text, or as CSV from a spreadsheet"
)
_MIXED = (
    "this line is not UTF-8, though other text in the file is. If files were joined, save each as "
    "UTF-8 first; if it is all in another encoding, such as Shift-JIS or GBK, save it as UTF-8"
)
_UTF_8 = "utf-8"
_WINDOWS = "windows-1252"
_ANY_BYTES = "iso-8859-1"  # it never fails, which keeps UnicodeDammit from guessing
BLOCK = 2**16  # bytes that are read at a time
_DOS_END_OF_FILE = "\x1a"
_INVISIBLE = ("\N{ZERO WIDTH SPACE}", "\N{WORD JOINER}", "\N{SOFT HYPHEN}", "\N{BYTE ORDER MARK}")


def warn(message: str) -> None:
    """Say that a file was read, but perhaps not as its author meant."""
    warnings.warn(message, InputWarning, stacklevel=3)


def bundled(folder: str) -> Path:
    """The project's `data` or `notebooks`: in the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    if (package / folder).is_dir():
        return package / folder
    return package.parent / folder


NOTEBOOKS = bundled("notebooks")


def bundled_corpora() -> dict[str, Path]:
    """The table that each bundled corpus's name stands for."""
    return {path.stem: path for path in sorted((bundled("data") / "corpora").glob("*.tsv"))}


def resolve(source: StrPath, names: Mapping[str, Path]) -> Path:
    """What `source` stands for: one of the bundled `names`, or else a path, which may not exist."""
    if source == "":  # Path would make it the current folder
        raise InputError("a path is empty")
    if isinstance(source, str) and source in names:
        return names[source]
    # Path.expanduser would raise an error for an unknown user.
    return Path(os.path.expanduser(source))  # noqa: PTH111


def exists(path: StrPath) -> bool:
    """Unlike `Path.exists`, this takes a name of any length."""
    return os.path.exists(path)  # noqa: PTH110


def fingerprint(values: object, files: Iterable[Path] = ()) -> str:
    """A short hash of plain values, and of the names and contents of files."""
    digest = hashlib.sha256(ascii(values).encode())
    for file in files:
        digest.update(os.fsencode(file.name) + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:24]


def preview(start: bytes) -> str:
    """The text of a file's first bytes, with no check and no warning, as it may go unread."""
    try:
        text = codecs.getincrementaldecoder(_UTF_8)().decode(start)  # the last letter may be cut
    except UnicodeDecodeError:
        text, _ = _text_and_encoding(start)
    return canonical(_with_newlines(text))


def decode(stream: IO[bytes], file: StrPath) -> Iterator[str]:
    """The canonical text of UTF-8, Windows-1252 or marked UTF-16, in blocks of whole lines.

    UTF-8 is read a block at a time. From the first byte that is not UTF-8, the rest is one block.
    """
    line = 1
    is_ascii_so_far = True
    while block := stream.read(BLOCK) + stream.readline():
        try:
            text = block.decode(_UTF_8)
        except UnicodeDecodeError as error:
            first_fault = line + block.count(b"\n", 0, error.start)
            if not is_ascii_so_far:
                raise InputError(_MIXED, file, first_fault) from None
            text = _decode_other(block + stream.read(), file, first_fault)
        text = _with_newlines(text)
        if "\0" in text:
            raise InputError(NOT_TEXT, file, line + text.count("\n", 0, text.index("\0")))
        is_ascii_so_far &= text.isascii()
        line += text.count("\n")
        yield canonical(text).rstrip(_DOS_END_OF_FILE)


def _decode_other(data: bytes, file: StrPath, line: int) -> str:
    """Text that is not UTF-8. Nearly any old encoding passes for Windows-1252, so that is said."""
    text, encoding = _text_and_encoding(data)
    if encoding in (_WINDOWS, _ANY_BYTES) and not data.decode(_UTF_8, "ignore").isascii():
        raise InputError(_MIXED, file, line)
    if encoding == _ANY_BYTES or "\0" in text:
        raise InputError(NOT_TEXT, file, line)
    if encoding == _WINDOWS:
        warn(
            f"{file}: this is not UTF-8, so it is read as Windows-1252; "
            "if that garbles a letter, save it as UTF-8"
        )
    return text


def _text_and_encoding(data: bytes) -> tuple[str, str | None]:
    from bs4 import UnicodeDammit  # only here, since importing it takes longer than most reading

    found = UnicodeDammit(data, user_encodings=[_UTF_8, _WINDOWS, _ANY_BYTES])
    return found.unicode_markup or "", found.original_encoding


def _with_newlines(text: str) -> str:
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def canonical(text: str) -> str:
    """The text with accents composed and no invisible spaces, so tags that look alike are alike."""
    if text.isascii():
        return text
    for character in _INVISIBLE:
        text = text.replace(character, "")
    return unicodedata.normalize("NFC", text)


def read_text(path: StrPath) -> str:
    """The file's canonical text, in any encoding that is read, or an error that names the file."""
    try:
        with resolve(path, {}).open("rb") as stream:
            text = "".join(decode(stream, path))
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None
    if text.startswith(r"{\rtf"):  # what TextEdit and WordPad save unless told otherwise
        raise InputError("this is RTF; save it as plain text", path)
    return text


def write_text(path: StrPath, text: str) -> None:
    """Write UTF-8 so that the file is either whole or as it was."""
    try:
        write_atomically({resolve(path, {}): text.encode("utf-8")})
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", path) from None


def write_atomically(contents: Mapping[Path, bytes]) -> None:
    """Write a draft beside each file, and only then rename the drafts into place.

    So a full disk stops the work before any file is replaced.
    """
    drafts: dict[Path, Path] = {}
    try:
        for target, content in contents.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.parent / f".{target.name}.{os.getpid()}.part"
            drafts[target].write_bytes(content)
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
