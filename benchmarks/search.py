"""How high and how fast the search climbs.

Run it on an idle machine: search.py [adam] [plain] [known] [french].
"""

import sys
import time
import warnings
from collections.abc import Iterator
from itertools import count

import numpy as np
from timing import BENCH, header, row

import recursionlib as rl
from recursionlib.searching import drafts, moves
from recursionlib.searching.climbing import Climb
from recursionlib.searching.finding import WORK
from recursionlib.searching.scoring import Problem

KNOWN = {  # each with the number of tokens to sample
    "a^n b^n": ("S -> a X [0.8] | a b [0.2]\nX -> S b", 300),
    "brackets": ("S -> S S [0.3] | l X [0.3] | l r [0.4]\nX -> S r", 400),
    "palindromes": ("S -> a A [0.3] | b B [0.3] | c [0.4]\nA -> S a\nB -> S b", 600),
    "relative clauses": (
        "S -> NP VP\nNP -> det n [0.5] | pro [0.3] | NP RC [0.2]\n"
        "RC -> comp VP | NP v\nVP -> v | v NP",
        1000,
    ),
    "head-final": (
        "S -> NP VP\nVP -> v [0.4] | NP v [0.4] | CP v [0.2]\n"
        "CP -> S comp\nNP -> n [0.7] | PP n [0.3]\nPP -> NP p",
        1000,
    ),
    "lists": ("S -> NP v | S c\nNP -> det N\nN -> adj N | n", 500),
}


def adam() -> None:
    header("Adam", "Seed", "Log posterior", "The other climb", "Rules", "Candidates", "Time")
    corpus = rl.load_corpus("adam").parsed_by("R-CFG")
    for label, start in ("From R-CFG", "R-CFG"), ("From nothing", None):
        for seed in range(3):
            began = time.perf_counter()
            found = rl.search(corpus, start, seed=seed)
            scores = (
                f"{score:,.0f}"
                for score in (found.log_posterior, found.climbs["log_posterior"].iloc[-1])
            )
            row(
                label,
                seed,
                *scores,
                len(found.grammar.rules),
                found.climbs["candidates"].sum(),
                f"{time.perf_counter() - began:.0f} s",
            )


def ours(problem: Problem, origin: drafts.Draft, seed: int) -> Iterator[float]:
    climb = Climb(moves.Situation(problem, np.random.default_rng(seed)), origin, WORK, tries=6)
    while not climb.is_over:
        yield climb.advance(1).best.log_posterior


def plainly(problem: Problem, draft: drafts.Draft, seed: int) -> Iterator[float]:
    """A climb that ranks nothing: each candidate is one random move, refitted from its parent's
    weights.
    """
    at, corpus, best = (
        moves.Situation(problem, np.random.default_rng(seed)),
        rl.load_corpus(problem.sentences),
        -np.inf,
    )

    def vary(draft: drafts.Draft, at: moves.Situation) -> moves.Move:
        (head, body), heads = list(draft)[at.rng.integers(len(draft))], drafts.heads_of(draft)
        whole, place = [head, *body], at.rng.integers(len(body) + 1)
        symbols = heads + (list(map(rl.Terminal, problem.tags)) if place else [])
        whole[place] = symbols[at.rng.integers(len(symbols))]
        return "add", {(whole[0], tuple(whole[1:])): draft[head, body] / 10} | draft

    def delete(draft: drafts.Draft, at: moves.Situation) -> moves.Move:
        gone = list(draft)[at.rng.integers(len(draft))]
        return "delete", {key: weight for key, weight in draft.items() if key != gone}

    kinds = [
        moves.split,
        vary,
        vary,
        vary,
        moves.merge,
        moves.specialize,
        moves.unfold,
        delete,
        delete,
    ]
    for number in count():
        move = kinds[at.rng.integers(len(kinds))](draft, at) if number else ("begin", draft)
        if (
            move
            and (new := drafts.tidied(move[1], problem.start))
            and not drafts.has_unary_cycle(new)
        ):
            grammar = rl.Grammar(drafts.rules_of(new), problem.start)
            if corpus.parsed_by(grammar).types == corpus.types:
                fit = rl.fit(grammar, corpus, restarts=0, tol=1e-6, max_iter=60)
                kept = drafts.tidied(
                    {key: p for key, p in zip(new, fit.probabilities, strict=True) if p > 1e-4},
                    problem.start,
                )
                kept = drafts.simplified(kept, problem.start)
                if (
                    score := fit.log_likelihood
                    + rl.log_prior(rl.Grammar(drafts.rules_of(kept), problem.start))
                ) > best:
                    best, draft = score, kept
        yield best


def plain(target: float = -31_400, most: float = 400) -> None:
    header(
        f"To pass {target:,} from R-CFG, on one core",
        "The search",
        "A plain climb",
        "Times as fast",
    )
    corpus, cores = rl.load_corpus("adam").parsed_by("R-CFG"), rl.limits.cores
    problem = Problem(
        corpus.sentences, tuple(sorted({tag for s in corpus for tag in s})), "S", rl.Prior(), False
    )
    rl.limits.cores, origin = 1, drafts.from_grammar(rl.load_grammar("R-CFG"))
    rl.search(["a b", "a a b"], effort=0.01)  # loads the kernels
    for seed in range(2):
        times, cells = [], []
        for climb in ours, plainly:
            began = time.process_time()
            reached = next(
                (
                    s
                    for s in climb(problem, origin, seed)
                    if s > target or time.process_time() - began > most
                ),
                -np.inf,
            )
            times.append(time.process_time() - began)
            cells.append(
                f"{times[-1]:.0f} s"
                if reached > target
                else f"only {reached:,.0f} in {times[-1]:.0f} s"
            )
        row(
            f"Seed {seed}",
            *cells,
            f"{'' if reached > target else 'over '}{times[1] / times[0]:.0f}",
        )
    rl.limits.cores = cores


def known() -> None:
    header("Sampled from", "Types", "Nats above the true grammar", "Time")
    for name, (rules, tokens) in KNOWN.items():
        truth = rl.Grammar.from_text(rules)
        corpus, began = rl.sample(truth, tokens), time.perf_counter()
        found = rl.search(corpus).log_posterior
        row(
            name,
            corpus.types,
            f"{found - rl.compare([truth], corpus).log_posterior[0]:z.1f}",
            f"{time.perf_counter() - began:.0f} s",
        )


def french() -> None:
    header("Spoken French, from nothing", "Types", "Log posterior", "Candidates", "Time")
    corpus = rl.load_corpus(
        BENCH.parent / "corpora/ud/French-Rhapsodie", tags="source", speakers="all"
    )
    for label, longest in ("Up to 15 tags", 15), ("All lengths", None):
        began = time.perf_counter()
        found = rl.search(corpus, max_length=longest)
        row(
            label,
            found.corpus.types,
            f"{found.log_posterior:,.0f}",
            found.climbs["candidates"].sum(),
            f"{time.perf_counter() - began:.0f} s",
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", rl.InputWarning)
    for work in known, adam, plain, french:
        if work.__name__ in (sys.argv[1:] or [work.__name__]) and (
            work is not french or BENCH.is_dir()
        ):
            work()
