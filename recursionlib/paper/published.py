"""The paper's own numbers, to stand beside ours."""

import tomllib
from typing import Any

import pandas as pd

from recursionlib.files import bundled, read_text


def _read() -> dict[str, Any]:
    return tomllib.loads(read_text(bundled("data") / "paper.toml"))


def corpus() -> dict[str, Any]:
    """Its utterances, tokens and types, and under "removed" the count for each exclusion."""
    return dict(_read()["corpus"])


def figure1() -> pd.DataFrame:
    """A comparison table, best first. A size that the paper does not give is missing."""
    frame = pd.DataFrame(
        [{"grammar": name, **values} for name, values in _read()["figure1"].items()]
    )
    return frame.convert_dtypes().sort_values("log_posterior", ascending=False, ignore_index=True)
