"""Results kept on disk under a hash of all that they depend on, so that none can go stale."""

import json
import os
import pickle
import shutil
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from filelock import FileLock

from recursionlib.errors import InputError, InputWarning
from recursionlib.files import bundled
from recursionlib.report import watching
from recursionlib.report.fingerprints import PACKAGE, files_in, fingerprint, of_library, of_value

T = TypeVar("T")
CHECKOUT = bundled("data").parent != PACKAGE  # a clone of the project, and not an installed wheel
VARIABLE = "RECURSIONLIB_CACHE"
EDITED = "a grammar, a corpus or the library was edited during the run; run it again"
_UNSTORABLE = (pickle.PicklingError, TypeError, AttributeError)
_SEAL = ".seal"  # in each entry: the hash of its files
_USES = ".uses"  # and the user's files that it was made from
_RESULT = "result.pickle"


class _Warning(NamedTuple):
    """A warning as `warnings.warn_explicit` takes it."""

    message: str
    category: type[Warning]
    filename: str
    lineno: int


def location() -> Path | None:
    """Where results are kept. An installed package keeps none unless it is told where."""
    if os.environ.get(VARIABLE):
        return Path(os.environ[VARIABLE]).absolute()
    if CHECKOUT:
        return PACKAGE.parent / "build" / "cache"
    return None


def once(entry: Path, fill: Callable[[Path], watching.Uses | None]) -> Path:
    """The folder `entry`, which appears only when it is whole.

    `fill` makes its contents in a draft folder, and says which files it read. The entry is made
    again if it is damaged, or if one of those files has changed.
    """
    if _is_current(entry):
        return entry
    entry.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(entry.with_name(f".{entry.name}.lock")):
        if _is_current(entry):  # another made it while we waited for the lock
            return entry
        shutil.rmtree(entry, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=entry.parent) as scratch:
            draft = Path(scratch, entry.name)
            draft.mkdir()
            uses = fill(draft) or {}
            (draft / _USES).write_text(json.dumps(uses))
            (draft / _SEAL).write_text(seal(draft))
            draft.rename(entry)
    for path in uses:  # read them here too, so that a computation around this one depends on them
        watching.state(path)
    return entry


def seal(entry: Path) -> str:
    """A hash of all that is in an entry, which shows whether it has been damaged."""
    return fingerprint(entry.name, [*files_in(entry), entry / _USES])


def _is_current(entry: Path) -> bool:
    """Whether the entry is whole, and the files that it was made from are as they were."""
    if not (entry / _SEAL).is_file() or not (entry / _USES).is_file():
        return False
    if (entry / _SEAL).read_bytes() != seal(entry).encode():
        return False
    uses: watching.Uses = json.loads((entry / _USES).read_text())
    return {path: watching.state(path) for path in uses} == uses


def remember(function: Callable[..., T], **arguments: Any) -> T:
    """`function(**arguments)`, or what that gave before, with the same warnings.

    It is computed again after a change to the arguments, the function, the functions and variables
    that it uses, a file that it read, a module of your own, or the library.
    """
    return remember_call(function, (), arguments)


def remember_call(
    function: Callable[..., T], positional: tuple[Any, ...], keywords: dict[str, Any]
) -> T:
    """`remember`, for a call that has positional arguments too."""
    call = partial(function, *positional, **keywords)
    folder = location()
    if folder is None:
        return call()
    library = of_library(presentation=False)
    try:
        key = fingerprint([library, of_value([function, positional, keywords])])
    except _UNSTORABLE as error:
        cause = f"this result is not kept, as it uses a value that cannot be stored ({error})"
        warnings.warn(cause, InputWarning, stacklevel=3)
        return call()

    computed: list[T] = []  # holds the result, if it had to be computed

    def fill(draft: Path) -> watching.Uses:
        with watching.Watch() as watch:
            result, warned = _with_warnings(call)
        uses = watching.outside(watch.uses(), folder)
        if of_library(presentation=False) != library:
            raise InputError(EDITED)
        with suppress(*_UNSTORABLE):
            (draft / _RESULT).write_bytes(pickle.dumps((result, warned)))
        computed.append(result)
        return uses

    entry = once(folder / f"result-{key}", fill)
    if not (entry / _RESULT).exists():
        shutil.rmtree(entry, ignore_errors=True)
        warnings.warn("this result is not kept, as it cannot be stored", InputWarning, stacklevel=3)
    if computed:
        return computed[0]
    result: T
    result, warned = pickle.loads((entry / _RESULT).read_bytes())
    _repeat(warned)
    return result


def _with_warnings(call: Callable[[], T]) -> tuple[T, list[_Warning]]:
    """The result of the call, and its distinct warnings. These are shown even if it fails."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            result = call()
    finally:
        every = [_Warning(str(w.message), w.category, w.filename, w.lineno) for w in caught]
        distinct = list(dict.fromkeys(every))
        _repeat(distinct)
    return result, distinct


def _repeat(warned: list[_Warning]) -> None:
    for warning in warned:
        warnings.warn_explicit(*warning)
