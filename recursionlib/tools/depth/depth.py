"""`depth`: from treebanks and a site to the two tables, with all that a reader must be told."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from os import PathLike
from typing import Any, Literal

import pandas as pd

from recursionlib.plumbing.errors import InputError, InputWarning, LimitError, did_you_mean
from recursionlib.plumbing.files import StrPath, bundled_corpora, exists
from recursionlib.plumbing.prose import first_few
from recursionlib.readers.copies import check_copies
from recursionlib.readers.options import Ages, Names, Options
from recursionlib.readers.paths import existing_path
from recursionlib.readers.sources import treebanks
from recursionlib.readers.stream import is_tree
from recursionlib.tools.depth import cautions, schemes
from recursionlib.tools.depth.cautions import Note
from recursionlib.tools.depth.counts import NOT_MARKED, count
from recursionlib.tools.depth.groups import BUILT_IN
from recursionlib.tools.depth.result import Depth
from recursionlib.tools.depth.sites import Site
from recursionlib.tools.depth.tables import joined
from recursionlib.tools.depth.treebank import FORMATS, Treebank, some_names

_Unreadable = tuple[str, InputError]  # a treebank's name, and why it could not be read
_MOST_LISTED = 60


def depth(
    treebank: StrPath | Iterable[Any],
    site: str | Iterable[str],
    *,
    by: str | Iterable[str] | None = None,
    speakers: Names | None = None,
    ages: Ages | None = None,
    on_error: Literal["raise", "ledger"] = "raise",
    seed: int = 0,
) -> Depth:
    """How deep the site's links go in real trees.

    treebank: a file, folder or archive of CoNLL-U, bracketed trees or CHAT; a list of those; or a
        list of trees. Several treebanks, such as folders named UD_*, count apart and together.
    site: "noun", "possessor" or "clause", or links such as "nmod[Case=Gen],acl" or "NP>PP".
    by: what to group the sentences by: "treebank", "file", "speaker", "role", "generation",
        "child", "age", the key of a CoNLL-U comment, or a list of these. With "role" or
        "generation", all speakers count unless `speakers` says otherwise.
    The other options are those of `load_corpus`. Nothing here is random, so `seed` has no effect.
    """
    chosen = Site(site)
    keys = _keys(by)
    comments = [key.removeprefix("# ") for key in keys if key not in BUILT_IN]
    if speakers is None and {"role", "generation"}.intersection(keys):
        speakers = "all"
    options = Options.of(speakers=speakers, ages=ages, on_error=on_error)

    unreadable: list[_Unreadable] = []
    counts: dict[Treebank, Depth] = {}
    with ExitStack() as held:
        found = _treebanks(treebank, options, held, unreadable)
        if found and not any(one.may_have_comments for one in found):
            _check_comments(comments, in_use=set())  # before the wait for a reading
        for one in found:
            with _noting(unreadable, one.name, on_error):
                counts[one] = count(one, one, chosen, comments)
    if not counts:
        _, first_error = unreadable[0]
        raise first_error
    parts = tuple(counts.values())
    check_copies(file for one in counts for file in one.stream.files)
    _check_some_tree(counts)
    schemes.check_site(list(counts), chosen, is_marked=any(part.sentences for part in parts))
    _check_comments(comments, set().union(*(one.keys for one in counts)))
    _tell_children_apart(parts)

    is_alone = len(parts) == 1 and not unreadable
    whole = parts[0] if is_alone else _together(counts, chosen, unreadable)
    result = replace(whole, by=keys)
    _ = result.groups  # so that a key with no values is refused now
    for note in result.notes:
        warnings.warn(note, InputWarning, stacklevel=2)
    return result


@contextmanager
def _noting(unreadable: list[_Unreadable], name: str, on_error: str) -> Iterator[None]:
    """Note a treebank that cannot be read, if the user chose to go on without it."""
    try:
        yield
    except InputError as error:
        if on_error == "raise" or isinstance(error, LimitError):
            raise
        unreadable.append((name, error))


def _treebanks(
    given: Any, options: Options, held: ExitStack, unreadable: list[_Unreadable]
) -> list[Treebank]:
    """The treebanks that were given, whose files can be read for as long as they are `held`."""
    is_single = is_tree(given) or isinstance(given, str) or not isinstance(given, Iterable)
    items = [given] if is_single else list(given)
    if not items or any(is_tree(item) or not isinstance(item, str | PathLike) for item in items):
        return [Treebank("trees", items, options)]

    found = []
    for item in items:
        if item in bundled_corpora() and not exists(item):
            raise InputError(f"the bundled corpora hold tags and no trees; give {FORMATS}", item)
        path = existing_path(item)
        with _noting(unreadable, path.name, options.on_error):
            finders = held.enter_context(treebanks(path))
            for name, find_files in sorted(finders.items()):
                with _noting(unreadable, name, options.on_error):
                    found.append((name, path / name if len(finders) > 1 else path, find_files()))

    # A treebank whose name another has too goes by its path.
    uses = Counter(name for name, _, _ in found)
    return [
        Treebank(name if uses[name] == 1 else str(path), files, options)
        for name, path, files in found
    ]


def _keys(by: str | Iterable[str] | None) -> tuple[str, ...]:
    """The keys to group by. In a string, commas part them, since a key may hold a space."""
    typed = by.split(",") if isinstance(by, str) else by or ()
    return tuple(dict.fromkeys(key.strip() for key in typed))


def _check_comments(comments: list[str], in_use: set[str]) -> None:
    known = [*BUILT_IN, *sorted(in_use.difference(BUILT_IN))]
    for key in comments:
        if key not in in_use:
            raise InputError(
                f"cannot group by {key!r}, which is the key of no CoNLL-U comment here."
                f"{did_you_mean(key, known)} You can group by {first_few(known, _MOST_LISTED)}"
            )


def _check_some_tree(counts: dict[Treebank, Depth]) -> None:
    if not any(part.sentences or NOT_MARKED in part.ledger for part in counts.values()):
        lines = ", ".join(f"{reason}: {n:,}" for reason, n in _ledger(counts.values()).items())
        raise InputError(
            f"no tree is left ({lines or 'it is empty'}); give {FORMATS}, "
            'and check the ages and the speakers; speakers="all" (--speakers all) keeps everyone',
            some_names(counts),
        )


def _tell_children_apart(parts: tuple[Depth, ...]) -> None:
    """Put the corpus before the name of a child, if another corpus has a child of that name."""
    each = [part.tables.sentences[["child", "corpus"]].drop_duplicates() for part in parts]
    corpora = pd.concat(each).drop_duplicates()["child"].value_counts()
    shared = set(corpora.index[corpora > 1]) - {""}
    for part in parts:
        sentences = part.tables.sentences
        full_names = sentences.pop("corpus") + "/" + sentences["child"]
        sentences["child"] = sentences["child"].mask(sentences["child"].isin(shared), full_names)


def _together(counts: dict[Treebank, Depth], site: Site, unreadable: list[_Unreadable]) -> Depth:
    """All the treebanks as one, with each alone as a part."""
    parts = tuple(counts.values())
    marking = {one: part for one, part in counts.items() if part.sentences}
    notes = [
        *(Note(f"{name} could not be read, and is left out: {why}") for name, why in unreadable),
        *cautions.each_once({one: part.cautions for one, part in counts.items()}),
        *cautions.partly_marked(list(marking), site),
    ]
    reasons = [part.no_verdict for part in parts if len(part.tables.links)]
    no_verdict = reasons[0] if reasons and all(reasons) else ""
    tables = joined([part.tables for part in marking.values()])
    return Depth("together", site.name, _ledger(parts), notes, tables, no_verdict, parts)


def _ledger(parts: Iterable[Depth]) -> dict[str, int]:
    return dict(sum((Counter(part.ledger) for part in parts), Counter()).most_common())
