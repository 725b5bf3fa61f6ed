"""A Python process that calls functions for this one, and never outlives it.

The pools of `multiprocessing` and loky will not do. Their workers share the terminal's signals
while they start, all fail if one is killed, and stay behind if their parent is.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO, TypeVar, cast

T = TypeVar("T")


class WorkerLost(Exception):
    """The worker's process ended before it answered."""


class Worker:
    """Calls go to the process's standard input, and answers come from its standard output."""

    def __init__(self) -> None:
        environment = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
            "OPENBLAS_NUM_THREADS": "1",
            "RECURSIONLIB_PROGRESS": "0",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # so that Ctrl-C does not reach it
        )
        self._calls = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Call the function in the worker, and return what it returns or raise what it raises."""
        call = pickle.dumps((function, arguments))
        try:
            _send(call, self._calls)
            answer = pickle.load(self._answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise WorkerLost from None
        outcome = pickle.loads(answer)
        if isinstance(outcome, Exception):
            raise outcome
        return cast(T, outcome)

    def kill(self) -> None:
        """End the process at once. A call that waits for it raises `WorkerLost`."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        """Close the pipes, once no call is using them."""
        self._answers.close()
        with suppress(OSError):  # part of a call may be left, with nobody to read it
            self._calls.close()


def _send(message: bytes, pipe: IO[bytes]) -> None:
    """Send a pickle inside a pickle, so that it can be received without importing what it names."""
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    """Answer calls for as long as the parent lives."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # a print would spoil an answer
    calls: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=[calls], daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            _send(_answer(calls.get()), answers)
    os._exit(0)


def _listen(calls: SimpleQueue[bytes]) -> None:
    """Pass on each call. However the parent ends, its pipe closes, and that ends this process."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(call: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(call)
        return pickle.dumps(function(*arguments))
    except Exception as error:
        return pickle.dumps(error)


if __name__ == "__main__":
    _serve()
