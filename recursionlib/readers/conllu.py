"""CoNLL-U, the format of the Universal Dependencies treebanks."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from recursionlib.readers.cells import read_age
from recursionlib.readers.speakers import ROLES
from recursionlib.readers.utterance import Tagged, Utterance, Word, malformed

MALFORMED = "malformed CoNLL-U"
NO_WORDS = "no words"

_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_WIDTH = len(_COLUMNS)

SILENT = {"PUNCT", "SPACE"}  # the tags of what is not spoken; the second is spaCy's
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.][1-9]\d*")  # an ID such as 2-3 or 3.1
_PAUSE = re.compile(r"[,;:…–—]|--+|\.\.+")  # noqa: RUF001
_BROKEN_OFF = re.compile(r"[…–—-]+|\.\.+")  # noqa: RUF001
_UNINTELLIGIBLE = {"xxx", "yyy", "www", "xx", "yy"}

# A sentence's comments, the lines of its words, all its lines, the number of the first, and whether
# the file ends with no blank line after it.
_Block = tuple[dict[str, str], list[str], list[str], int, bool]


class Columns(NamedTuple):
    """The first eight columns of a sentence, without its multiword ranges and empty nodes."""

    ids: list[str]
    forms: list[str]
    lemmas: list[str]
    tags: list[str]  # UPOS
    xpos: list[str]
    features: list[str]
    heads: list[str]
    relations: list[str]


def read(
    lines: Iterable[str], transcript: str, file: str, on_error: str = "raise"
) -> Iterator[Utterance]:
    """Each sentence of one file, usable or not. A word's tag is its UPOS."""
    names = _COLUMNS
    document = ""
    for comments, word_lines, block, first_line, ends_file in _blocks(lines):
        line = first_line + block.index(word_lines[0])
        if comments.get("global.columns"):  # CoNLL-U Plus names its own
            names = comments["global.columns"].upper().split()
        if opens_document(comments):
            document = comments.get("newdoc id") or f"line {line}"
        # Whole columns are quick to check. Lines are looked at only to name the fault.
        columns = _columns(word_lines if names == _COLUMNS else _standard(word_lines, names))
        if columns is None or (ends_file and _lacks_a_head(columns)):
            place, cause = _first_fault(block, names)
            malformed(cause, file, first_line + place, on_error)
            yield Utterance(transcript, left_out=MALFORMED, comments=comments)
            continue
        speaker = comments.get("speaker") or comments.get("speaker_id", "")
        role = comments.get("speaker_role", "")
        name = comments.get("sent_id", "")
        age = _childs_age(comments)
        yield Utterance(
            transcript,
            comments.get("text") or " ".join(columns.forms),
            partial(_tagged, columns, is_speech=bool(speaker or role)),
            speaker=speaker,
            role=role,
            age=age,
            child=comments.get("child_name") or comments.get("child", ""),
            corpus=comments.get("corpus_name", ""),
            id=name,
            document=document,
            line=line,
            signature=hash((name, speaker, role, age, *word_lines)),
            columns=columns,
            comments=comments,
        )


def opens_document(comments: Mapping[str, str]) -> bool:
    return "newdoc id" in comments or "newdoc" in comments


def spoken_head(heads: Sequence[int], silent: Container[int], word: int) -> int:
    """A word's head, or the next above it that is not a punctuation mark.

    `heads` has each word's head as an index. One that is still silent lies on a cycle.
    """
    head = heads[word]
    for _ in heads:
        if head not in silent:
            break
        head = heads[head]
    return head


def _blocks(lines: Iterable[str]) -> Iterator[_Block]:
    """Give the lines of each sentence. Comments that stand apart belong to the next sentence."""
    comments: dict[str, str] = {}
    next_line = 1
    runs = (list(run) for _, run in groupby(map(str.strip, lines), key=bool))
    for block, following in pairwise(chain(runs, [[]])):
        first_line = next_line
        next_line += len(block)
        if not block[0]:
            continue
        word_lines = []
        for line in block:
            if line[0] == "#":
                key, equals, value = line[1:].partition("=")
                if not equals and key.startswith(" speaker"):  # as in "# speaker: CHI"
                    key, _, value = key.partition(":")
                comments[key.strip()] = value.strip()
            else:
                word_lines.append(line)
        if word_lines:
            yield comments, word_lines, block, first_line, not following
            comments = {}


def _childs_age(comments: dict[str, str]) -> float | None:
    """The child's age in months, which UD's CHILDES treebank gives whoever is speaking."""
    if comments.get("speaker_role") not in ROLES:  # other treebanks give the speaker's years
        return None
    try:
        months = read_age(comments.get("speaker_age", ""))
    except ValueError:
        return None
    return None if months is None else round(months, 2)


