"""Which arguments name corpus files, and where those files are."""

import os
import warnings
from pathlib import Path, PurePath
from typing import Any

from recursionlib.errors import InputError, InputWarning, nearest_name
from recursionlib.files import bundled_corpora, exists, resolve

CHAT_SUFFIXES = (".cha",)
CONLLU_SUFFIXES = (".conllu", ".conllup", ".conll")
TREE_SUFFIXES = (".mrg", ".ptb", ".psd", ".parsed", ".penn", ".tree", ".trees")
TABLE_SUFFIXES = (".tsv", ".csv", ".tab")
PLAIN_SUFFIXES = (".txt", *TABLE_SUFFIXES, ".tags", ".yld")
TAR_SUFFIXES = (".tar", ".tgz", ".txz", ".tbz2", ".tar.gz", ".tar.xz", ".tar.bz2")
_COMPRESSION_SUFFIXES = (".gz", ".xz", ".bz2")
_SUFFIXES = (
    *CHAT_SUFFIXES,
    *CONLLU_SUFFIXES,
    *TREE_SUFFIXES,
    *PLAIN_SUFFIXES,
    *_COMPRESSION_SUFFIXES,
    *TAR_SUFFIXES,
    ".zip",
)
_ITEMS_SURVEYED = 100  # of a list, to see whether they are paths


def corpus_path(name: object) -> Path:
    """The file or folder that a bundled name or a path stands for. It must exist."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"{name!r} is not a path; paths and sentences cannot be mixed")
    tables = bundled_corpora()
    path = resolve(name, tables)
    if exists(path):
        return path
    remedy = f"the bundled corpora are {', '.join(tables)}"
    if meant := nearest_name(os.fspath(name), tables):
        remedy = f"did you mean {meant}? The bundled corpora are {', '.join(tables)}"
    raise InputError(f"no such file or folder; {remedy}", name)


def existing_path(name: str | os.PathLike[str]) -> Path:
    """The file or folder at a path, where bundled names have no meaning. It must exist."""
    path = resolve(name, {})
    if exists(path):
        return path
    try:
        neighbours = sorted(entry.name for entry in path.parent.iterdir())
    except (OSError, ValueError):
        neighbours = []
    cause = "no such file or folder"
    if meant := nearest_name(path.name, neighbours):
        cause += f"; did you mean {path.parent / meant}?"
    raise InputError(cause, name)


def without_packing(path: PurePath) -> PurePath:
    """The path less any suffix of compression: pond.conllu for pond.conllu.gz."""
    if path.suffix.lower() in _COMPRESSION_SUFFIXES:
        return path.with_suffix("")
    return path


def name_of(path: Path) -> str:
    """What a corpus is called after its path: a folder's name, or a file's without suffixes."""
    if path.is_dir():
        return path.resolve().name
    return without_packing(path).stem


def are_paths(items: list[Any]) -> bool:
    """Whether a list names files, and not sentences.

    A mistyped path must not become a sentence, nor a tag a folder.
    """
    if any(isinstance(item, os.PathLike) for item in items):
        return True
    if not items or not all(isinstance(item, str) for item in items):
        return False
    # A name has a letter or a digit, since "." and "/" are tags as well as folders.
    names = {item for item in items[:_ITEMS_SURVEYED] if any(map(str.isalnum, item))}
    if any(map(_looks_like_path, names)):
        return True
    tables = bundled_corpora()
    existing = {name for name in names if name in tables or exists(name)}
    if existing == set(items):
        if existing - set(tables):
            _warn(
                "this list is read as paths, since all exist; "
                f"a sentence may be written as {(min(existing),)}"
            )
        return True
    if existing:
        _warn(
            f"this list is read as sentences, though {min(existing)} is a path too; "
            "give paths as Path objects"
        )
    return False


def _looks_like_path(name: str) -> bool:
    """Whether the name has a corpus's suffix, or lies in a folder that exists."""
    if name.lower().endswith(_SUFFIXES):
        return True
    if name.startswith(". "):  # the tag ".", and not the current folder
        return False
    # Unlike Path's methods, these take a name of any length.
    folder = os.path.dirname(os.path.expanduser(name))  # noqa: PTH111, PTH120
    return os.path.isdir(folder)  # noqa: PTH112


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=4)  # the caller of load_corpus
