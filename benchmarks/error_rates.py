"""How often the test for a bound errs, on seeded samples and on slices of real treebanks.

Usage: error_rates.py [RUNS]
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from timing import BENCH, header, row

import recursionlib as rl
from recursionlib.corpus.options import Options
from recursionlib.depths.reading import Treebank
from recursionlib.depths.sites import Links

P = 0.2


def called_bounded(
    first: int, runs: int, fading: float = 1, bound: int | None = None, seed: int = 0
) -> float:
    """The share of corpora with so many first-level links that are called bounded.

    A link holds one other or none.
    """
    rng, called = np.random.default_rng([seed, first, round(100 * fading), bound or 0]), 0
    for _ in range(runs):
        links, holding = [first], []
        while links[-1]:
            level = len(links)
            holding.append(
                0 if level == bound else int(rng.binomial(links[-1], P * fading ** (level - 1)))
            )
            links.append(holding[-1])
        called += rl.bound_test(links[:-1], holding, first).bounded
    return called / runs


def with_expected(cases: int, bound: int, runs: int) -> float:
    """The same under a bound, in corpora so large that a steady rate would give that many deeper
    cases.
    """
    return called_bounded(round(cases / P**bound), runs, bound=bound)


def slices(folder: Path) -> tuple[int, int]:
    """Of the runs of adjacent sentences that are shallower than their treebank: those called
    bounded, and all.
    """
    called = total = 0
    for path in sorted(folder.iterdir()):
        trees = list(Treebank(path, Options.of("all", None, None, None, "raise", "sentences")))
        for site in Links("noun"), Links("clause"):
            found = [site.find(tree) for tree in trees]
            deepest = max(depth for depth, _ in found)
            for size in 100, 300, 1000:
                for start in range(0, len(found) - size + 1, size):
                    links = [link for _, own in found[start : start + size] for link in own]
                    levels = np.array([link.level for link in links], int)
                    if 2 <= levels.max(initial=0) < deepest:
                        holding = np.bincount(levels, [link.holding for link in links])[1:]
                        called += rl.bound_test(np.bincount(levels)[1:], holding, size).bounded
                        total += 1
    return called, total


def main(runs: int) -> None:
    sizes = [300, 1000, 1300, 1600, 2000, 3000, 10_000, 30_000]
    header("Truth", "Called bounded")
    shares = [
        called_bounded(first, runs, fading) for first in sizes for fading in (1, 0.5, 0.2, 0.1)
    ]
    row(
        "No bound, r of 0.1 or more, 300 to 30,000 first-level links",
        f"{min(shares):.1%} to {max(shares):.1%}",
    )
    for fading in 0.05, 0.01:
        row(
            f"No bound, r = {fading}, at the worst size",
            f"{max(called_bounded(n, runs, fading) for n in sizes):.1%}",
        )
    for bound, cases in (3, 10), (4, 10), (2, 10), (2, 60), (2, 80):
        row(
            f"Bound {bound}, {cases} deeper cases expected",
            f"{with_expected(cases, bound, runs):.1%}",
        )
    if (treebanks := BENCH.parent / "corpora/ud").is_dir():
        warnings.simplefilter("ignore", rl.InputWarning)
        row(
            "Slices of real treebanks that go deeper elsewhere",
            "{} of {:,}".format(*slices(treebanks)),
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
