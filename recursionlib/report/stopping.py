"""A build that is stopped leaves no kernel running, and no temporary file of the user's."""

import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen
from typing import Any

_KILLED = 128  # a shell reports death by a signal as this plus the signal's number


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
    """A temporary folder, which is removed even if the process is told to terminate.

    Python would leave it behind then, so those signals become an orderly exit.
    """
    ours = _unhandled_signals()
    for number in ours:
        signal.signal(number, lambda received, frame: sys.exit(_KILLED + received))
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder)
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)


def _unhandled_signals() -> list[signal.Signals]:
    """The signals to terminate that we can handle, and that the program around us does not."""
    if threading.current_thread() is not threading.main_thread():
        return []
    signals = [signal.SIGTERM]
    if hasattr(signal, "SIGHUP"):  # Windows has none
        signals.append(signal.SIGHUP)
    return [number for number in signals if signal.getsignal(number) is signal.SIG_DFL]
