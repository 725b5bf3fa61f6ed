"""Progress bars, for work that turns out to be long."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")
_bar_is_open = ContextVar("bar_is_open", default=False)


def progress(items: Sequence[T], label: str, unit: str = "step") -> Iterator[T]:
    """Yield the items, with a bar after a second if someone is watching.

    An outer bar hides inner ones.
    """
    in_notebook = _in_notebook()
    in_terminal = sys.stderr is not None and sys.stderr.isatty()
    turned_off = os.environ.get("RECURSIONLIB_PROGRESS") == "0"
    if turned_off or _bar_is_open.get() or not (in_notebook or in_terminal):
        yield from items
        return
    output: Any = _CellOutput() if in_notebook else sys.stderr
    _bar_is_open.set(True)
    try:
        yield from tqdm(items, desc=label, unit=unit, delay=1, leave=False, file=output)
    finally:
        _bar_is_open.set(False)
        if in_notebook:
            output.erase()


def _in_notebook() -> bool:
    """Tell whether a Jupyter kernel runs this code, without the cost of importing IPython."""
    if "ipykernel" not in sys.modules or "IPython.display" not in sys.modules:
        return False
    return hasattr(sys.modules["IPython"].get_ipython(), "kernel")


class _CellOutput:
    """A line of a notebook's output that each write replaces.

    Jupyter paints standard error red, and keeps the red block when a bar there has been erased.
    """

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle: Any = None

    def write(self, text: str) -> None:
        line = text.strip()
        if line:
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
            display = sys.modules["IPython.display"].display
            self._handle = display(bundle, raw=True, display_id=True)
