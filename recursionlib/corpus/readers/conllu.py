"""CoNLL-U, the format of the Universal Dependencies treebanks."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from recursionlib.corpus.speakers import ROLES
from recursionlib.corpus.utterance import GO_ON, Screen, Utterance, Word
from recursionlib.errors import InputError

MALFORMED = "malformed CoNLL-U"
UNTAGGED = "no UPOS tag"

_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
ID = _COLUMNS.index("ID")
FORM = _COLUMNS.index("FORM")
UPOS = _COLUMNS.index("UPOS")
HEAD = _COLUMNS.index("HEAD")

_SILENT = ("PUNCT", "SPACE")  # the second is spaCy's
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")  # an ID such as 2-3 or 3.1
_PAUSE = re.compile(r"[,;:…–—]|--+|\.\.+")  # noqa: RUF001
_BROKEN_OFF = re.compile(r"[…–—-]+|\.\.+")  # noqa: RUF001
_UNINTELLIGIBLE = {"xxx", "yyy", "www", "xx", "yy"}

Line = tuple[int, str]  # its number and its text
Row = list[str]  # the ten standard columns of a word or a punctuation mark


def read(
    lines: Iterable[str],
    transcript: str,
    file: str,
    screen: Screen | None = None,
    on_error: Literal["raise", "ledger"] = "raise",
) -> Iterator[Utterance]:
    """Each sentence of one file, usable or not. A word's tag is its UPOS.

    If `screen` gives a reason to pass over a sentence, that is its fault, and it has no words.
    A malformed sentence is an error, or with `on_error="ledger"` has the fault `MALFORMED`.
    """
    columns = _COLUMNS
    document = ""
    for comments, word_lines in _sentences(lines):
        first_line, _ = word_lines[0]
        if comments.get("global.columns"):  # CoNLL-U Plus names its own
            columns = comments["global.columns"].upper().split()
        if "newdoc id" in comments or "newdoc" in comments:
            document = comments.get("newdoc id") or f"line {first_line}"
        utterance = _wordless(comments, transcript, document, first_line)
        try:
            rows = _rows(word_lines, columns, file)
        except InputError:
            if on_error == "raise":
                raise
            yield utterance._replace(fault=MALFORMED)
            continue
        if not utterance.text:
            utterance = utterance._replace(text=" ".join(row[FORM] for row in rows))
        reason = screen(utterance) if screen else ""
        if reason:
            yield utterance._replace(fault=reason)
            continue
        stray_head = any(row[HEAD] == "_" or int(row[HEAD]) > len(rows) for row in rows)
        yield utterance._replace(words=_words(rows), fault=_fault(rows), stray_head=stray_head)


def _sentences(lines: Iterable[str]) -> Iterator[tuple[dict[str, str], list[Line]]]:
    """Each sentence's comments, by key, and its other lines."""
    comments: dict[str, str] = {}
    word_lines: list[Line] = []
    for number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff").rstrip("\r\n")
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        elif line.strip():
            word_lines.append((number, line))
        elif word_lines:
            yield comments, word_lines
            comments = {}
            word_lines = []
    if word_lines:
        yield comments, word_lines


def _wordless(comments: dict[str, str], transcript: str, document: str, line: int) -> Utterance:
    """As much of an utterance as its comments tell."""
    return Utterance(
        speaker=comments.get("speaker") or comments.get("speaker_id", ""),
        role=comments.get("speaker_role", ""),
        transcript=transcript,
        age=_childs_age(comments),
        text=comments.get("text", ""),
        id=comments.get("sent_id", ""),
        document=document,
        line=line,
    )


def _childs_age(comments: dict[str, str]) -> float | None:
    """The child's age in months, which UD's CHILDES treebank gives whoever is speaking."""
    if comments.get("speaker_role") not in ROLES:  # other treebanks give the speaker's years
        return None
    try:
        months = float(comments.get("speaker_age", ""))
    except ValueError:
        return None
    return round(months, 2) if math.isfinite(months) else None


def _rows(lines: list[Line], columns: list[str], file: str) -> list[Row]:
    """A sentence's rows, checked, and without multiword ranges and empty nodes."""
    rows: list[Row] = []
    for number, line in lines:
        row = line.strip().split("\t")
        expected = str(len(rows) + 1)
        if len(row) != len(columns):
            cause = f"a CoNLL-U line has {len(columns)} columns between tabs, not {len(row)}"
            raise InputError(f"{cause}; {GO_ON}", file, number)
        if columns != _COLUMNS:
            cells = dict(zip(columns, row, strict=True))
            cells.setdefault("ID", expected)
            row = [cells.get(name, "_") for name in _COLUMNS]
        if row[ID] != expected:
            if _RANGE_OR_EMPTY_NODE.fullmatch(row[ID]):
                continue
            hint = f"the ID {expected} is skipped"
            if row[ID] == "1":
                hint = "a blank line ends each sentence"
            cause = f"expected word {expected}, not {row[ID]!r}; {hint}"
            raise InputError(f"{cause}; {GO_ON}", file, number)
        if row[HEAD] != "_" and not row[HEAD].isdecimal():
            raise InputError(f"a HEAD is a word's number, not {row[HEAD]!r}; {GO_ON}", file, number)
        rows.append(row)
    return rows


def _words(rows: list[Row]) -> tuple[Word, ...]:
    """The spoken words. One that hangs from a punctuation mark takes that mark's head."""
    spoken_ids = [row[ID] for row in rows if row[UPOS] not in _SILENT]
    index = {word_id: i for i, word_id in enumerate(spoken_ids)}
    head_of_silent = {row[ID]: row[HEAD] for row in rows if row[UPOS] in _SILENT}
    words = []
    pause = False
    for _, form, lemma, upos, xpos, feats, head_id, relation, _, _ in rows:
        if upos in _SILENT:
            if _PAUSE.fullmatch(form):
                pause = True
            continue
        head_id = head_of_silent.get(head_id, head_id)
        head = None if relation.lower() == "root" else index.get(head_id)
        if lemma == "_":
            lemma = form
        features = _features(feats, xpos)
        words.append(Word(upos, lemma, features, head, relation, pause, ud=True, form=form))
        pause = False
    return tuple(words)


@lru_cache(maxsize=16384)
def _features(feats: str, xpos: str) -> tuple[str, ...]:
    """The values of a word's FEATS, as CHAT has them, and then its XPOS.

    Number=Sing gives Sing, and Poss=Yes gives Poss.
    """
    values = [feat.removesuffix("=Yes").rpartition("=")[2] for feat in feats.split("|")]
    return tuple(value for value in (*values, xpos) if value != "_")


def _fault(rows: list[Row]) -> str:
    """The ledger line of a sentence that cannot be used, or ""."""
    if any(row[UPOS] in ("_", "") for row in rows):
        return UNTAGGED
    if any(map(_is_unintelligible, rows)):
        return "unintelligible"
    if all(row[UPOS] in _SILENT for row in rows):
        return "no words"
    if _BROKEN_OFF.fullmatch(rows[-1][FORM]):
        return "broken off"
    return ""


def _is_unintelligible(row: Row) -> bool:
    if row[FORM].lower() not in _UNINTELLIGIBLE:
        return False
    may_be_numeral = not row[FORM].islower() or row[UPOS] in ("NUM", "ADJ")  # XX is 20
    return row[UPOS] == "X" or not may_be_numeral
