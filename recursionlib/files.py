"""Where the bundled files are, and how text is read and written."""

import math
import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from recursionlib.errors import InputError

StrPath = str | os.PathLike[str]
# The library's own first choice can be Windows-1252 for a short file of valid UTF-8, such as "S → n".
_PREFERENCE = {"utf_8": 0, "utf_32": 1, "utf_16": 2, "cp1252": 3, "utf_16_le": 4, "utf_16_be": 4}


def bundled(folder: str) -> Path:
    """The project's `data` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def bundled_corpora() -> dict[str, Path]:
    """The table that each bundled corpus's name stands for."""
    return {path.stem: path for path in sorted((bundled("data") / "corpora").glob("*.tsv"))}


def resolve(source: StrPath, names: Mapping[str, Path]) -> Path:
    """The file or folder that `source` stands for: one of the bundled `names`, or else a path. It may not exist."""
    if source == "":  # Path would make it the current folder
        raise InputError("a path is empty")
    if isinstance(source, str) and source in names:
        return names[source]
    if exists(source):  # even if its name begins with ~
        return Path(source)
    return Path(os.path.expanduser(source))  # noqa: PTH111  (Path raises an error for an unknown user)


def exists(path: StrPath) -> bool:
    """Unlike `Path.exists`, this takes a name of any length."""
    return os.path.exists(path)  # noqa: PTH110


def decode(data: bytes, file: StrPath) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252 as text, with each line end made a newline."""
    matches = from_bytes(
        data, cp_isolation=list(_PREFERENCE), threshold=math.inf, preemptive_behaviour=False
    )
    match = min(
        filter(_is_text, matches), key=lambda match: _PREFERENCE[match.encoding], default=None
    )
    if match is None:
        raise InputError(
            "this is not a text file; save it as UTF-8 text, or as CSV from a spreadsheet", file
        )
    # Files that were joined have a byte-order mark inside, and DOS ends a file with ^Z.
    return str(match).replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _is_text(match: CharsetMatch) -> bool:
    """Nearly any bytes can pass for UTF-16 without a mark, but then they have no space or line end."""
    return "\0" not in str(match) and (
        not match.encoding.endswith(("_le", "_be")) or bool(re.search("[ \r\n]", str(match)))
    )


def canonical(text: str) -> str:
    """The text with its accents composed and without invisible spaces, so that tags which look alike are alike."""
    return (
        text
        if text.isascii()
        else unicodedata.normalize("NFC", re.sub("[\u200b\u2060\ufeff\xad]", "", text))
    )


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
