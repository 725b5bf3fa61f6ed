"""The corpus table: `#` notes, a header, then counts and tag sequences. `plain` reads the rows back."""

import re
from collections import Counter
from dataclasses import dataclass, field

from recursionlib.corpus.columns import whole_number
from recursionlib.corpus.corpus import Corpus

VERSION = 1
COLUMNS = ("count", "sentence", "transcript", "age")
FORMAT = f"recursionlib corpus {VERSION}"
_NOTE = re.compile(r"#\s*(format|credit|licence|ledger):\s*(.*)")


@dataclass
class Notes:
    """What the comments of a table say."""

    credit: str = ""
    licence: str = ""
    ledger: Counter[str] = field(default_factory=Counter)

    def take(self, comment: str) -> None:
        if not (note := _NOTE.match(comment)):
            return
        key, value = note[1], note[2].strip()
        if key == "ledger":
            count, _, reason = value.partition(" ")
            if not reason:
                raise ValueError("a ledger line is a count and then a reason")
            self.ledger[reason] += whole_number(count)
        elif key != "format":
            setattr(self, key, value)
        elif value.startswith("recursionlib") and value != FORMAT:
            raise ValueError(f"the format is {value!r}, but this version reads {FORMAT!r}")


def write(corpus: Corpus) -> str:
    notes = [("format", FORMAT), ("credit", corpus.credit), ("licence", corpus.licence)]
    notes += [("ledger", f"{count} {reason}") for reason, count in corpus.ledger.items()]
    lines = [f"# {key}: {_one_line(value)}" for key, value in notes if value]
    wide = any(row.transcript or row.age is not None for row in corpus.occurrences)
    lines.append("\t".join(COLUMNS if wide else COLUMNS[:2]))
    for sentence, transcript, age, count in corpus.occurrences:
        line = f"{count}\t{_text(' '.join(sentence))}"
        if wide:
            line += f"\t{_text(_one_line(transcript))}\t{'' if age is None else age}"
        lines.append(line)
    return "\n".join(lines) + "\n"


def _text(cell: str) -> str:
    """A space in front keeps a spreadsheet from taking the cell for a formula or a quotation."""
    return f" {cell}" if cell.startswith(("=", "+", "-", "@", '"')) else cell


def _one_line(text: str) -> str:
    return re.sub(r"[\t\r\n]", " ", text)
