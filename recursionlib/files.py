"""Where the bundled files are, and how text is read and written."""

import codecs
import os
from pathlib import Path

from recursionlib.errors import InputError

StrPath = str | os.PathLike[str]


def bundled(folder: str) -> Path:
    """The project's `data` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def decode(data: bytes, file: StrPath) -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, with its line ends made uniform."""
    marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if marked else ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("this is not a text file; save it as UTF-8", file)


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
