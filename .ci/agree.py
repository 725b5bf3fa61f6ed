"""Check that a rebuild agrees with the committed outputs: agree.py COMMITTED REBUILT."""

import csv
import math
import re
import sys
from itertools import zip_longest
from pathlib import Path

NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")

# Annealing amplifies the last-bit differences between processors, so these may move by their sampling error.
ANNEALED = {
    "evidence.csv": {
        "estimate": 2,
        "log_posterior": 2,
        "standard_error": 1,
        "effective_chains": 32,
    },
    "claims.csv": {"evidence_margin": 3},
}
ANNEALED |= {"evidence_doubled.csv": ANNEALED["evidence.csv"], "checks.csv": ANNEALED["claims.csv"]}


def close(a: str, b: str) -> bool:
    """Counts must be equal. Decimals may differ by one in the last digit, as they do between processors."""
    places = max(len(number.partition(".")[2]) for number in (a, b))
    if not places or "e" in a + b:
        return math.isclose(float(a), float(b), rel_tol=1e-9)
    return abs(float(a) - float(b)) < 1.5 * 10.0**-places


def same_line(a: str, b: str) -> bool:
    left, right = NUMBER.split(a), NUMBER.split(b)
    return left[::2] == right[::2] and all(map(close, left[1::2], right[1::2]))


def same_row(a: str, b: str, header: str, allowed: dict[str, int]) -> bool:
    if not allowed or a == header:
        return same_line(a, b)
    cells = zip_longest(*csv.reader([header, a, b]), fillvalue="")
    return all(
        abs(float(x) - float(y)) <= allowed[c] if c in allowed and x and y else same_line(x, y)
        for c, x, y in cells
    )


def disagreements(committed: Path, rebuilt: Path) -> list[str]:
    old, new = (
        {p.relative_to(top) for p in top.rglob("*") if p.is_file()} for top in (committed, rebuilt)
    )
    found = [
        f"{name}: only in {committed if name in old else rebuilt}" for name in sorted(old ^ new)
    ]
    for name in sorted(name for name in old & new if name.suffix in {".csv", ".cfg"}):
        lines = [
            (top / name).read_text(encoding="utf-8").splitlines() for top in (committed, rebuilt)
        ]
        found += [
            f"{name}, line {number}:\n  committed: {a}\n  rebuilt:   {b}"
            for number, (a, b) in enumerate(zip_longest(*lines, fillvalue=""), 1)
            if not same_row(a, b, "".join(lines[0][:1]), ANNEALED.get(name.name, {}))
        ]
    return found if new else [f"{rebuilt} is empty"]


if __name__ == "__main__":
    if found := disagreements(*map(Path, sys.argv[1:])):
        sys.exit(
            "\n".join(
                [*found, "The committed outputs are stale: run `make figures` and commit them."]
            )
        )
    print("The rebuild agrees with the committed tables.")
