"""The report on a user's own corpus and grammars."""

from __future__ import annotations

import os
import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import recursionlib as rl
from recursionlib.files import StrPath, bundled
from recursionlib.grammar.lookup import load_grammars
from recursionlib.outputs import check_out, check_targets, escaped, legible, paths_in
from recursionlib.report.build import build
from recursionlib.report.stopping import scratch_folder

if TYPE_CHECKING:
    from recursionlib.corpus.loading import CorpusLike
    from recursionlib.grammar.lookup import GrammarLike


def build_report(
    corpus: CorpusLike,
    grammars: Iterable[GrammarLike],
    out: StrPath,
    *,
    common: bool = False,
    prior: rl.Prior | None = None,
    restarts: int | None = None,
    seed: int | None = None,
    **reading: Any,
) -> list[Path]:
    """Compare the grammars, write report.html and its tables into `out`, and return what changed.

    Other keywords, such as `speakers`, go to `load_corpus`. After a failure `out` is as it was.
    """
    if isinstance(grammars, str | os.PathLike | rl.Grammar):
        grammars = [grammars]
    sources = list(grammars)
    inputs = [*paths_in(corpus), *sources, reading.get("tags")]
    check_out(out, inputs)
    named = [grammar.named(escaped(grammar.name)) for grammar in load_grammars(sources)]
    read = legible(rl.load_corpus(corpus, **reading))
    prior = prior or rl.Prior()
    settings = {"common": common, "restarts": restarts, "seed": seed, **vars(prior)}
    stale = _earlier_figure(Path(out)) if len(named) == 1 else []
    check_targets(stale, inputs)
    with scratch_folder() as scratch:
        # Files would lose the corpus's utterances and a grammar's ties, so these are pickled.
        loaded = Path(scratch, "inputs.pickle")
        loaded.write_bytes(pickle.dumps((read, named)))
        notebook = bundled("notebooks") / "report.ipynb"
        # Nothing of the user's is kept afterwards.
        changed = build([notebook], out, {**settings, "loaded": str(loaded)}, inputs, keep=False)
    for path in stale:
        path.unlink(missing_ok=True)
    return changed


def _earlier_figure(out: Path) -> list[Path]:
    """The figure of a report that is in this folder already, if that compared several grammars.

    A report on one grammar has no figure to replace it.
    """
    table = out / "comparison.csv"
    if not table.is_file():
        return []
    grammars = table.read_bytes().count(b"\n") - 1  # a line for each, under the header
    if grammars < 2:
        return []
    return [out / "tradeoff.png", out / "tradeoff.pdf"]
