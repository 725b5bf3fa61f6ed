"""Writing results so that no input is lost, any name can be encoded, and no file is half done."""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from recursionlib.lookup import BASE, BUNDLED
from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.files import StrPath, bundled_corpora, resolve, write_atomically
from recursionlib.plumbing.prose import counted, first_few

if TYPE_CHECKING:
    import pandas as pd

    from recursionlib.corpus import Corpus

# The options of load_corpus.
READING = ("speakers", "ages", "exclude", "tags", "on_error", "column", "max_length")
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet runs a cell that opens with one
_RECORD = "<!-- The settings of each "


class _Identity(NamedTuple):
    """What all the names of one file share, links among them."""

    device: int
    inode: int


def located(source: StrPath) -> Path:
    """The file or folder that a corpus's or grammar's name stands for."""
    grammars = dict.fromkeys(BUNDLED, BASE)
    return resolve(source, bundled_corpora() | grammars)


def check_targets(targets: Iterable[StrPath], inputs: Iterable[object]) -> None:
    """Refuse to write over an input, by any of its names, or into a folder that is read."""
    read: dict[_Identity, Path] = {}
    for given in inputs:
        if isinstance(given, str | os.PathLike):
            _add_with_contents(located(given), read)
    for target in map(Path, targets):
        if _identity(target) in read and not target.is_dir():
            cause = "this input would be overwritten; choose another name for the output"
            raise InputError(cause, target)
        if target.exists() and not target.is_file():
            raise InputError("is a folder or a device; name a file for the output", target)
        real_target = Path(os.path.realpath(target.parent), target.name)
        for folder in real_target.parents:
            identity = _identity(folder)
            if identity in read and read[identity].is_dir():
                cause = f"is inside the input {read[identity]}, where it would be read as data"
                raise InputError(f"{cause}; write it elsewhere", target)


def _identity(path: Path) -> _Identity | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return _Identity(status.st_dev, status.st_ino)


def _add_with_contents(path: Path, found: dict[_Identity, Path]) -> None:
    """Add the path to `found`, with all that is under it, through links too."""
    identity = _identity(path)
    if identity is None or identity in found:
        return
    found[identity] = path
    if path.is_dir() and os.access(path, os.R_OK):
        for entry in path.iterdir():
            _add_with_contents(entry, found)


def escaped(name: str) -> str:
    """A name from the file system, with any bytes that are not UTF-8 spelled out."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def legible(corpus: Corpus) -> Corpus:
    """The corpus, with its own name and its transcripts' `escaped`."""
    rows = tuple(row._replace(transcript=escaped(row.transcript)) for row in corpus.occurrences)
    return replace(corpus, name=escaped(corpus.name), occurrences=rows)


def to_csv(frame: pd.DataFrame, spec: str = "z.3f") -> bytes:
    """A CSV file with no index, in which a spreadsheet finds no formula. `spec` formats floats."""

    def cell(value: Any) -> Any:
        if isinstance(value, float):
            return "" if math.isnan(value) else format(value, spec)
        if isinstance(value, str) and value.startswith(_FORMULA_SIGNS):
            return f"'{value}"
        return value

    written = frame.astype(object).map(cell).rename(columns=cell)
    return written.to_csv(index=False, lineterminator="\n").encode(errors="backslashreplace")


def paths_in(corpus: object) -> list[object]:
    """Whatever in a corpus argument may name a file."""
    if isinstance(corpus, list | tuple | set):
        return list(corpus)
    return [corpus]


def check_out(out: StrPath, page: str, inputs: Sequence[object], kind: str = "output") -> None:
    """Refuse a folder for a page that cannot be written, or would spoil an input or a report."""
    check_folder(out)
    check_targets([Path(out, page)], inputs)
    _recorded(Path(out, page), kind)


def check_folder(out: StrPath) -> None:
    """Refuse a folder that will not do before the work, not after it."""
    if out == "":
        raise InputError("the output folder's name is empty")
    nearest = Path(out)  # or, if that is still to be made, the nearest folder above it
    while not nearest.exists():
        nearest = nearest.absolute().parent
    if not nearest.is_dir():
        raise InputError("is a file; name a folder for the outputs", nearest)
    if not os.access(nearest, os.W_OK):
        raise InputError("cannot be written (Permission denied)", nearest)


def publish(
    page: Path,
    html: str,
    files: Mapping[str, tuple[bytes, str]],
    inputs: Iterable[object],
    current: Collection[str] = (),
    kind: str = "output",
) -> list[Path]:
    """Write the page and the files beside it, all or none, and list those that changed.

    Each file has a *stamp* of what it was made from, which the page's last line records. What an
    earlier page of this `kind` recorded is deleted, unless its stamp is `current`.
    """
    out = page.parent
    written = [*files, page.name]
    earlier = _recorded(page, kind)
    earlier = {name: stamp for name, stamp in earlier.items() if name not in written}
    stamps = {name: stamp for name, stamp in earlier.items() if stamp in current}
    outdated = [out / name for name in earlier if name not in stamps]
    stamps |= {name: stamp for name, (_, stamp) in files.items()}
    html += f"{_RECORD}{kind}: {json.dumps(stamps, sort_keys=True)} -->\n"

    contents = {out / name: content for name, (content, _) in files.items()}
    contents[page] = html.encode(errors="backslashreplace")
    check_targets([*contents, *outdated], inputs)
    changed = [path for path in contents if not _holds(path, contents[path])]
    try:
        write_atomically({path: contents[path] for path in changed})
        for path in outdated:
            path.unlink()
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", error.filename) from None

    news = f"{out}: wrote {counted(len(changed), 'file')}"
    if outdated:
        news += f", and deleted as outdated {first_few([path.name for path in outdated], 6)}"
    print(news if changed else f"{out} is up to date", file=sys.stderr)
    return changed


def _holds(path: Path, content: bytes) -> bool:
    return path.exists() and path.read_bytes() == content


def _recorded(page: Path, kind: str) -> dict[str, str]:
    """Read a page's stamps, for those of its files that are still in its folder."""
    if not page.is_file():
        return {}
    last_line = page.read_text(encoding="utf-8", errors="replace").rstrip().rpartition("\n")[2]
    if not last_line.startswith(_RECORD):
        return {}
    opening = f"{_RECORD}{kind}: "
    if not last_line.startswith(opening):  # its files would be left with no record
        raise InputError("is another command's report; choose another folder", page)
    stamps: dict[str, str] = json.loads(last_line.removeprefix(opening).removesuffix("-->"))
    folder = page.parent.resolve()
    inside = [name for name in stamps if folder in (folder / name).resolve().parents]
    return {name: stamps[name] for name in inside if (folder / name).is_file()}
