"""How climbs are run: here or in workers, in threads and pools, and when a process is killed."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pytest

import recursionlib as rl
from recursionlib.searching import running
from recursionlib.searching.stopping import Stop, current_stop
from recursionlib.searching.workers import Worker, WorkerLost

SENTENCES = ["a b", "a a b b", "a a a b b b"]


@dataclass
class Wanderer:
    """A climb that goes on until it has had three stretches in a worker."""

    mishap: str = ""  # what happens in its second stretch there
    home: int = field(default_factory=os.getpid)
    shares: list = field(default_factory=list)  # the limits in each of those stretches
    budget: float = 1
    best: str | None = None

    @property
    def is_over(self):
        return len(self.shares) == 3

    def advance(self, work):
        self.best = "a grammar"
        if os.getpid() == self.home:
            time.sleep(0.01)
            return self
        if self.shares and self.mishap == "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.shares and self.mishap == "refused":
            raise rl.LimitError("too large")
        self.shares.append((rl.limits.max_memory_gb, rl.limits.cores))
        return self


@pytest.fixture
def eager(monkeypatch):
    """Workers start at once, and none may be left at the end."""
    monkeypatch.setattr(rl.limits, "cores", 2)
    monkeypatch.setattr(running, "_SECONDS_ALONE", 0)
    started = []

    def start():
        started.append(Worker())
        return started[-1]

    monkeypatch.setattr(running, "Worker", start)
    yield
    assert all(worker._process.poll() is not None for worker in started)


def found_text(seed=0):
    return rl.search(SENTENCES, effort=0.002, seed=seed).grammar.to_text()


def test_a_killed_worker_ends_its_own_climb_and_the_others_go_on(eager, monkeypatch):
    monkeypatch.setattr(rl.limits, "max_memory_gb", 3)
    climbs = [Wanderer(), Wanderer("killed"), Wanderer()]
    with pytest.warns(rl.InputWarning, match="climb 2 was killed"):
        assert running.run(climbs) is False
    assert [climb.shares for climb in climbs] == [[(1, 1)] * 3, [(1, 1)], [(1, 1)] * 3]


def test_an_error_in_a_worker_is_raised_here(eager):
    with pytest.raises(rl.LimitError, match="too large"):
        running.run([Wanderer(), Wanderer("refused")])


def test_a_seed_gives_one_grammar_here_and_in_workers(eager, monkeypatch):
    start_workers = running._Schedule._start_workers

    def start_and_wait(schedule):
        start_workers(schedule)
        running.wait(schedule._jobs)

    monkeypatch.setattr(running._Schedule, "_start_workers", start_and_wait)
    away = rl.search(SENTENCES, effort=0.005, climbs=3)
    monkeypatch.setattr(rl.limits, "cores", 1)
    here = rl.search(SENTENCES, effort=0.005, climbs=3)
    assert away.grammar.to_text() == here.grammar.to_text()
    assert away.trace.equals(here.trace)


def test_the_search_goes_on_here_if_its_workers_die_as_they_start(eager, monkeypatch):
    class Stillborn(Worker):
        def __init__(self):
            super().__init__()
            self.kill()

    monkeypatch.setattr(running, "Worker", Stillborn)
    with pytest.warns(rl.InputWarning, match="killed as it started"):
        text = found_text()
    monkeypatch.setattr(rl.limits, "cores", 1)
    assert text == found_text()


def test_a_short_search_starts_no_worker(eager, monkeypatch):
    monkeypatch.setattr(running, "_SECONDS_ALONE", 3600)
    monkeypatch.setattr(running, "Worker", pytest.fail)
    assert found_text()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_in_a_pool_the_result_is_the_same_on_one_core(eager, monkeypatch):
    expected = found_text()
    monkeypatch.setattr(running, "Worker", None)  # a fork inherits this
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(found_text) == expected


def test_searches_in_threads_give_the_same_and_leave_the_limits_alone(eager):
    before = repr(rl.limits)
    with ThreadPoolExecutor(2) as threads:
        texts = list(threads.map(found_text, [0, 1]))
    assert repr(rl.limits) == before
    assert texts == [found_text(0), found_text(1)]


def test_a_large_budget_is_spent_in_short_stretches(monkeypatch):
    climb = Wanderer(budget=5400)
    monkeypatch.setattr(climb, "advance", lambda work: climb.shares.append(work) or climb)
    running.run([climb])
    assert climb.shares == [1, 1, 1]


@pytest.mark.parametrize("fate", ["raised", "swallowed", "replaced"])
def test_a_stop_ends_the_climbs_whatever_becomes_of_its_interrupt(fate):
    class Stopped(Wanderer):
        def advance(self, work):
            self.best = "a grammar"
            try:
                stop.request()
            except KeyboardInterrupt:
                if fate == "raised":
                    raise
                if fate == "replaced":
                    raise SystemError from None
            return self

    stop = Stop()
    token = current_stop.set(stop)
    try:
        assert running.run([Stopped()]) is True
    finally:
        current_stop.reset(token)
    stop.request()  # which raises nothing, now that the climbs are over


def test_a_worker_answers_in_spite_of_prints_until_it_is_killed():
    worker = Worker()
    assert worker.call(os.write, 1, b"noise") == 5
    assert worker.call(os.getpgrp) != os.getpgrp()  # out of the reach of Ctrl-C
    worker.kill()
    with pytest.raises(WorkerLost):
        worker.call(os.getpid)
    worker.close()


def test_a_busy_worker_does_not_outlive_a_parent_that_is_killed():
    program = """
from recursionlib.searching.workers import Worker
Worker().call(exec, "import os, time; os.write(2, b'busy'); time.sleep(100)")
"""
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.read(4) == b"busy"
        parent.kill()
        # The worker shares this pipe, so its end is the worker's.
        assert parent.communicate(timeout=30) == (None, b"")


def test_the_default_number_of_cores_is_lokys():
    environment = {**os.environ, "LOKY_MAX_CPU_COUNT": "1", "RECURSIONLIB_CORES": ""}
    program = "import recursionlib as rl; print(rl.limits.cores)"
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"1\n"
