"""How much of the machine the engine may take."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeVar

from recursionlib.errors import InputError, LimitError

T = TypeVar("T")
_GB = 1e9
_OVERHEAD = (
    0.25 * _GB
)  # of address space: to load kernels, whose BLAS hangs without it, and to start threads


def _setting(name: str, default: float) -> float:
    text = os.environ.get(f"RECURSIONLIB_{name}")
    with suppress(ValueError):
        if 0 < (value := float(text or default)) < float("inf"):
            return value
    raise InputError(f"RECURSIONLIB_{name} must be a positive number, not {text!r}")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(slots=True)
class Limits:
    """Set these on `recursionlib.limits`, or in the environment as RECURSIONLIB_MAX_LENGTH and so on."""

    max_length: int = field(
        default_factory=lambda: int(_setting("MAX_LENGTH", 500))
    )  # tags in a sentence
    max_memory_gb: float = field(
        default_factory=lambda: _setting("MAX_MEMORY_GB", 4)
    )  # for one forest
    cores: int = field(default_factory=lambda: int(_setting("CORES", _cores())))


limits = Limits()


def check_length(sentence: Sequence[str]) -> None:
    if len(sentence) > limits.max_length:
        raise LimitError(
            f"the sentence that begins '{' '.join(sentence[:8])}' has {len(sentence):,} tags, and the limit is "
            f"{limits.max_length:,}. Are line breaks missing? If not, raise recursionlib.limits.max_length "
            "or RECURSIONLIB_MAX_LENGTH."
        )


def room(held: float = 0) -> float:
    """The bytes that a forest may still take, if it holds `held` already."""
    return min(limits.max_memory_gb * _GB - held, _address_space())


def reserve(
    size: float,
    held: float = 0,
    work: str = "parsing these sentences",
    remedy: str = "Use fewer or shorter sentences",
) -> None:
    """Refuse, before they are taken, `size` more bytes than there is room for."""
    if size + held > limits.max_memory_gb * _GB:
        raise LimitError(
            f"{work} needs at least {(size + held) / _GB:.3g} GB, and the limit is "
            f"{limits.max_memory_gb:g} GB. {remedy}, or raise "
            "recursionlib.limits.max_memory_gb or RECURSIONLIB_MAX_MEMORY_GB."
        )
    if size > (free := _address_space()):
        raise LimitError(
            f"{work} needs at least {(size + _OVERHEAD) / _GB:.3g} GB more, and `ulimit -v` leaves "
            f"{(free + _OVERHEAD) / _GB:.3g} GB. {remedy}, or raise that limit."
        )


def _address_space() -> float:
    if sys.platform == "linux":
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            return limit - used - _OVERHEAD
    return float("inf")


def in_parallel(work: Callable[[T], None], shares: Sequence[T]) -> None:
    """Run each share on a thread of its own, the first on this one."""
    others = [_pool(os.getpid(), limits.cores).submit(work, share) for share in shares[1:]]
    work(shares[0])
    for other in others:
        other.result()


@cache
def _pool(process: int, cores: int) -> ThreadPoolExecutor:
    """One for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(max(cores - 1, 1))
