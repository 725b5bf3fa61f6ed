"""Checks on the sizes that a caller asks for, outright or by way of shorthand."""

from recursionlib.errors import LimitError

MAX_GROWTH = 50_000  # rules that optional elements, or one step of a transformation, may add


def check_growth(
    added: int, cause: str, source: str | None = None, line: int | None = None
) -> None:
    if added > MAX_GROWTH:
        remedy = "Break that rule into shorter ones, with new non-terminals"
        raise LimitError(
            f"{cause}, and would add over the limit of {MAX_GROWTH:,} rules. {remedy}", source, line
        )
