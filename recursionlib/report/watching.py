"""Which of the user's files a computation reads, so that its result is dropped when one changes.

Python reports every file that it opens to an audit hook (PEP 578), and each open `Watch` notes it.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recursionlib.report.fingerprints import fingerprint, is_installed

Uses = dict[str, str]  # the `state` of each file or folder when it was read
RECORD = "uses.json"  # where a kernel keeps its notebook's uses, in IPython's folder
_LOADED = time.time()
_EVENTS = ("open", "os.listdir", "os.scandir")
_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/")
_watches: list["Watch"] = []
_thread = threading.local()


class Watch:
    """Notes the files that are read inside a `with` block."""

    def __init__(self) -> None:
        self._read: Uses = {}
        self._outputs: set[str] = set()

    def __enter__(self) -> "Watch":
        _watches.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        _watches.remove(self)

    def note_reading(self, path: str, found: str) -> None:
        if path not in self._outputs:  # what the computation wrote itself is not an input
            self._read.setdefault(path, found)

    def note_writing(self, path: str) -> None:
        self._outputs.add(path)

    def uses(self) -> Uses:
        """The user's modules, and the files that were read and have not been removed since."""
        uses = {
            path: found
            for path, found in self._read.copy().items()
            if found == "absent" or Path(path).exists()
        }
        for file in _users_modules():
            if Path(file).stat().st_mtime < _LOADED:
                uses[file] = state(file)
            else:  # this process may be running the old code, so no state will match
                uses[file] = "edited"
        return uses


def state(path: str) -> str:
    """A hash of a file's contents, or of the names in a folder."""
    place = Path(path)
    if place.is_dir():
        return fingerprint(sorted(entry.name for entry in place.iterdir()))
    if place.is_file():
        return fingerprint("", [place])
    return "absent"


def outside(uses: Uses, *folders: Path) -> Uses:
    """The uses of files that are in none of these folders."""
    return {
        path: found
        for path, found in uses.items()
        if not any(Path(path).is_relative_to(folder) for folder in folders)
    }


def load_ipython_extension(shell: Any) -> None:
    """Watch a whole notebook, and bring its RECORD up to date after each cell.

    IPython calls this in the kernels that `execute` starts.
    """
    watch = Watch()
    _watches.append(watch)
    record = Path(shell.ipython_dir, RECORD)

    def save(result: object = None) -> None:
        record.unlink(missing_ok=True)  # so that a failure here leaves no stale record
        record.write_text(json.dumps(watch.uses()))

    save()
    shell.events.register("post_run_cell", save)


def _users_modules() -> Iterator[str]:
    # Even listing the items can start a collection of garbage, and that may remove a module.
    for name, module in sys.modules.copy().items():
        file = getattr(module, "__dict__", {}).get("__file__")  # wakes no lazy module
        if name == "__main__" or not isinstance(file, str):
            continue
        if not is_installed(file) and Path(file).is_file():
            yield file


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _watches or event not in _EVENTS or getattr(_thread, "is_noting", False):
        return
    if not isinstance(arguments[0], str | os.PathLike):  # a file descriptor
        return
    path = os.fsdecode(os.path.abspath(arguments[0]))  # noqa: PTH100  (keeps links' names)
    if path.startswith(_SYSTEM_FOLDERS) or path.endswith(".pyc") or is_installed(path):
        return
    is_writing = False
    if event == "open":
        _, _, flags = arguments
        is_writing = bool(flags & (os.O_WRONLY | os.O_RDWR))

    _thread.is_noting = True  # hashing a file opens it, which would call this hook again
    try:
        _note(path, is_writing)
    except OSError:  # the reader will meet the same error, and explain it
        pass
    finally:
        _thread.is_noting = False


def _note(path: str, is_writing: bool) -> None:
    if is_writing:
        for watch in _watches:
            watch.note_writing(path)
        return
    import_folders = [Path(entry).absolute() for entry in sys.path]
    if Path(path) in import_folders:  # Python itself lists these
        return
    found = state(path)
    for watch in _watches:
        watch.note_reading(path, found)


sys.addaudithook(_audit)
