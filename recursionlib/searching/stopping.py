"""How a signal handler stops a search without losing its grammar.

A plain KeyboardInterrupt serves while the climbs run. After them, while the best grammar is named
and fitted, it would lose all their work, so a handler needs to know how far the search has come.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from recursionlib.searching.climbing import Climb


class Stop:
    """The means to stop the search that runs while this is the `current_stop`."""

    def __init__(self) -> None:
        self.is_requested = False
        self._climbs: Sequence[Climb] = ()
        self._is_climbing = False

    @property
    def has_grammar(self) -> bool:
        """Whether the search has anything to keep."""
        return any(climb.best is not None for climb in self._climbs)

    def request(self) -> None:
        """From a signal handler, cut the climbs short. If they are over, the search finishes."""
        self.is_requested = True
        if self._is_climbing:
            raise KeyboardInterrupt

    @contextmanager
    def climbing(self, climbs: Sequence[Climb]) -> Iterator[None]:
        """Mark the time in which these climbs run."""
        self._climbs = climbs
        self._is_climbing = True
        try:
            yield
        except Exception:
            if self.is_requested:  # compiled code can turn an interrupt into another error
                raise KeyboardInterrupt from None
            raise
        finally:
            self._is_climbing = False


current_stop: ContextVar[Stop] = ContextVar("current_stop")
