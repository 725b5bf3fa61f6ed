"""Results kept on disk under a hash of all that they depend on, so that none can go stale."""

import hashlib
import inspect
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from recursionlib.errors import InputError
from recursionlib.files import bundled

T = TypeVar("T")
PACKAGE = Path(__file__).parents[1]
CHECKOUT = bundled("data").parent != PACKAGE
VARIABLE = "RECURSIONLIB_CACHE"
INPUTS = ("corpus", "base")  # the parameters that may name a file or a folder
_PACKAGES = ("numpy", "scipy", "numba", "pandas", "matplotlib", "nbconvert", "mistune", "latex2mathml")


def location() -> Path | None:
    """Where results are kept. An installed package keeps none unless it is told where."""
    if os.environ.get(VARIABLE):
        return Path(os.environ[VARIABLE]).absolute()
    return PACKAGE.parent / "build" / "cache" if CHECKOUT else None


def files_in(path: Path) -> list[Path]:
    """The file itself, or the files under a folder, less editors' hidden ones."""
    found = [path] if path.is_file() else sorted(p for p in path.rglob("*") if p.is_file())
    return [p for p in found if not any(part.startswith(".") for part in p.relative_to(path).parts)]


def fingerprint(values: object, files: Iterable[Path]) -> str:
    digest = hashlib.sha256(repr(values).encode())
    for file in files:
        with file.open("rb") as stream:
            digest.update(os.fsencode(file.name) + hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()[:24]


def key(parameters: Mapping[str, Any], presentation: bool) -> str:
    """A hash of the parameters, the files they name, the bundled data and the library.

    Without `presentation` the plots and the report are left out: a new colour calls for no new fit.
    """
    skipped = set() if presentation else {"plots", "report"}
    code = [p for p in files_in(PACKAGE) if p.suffix in {".py", ".j2", ".css"}]
    files = [p for p in code if p.relative_to(PACKAGE).parts[0] not in skipped] + files_in(bundled("data"))
    for name in INPUTS:
        if name in parameters and os.path.exists(parameters[name]):  # noqa: PTH110  (any length of name)
            files += files_in(Path(parameters[name]))
    return fingerprint((sorted(parameters.items()), sys.version, [version(p) for p in _PACKAGES]), files)


def confirm(before: str, after: str) -> None:
    """Refuse a result whose key has changed since work on it began: it may mix old inputs with new."""
    if before != after:
        raise InputError("a grammar, a corpus or the library was edited during the run; run it again")


def once(entry: Path, fill: Callable[[Path], object]) -> Path:
    """The folder `entry`. If it is missing, `fill` makes its contents, and it appears only when whole."""
    if entry.is_dir():
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(entry.with_name(f".{entry.name}.lock")):  # whoever comes second waits for the result
        if not entry.is_dir():
            with tempfile.TemporaryDirectory(prefix=".draft-", dir=entry.parent) as scratch:
                draft = Path(scratch, entry.name)
                draft.mkdir()
                fill(draft)
                draft.rename(entry)
    return entry


def remember(function: Callable[..., T], **arguments: Any) -> T:
    """Call a library function, or read back what it returned to another notebook.

    The arguments are plain values, which their `repr` identifies.
    """
    if (cache := location()) is None:
        return function(**arguments)
    inputs = key(arguments, presentation=False)

    def compute(draft: Path) -> None:
        (draft / "result.pickle").write_bytes(pickle.dumps(function(**arguments)))
        confirm(inputs, key(arguments, presentation=False))

    entry = cache / f"{function.__name__}-{fingerprint(inputs, [Path(inspect.getfile(function))])}"
    result: T = pickle.loads((once(entry, compute) / "result.pickle").read_bytes())
    return result
