"""Hashes of all that a result depends on: the library, and values, functions among them."""

import dataclasses
import hashlib
import os
import pickle
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from recursionlib.corpus.corpus import Occurrence
from recursionlib.files import bundled, exists
from recursionlib.grammar import Grammar

PACKAGE = Path(__file__).parents[1]
# A new version of one of these may change a result.
_DEPENDENCIES = (
    "numpy",
    "scipy",
    "numba",
    "pandas",
    "matplotlib",
    "jinja2",
    "mistune",
    "latex2mathml",
)
_CODE_SUFFIXES = {".py", ".pyi", ".j2", ".css", ".mplstyle"}
_PRESENTATION = {"plots", "report"}
_FOLDERS = [
    PACKAGE,
    bundled("data"),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
]
_INSTALLED = tuple(f"{folder}{os.sep}" for folder in _FOLDERS)


def files_in(path: Path) -> list[Path]:
    """The file itself, or the files under a folder, less editors' hidden ones."""
    if path.is_file():
        return [path]
    files = sorted(found for found in path.rglob("*") if found.is_file())
    return [file for file in files if not _is_hidden(file.relative_to(path))]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def fingerprint(values: object, files: Iterable[Path] = ()) -> str:
    """A short hash of plain values, and of the names and contents of files."""
    digest = hashlib.sha256(ascii(values).encode())
    for file in files:
        with file.open("rb") as stream:
            digest.update(os.fsencode(file.name) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:24]


def of_library(presentation: bool) -> str:
    """A hash of the library and its data.

    Without `presentation`, plots and pages are left out, so that a new colour needs no new fit.
    """
    code = [file for file in files_in(PACKAGE) if file.suffix in _CODE_SUFFIXES]
    if not presentation:
        code = [file for file in code if file.relative_to(PACKAGE).parts[0] not in _PRESENTATION]
    data = [file for file in files_in(bundled("data")) if file.suffix != ".pyc"]
    return fingerprint(_versions(), code + data)


@cache
def _versions() -> list[str]:
    return [sys.version, *map(version, _DEPENDENCIES)]


def of_value(value: object, seen: frozenset[int] = frozenset()) -> object:
    """Plain data that changes whenever the value does.

    A function counts with its code and all that it refers to. `seen` holds the ids of the values
    that this one is inside, so that a value which holds itself comes to an end.
    """
    if id(value) in seen:
        return "again"
    if value is None or isinstance(value, int | float | bytes):
        return value
    if isinstance(value, str | os.PathLike):
        text = os.fsdecode(value)
        # A relative path means another file in another folder. "." and "/" count as text.
        path = os.path.expanduser(text)  # noqa: PTH111
        if any(map(str.isalnum, text)) and exists(path):
            return text, str(Path(path).absolute())
        return text, ""
    return [of_value(part, seen | {id(value)}) for part in _parts(value)]


def _parts(value: Any) -> Iterable[object]:
    """What a value is made of. A name is given as bytes, so that it is not taken for a path."""
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, ModuleType):
        return [value.__name__.encode()]
    if isinstance(value, CodeType):
        return [value.co_code, repr((value.co_names, value.co_varnames)).encode(), value.co_consts]
    if isinstance(value, FunctionType | type) and _is_not_the_users(value):
        return [f"{value.__module__}.{value.__qualname__}".encode()]
    if isinstance(value, FunctionType):
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        used = {name: value.__globals__.get(name) for name in _names(value.__code__)}
        return [value.__code__, value.__defaults__, value.__kwdefaults__, enclosed, used]
    if isinstance(value, type):
        members = {
            name: member
            for name, member in vars(value).items()
            if callable(member) or not name.startswith("__")
        }
        return [value.__bases__, members]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, cached_property):
        return [value.func]
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, Grammar):
        return [repr((value.name, value.start, value.rules)).encode(), value.tie, value.sources]
    if dataclasses.is_dataclass(value):
        fields = [getattr(value, field.name) for field in dataclasses.fields(value)]
        return [type(value), *map(_abridged, fields)]
    return [type(value), pickle.dumps(value)]


def _abridged(field: object) -> object:
    """A corpus's thousands of rows as a hash, which is quicker to take than their parts."""
    if isinstance(field, tuple) and all(isinstance(row, Occurrence) for row in field):
        return _of_rows(field)
    return field


@lru_cache(maxsize=4)  # the 21 fits of a study all hold one corpus
def _of_rows(rows: tuple[Occurrence, ...]) -> bytes:
    return fingerprint(rows).encode()


def _names(code: CodeType) -> Iterator[str]:
    """The global names that some code may use, and those of the functions inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_not_the_users(value: FunctionType | type) -> bool:
    if isinstance(value, FunctionType):
        return is_installed(value.__code__.co_filename)
    if value.__module__ == "__main__":
        return False
    file = getattr(sys.modules.get(value.__module__), "__file__", None)
    return file is None or is_installed(file)


def is_installed(path: str) -> bool:
    """Whether the file belongs to Python, to a package or to this library."""
    return path.startswith(_INSTALLED)
