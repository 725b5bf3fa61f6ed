"""What counts as data: each distinct sentence once, or every time that it was said.

The paper counts *types*. A learner that does so never notices that something stays absent, as one
that counts *tokens* does.
"""

from collections.abc import Sequence

import numpy as np

from recursionlib.corpus import Corpus
from recursionlib.errors import InputError, nearest_name
from recursionlib.parser.native import Floats

COUNTS = ("types", "tokens")


def type_weights(corpus: Corpus, count: str) -> Floats:
    """Give how often each of `corpus.sentences` counts, by "types" or by "tokens"."""
    check_count(count, ("types", "tokens"))
    if count == "types":
        return np.ones(corpus.types)
    return np.array(list(corpus.counts.values()), np.float64)


def check_count(count: object, choices: Sequence[str] = COUNTS) -> None:
    """Refuse a way of counting that is not among the choices."""
    if isinstance(count, str) and count in choices:
        return
    *others, last = [f'"{choice}"' for choice in choices]
    cause = f"count must be {', '.join(others)} or {last}, not {count!r}"
    nearest = nearest_name(str(count), choices)
    if nearest:
        cause += f'. Did you mean "{nearest}"?'
    raise InputError(cause)


def how_counted(corpus: Corpus, count: str) -> str:
    """Give the words to put after a number of types, where they did not each count once."""
    if count == "types":
        return ""
    return f", counting their {corpus.tokens:,} tokens"


def refuse_unless_types(count: str, what: str) -> None:
    """Stop an analysis that is defined on types from passing for one that counts otherwise."""
    check_count(count)
    if count != "types":
        raise InputError(
            f"{what} counts each type once, so it cannot be used when the count is {count}. "
            "Count by types, or go without it"
        )
