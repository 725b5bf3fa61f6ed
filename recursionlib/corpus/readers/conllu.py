"""CoNLL-U, the format of the Universal Dependencies treebanks."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Literal

from recursionlib.corpus.speakers import ROLES
from recursionlib.corpus.utterance import GO_ON, Utterance, Word
from recursionlib.errors import InputError

MALFORMED = "malformed CoNLL-U"
UNTAGGED = "no UPOS tag"
_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_SILENT = ("PUNCT", "SPACE")  # the second is spaCy's
_NO_WORD = re.compile(r"\d+[-.]\d+")  # a multiword range or an empty node
_PAUSE = re.compile(r"[,;:…–—]|--+|\.\.+")  # noqa: RUF001
_BROKEN_OFF = re.compile(r"[…–—-]+|\.\.+")  # noqa: RUF001
_UNINTELLIGIBLE = {"xxx", "yyy", "www", "xx", "yy"}

Line = tuple[int, str]


def read(
    lines: Iterable[str],
    transcript: str,
    file: str,
    screen: Callable[[Utterance], str] | None = None,
    on_error: Literal["raise", "ledger"] = "raise",
) -> Iterator[Utterance]:
    """Each sentence of one file, usable or not. A word's tag is its UPOS.

    If `screen` gives a reason to pass over a sentence, that is its fault and its words are not read.
    A malformed sentence is an error, or with `on_error="ledger"` has the fault `MALFORMED`.
    """
    columns, document = _COLUMNS, ""
    for comments, rows in _sentences(lines):
        columns = comments.get("global.columns", "").upper().split() or columns  # CoNLL-U Plus
        speaker, role, text = (comments.get(key, "") for key in ("speaker", "speaker_role", "text"))
        speaker = speaker or comments.get("speaker_id", "")
        age = _months(comments.get("speaker_age", "")) if role in ROLES else None
        if "newdoc id" in comments or "newdoc" in comments:
            document = comments.get("newdoc id") or f"line {rows[0][0]}"
        bare = Utterance(
            speaker,
            role,
            transcript,
            age,
            text,
            id=comments.get("sent_id", ""),
            document=document,
            line=rows[0][0],
        )
        try:
            table = _table(rows, columns, file)
        except InputError:
            if on_error == "raise":
                raise
            yield bare._replace(fault=MALFORMED)
            continue
        bare = bare._replace(text=text or " ".join(row[1] for row in table))
        if screen and (reason := screen(bare)):
            yield bare._replace(fault=reason)
        else:
            stray = any(row[6] == "_" or int(row[6]) > len(table) for row in table)
            yield bare._replace(words=_words(table), fault=_fault(table), stray_head=stray)


def _sentences(lines: Iterable[str]) -> Iterator[tuple[dict[str, str], list[Line]]]:
    comments: dict[str, str] = {}
    rows: list[Line] = []
    for number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff").rstrip("\r\n")
        blank = not line.strip()
        if rows and blank:
            yield comments, rows
            comments, rows = {}, []
        elif line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        elif not blank:
            rows.append((number, line))
    if rows:
        yield comments, rows


def _months(age: str) -> float | None:
    """UD's CHILDES treebank gives the child's age in months, whoever is speaking. Others give the speaker's years."""
    try:
        months = float(age)
    except ValueError:
        return None
    return round(months, 2) if math.isfinite(months) else None


def _table(rows: list[Line], columns: list[str], file: str) -> list[list[str]]:
    """The ten standard columns of each word and punctuation mark."""
    table: list[list[str]] = []
    for number, line in rows:
        row, expected = line.strip().split("\t"), str(len(table) + 1)
        if len(row) != len(columns):
            cause = f"a CoNLL-U line has {len(columns)} columns between tabs, not {len(row)}"
            raise InputError(f"{cause}; {GO_ON}", file, number)
        if columns != _COLUMNS:
            cells = {"ID": expected, **dict(zip(columns, row, strict=True))}
            row = [cells.get(name, "_") for name in _COLUMNS]
        if _NO_WORD.fullmatch(row[0]):
            continue
        if row[0] != expected:
            cause = (
                "a blank line ends each sentence"
                if row[0] == "1"
                else f"the ID {expected} is skipped"
            )
            raise InputError(
                f"expected word {expected}, not {row[0]!r}; {cause}; {GO_ON}", file, number
            )
        if row[6] != "_" and not row[6].isdecimal():
            raise InputError(f"a HEAD is a word's number, not {row[6]!r}; {GO_ON}", file, number)
        table.append(row)
    return table


def _words(table: list[list[str]]) -> tuple[Word, ...]:
    index = {row[0]: i for i, row in enumerate(row for row in table if row[3] not in _SILENT)}
    above_silent = {row[0]: row[6] for row in table if row[3] in _SILENT}
    words, pause = [], False
    for _, form, lemma, upos, xpos, feats, head, relation, _, _ in table:
        if upos in _SILENT:
            pause = pause or bool(_PAUSE.fullmatch(form))
            continue
        governor = None if relation.lower() == "root" else index.get(above_silent.get(head, head))
        lemma = form if lemma == "_" else lemma
        words.append(
            Word(upos, lemma, _features(feats, xpos), governor, relation, pause, True, form)
        )
        pause = False
    return tuple(words)


@lru_cache(maxsize=1 << 14)
def _features(feats: str, xpos: str) -> tuple[str, ...]:
    """The values of a word's FEATS, as CHAT has them, and then its XPOS."""
    values = [feat.removesuffix("=Yes").rpartition("=")[2] for feat in feats.split("|")]
    return tuple(value for value in (*values, xpos) if value != "_")


def _fault(table: list[list[str]]) -> str:
    if any(row[3] in ("_", "") for row in table):
        return UNTAGGED
    marks = [(row[1], row[3]) for row in table if row[1].lower() in _UNINTELLIGIBLE]
    if any(
        upos == "X" or (form.islower() and upos not in ("NUM", "ADJ")) for form, upos in marks
    ):  # XX is 20
        return "unintelligible"
    if all(row[3] in _SILENT for row in table):
        return "no words"
    return "broken off" if _BROKEN_OFF.fullmatch(table[-1][1]) else ""
