"""Which of the user's files a computation reads, so that its result can be dropped when one of them changes."""

import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from recursionlib.report.fingerprints import fingerprint, is_installed

Uses = dict[str, str]  # the state of each file or folder when it was read
_LOADED = time.time()
_UNWATCHED = ("/proc/", "/sys/", "/dev/")
_watches: list[Uses] = []
_inside = threading.local()


def state(path: str) -> str:
    """A hash of a file's contents, or of the names in a folder."""
    place = Path(path)
    if place.is_dir():
        return fingerprint(sorted(entry.name for entry in place.iterdir()))
    return fingerprint("", [place]) if place.is_file() else "absent"


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if (
        not _watches
        or event not in ("open", "os.listdir", "os.scandir")
        or getattr(_inside, "busy", False)
    ):
        return
    if not isinstance(arguments[0], str | os.PathLike):
        return
    path = os.fsdecode(os.path.abspath(arguments[0]))  # noqa: PTH100  (keeps links' names)
    if path.startswith(_UNWATCHED) or path.endswith(".pyc") or is_installed(path):
        return
    _inside.busy = True
    try:
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            found = "written"
        else:  # Python itself lists the folders that it imports from
            found = (
                "written"
                if Path(path) in (Path(entry).absolute() for entry in sys.path)
                else state(path)
            )
        for uses in _watches:
            uses.setdefault(path, found)
    except OSError:  # the reader will meet the same error, and explain it
        pass
    finally:
        _inside.busy = False


sys.addaudithook(_note)


def begin() -> Uses:
    _watches.append({})
    return _watches[-1]


def end(uses: Uses, *scratch: Path) -> Uses:
    """The user's modules, and what was read since `begin`: not what was written, removed or in a `scratch` folder."""
    _watches[:] = [other for other in _watches if other is not uses]
    modules = [
        getattr(module, "__dict__", {}).get("__file__")
        for name, module in list(sys.modules.items())
        if name != "__main__"
    ]
    for file in (
        file
        for file in modules
        if isinstance(file, str) and not is_installed(file) and Path(file).is_file()
    ):
        # A module that was edited in this process may be running its old code, so nothing is known of it.
        uses[file] = state(file) if Path(file).stat().st_mtime < _LOADED else "edited"
    lasting = [
        path
        for path, found in uses.items()
        if found != "written" and (found == "absent" or Path(path).exists())
    ]
    return {
        path: uses[path] for path in lasting if not any(map(Path(path).is_relative_to, scratch))
    }
