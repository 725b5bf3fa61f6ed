"""Results on standard output."""

import json
import math
import unicodedata
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from recursionlib.depths.result import Depth


def print_table(rows: list[list[Any]]) -> None:
    """Names on the left, numbers on the right."""
    cells = [
        [f"{value:z.2f}" if isinstance(value, float) else str(value) for value in row]
        for row in rows
    ]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for name, *numbers in cells:
        print(
            name + " " * (widths[0] - _width(name)), *map(str.rjust, numbers, widths[1:]), sep="  "
        )


def _width(text: str) -> int:
    return sum(
        1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
        if unicodedata.category(c) != "Mn"
    )


def print_json(value: Any) -> None:
    """JSON has no infinity, so an eliminated grammar's scores are null."""

    def finite(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: finite(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return [finite(inner) for inner in item]
        return None if isinstance(item, float) and not math.isfinite(item) else item

    print(json.dumps(finite(value), indent=2, allow_nan=False))


def print_frame(frame: "pd.DataFrame") -> None:
    print_table([list(frame), *frame.astype(object).to_numpy().tolist()])


def print_depth(result: "Depth") -> None:
    from recursionlib.tables import counted

    print(
        f"{result.name}, site {result.site}: {counted(sum(result.sentences), 'sentence')}\n{result.verdict}\n"
    )
    print_table([["depth", *range(len(result.sentences))], ["sentences", *result.sentences]])
    if result.links:
        print("\nOf the links at each level, those that hold another, with 95% intervals:")
        print_frame(result.shown_rates())
        print("\nThe deepest sentences:")
        _print_cases(result.examples.head(3))
    if result.centre is not None:
        print(
            "\nCentre embedding: runs of central clauses, and the number expected if levels were independent:"
        )
        print_frame(result.centre)
        _print_cases(result.centre_examples.query("degree > 1"))
    if result.ledger:
        print(
            "\nLeft out:",
            "; ".join(f"{reason}, {count:,}" for reason, count in result.ledger.items()),
        )
    print()


def _print_cases(cases: "pd.DataFrame") -> None:
    for depth, name, text in cases.itertuples(index=False):
        print(f"  {cases.columns[0]} {depth}, {name}: {''.join(filter(str.isprintable, text))}")
