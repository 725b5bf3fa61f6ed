"""What the benchmarks share: where the workloads are, and tables in Markdown."""

import os
from pathlib import Path

SHARED = Path(os.environ.get("RECURSIONLIB_SHARED", Path(__file__).parents[2] / "shared"))
BENCH = SHARED / "bench"


def row(*cells: object) -> None:
    """Print a row at once, since the next may take minutes to measure."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    """Begin a new table with these column names."""
    print()
    row(*cells)
    row(*["---"] * len(cells))
