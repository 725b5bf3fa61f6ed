"""Independent climbs, side by side on the cores, with a progress bar.

A climb advances a stretch at a time. The climbs take turns in this process, and if they last they
move to worker processes, since much of a candidate's time is Python's. A stretch is the same
wherever it runs, so the result does not depend on the number of cores or on their speed.
"""

import math
import multiprocessing
import time
import warnings
from collections import deque
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from threading import Lock
from typing import Any, NamedTuple

from recursionlib.errors import InputWarning
from recursionlib.parser.limits import Limits, limits
from recursionlib.progress import progress
from recursionlib.searching.climbing import Climb
from recursionlib.searching.stopping import Stop, current_stop
from recursionlib.searching.workers import Worker, WorkerLost

_FEWEST_STRETCHES = 50  # into which a climb is cut, so that its progress can be seen
_LONGEST_STRETCH = 1.0  # units of work, or about a second: what an interrupt may lose
_SECONDS_ALONE = 1.0  # before workers are started, since each takes longer than that to start
_LIMITS_LOCK = Lock()  # a stretch changes `limits`, which searches in other threads share


def run(climbs: list[Climb]) -> bool:
    """Take each climb in the list to its end, and tell whether that was interrupted.

    Ctrl-C leaves each climb as far as it has come, and is raised only if none has a grammar.
    """
    stop = current_stop.get(Stop())
    try:
        with closing(_Schedule(climbs)) as schedule, stop.climbing(climbs):
            for _ in progress(range(sum(map(_stretches, climbs))), "searching"):
                if schedule.is_done or stop.is_requested:
                    break
                schedule.finish_stretch()
            # A climb that has no grammar yet goes past its budget.
            while not schedule.is_done and not stop.is_requested:
                schedule.finish_stretch()
    except KeyboardInterrupt:
        if not stop.has_grammar:
            raise
        return True
    return stop.is_requested


def _stretches(climb: Climb) -> int:
    return max(_FEWEST_STRETCHES, math.ceil(climb.budget / _LONGEST_STRETCH))


class _Job(NamedTuple):
    """What a worker is doing."""

    worker: Worker
    place: int | None  # of its climb in the list, or None while the worker starts


class _Schedule:
    """Decides where each stretch runs, and keeps the list of climbs up to date."""

    def __init__(self, climbs: list[Climb]) -> None:
        self._climbs = climbs
        self._waiting = deque(place for place, climb in enumerate(climbs) if not climb.is_over)
        with _LIMITS_LOCK:
            self._cores = limits.cores
            # The share is the same on any number of cores, or a seed would not give one result.
            memory = limits.max_memory_gb / len(climbs)
            self._share = replace(limits, max_memory_gb=memory, cores=1)
        if multiprocessing.current_process().daemon:  # as in a Pool, which shares out the cores
            self._cores = 1
        self._began = time.monotonic()
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []
        self._jobs: dict[Future[Any], _Job] = {}
        self._threads = ThreadPoolExecutor(len(climbs))  # each waits for one worker's answer

    @property
    def is_done(self) -> bool:
        return not self._waiting and not self._is_in_workers

    @property
    def _is_in_workers(self) -> bool:
        return any(job.place is not None for job in self._jobs.values())

    def finish_stretch(self) -> None:
        """Return when one more stretch has ended: in a worker if any is ready, or else here."""
        if not self._workers and time.monotonic() - self._began >= _SECONDS_ALONE:
            self._start_workers()
        while self._hand_out():
            done, _ = wait(self._jobs, return_when=FIRST_COMPLETED)
            job = self._collect(done.pop())
            if job.place is not None:
                return
        place = self._waiting.popleft()
        self._keep(place, _advance(self._climbs[place], self._share))

    def close(self) -> None:
        """End the workers, whatever they are doing."""
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def _start_workers(self) -> None:
        count = min(self._cores, len(self._waiting))
        if count < 2:
            return
        for _ in range(count):
            worker = Worker()
            self._workers.append(worker)
            future = self._threads.submit(worker.call, _get_ready)
            self._jobs[future] = _Job(worker, None)

    def _hand_out(self) -> bool:
        """Give waiting climbs to the workers that are ready, and tell whether any has a climb."""
        for future, job in list(self._jobs.items()):
            if job.place is None and future.done():
                self._collect(future)
        while self._idle and self._waiting:
            worker = self._idle.pop()
            place = self._waiting.popleft()
            future = self._threads.submit(worker.call, _advance, self._climbs[place], self._share)
            self._jobs[future] = _Job(worker, place)
        return self._is_in_workers

    def _collect(self, future: Future[Any]) -> _Job:
        """Take in a worker's answer, and return the job that it ends."""
        job = self._jobs.pop(future)
        try:
            climb = future.result()
        except WorkerLost:
            _warn_of_loss(job)
            return job
        self._idle.append(job.worker)
        if job.place is not None:
            self._keep(job.place, climb)
        return job

    def _keep(self, place: int, climb: Climb) -> None:
        self._climbs[place] = climb
        if not climb.is_over:
            self._waiting.append(place)


def _warn_of_loss(job: _Job) -> None:
    """A lost climb is not taken up again, since what it needs may have killed its worker."""
    if job.place is None:
        message = "a worker process was killed as it started; the search goes on without it"
    else:
        message = (
            f"the worker process of climb {job.place + 1} was killed, perhaps for lack of memory. "
            "That climb ends early with its best so far, and any others go on"
        )
    warnings.warn(message, InputWarning, stacklevel=1)


def _get_ready() -> None:
    """Do nothing. To call this a worker must import the search, which is most of its start."""


def _advance(climb: Climb, share: Limits) -> Climb:
    """Take the climb one stretch further, within its share of the machine."""
    with _LIMITS_LOCK:
        before = replace(limits)
        try:
            _set_limits(share)
            return climb.advance(climb.budget / _stretches(climb))
        finally:
            _set_limits(before)


def _set_limits(new: Limits) -> None:
    limits.max_length = new.max_length
    limits.max_memory_gb = new.max_memory_gb
    limits.cores = new.cores
