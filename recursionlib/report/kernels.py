"""The kernels that a build has started, so that a failure or Ctrl-C stops them all."""

from subprocess import Popen
from typing import Any


class Kernels:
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
