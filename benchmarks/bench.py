"""The parser's speed, beside Mark Johnson's `io` if --io names it. Run this on an idle machine."""

import argparse
import json
import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import nltk
import numpy as np
from timing import BENCH, header, row

import recursionlib as rl
from recursionlib.parser.substrings import LENGTH, index

PLAIN: dict[str, Any] = {"restarts": 0, "accelerate": False}
MANY = 256  # fits on one forest


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The median time of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def one_pass(fit: Callable[..., object], passes: int, repeats: int) -> float:
    """What more passes add to a fit, for each of them."""
    long, short = (seconds(partial(fit, tol=0, max_iter=n), repeats) for n in (passes, 0))
    return (long - short) / passes


def alone(work: Callable[..., Any], *args: Any) -> Any:
    """Run in a new process, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *args).result()


def peak_mb() -> float:
    if sys.platform == "linux":  # there, ru_maxrss is inherited from the parent
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def load(name: str) -> tuple[rl.Grammar, rl.Corpus]:
    return rl.load_grammar(BENCH / f"{name}.lt"), rl.load_corpus(
        (BENCH / f"{name}.yld").read_text().splitlines()
    )


def reference(name: str) -> list[float]:
    return json.loads((BENCH / "reference.json").read_text())[name]


def run_io(io: str, name: str, *options: str) -> tuple[float, list[float]]:
    """Its time, and the log likelihoods that it printed, to six digits."""
    files = ["-g", BENCH / f"{name}.lt", BENCH / f"{name}.yld"]
    command = [io, "-d", "1000", "-p", "0", *options, *files]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    elapsed = time.perf_counter() - start
    rows = [line.split("\t") for line in (done.stdout + done.stderr).splitlines()]
    history = [-float(row[3]) for row in rows if len(row) == 6 and row[0].isdigit()]
    np.testing.assert_allclose(history[:11], reference(name), rtol=1e-5)
    return elapsed, history


def ten_updates(name: str) -> tuple[float, float]:
    rl.limits.cores = 1
    grammar, corpus = load(name)
    fit = partial(rl.fit, grammar, corpus, tol=0, max_iter=10, **PLAIN)
    np.testing.assert_allclose(fit().history, reference(name), rtol=1e-9)
    return seconds(fit, 3), peak_mb()


def show(time: float) -> str:
    return f"{time:.3g} s" if time >= 1 else f"{time * 1e3:.3g} ms"


def beside(work: str, ours: float, theirs: float | None) -> None:
    """Print a row with our time, and with `io`'s if it was run."""
    if theirs is None:
        row(work, show(ours))
    else:
        row(work, show(ours), show(theirs), f"{theirs / ours:,.0f}")


def against_io(io: str | None) -> None:
    if io:
        header("Work", "recursionlib", "`io`", "Times as fast")
    else:
        header("Work", "recursionlib")
    for name, passes, repeats in [("paper", 1000, 7), ("treebank", 10, 3), ("dense", 100, 5)]:
        ten, memory = alone(ten_updates, name)
        grammar, corpus = load(name)
        fit = partial(rl.fit, grammar, corpus, **PLAIN)
        io_ten = io_pass = None
        if io:
            io_ten, _ = run_io(io, name, "-m", "10", "-n", "10")
            io_pass = io_ten / 11  # ten updates are eleven passes, in both programs
        beside(f"`{name}`: one pass", one_pass(fit, passes, repeats), io_pass)
        if name == "treebank":
            beside(f"`{name}`: ten updates, building included (peak {memory:.0f} MB)", ten, io_ten)
        if name == "paper":
            whole_fit(fit, io)
            among_many = one_pass(resampled(grammar, corpus), 50, 5) / MANY
            beside(f"`paper`: a pass of one fit among {MANY}", among_many, io_pass)


def whole_fit(fit: Callable[..., rl.Fit], io: str | None) -> None:
    theirs = None
    if io:
        theirs, history = run_io(io, "paper", "-s", "1e-7")
        np.testing.assert_allclose(history, fit(tol=1e-7).history, rtol=1e-5)
    ours = seconds(partial(fit, tol=1e-7), 21)
    beside("`paper`: a fit to 1e-7, building included", ours, theirs)


def resampled(grammar: rl.Grammar, corpus: rl.Corpus) -> Callable[..., object]:
    weights = np.random.default_rng(0).exponential(size=(MANY, corpus.types))
    return partial(rl.fit_many, grammar, corpus, weights=weights)


