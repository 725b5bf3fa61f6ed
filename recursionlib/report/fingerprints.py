"""Hashes of all that a result depends on: the library, and values, functions among them."""

import dataclasses
import hashlib
import os
import pickle
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, partial
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from recursionlib.files import bundled
from recursionlib.grammar import Grammar

PACKAGE = Path(__file__).parents[1]
_PACKAGES = (
    "numpy",
    "scipy",
    "numba",
    "pandas",
    "matplotlib",
    "nbconvert",
    "mistune",
    "latex2mathml",
)
_FOLDERS = [
    PACKAGE,
    bundled("data"),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
]
_INSTALLED = tuple(f"{folder}{os.sep}" for folder in _FOLDERS)


def files_in(path: Path) -> list[Path]:
    """The file itself, or the files under a folder, less editors' hidden ones."""
    found = [path] if path.is_file() else sorted(p for p in path.rglob("*") if p.is_file())
    return [p for p in found if not any(part.startswith(".") for part in p.relative_to(path).parts)]


def fingerprint(values: object, files: Iterable[Path] = ()) -> str:
    digest = hashlib.sha256(ascii(values).encode())
    for file in files:
        with file.open("rb") as stream:
            digest.update(os.fsencode(file.name) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:24]


def of_library(presentation: bool) -> str:
    """The library and its data. Without `presentation` plots and pages are left out: a new colour needs no new fit."""
    skipped = set() if presentation else {"plots", "report"}
    code = [p for p in files_in(PACKAGE) if p.suffix in {".py", ".pyi", ".j2", ".css", ".mplstyle"}]
    files = [p for p in code if p.relative_to(PACKAGE).parts[0] not in skipped]
    return fingerprint(
        _versions(), files + [path for path in files_in(bundled("data")) if path.suffix != ".pyc"]
    )


@cache
def _versions() -> list[str]:
    return [sys.version, *map(version, _PACKAGES)]


def of_value(value: object, seen: frozenset[int] = frozenset()) -> object:
    """Plain data that changes whenever the value does. A function counts with its code and all that it refers to."""
    if id(value) in seen:
        return "again"
    if value is None or isinstance(value, int | float | bytes):
        return value
    if isinstance(value, str | os.PathLike):
        text = os.fsdecode(value)
        is_path = any(map(str.isalnum, text)) and os.path.exists(text)  # noqa: PTH110  (any length of name)
        return text, str(Path(text).absolute()) if is_path else ""
    return [of_value(part, seen | {id(value)}) for part in _parts(value)]


def _parts(value: Any) -> Iterable[object]:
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
        return [
            value.__bases__,
            {
                name: part
                for name, part in vars(value).items()
                if name[:2] != "__" or callable(part)
            },
        ]
    if isinstance(value, property | cached_property):
        return [value.fget if isinstance(value, property) else value.func]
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
        return [type(value), *(repr(part).encode() if _is_rows(part) else part for part in fields)]
    return [type(value), pickle.dumps(value)]


def _is_rows(value: object) -> bool:
    """A corpus's thousands of rows, whose `repr` is quicker than their parts."""
    return isinstance(value, tuple) and all(isinstance(row, tuple) for row in value)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_not_the_users(value: FunctionType | type) -> bool:
    if isinstance(value, FunctionType):
        return is_installed(value.__code__.co_filename)
    file = getattr(sys.modules.get(value.__module__), "__file__", None)
    return value.__module__ != "__main__" and (file is None or is_installed(file))


def is_installed(path: str) -> bool:
    """Whether the file belongs to Python, to a package or to this library."""
    return path.startswith(_INSTALLED)
