"""What the report is made of, as data: each notebook gives a part, which is a list of blocks."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from jinja2 import Environment, FileSystemLoader, StrictUndefined

Token = dict[str, Any]  # a node of mistune's syntax tree of Markdown

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_LABEL = re.compile(
    r"<b>(?P<label>(Figure|Table)( S?\d+)?)\.</b>"
)  # <b>Table.</b>, <b>Table 1.</b>


@dataclass
class Heading:
    kind: ClassVar[str] = "heading"
    level: int
    tokens: list[Token]
    anchor: str = ""  # given when the page is bound


@dataclass
class Prose:
    """A paragraph, list, quotation or formula. A paragraph with a label is a caption."""

    kind: ClassVar[str] = "prose"
    token: Token
    label: str = ""


@dataclass
class Exhibit:
    """A figure or a table, with its caption and its data."""

    kind: ClassVar[str] = "exhibit"
    form: str  # "figure", "table" or "folded table"
    body: str  # HTML
    caption: str  # HTML, without the label
    label: str  # "Figure 1"; or "Figure", for the report to number; or none
    download: str  # a data URL that holds the CSV file, or none
    name: str  # of that file, unless the report names it after the label


@dataclass
class Scope:
    """The line that says which corpus was scored, and how much of it."""

    kind: ClassVar[str] = "scope"
    text: str


@dataclass
class Output:
    """Anything else that a cell shows."""

    kind: ClassVar[str] = "output"
    form: str  # "html", "png" (in base 64) or "text"
    data: str


Content = Heading | Prose | Exhibit | Scope | Output


@dataclass
class Block:
    content: Content
    place: str  # "lead", "main" or "supplement"
    notebook: str  # the name of the file that it comes from
    cell: int  # and the index of its cell there


@dataclass
class Part:
    """All that one notebook gives to the report."""

    notebook: str
    is_chapter: bool  # whether it opens with a title of its own, which the report leaves out
    blocks: list[Block]
    code: dict[int, str]  # by the index of the cell
    withdrawn: tuple[str, ...] = ()  # the names of outputs that an earlier build must not leave


def split_label(caption: str) -> tuple[str, str]:
    """The label that opens a caption, such as "Figure 1" or "Table", and the rest of it."""
    found = _LABEL.match(caption)
    if found is None:
        return "", caption
    return found["label"], caption[found.end() :]


def anchor_of(label: str) -> str:
    """The anchor of a numbered figure or table: Figure-1 for "Figure 1"."""
    return label.replace(" ", "-")