def other_timings(cores: int) -> None:
    header("Work", "Time")
    grammar, corpus = load("paper")
    many = partial(resampled(grammar, corpus), tol=0, max_iter=50)

    def on(count: int) -> float:
        rl.limits.cores = count
        return seconds(many, 1)

    # Alternately, so that a drift in the machine's speed falls on both.
    several, one = np.median([(on(cores), on(1)) for _ in range(15)], axis=0)
    row(
        f"{MANY} fits of 50 updates on 1 core and on {cores}",
        f"{show(one)}, {show(several)} ({one / several:.2f}x)",
    )
    for accelerate, label in [(False, "plain EM"), (True, "accelerated")]:
        fit = partial(rl.fit, grammar, corpus, restarts=0, accelerate=accelerate)
        row(f"`paper` to 1e-10, {label} ({len(fit().history)} passes)", show(seconds(fit, 11)))

    chosen = np.random.default_rng(0).choice(corpus.types, 50, replace=False)
    sample = rl.load_corpus([corpus.sentences[i] for i in chosen])
    parser = nltk.ViterbiParser(grammar.to_nltk())
    row(
        "Best parses of 50 `paper` sentences, NLTK",
        show(seconds(lambda: [*map(parser.parse_one, sample)], 1)),
    )
    row(
        "The same, one `parse` call each",
        show(seconds(lambda: [rl.parse(grammar, s) for s in sample], 3)),
    )

    for arguments in "compare adam R-CFG B-CFG N-CFG --common", "--help":
        command = [sys.executable, "-m", "recursionlib", *arguments.split()]
        run = partial(subprocess.run, command, capture_output=True, check=True)
        row(f"`recursionlib {arguments}`", show(seconds(run, 7)))


def at_scale(grammar: rl.Grammar, types: int) -> list[str]:
    rl.limits.cores = 1
    rl.fit(grammar, rl.sample(grammar, 10), **PLAIN)  # loads the kernels
    corpus = rl.sample(grammar, types=types)
    numbers = {tag: i for i, tag in enumerate(grammar.terminals)}
    table, _ = index(corpus.sentences, numbers)
    splits = int((table[1:, LENGTH] - 1).sum())

    def with_each_split(time: float) -> str:
        return f"{show(time)} ({time / splits * 1e9:.1f} ns)"

    fit = partial(rl.fit, grammar, corpus, **PLAIN)
    build = with_each_split(seconds(partial(fit, tol=0, max_iter=0), 3))
    sweep = with_each_split(one_pass(fit, 50 + 2_000_000 // types, 3))
    return [f"{types:,}", f"{splits:,}", build, sweep, f"{peak_mb():.0f} MB"]


def scaling() -> None:
    header(
        "Types",
        "Split points",
        "Building (each split point)",
        "One pass (each split point)",
        "Peak of the process",
    )
    adam = rl.load_corpus("adam").parsed_by("B-CFG")
    grammar = rl.fit("B-CFG", adam, weights=list(adam.counts.values())).grammar
    for times in 1, 10, 100:
        row(*alone(at_scale, grammar, times * adam.types))


def large_grammars() -> None:
    """Time should grow linearly with a head's rules, and at most cubically with a unary cycle."""

    def ten_updates_of(rules: list[rl.Rule], tags: list[str]) -> str:
        corpus = rl.load_corpus(tags)
        return show(
            seconds(lambda: rl.fit(rl.Grammar(rules), corpus, tol=0, max_iter=10, **PLAIN), 3)
        )

    header("Grammar", "Building and ten updates")
    for size in 5_000, 50_000:
        words = [f"w{i}" for i in range(size)]
        row(
            f"A head with {size:,} words, each a sentence",
            ten_updates_of([rl.Rule("S", (w,)) for w in words], words),
        )
    for size in 30, 100:
        rules = []
        for i in range(size):
            rules.append(rl.Rule(f"A{i}", (f"A{(i + 1) % size}",)))
            rules.append(rl.Rule(f"A{i}", ("ab"[i % 2],)))
        row(f"A unary cycle of {size} symbols", ten_updates_of(rules, ["a", "b"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--io", help="the path of Johnson's binary")
    io = parser.parse_args().io or None
    if io and not os.access(io, os.X_OK):
        parser.error(f"{io} is not a program")
    cores, rl.limits.cores = rl.limits.cores, 1
    print(f"{platform.platform()}, {cores} cores, Python {platform.python_version()}")
    if BENCH.is_dir():
        against_io(io and str(Path(io).resolve()))
        other_timings(cores)
    else:
        print(
            f"Skipping the workloads: {BENCH} is absent. "
            "Set RECURSIONLIB_SHARED to the folder that holds bench/."
        )
    scaling()
    large_grammars()


if __name__ == "__main__":
    main()
