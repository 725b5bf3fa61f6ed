"""From whatever names a corpus to the corpus."""

import os
from collections.abc import Iterable
from pathlib import Path

from recursionlib.corpus import table, transcripts
from recursionlib.corpus.corpus import Corpus, Occurrence, as_sentence
from recursionlib.errors import InputError
from recursionlib.files import StrPath, bundled, read_text

CorpusLike = Corpus | StrPath | Iterable[str | Iterable[str]]


def load_corpus(source: CorpusLike) -> Corpus:
    """A bundled corpus ("adam"), a table, a CHAT file, folder or ZIP, or a list of sentences."""
    if isinstance(source, Corpus):
        return source
    if not isinstance(source, str | os.PathLike):
        if not isinstance(source, Iterable):
            raise InputError(f"a corpus is a name, a path or a list of sentences, not {source!r}")
        return Corpus("sentences", tuple(Occurrence(as_sentence(sentence)) for sentence in source))
    tables = {path.stem: path for path in sorted((bundled("data") / "corpora").glob("*.tsv"))}
    if isinstance(source, str) and source in tables:
        source = tables[source]
    if not os.path.exists(source):  # noqa: PTH110  (unlike Path.exists, it takes a name of any length)
        raise InputError(f"no such file or folder; the bundled corpora are {', '.join(tables)}", source)
    path = Path(source)
    if path.is_dir() or path.suffix.lower() in (".cha", ".zip", ".xml"):
        return transcripts.read(path)
    return table.read(read_text(path), path.stem, str(path))
