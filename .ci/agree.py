"""Check that a rebuild agrees with the committed outputs: agree.py COMMITTED REBUILT."""

import csv
import math
import re
import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)")
INDEX = Path("README.md")  # the one committed file that no build writes

# Annealing amplifies the last-bit differences between processors, so the columns that it gives may
# move by their sampling error. These are the tolerances, by file and column.
EVIDENCE = {"estimate": 2, "log_posterior": 2, "standard_error": 1, "effective_chains": 32}
MARGINS = {"evidence_margin": 3}
TOLERANCES = {
    "evidence.csv": EVIDENCE,
    "evidence_doubled.csv": EVIDENCE,
    "claims.csv": MARGINS,
    "checks.csv": MARGINS,
}


def close(a: str, b: str) -> bool:
    """Counts must be equal. Decimals may differ by one in the last digit, between processors."""
    places = max(len(number.partition(".")[2]) for number in (a, b))
    if not places or "e" in a + b:
        return math.isclose(float(a), float(b), rel_tol=1e-9)
    return abs(float(a) - float(b)) < 1.5 * 10.0**-places


def same_text(a: str, b: str) -> bool:
    """Whether the words are the same, and the numbers among them are close."""
    left = NUMBER.split(a)  # words and numbers by turns
    right = NUMBER.split(b)
    return left[::2] == right[::2] and all(map(close, left[1::2], right[1::2]))


def same_row(a: str, b: str, header: str, tolerances: dict[str, int]) -> bool:
    if not tolerances or a == header:
        return same_text(a, b)
    for column, old, new in zip_longest(*csv.reader([header, a, b]), fillvalue=""):
        if column in tolerances and old and new:
            agrees = abs(float(old) - float(new)) <= tolerances[column]
        else:
            agrees = same_text(old, new)
        if not agrees:
            return False
    return True


def files_under(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def changed_lines(name: Path, committed: Path, rebuilt: Path) -> Iterator[str]:
    old = (committed / name).read_text(encoding="utf-8").splitlines()
    new = (rebuilt / name).read_text(encoding="utf-8").splitlines()
    header = old[0] if old else ""
    for number, (a, b) in enumerate(zip_longest(old, new, fillvalue=""), 1):
        if not same_row(a, b, header, TOLERANCES.get(name.name, {})):
            yield f"{name}, line {number}:\n  committed: {a}\n  rebuilt:   {b}"


def disagreements(committed: Path, rebuilt: Path) -> list[str]:
    """The files that only one folder has, and the lines of tables and grammars that differ."""
    old = files_under(committed) - {INDEX}
    new = files_under(rebuilt) - {INDEX}
    if not new:
        return [f"{rebuilt} is empty"]
    found = []
    for name in sorted(old ^ new):
        folder = committed if name in old else rebuilt
        found.append(f"{name}: only in {folder}")
    for name in sorted(old & new):
        if name.suffix in {".csv", ".cfg"}:
            found += changed_lines(name, committed, rebuilt)
    return found


if __name__ == "__main__":
    found = disagreements(*map(Path, sys.argv[1:]))
    if found:
        remedy = "The committed outputs are stale: run `make figures` and commit them."
        sys.exit("\n".join([*found, remedy]))
    print("The rebuild agrees with the committed tables.")
