"""From whatever names a corpus to the corpus."""

import os
from collections.abc import Iterable, Mapping
from typing import Literal

from recursionlib.corpus import values
from recursionlib.corpus.corpus import Corpus
from recursionlib.corpus.paths import are_paths, corpus_path
from recursionlib.errors import InputError
from recursionlib.files import StrPath

CorpusLike = Corpus | StrPath | Iterable[StrPath | Iterable[str]]


def load_corpus(
    source: CorpusLike,
    *more_paths: StrPath,
    speakers: str | Iterable[str] | None = None,
    ages: tuple[float | str | None, float | str | None] | None = None,
    exclude: str | Iterable[str] | None = None,
    tags: StrPath | Mapping[str, str | None] | None = None,
    on_error: Literal["raise", "ledger"] = "raise",
    division: Literal["sentences", "utterances"] = "sentences",
) -> Corpus:
    """Read bundled names ("adam"), files, folders or ZIPs, or sentences, counts or a DataFrame.

    speakers: "adults" (the default), "child", "all", or roles or codes.
    ages: the child's (low, high), both included, in months or as "2;6"; either may be None.
    exclude: "all", "none", or some of complement, subordinate, conjunction, serial and topicalized.
    tags: "paper" (the default for CHAT and CoNLL-U), "source", or a mapping, as a file or a dict.
    on_error: "ledger" counts malformed trees and lines where "raise" stops at the first.
    division: "utterances" joins the sentences of each utterance of the Pirahã corpus.
    """
    paths = []
    if isinstance(source, str | os.PathLike):
        paths = [corpus_path(name) for name in (source, *more_paths)]
    elif not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(f"a corpus is a name, a path or a list of sentences, not {source!r}")
    elif not isinstance(source, Corpus) and not hasattr(source, "items"):
        source = list(source)
        if are_paths(source):
            paths = [corpus_path(name) for name in (*source, *more_paths)]
    if more_paths and not paths:
        raise InputError(
            "only paths can be read together; give sentences in one list, and options by name"
        )

    no_choice = all(choice is None for choice in (speakers, ages, exclude, tags))
    no_options = no_choice and on_error == "raise" and division == "sentences"
    if no_options and not paths:
        return values.as_corpus(source)

    # Imported here, so that a list of sentences loads no reader and nothing about English.
    from recursionlib.corpus import options, reading

    chosen = options.Options.of(speakers, ages, exclude, tags, on_error, division)
    if paths:
        return reading.from_files(paths, chosen)
    return reading.from_value(source, chosen)
