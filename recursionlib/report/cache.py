"""Results kept on disk under a hash of all that they depend on, so that none can go stale."""

import json
import os
import pickle
import shutil
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from recursionlib.errors import InputError, InputWarning
from recursionlib.files import bundled
from recursionlib.report import watching
from recursionlib.report.fingerprints import PACKAGE, files_in, fingerprint, of_library, of_value

T = TypeVar("T")
CHECKOUT = bundled("data").parent != PACKAGE
VARIABLE = "RECURSIONLIB_CACHE"
EDITED = "a grammar, a corpus or the library was edited during the run; run it again"
_UNSTORABLE = (pickle.PicklingError, TypeError, AttributeError)
_SEAL, _USES = (
    ".seal",
    ".uses",
)  # in each entry: the hash of its files, and the files that it was made from


def location() -> Path | None:
    """Where results are kept. An installed package keeps none unless it is told where."""
    if os.environ.get(VARIABLE):
        return Path(os.environ[VARIABLE]).absolute()
    return PACKAGE.parent / "build" / "cache" if CHECKOUT else None


def once(entry: Path, fill: Callable[[Path], watching.Uses | None]) -> Path:
    """The folder `entry`, which appears only when whole. `fill` makes its contents, and says which files it read.

    It is made again if it is damaged, or if one of those files has changed.
    """
    if _is_whole(entry):
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(
        entry.with_name(f".{entry.name}.lock")
    ):  # whoever comes second waits for the result
        if not _is_whole(entry):
            shutil.rmtree(entry, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=".draft-", dir=entry.parent) as scratch:
                draft = Path(scratch, entry.name)
                draft.mkdir()
                (draft / _USES).write_text(json.dumps(fill(draft) or {}))
                (draft / _SEAL).write_text(seal(draft))
                draft.rename(entry)
            _is_whole(
                entry
            )  # reads those files, so that a computation around this one depends on them too
    return entry


def seal(entry: Path) -> str:
    return fingerprint(entry.name, [*files_in(entry), entry / _USES])


def _is_whole(entry: Path) -> bool:
    if (
        not (entry / _SEAL).is_file()
        or not (entry / _USES).is_file()
        or (entry / _SEAL).read_bytes() != seal(entry).encode()
    ):
        return False
    uses: watching.Uses = json.loads((entry / _USES).read_text())
    return {path: watching.state(path) for path in uses} == uses


def remember(function: Callable[..., T], **arguments: Any) -> T:
    """`function(**arguments)`, or what that gave before, with the same warnings.

    It is computed again after a change to the arguments, the function, the functions and variables that it uses,
    a file that it read, a module of your own, or the library.
    """
    return remember_call(function, (), arguments)


def remember_call(
    function: Callable[..., T], positional: tuple[Any, ...], keywords: dict[str, Any]
) -> T:
    def compute(draft: Path) -> watching.Uses:
        uses = watching.begin()
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                computed.append(function(*positional, **keywords))
        finally:
            uses = watching.end(uses, entry.parent)
            said = list(
                dict.fromkeys(
                    (str(one.message), one.category, one.filename, one.lineno) for one in caught
                )
            )
            _repeat(said)
        if of_library(presentation=False) != library:
            raise InputError(EDITED)
        with suppress(*_UNSTORABLE):
            (draft / "result.pickle").write_bytes(pickle.dumps((computed[0], said)))
        return uses

    if (folder := location()) is None:
        return function(*positional, **keywords)
    library = of_library(presentation=False)
    try:
        entry = (
            folder / f"result-{fingerprint([library, of_value([function, positional, keywords])])}"
        )
    except _UNSTORABLE as error:
        warnings.warn(
            f"this result is not kept, as it uses a value that cannot be stored ({error})",
            InputWarning,
            3,
        )
        return function(*positional, **keywords)
    computed: list[T] = []
    stored = once(entry, compute) / "result.pickle"
    if not stored.exists():
        shutil.rmtree(entry, ignore_errors=True)
        warnings.warn("this result is not kept, as it cannot be stored", InputWarning, 3)
    if not computed:
        result, said = pickle.loads(stored.read_bytes())
        computed.append(result)
        _repeat(said)
    return computed[0]


def _repeat(said: list[tuple[str, type[Warning], str, int]]) -> None:
    for warning in said:
        warnings.warn_explicit(*warning)
