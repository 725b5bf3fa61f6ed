"""Progress bars, for work that turns out to be long."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")
_showing = ContextVar("showing", default=False)


class _CellOutput:
    """A line of a notebook's output that each write replaces.

    Jupyter paints standard error red, and keeps the red block when a bar there has been erased.
    """

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        if line := text.strip():
            self._show({"text/plain": line})

    def flush(self) -> None:
        pass

    def erase(self) -> None:
        if self._handle:
            self._show({})

    def _show(self, bundle: dict[str, str]) -> None:
        if self._handle:
            self._handle.update(bundle, raw=True)
        else:
            self._handle = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)


def _in_notebook() -> bool:
    shell = (
        sys.modules["IPython"].get_ipython()
        if {"ipykernel", "IPython.display"} <= sys.modules.keys()
        else None
    )
    return hasattr(shell, "kernel")


def progress(items: Sequence[T], label: str, unit: str = "step") -> Iterator[T]:
    """The items, with a bar after a second if someone is watching. An outer bar hides inner ones."""
    cell = _CellOutput() if _in_notebook() else None
    watched = cell or (sys.stderr is not None and sys.stderr.isatty())
    if not watched or _showing.get() or os.environ.get("RECURSIONLIB_PROGRESS") == "0":
        yield from items
        return
    _showing.set(True)
    try:
        stream: Any = cell or sys.stderr
        yield from tqdm(items, desc=label, unit=unit, delay=1, leave=False, file=stream)
    finally:
        _showing.set(False)
        if cell:
            cell.erase()
