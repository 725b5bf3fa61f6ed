"""A build that is stopped leaves no kernel running, and nothing of the user's in the temporary folder."""

import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen
from typing import Any


class Kernels:
    """The kernels that a build has started."""

    def __init__(self) -> None:
        self._processes: list[Popen[Any]] = []
        self._stopped = False

    def add(self, process: "Popen[Any]") -> None:
        self._processes.append(process)
        if self._stopped:
            process.kill()

    def stop(self) -> None:
        self._stopped = True
        for process in self._processes:
            process.kill()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. Python would leave it behind when told to terminate, so that becomes an orderly exit."""
    signals = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    in_charge = threading.current_thread() is threading.main_thread()
    ours = [
        number for number in signals if in_charge and signal.getsignal(number) is signal.SIG_DFL
    ]
    for number in ours:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)
