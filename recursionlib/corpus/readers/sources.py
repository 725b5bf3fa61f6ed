"""The corpus files in some files, folders and archives: each once, with its format and a name."""

import hashlib
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path, PurePath

from recursionlib.corpus.paths import name_of, without_packing
from recursionlib.corpus.readers import choosing, formats
from recursionlib.corpus.readers.listing import Source, is_shut, listed
from recursionlib.errors import InputWarning
from recursionlib.files import canonical

__all__ = ["Source", "sources", "treebanks"]


@contextmanager
def sources(paths: Sequence[Path]) -> Iterator[list[Source]]:
    """The corpus files that the paths hold. They can be read for as long as the context lasts."""
    with ExitStack() as held:
        found = []
        passed_over = {}
        for path in paths:
            chosen, others = _corpus_files(listed(path, held), path)
            found += chosen
            passed_over[path] = others
        read = {source.identity for source in found}  # one path may give what another passes over
        for path, others in passed_over.items():
            unread = [source for source in others if source.identity not in read]
            choosing.warn_passed_over(unread, path)
        yield _named(_each_once(found))


@contextmanager
def treebanks(path: Path) -> Iterator[dict[str, Callable[[], list[Source]]]]:
    """The treebanks in a file, a folder or an archive, by name. Any order of reading is as quick.

    Each subfolder named UD_* is a treebank, and all other corpus files together are one more.
    Calling a value gives that treebank's files, or raises an error that concerns it alone.
    """
    name = name_of(path)
    with ExitStack() as held:
        listing = listed(path, held)
        is_ud_folder = path.is_dir() and name.startswith(choosing.UD_PREFIX)
        if isinstance(listing, Source) or is_ud_folder:
            yield {name: partial(_treebank_files, listing, path)}
        else:
            by_folder = _by_treebank(listing, path)
            names = _treebank_names(list(by_folder), name)
            yield {
                names[folder]: partial(_treebank_files, files, path / folder)
                for folder, files in by_folder.items()
            }


def _by_treebank(listing: list[Source], path: Path) -> dict[str, list[Source]]:
    """The files of each treebank, by its folder below `path`. Paperwork alone makes none."""
    by_folder = _by_ud_folder(listing)
    around_others = {_ud_folder(folder) for folder in by_folder if folder}
    if around_others:
        around_others.add("")
    for folder in sorted(around_others.intersection(by_folder)):
        files = by_folder[folder]
        if not choosing.has_trees_or_transcripts(files):
            choosing.warn_passed_over(choosing.without_paperwork(files, files), path / folder)
            del by_folder[folder]
    return by_folder or {"": []}


def _treebank_names(folders: list[str], outer_name: str) -> dict[str, str]:
    """Each folder's own name, or its path if another has that name, as in two releases of UD."""
    names = {folder: PurePath(folder).name or outer_name for folder in folders}
    times_used = Counter(names.values())
    for folder in folders:
        if folder and times_used[names[folder]] > 1:
            names[folder] = f"{outer_name}/{folder}"
    return names


def _by_ud_folder(listing: list[Source]) -> dict[str, list[Source]]:
    """The files of each UD_* folder, with their places now below it. The rest are under ""."""
    by_folder: dict[str, list[Source]] = {}
    for source in listing:
        folder = _ud_folder(source.place)
        source.place = source.place.removeprefix(f"{folder}/")
        by_folder.setdefault(folder, []).append(source)
    return by_folder


def _ud_folder(place: str) -> str:
    """The innermost UD_* folder around a place, or "" if there is none."""
    folders = place.split("/")[:-1]
    while folders:
        folder = "/".join(folders)
        if folders[-1].startswith(choosing.UD_PREFIX) and not is_shut(f"{folder}/"):
            return folder
        folders.pop()
    return ""


def _treebank_files(listing: list[Source] | Source, where: Path) -> list[Source]:
    chosen, others = _corpus_files(listing, where)
    choosing.warn_passed_over(others, where)
    return _named(_each_once(chosen))


def _corpus_files(listing: list[Source] | Source, where: Path) -> tuple[list[Source], list[Source]]:
    if isinstance(listing, Source):  # given by its own path, and so always read
        listing.format = formats.detect(listing.head(), listing.file)
        return [listing], []
    return choosing.corpus_files(listing, where)


def _each_once(found: list[Source]) -> list[Source]:
    """The files, less any that was given before. A copy is kept, with a warning."""
    unique: dict[tuple[object, ...], Source] = {}
    repeats = []
    for source in found:
        if source.identity in unique:
            repeats.append(source.file)
        else:
            unique[source.identity] = source
    if repeats:
        _warn(f"given more than once, and read once: {', '.join(repeats)}")
    kept = list(unique.values())
    _warn_of_copies(kept)
    return kept


def _warn_of_copies(found: list[Source]) -> None:
    """Warn of files with the same contents. Only those that begin alike are read to the end."""
    copies = []
    for begin_alike in _alike(found, lambda source: islice(source.blocks(), 1)):
        for same in _alike(begin_alike, Source.blocks):
            copies.append(" = ".join(source.file for source in same))
    if copies:
        _warn(f"these files have the same contents, and each is counted: {'; '.join(copies)}")


def _alike(found: list[Source], read: Callable[[Source], Iterable[bytes]]) -> list[list[Source]]:
    """The groups of two or more files from which `read` gets the same bytes."""
    if len(found) < 2:
        return []
    by_digest: dict[bytes, list[Source]] = {}
    for source in found:
        digest = hashlib.sha256()
        for block in read(source):
            digest.update(block)
        by_digest.setdefault(digest.digest(), []).append(source)
    return [group for group in by_digest.values() if len(group) > 1]


def _named(found: list[Source]) -> list[Source]:
    """Name each by its path below the folder that holds them all, with suffixes only if needed."""
    # Unlike Path.resolve, abspath keeps the names of links.
    paths = [PurePath(os.path.abspath(source.file)) for source in found]  # noqa: PTH100
    names = _below_common_folder(paths)
    stems = [without_packing(name).with_suffix("") for name in names]
    times_used = Counter(stems)
    for source, name, stem in zip(found, names, stems, strict=True):
        shortest = stem if times_used[stem] == 1 else name
        source.transcript = canonical(shortest.as_posix())
    return found


def _below_common_folder(paths: list[PurePath]) -> list[PurePath]:
    levels_in_common = 0
    for folders in zip(*(path.parent.parts for path in paths), strict=False):
        if len(set(folders)) > 1:
            break
        levels_in_common += 1
    return [PurePath(*path.parts[levels_in_common:]) for path in paths]


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)
