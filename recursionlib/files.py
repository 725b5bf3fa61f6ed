"""Where the bundled files are, and how text is read and written."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from recursionlib.errors import InputError

StrPath = str | os.PathLike[str]


def bundled(folder: str) -> Path:
    """The project's `data` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def bundled_corpora() -> dict[str, Path]:
    """The table that each bundled corpus's name stands for."""
    return {path.stem: path for path in sorted((bundled("data") / "corpora").glob("*.tsv"))}


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252"), error.end


codecs.register_error("recursionlib.cp1252", _as_windows)


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and not min(even, odd):  # UTF-16 with no mark
        return "utf-16-be" if even else "utf-16-le"
    return "utf-8"


def decode_lines(stream: IO[bytes], file: StrPath) -> Iterator[str]:
    """The lines of UTF-8, UTF-16 or Windows-1252 text, one at a time, each line end made a newline.

    Bytes that are not UTF-8 are taken as Windows-1252, so a file pasted together from both is read too.
    """
    encoding = _encoding(stream.read(64))
    stream.seek(0)
    errors = "recursionlib.cp1252" if encoding == "utf-8" else "strict"
    with suppress(UnicodeError), io.TextIOWrapper(stream, encoding, errors) as text:
        for line in text:
            if "\0" in line:
                break
            yield line.strip("\ufeff\x1a")  # joined files have a mark inside; DOS ends a file with ^Z
        else:
            return
    raise InputError("this is not a text file; save it as UTF-8 text, or as CSV from a spreadsheet", file)


def decode(data: bytes, file: StrPath) -> str:
    """All that `decode_lines` gives."""
    return "".join(decode_lines(io.BytesIO(data), file))


def read_text(path: StrPath) -> str:
    try:
        return decode(Path(path).read_bytes(), path)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None


def write_text(path: StrPath, text: str) -> None:
    """Write UTF-8 so that the file is either whole or as it was."""
    target = Path(path)
    draft = target.parent / f".{target.name}.{os.getpid()}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", newline="\n")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", path) from None
