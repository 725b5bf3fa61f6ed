"""Writing results: no input is lost, every name can be encoded, and each file is whole or as it was."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from recursionlib.errors import InputError
from recursionlib.files import StrPath, bundled_corpora
from recursionlib.grammar.lookup import BASE, BUNDLED

if TYPE_CHECKING:
    from recursionlib.corpus import Corpus

READING = (
    "speakers",
    "ages",
    "exclude",
    "tags",
    "division",
    "on_error",
)  # the options of load_corpus


def located(source: StrPath) -> Path:
    """The file or folder that a corpus's or grammar's name stands for."""
    if source == "":  # Path would make it the current folder
        raise InputError("a path is empty")
    names = bundled_corpora()
    names |= dict.fromkeys(BUNDLED, BASE)
    if isinstance(source, str) and source in names:
        return names[source]
    return Path(source if os.path.exists(source) else os.path.expanduser(source))  # noqa: PTH110, PTH111


def check_targets(targets: Iterable[StrPath], inputs: Iterable[object]) -> None:
    """Refuse to write over an input, by any of its names, or into a folder that is read as a corpus."""
    seen: set[tuple[int, int]] = set()
    read = dict(
        pair
        for given in inputs
        if isinstance(given, str | os.PathLike)
        for pair in _walk(located(given), seen)
    )
    for target in map(Path, targets):
        if _identity(target) in read and not target.is_dir():
            raise InputError(
                "this input would be overwritten; choose another name for the output", target
            )
        if target.exists() and not target.is_file():
            raise InputError("is a folder or a device; name a file for the output", target)
        for folder in Path(os.path.realpath(target.parent), target.name).parents:
            if (key := _identity(folder)) in read and read[key].is_dir():
                cause = f"is inside the input {read[key]}, where it would be read as data; write it elsewhere"
                raise InputError(cause, target)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _walk(path: Path, seen: set[tuple[int, int]]) -> Iterator[tuple[tuple[int, int] | None, Path]]:
    """The path and all that is under it, through links too."""
    if (key := _identity(path)) and key not in seen:
        seen.add(key)
        yield key, path
        if path.is_dir() and os.access(path, os.R_OK):
            for entry in path.iterdir():
                yield from _walk(entry, seen)


def escaped(name: str) -> str:
    """A name from the file system, with any bytes that are not UTF-8 spelled out."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def legible(corpus: Corpus) -> Corpus:
    """The corpus, with its own name and its transcripts' `escaped`."""
    rows = tuple(row._replace(transcript=escaped(row.transcript)) for row in corpus.occurrences)
    return replace(corpus, name=escaped(corpus.name), occurrences=rows)


def paths_in(corpus: object) -> list[object]:
    """Whatever in a corpus argument may name a file."""
    return list(corpus) if isinstance(corpus, list | tuple | set) else [corpus]


def check_out(out: StrPath, inputs: Sequence[object]) -> None:
    check_folder(out)
    check_targets([Path(out, "report.html")], inputs)


def check_folder(out: StrPath) -> None:
    """Refuse a folder that will not do before the work, not after it."""
    if out == "":
        raise InputError("the output folder's name is empty")
    nearest = next(
        folder for folder in (Path(out), *Path(out).absolute().parents) if folder.exists()
    )
    if not nearest.is_dir():
        raise InputError("is a file; name a folder for the outputs", nearest)
    if not os.access(nearest, os.W_OK):
        raise InputError("cannot be written (Permission denied)", nearest)


def publish(files: Mapping[Path, Path], out: Path) -> list[Path]:
    """Copy beside the targets first, so that a full disk stops the build before any file is replaced."""
    drafts: dict[Path, Path] = {}
    try:
        for name, file in files.items():
            target, content = out / name, file.read_bytes()
            if not target.exists() or target.read_bytes() != content:
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = target.with_name(f".{target.name}.{os.getpid()}.part")
                drafts[target].write_bytes(content)
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    return list(drafts)
