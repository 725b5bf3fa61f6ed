"""What counts as data: each distinct sentence once, or every time that it was said.

The paper counts *types*. A learner that does so never notices that something stays absent, as one
that counts *tokens* does. The *two-stage* model lies between: it scores all the tokens, but puts
some of them down to repetition, and only the rest to the grammar (see `pitman_yor.py`).
"""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np

from recursionlib.corpus import Corpus
from recursionlib.errors import InputError, InputWarning, LimitError, nearest_name
from recursionlib.parser.native import Floats

COUNTS = ("types", "tokens", "two-stage")
MOST_TOKENS_OF_A_TYPE = 50_000  # in the two-stage model, whose work grows as the square of this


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


def counts_among(sources: Iterable[object]) -> list[str]:
    """List the ways in which these fits and searches counted. A plain grammar has none."""
    counts = [getattr(source, "count", None) for source in sources]
    return sorted({count for count in counts if isinstance(count, str)})


def warn_if_recounted(sources: Iterable[object], count: str) -> None:
    """Warn if the default count, which may not have been meant, replaces a fit's or a search's."""
    others = [other for other in counts_among(sources) if other != count]
    if count == "types" and others:
        warnings.warn(
            f'A grammar that was fitted with count="{others[0]}" is fitted again by types. '
            "To keep its count, give that count here too.",
            InputWarning,
            stacklevel=3,
        )


def how_counted(count: str, tokens: int) -> str:
    """Give the words to put after a number of types, where they did not each count once."""
    if count == "types":
        return ""
    if count == "tokens":
        return f", counting their {tokens:,} tokens"
    return f", with their {tokens:,} tokens in the two-stage model"


def check_two_stage_limit(corpus: Corpus) -> None:
    """Refuse a type that has too many tokens for the two-stage model to be scored exactly."""
    for sentence, tokens in corpus.counts.items():
        if tokens > MOST_TOKENS_OF_A_TYPE:
            raise LimitError(
                f"'{' '.join(sentence)}' has {tokens:,} tokens, and the two-stage model's limit "
                f"for one type is {MOST_TOKENS_OF_A_TYPE:,}. Count by types or by tokens, "
                "which have no limit, or use a part of the corpus",
                corpus.name,
            )


def refuse_unless_types(count: str, what: str) -> None:
    """Stop an analysis that is defined on types from passing for one that counts otherwise."""
    check_count(count)
    if count != "types":
        raise InputError(
            f'{what} is defined on types, so it cannot be used when the count is "{count}". '
            "Count by types, or go without it"
        )
