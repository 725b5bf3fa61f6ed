"""The corpus table: `#` comments, a header, then counts and tag sequences."""

import math
import re
from collections import Counter

from recursionlib.corpus.corpus import Corpus, Occurrence
from recursionlib.errors import InputError

VERSION = 1
COLUMNS = ("count", "sentence", "transcript", "age")
_NOTE = re.compile(r"#\s*(format|credit|licence|ledger):\s*(.*)")
_FORMAT = f"recursionlib corpus {VERSION}"


def write(corpus: Corpus) -> str:
    notes = [("format", _FORMAT), ("credit", corpus.credit), ("licence", corpus.licence)]
    notes += [("ledger", f"{count} {reason}") for reason, count in corpus.ledger.items()]
    lines = [f"# {key}: {_one_line(value)}" for key, value in notes if value]
    width = 4 if any(row.transcript or row.age is not None for row in corpus.occurrences) else 2
    lines.append("\t".join(COLUMNS[:width]))
    for sentence, transcript, age, count in corpus.occurrences:
        cells = [str(count), " ".join(sentence), _one_line(transcript), "" if age is None else str(age)]
        lines.append("\t".join(cells[:width]))
    return "\n".join(lines) + "\n"


def read(text: str, name: str, file: str) -> Corpus:
    notes: dict[str, str] = {}
    ledger: Counter[str] = Counter()
    header: list[str] = []
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if note := _NOTE.match(line):
                key, value = note[1], note[2].strip()
                if key == "format" and value.startswith("recursionlib") and value != _FORMAT:
                    raise ValueError(f"the format is {value!r}, but this version reads {_FORMAT!r}")
                if key == "ledger":
                    count, _, reason = value.partition(" ")
                    if not reason:
                        raise ValueError("a ledger line is a count and then a reason")
                    ledger[reason] += _count(count)
                notes[key] = value
            elif not line.strip():
                continue
            elif line.startswith("#") and not (header and header[0] != "count" and "\t" in line):
                continue  # a comment, unless it is a row that opens with the tag "#"
            elif header:
                rows.append(_row(header, line))
            else:
                header = _header(line)
        except ValueError as error:
            raise InputError(str(error), file, number) from None
    if not rows and not ledger:
        raise InputError("there are no sentences in this file", file)
    return Corpus(name, tuple(rows), ledger, notes.get("credit", ""), notes.get("licence", ""))


def _header(line: str) -> list[str]:
    header = line.lower().split()
    if not {"count", "sentence"} <= set(header) <= set(COLUMNS) or len(set(header)) < len(header):
        raise ValueError("expected a header with the columns count and sentence (and, if wanted, transcript and age)")
    return header


def _row(header: list[str], line: str) -> Occurrence:
    cells = line.rstrip().split("\t")
    if len(cells) > len(header):
        raise ValueError(f"{len(cells)} columns, but the header has {len(header)}")
    row = dict(zip(header, cells, strict=False))  # editors strip the tabs before empty last cells
    sentence = tuple(row.get("sentence", "").split())
    if not sentence:
        raise ValueError("no sentence here; columns are separated by tabs")
    transcript = row.get("transcript", "").strip()
    return Occurrence(sentence, transcript, _age(row.get("age", "")), _count(row.get("count", "")))


def _count(cell: str) -> int:
    if not cell.strip().isdecimal() or int(cell) == 0:
        raise ValueError(f"the count {cell!r} is not a positive whole number")
    return int(cell)


def _age(cell: str) -> float | None:
    if not cell.strip():
        return None
    try:
        age = float(cell)
    except ValueError:
        age = math.nan
    if not 0 <= age < math.inf:
        raise ValueError(f"the age {cell!r} is not a number of months")
    return age


def _one_line(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text)
