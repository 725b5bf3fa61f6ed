"""Results on standard output."""

import json
import math
import unicodedata
from typing import Any


def print_table(rows: list[list[Any]]) -> None:
    """Names on the left, numbers on the right."""
    cells = [[f"{value:z.2f}" if isinstance(value, float) else str(value) for value in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for name, *numbers in cells:
        print(name + " " * (widths[0] - _width(name)), *map(str.rjust, numbers, widths[1:]), sep="  ")


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if unicodedata.category(c) != "Mn")


def print_json(value: Any) -> None:
    """JSON has no infinity, so an eliminated grammar's scores are null."""

    def finite(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: finite(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return [finite(inner) for inner in item]
        return None if isinstance(item, float) and not math.isfinite(item) else item

    print(json.dumps(finite(value), indent=2, allow_nan=False))
