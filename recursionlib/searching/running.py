"""Independent climbs, side by side on the cores, with a progress bar.

Ctrl-C leaves each as far as it has come.
"""

import signal
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import closing

from loky import ProcessPoolExecutor

from recursionlib.parser.limits import limits
from recursionlib.progress import progress
from recursionlib.searching.climbing import Climb

_STRETCHES = 50  # into which a climb is cut, so that its progress can be seen and kept


def run(climbs: list[Climb]) -> bool:
    """Take each climb in the list to its end. Returns whether that was interrupted."""
    # Each climb's share of the memory is the same on any number of cores, or a seed would not give
    # one result.
    settings = limits.max_length, limits.max_memory_gb / len(climbs)
    workers = min(limits.cores, len(climbs))
    with closing(
        _in_parallel(climbs, workers, settings) if workers > 1 else _in_turn(climbs, settings)
    ) as stretches:
        try:
            for _ in progress(range(_STRETCHES * len(climbs)), "searching"):
                next(stretches, None)
            list(stretches)  # a climb that has not found its feet goes past its budget
        except KeyboardInterrupt:
            if all(climb.best is None for climb in climbs):
                raise
            return True
    return False


def _in_turn(climbs: list[Climb], settings: tuple[int, float]) -> Generator[None, None, None]:
    while going := [climb for climb in climbs if not climb.is_over]:
        for climb in going:
            _advance(climb, settings)
            yield


def _in_parallel(
    climbs: list[Climb], workers: int, settings: tuple[int, float]
) -> Generator[None, None, None]:
    """Processes, since much of a candidate's time is Python's. Only this one answers Ctrl-C."""
    environment = {"OPENBLAS_NUM_THREADS": "1", "RECURSIONLIB_PROGRESS": "0"}
    pool = ProcessPoolExecutor(
        workers,
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
        env=environment,
    )
    try:
        jobs = {pool.submit(_advance, climb, settings): place for place, climb in enumerate(climbs)}
        while jobs:
            job = next(iter(wait(jobs, return_when=FIRST_COMPLETED).done))
            place = jobs.pop(job)
            climbs[place] = job.result()
            if not climbs[place].is_over:
                jobs[pool.submit(_advance, climbs[place], settings)] = place
            yield
    finally:
        pool.shutdown(kill_workers=True)


def _advance(climb: Climb, settings: tuple[int, float]) -> Climb:
    before = limits.max_length, limits.max_memory_gb, limits.cores
    limits.max_length, limits.max_memory_gb, limits.cores = *settings, 1
    try:
        return climb.advance(climb.budget / _STRETCHES)
    finally:
        limits.max_length, limits.max_memory_gb, limits.cores = before
