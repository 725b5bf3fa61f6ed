"""A file with no header, in which each line is one cell of tags, and perhaps a count."""

import re
from itertools import chain, islice

from recursionlib.plumbing.errors import InputError
from recursionlib.readers import tagged_words
from recursionlib.readers.columns import COUNT_FIRST, COUNT_LAST, TAGS_ALONE, Columns
from recursionlib.readers.headers import COMMENT, NUMBER, QUOTED_AND_SPACED, is_number, split
from recursionlib.readers.rows import FORMS_READ, Numbered, Table, are_row_numbers
from recursionlib.readers.titles import IF_A_TITLE, LINES_SURVEYED

Rows = dict[int, list[str]]  # the cells of each line, by its number

_ADD_HEADER = "add the header line 'sentence'"

# A comma or semicolon is a tag if it stands apart, and so is German's $,
_SEPARATOR_SIGNS = {
    " ": re.compile(f"^({QUOTED_AND_SPACED.pattern})"),
    "\t": re.compile(r"\S *\t\s*\S"),
    ";": re.compile(rf"[^\s$];|;\S|^\s*{NUMBER} ; | ; {NUMBER}\s*$"),
    ",": re.compile(rf"[^\s$],|,\S|^\s*{NUMBER} , | , {NUMBER}\s*$"),
}
_FOREIGN = re.compile(
    r"""[][(){}] | ^\s*\\ | ^\s*<[^<>]*>\s*$   # trees, Toolbox and markup
      | ^>\w | ^[^\W\d]\w*:\s                  # a name, as in FASTA and in "MOT: det n"
      | ^\S+\s+(-+>|→)\s                       # a grammar's rule
    """,
    re.VERBOSE,
)
_NUMBER_AT_AN_END = re.compile(rf"^\s*{NUMBER}(?:[\s|]|$)|[\s|]{NUMBER}\s*$")
_HEADING = re.compile(r'"?([A-Z][a-z]{2,}.*|[a-z_]{4,}|x|0( \d+)*)"?')
_FEW_LINES = 10  # in which a sentence may share no tag with the others by chance


def read(lines: dict[int, str], file: str, is_ours: bool) -> tuple[Table, Numbered]:
    """How the lines are to be read, and the cells of each. What reads two ways is refused."""
    comments = {n: line for n, line in lines.items() if "#" in line and COMMENT.match(line)}
    numbers = [number for number in lines if number not in comments]
    if not numbers:
        return Table(TAGS_ALONE, file), ()
    head = [lines[number] for number in numbers[:LINES_SURVEYED]]
    _check_form(head, file)
    signs = _SEPARATOR_SIGNS.items()
    separator = next((mark for mark, sign in signs if any(map(sign.search, head))), "\t")
    rows = ((number, _filled_cells(lines[number], separator)) for number in numbers)
    first_rows = dict(islice(rows, len(head)))
    columns = _columns(first_rows, file)
    if columns is TAGS_ALONE:
        _check_numbers(head, file)
    _check_first_line(first_rows, columns, separator, file)
    if columns is not COUNT_FIRST:
        commented = {number: _filled_cells(line, separator) for number, line in comments.items()}
        _check_comments(commented, first_rows, columns, file)
    table = Table(columns, file, has_header=False, is_ours=is_ours, decimal_comma=separator == ";")
    return table, chain(first_rows.items(), rows)


def _check_form(head: list[str], file: str) -> None:
    """Refuse what is plainly in another format."""
    foreign = list(filter(_FOREIGN.search, head))
    if len(foreign) > len(head) / 4 or tagged_words.has_one_word_a_line(head):
        cause = f"these do not look like sentences of tags; if they are, {_ADD_HEADER}"
        raise InputError(f"{cause}. Otherwise, {FORMS_READ}", file)
    for mark, _ in tagged_words.markings(head):  # words with the user's own tags, as wana/nm is
        raise InputError(
            f"is each of these one tag, or word{mark}tag? If one tag, {_ADD_HEADER}; "
            f"if not, delete each word and its {mark}",
            file,
        )
    if tagged_words.are_mor_items(head):
        raise InputError(
            f"is each of these one tag, or tag|word, as on a %mor tier? If one tag, {_ADD_HEADER}; "
            "if not, give the CHAT transcript, or delete each | and its word",
            file,
        )


def _filled_cells(line: str, separator: str) -> list[str]:
    return list(filter(None, map(str.strip, split(line, separator))))


def _columns(rows: Rows, file: str) -> Columns:
    """Where the count stands, as the first line shows."""
    if all(len(cells) == 1 for cells in rows.values()):
        return TAGS_ALONE
    number, first = next(iter(rows.items()))
    numbers = [bool(is_number(cell)) for cell in first]
    if numbers not in ([True, False], [False, True]):
        raise InputError(
            f"no header names the column of tags, and this line has the cells {first}. "
            'If it is a header, choose with column="NAME" (--column). If not, add one that '
            "names the columns "
            "sentence and count, or tag1, tag2 and so on if each tag has a cell; "
            f"{IF_A_TITLE}. Otherwise, {FORMS_READ}",
            file,
            number,
        )
    if numbers[0] and are_row_numbers([cells[0] for cells in rows.values()]):
        raise InputError(
            "are 1, 2, 3... counts, or do they number the rows? "
            "Add a header that names the columns count and sentence, or id and sentence",
            file,
        )
    return COUNT_FIRST if numbers[0] else COUNT_LAST


def _check_numbers(head: list[str], file: str) -> None:
    found = list(filter(None, map(_NUMBER_AT_AN_END.search, head)))
    if len(found) > len(head) / 2:
        columns = COUNT_FIRST if found[-1].start() == 0 else COUNT_LAST
        header = ("|" if "|" in found[-1][0] else " ").join(columns.names)
        raise InputError(
            f"the numbers at the ends of these lines read two ways. If they are tags, "
            f"{_ADD_HEADER}; if they are counts, add {header!r}, in place of any other header; "
            "if they are lengths or row numbers, delete them",
            file,
        )


def _check_first_line(rows: Rows, columns: Columns, separator: str, file: str) -> None:
    """Refuse a first line that may be a header or a title, as it shares no tag with the rest."""
    first, *others = [" ".join(cells[columns.tags[0] :][:1]) for cells in rows.values()]
    is_apart = set(first.split()).isdisjoint(" ".join(others).split())
    has_sequences = any(" " in cell for cell in (first, *others))
    if columns is TAGS_ALONE:
        may_be_header = len(rows) > _FEW_LINES or bool(_HEADING.fullmatch(first))
    else:  # as in Song,2023
        may_be_header = " " not in first and bool(_HEADING.fullmatch(first))
    if is_apart and has_sequences and may_be_header:
        header = separator.replace("\t", " ").join(columns.names)
        raise InputError(
            f"is {first!r} a sentence? If so, add the header line {header!r}; "
            f'if it is a header, give column="{first}" (--column); {IF_A_TITLE}',
            file,
            min(rows),
        )


def _check_comments(comments: Rows, rows: Rows, columns: Columns, file: str) -> None:
    """Refuse a line that opens with # but is otherwise like the sentences."""
    tags = {tag for cells in rows.values() for tag in " ".join(cells).split()}
    for number, cells in comments.items():
        has_count = columns is COUNT_LAST and len(cells) == 2 and is_number(cells[1])
        if has_count or tags.issuperset(" ".join(cells).split()[1:] or cells):
            cause = "if this # is a tag, add a header such as 'sentence'; if not, delete the line"
            raise InputError(cause, file, number)
