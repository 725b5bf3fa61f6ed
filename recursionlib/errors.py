"""What the library raises when the fault is in its input, not in its code."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Real
from os import PathLike


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the line and the cause."""

    def __init__(
        self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        place = [str(part) for part in (file, line and f"line {line}") if part]
        super().__init__(f"{', '.join(place)}: {cause}" if place else cause)

    def _render_traceback_(self) -> list[str]:
        """What IPython shows. The fault is in the input, so the library's own frames would only bury the message."""
        return [f"{type(self).__name__}: {self}"]


class LimitError(InputError):
    """Work that would pass the limit on sentence length or on memory."""


class InputWarning(UserWarning):
    """Input that can be used, but is probably not what its author meant."""


def whole_number(value: float, what: str, least: int) -> int:
    """The value as an int, so that 1e3 serves for 1000."""
    if not isinstance(value, Real) or not value >= least or value % 1:
        raise InputError(f"{what} must be a whole number, at least {least}, not {value!r}")
    return int(value)


def nearest_name(typed: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name that `typed` is most like, whatever their case, if their likeness is at least `cutoff` of 1."""
    spellings = {name.lower(): name for name in reversed(list(names))}
    for match in get_close_matches(typed.lower(), spellings, n=1, cutoff=cutoff):
        return spellings[match]
    return None