def _columns(lines: list[str]) -> Columns | None:
    """A sentence's columns, or None if a line is malformed."""
    cells = "\t".join(lines).split("\t")
    if len(cells) != _WIDTH * len(lines):
        return None
    ids = cells[::_WIDTH]
    if ids != _counting_to(len(ids)):
        for row in reversed(range(len(ids))):
            if not ids[row].isdecimal() and _RANGE_OR_EMPTY_NODE.fullmatch(ids[row]):
                del cells[row * _WIDTH : (row + 1) * _WIDTH]
    columns = Columns(*[cells[column::_WIDTH] for column in range(len(Columns._fields))])
    are_heads = all(map(str.isdecimal, columns.heads)) or all(map(_is_head, columns.heads))
    return columns if are_heads and columns.ids == _counting_to(len(columns.ids)) else None


@cache
def _counting_to(length: int) -> list[str]:
    return [str(number) for number in range(1, length + 1)]


def _is_head(cell: str) -> bool:
    return cell.isdecimal() or cell == "_"


def _standard(lines: list[str], names: list[str]) -> list[str]:
    """Lines of CoNLL-U Plus with the ten standard columns. One of the wrong width is left empty."""
    standard = []
    for place, line in enumerate(lines, 1):
        cells = line.split("\t")
        row = {"ID": str(place), **dict(zip(names, cells, strict=False))}
        wanted = _COLUMNS if len(cells) == len(names) else []
        standard.append("\t".join(row.get(name, "_") for name in wanted))
    return standard


def _first_fault(block: list[str], names: list[str]) -> tuple[int, str]:
    """The place of a sentence's first malformed line, and what is wrong with it."""
    expected = 1
    for place, line in enumerate(block):
        cells = line.split("\t")
        row = {"ID": str(expected), "HEAD": "_", **dict(zip(names, cells, strict=False))}
        if line[0] == "#":
            continue
        if len(cells) != len(names):
            return place, (
                f"a CoNLL-U line has {len(names)} columns between tabs, not {len(cells)}. Convert "
                "any other format to CoNLL-U; a title or a comment starts with #, not in quotes"
            )
        if _RANGE_OR_EMPTY_NODE.fullmatch(row["ID"]):
            continue
        if row["ID"] != str(expected):
            hint = "words are numbered in order, and a blank line ends each sentence"
            return place, f"expected word {expected}, not {row['ID']!r}; {hint}"
        if not _is_head(row["HEAD"]):
            return place, f"a HEAD is a word's number, not {row['HEAD']!r}"
        expected += 1
    return len(block) - 1, "this sentence is cut short, or out of order; copy the file again"


def _lacks_a_head(columns: Columns) -> bool:
    """Whether a word's head lies past the end of the sentence."""
    return any(head != "_" and int(head) > len(columns.heads) for head in columns.heads)


def _words(columns: Columns) -> tuple[Word, ...]:
    """The spoken words. One that hangs from punctuation takes the next head above that."""
    silent = {i for i, tag in enumerate(columns.tags) if tag in SILENT}
    spoken = [i for i in range(len(columns.ids)) if i not in silent]
    place_among_spoken = {i: place for place, i in enumerate(spoken)}
    heads = [int(head.replace("_", "0")) - 1 for head in columns.heads]
    words = []
    pause = False
    for i, form in enumerate(columns.forms):
        if i in silent:
            if _PAUSE.fullmatch(form):
                pause = True
            continue
        relation = columns.relations[i]
        head = None
        if relation.lower() != "root":
            head = place_among_spoken.get(spoken_head(heads, silent, i))
        lemma = form if columns.lemmas[i] == "_" else columns.lemmas[i]
        features = _features(columns.features[i], columns.xpos[i])
        words.append(
            Word(columns.tags[i], lemma, features, head, relation, pause, ud=True, form=form)
        )
        pause = False
    return tuple(words)


@lru_cache(maxsize=16384)
def _features(feats: str, xpos: str) -> tuple[str, ...]:
    """The values of a word's FEATS, as CHAT has them, and then its XPOS.

    Number=Sing gives Sing, and Poss=Yes gives Poss.
    """
    values = [feat.removesuffix("=Yes").rpartition("=")[2] for feat in feats.split("|")]
    return tuple(value for value in (*values, xpos) if value != "_")


def _tagged(columns: Columns, is_speech: bool) -> Tagged:
    has_stray_head = "_" in columns.heads or _lacks_a_head(columns)
    return Tagged(_words(columns), _fault(columns, is_speech), has_stray_head)


def _fault(columns: Columns, is_speech: bool) -> str:
    """The ledger line of a sentence that cannot be used. In writing, www and ... mark nothing."""
    if "_" in columns.tags or "" in columns.tags:
        return "no UPOS tag"
    if any(map(partial(_is_unintelligible, is_speech), columns.forms, columns.tags)):
        return "unintelligible"
    if SILENT.issuperset(columns.tags):
        return NO_WORDS
    if is_speech and _BROKEN_OFF.fullmatch(columns.forms[-1]):
        return "broken off"
    return ""


def _is_unintelligible(is_speech: bool, form: str, tag: str) -> bool:
    if form.lower() not in _UNINTELLIGIBLE:
        return False
    if not is_speech:
        return (form.lower(), tag) == ("xxx", "X")
    may_be_numeral = not form.islower() or tag in ("NUM", "ADJ")  # XX is 20
    return tag == "X" or not may_be_numeral
