"""Saving the grammar that `search` finds, and refusing beforehand if it could not be saved."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from recursionlib.errors import InputError
from recursionlib.files import write_atomically, write_text
from recursionlib.grammar import Grammar, Rule, Terminal
from recursionlib.outputs import check_folder, check_targets, escaped
from recursionlib.tables import first_few

if TYPE_CHECKING:
    from recursionlib.corpus import Corpus
    from recursionlib.searching.result import Search

_QUOTED_TAG = "#"  # beside this, the paper's notation puts every tag in quotes


def check_file(out: str, inputs: Iterable[object]) -> None:
    """Refuse a file that would spoil an input, or that a trial shows cannot be written."""
    if not out or out.endswith(os.sep):
        raise InputError("--out needs the name of a file", out)
    target = Path(out).absolute()
    check_folder(Path(out).parent)
    check_targets([out], inputs)
    folder = next(parent for parent in target.parents if parent.exists())
    try:
        with TemporaryDirectory(prefix=".", dir=folder) as trial:
            write_atomically({Path(trial, target.name): b"\n"})
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", out) from None


def check_tags(corpus: Corpus, start: Grammar | None, max_length: int | None) -> None:
    """Refuse a search whose grammar would have tags that no file can hold."""
    tags: set[str] = set()
    for sentence in corpus:
        if max_length is None or len(sentence) <= max_length:
            tags.update(sentence)
    if start is not None:
        tags.intersection_update(start.terminals)
    if _can_write([[tag] for tag in tags | {_QUOTED_TAG}], "paper"):
        return
    # In Johnson's notation, a quote in one tag may pair with a quote in the next.
    with_quotes = [tag for tag in tags if "'" in tag or '"' in tag]
    bodies = [[tag] for tag in tags]
    bodies += [list(pair) for pair in product(with_quotes, repeat=2)]
    if _can_write(bodies, "johnson"):
        return
    to_blame = [tag for tag in sorted(tags) if not _can_write([[tag, _QUOTED_TAG]], "paper")]
    raise InputError(
        "the grammar found could not be saved, since a grammar file cannot spell these tags: "
        f"{first_few(to_blame, 5)}. Rename them in the corpus, or map them with --tags",
        corpus.name,
    )


def _can_write(bodies: list[list[str]], notation: str) -> bool:
    rules = [Rule("S", tuple(map(Terminal, body))) for body in bodies]
    try:
        Grammar(rules).to_text(notation)
    except InputError:
        return False
    return True


def save(found: Search, out: str) -> None:
    """Write the grammar, under comments that give its score and examples of its symbols."""
    rules = _text(found.grammar)
    try:
        write_text(out, rules)  # first alone, since the comments take work that may fail
    except InputError:
        print(rules, end="", file=sys.stderr)  # or the search would be lost
        raise
    write_text(out, _comments(found) + rules)


def _text(grammar: Grammar) -> str:
    """The paper's notation, or else Johnson's, which can spell a tag with both kinds of quote."""
    try:
        return grammar.to_text()
    except InputError:
        return grammar.to_text("johnson")


def _comments(found: Search) -> str:
    notes = [f"Found by search. {found!r}", ""]
    for row in found.symbols.itertuples():
        notes.append(f"{row.symbol}: {row.examples}")
    comments = ""
    for note in notes:
        one_line = " ".join(note.split())
        comments += f"# {escaped(one_line)}\n"
    return comments
