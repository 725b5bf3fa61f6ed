"""The report on a user's own corpus and grammars."""

from __future__ import annotations

import os
import pickle
import shlex
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import recursionlib as rl
from recursionlib.comparison import as_list
from recursionlib.lookup import load_grammars
from recursionlib.plumbing.files import StrPath
from recursionlib.plumbing.prose import counted
from recursionlib.tools.outputs import check_out, escaped, legible, paths_in, publish
from recursionlib.tools.reports.page import as_code, bind, corpus_as_code, without_folders
from recursionlib.tools.reports.runner import Chapter, files_of, run

if TYPE_CHECKING:
    from recursionlib.lookup import GrammarLike
    from recursionlib.readers.loading import CorpusLike


def build_report(
    corpus: CorpusLike,
    grammars: Iterable[GrammarLike],
    out: StrPath,
    *,
    common: bool = False,
    prior: rl.Prior | None = None,
    restarts: int | None = None,
    seed: int | None = None,
    command: Sequence[str] = (),
    **reading: Any,
) -> list[Path]:
    """Compare the grammars, write report.html and its tables into `out`, and return what changed.

    The page records the words of the `command` that asked for it. Other keywords, such as
    `speakers`, go to `load_corpus`. After a failure `out` is as it was.
    """
    sources: list[Any] = as_list(grammars)
    inputs = [*paths_in(corpus), *sources, reading.get("tags")]
    check_out(out, "report.html", inputs, kind="comparison")
    named = [grammar.named(escaped(grammar.name)) for grammar in load_grammars(sources)]
    read = legible(rl.load_corpus(corpus, **reading))
    options = {"common": common, "restarts": restarts, "seed": seed, **vars(prior or rl.Prior())}
    settings = {name: value for name, value in options.items() if value is not None}

    with tempfile.TemporaryDirectory() as scratch:
        # Files would lose the corpus's utterances and a grammar's ties, so these are pickled.
        loaded = Path(scratch, "inputs.pickle")
        loaded.write_bytes(pickle.dumps((read, named)))
        # No cache, so nothing of the user's is kept afterwards.
        notebooks = run([Chapter("report")], {**settings, "loaded": loaded}, kept=None)

    code = {name: as_code(value) for name, value in settings.items()}
    code["corpus"] = corpus_as_code(corpus, read, reading)
    pairs = zip(sources, named, strict=True)
    code["grammars"] = as_code([_path_or_name(*pair) for pair in pairs])
    title = f"{counted(len(named), 'grammar')} on {read.name}"
    page = bind(notebooks, title, [], code, shlex.join(map(without_folders, command)))
    files = {name: (content, "") for name, content in files_of(notebooks["report"]).items()}
    return publish(Path(out, "report.html"), page, files, inputs, kind="comparison")


def _path_or_name(source: object, grammar: rl.Grammar) -> StrPath:
    return source if isinstance(source, str | os.PathLike) else grammar.name
