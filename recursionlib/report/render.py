"""Binding the notebooks' parts into one HTML page that needs no script and no network."""

import re
from collections.abc import Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from recursionlib.report import markup
from recursionlib.report.blocks import (
    TEMPLATES,
    Block,
    Exhibit,
    Heading,
    Output,
    Part,
    Prose,
    Scope,
    anchor_of,
)

TITLE = "How recursive is language?"  # unless a notebook gives one


class Fold(NamedTuple):
    """One notebook's part of the supplement, which is folded under its first heading."""

    title: Block
    blocks: list[Block]


def whole(parts: Sequence[Part], notice: str = "") -> str:
    """The report: the lead, the contents, the main text, the folded supplement and the code.

    The `notice` is Markdown, and follows the title.
    """
    parts = deepcopy(parts)  # the blocks are about to get their numbers and anchors
    blocks = [block for part in parts for block in part.blocks]
    text = _without_repeated_scopes(_at("lead", blocks) + _at("main", blocks))
    if not _headings(text, 1):
        place = "lead" if _at("lead", text) else "main"
        text.insert(0, _own_heading(1, TITLE, place))
    title = _headings(text, 1)[0]
    for content in markup.parse(notice):
        text.insert(text.index(title) + 1, Block(content, title.place, notebook="", cell=0))

    folds = [_fold(part) for part in parts if _at("supplement", part.blocks)]
    supplement = [block for fold in folds for block in (fold.title, *fold.blocks)]
    if folds:
        text.append(_own_heading(2, "Supplement", "main"))
    labels = _number(text, supplement)
    _give_anchors(text + supplement)

    # The contents stand after the lead or, if there is none, after the title.
    lead = _at("lead", text)
    split = len(lead) or text.index(title) + 1
    targets = _Targets(parts, text + supplement, labels)
    writers = {
        notebook: markup.Writer(labels, partial(targets.resolve, notebook))
        for notebook in ["", *(part.notebook for part in parts)]
    }
    body = TEMPLATES.get_template("report.html.j2").render(
        has_lead=bool(lead),
        opening=text[:split],
        contents=_contents(text[split:]),
        main=text[split:],
        folds=folds,
        parts=parts,
        writers=writers,
        anchor_of=anchor_of,
        code_anchor=_code_anchor,
        highlight=partial(highlight, lexer=PythonLexer(), formatter=HtmlFormatter()),
    )
    assert isinstance(title.content, Heading)
    return document(markup.plain_text(title.content.tokens), body)


def document(title: str, body: str) -> str:
    """A page in the report's style. The title is plain text, and the body is HTML."""
    style = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
    return TEMPLATES.get_template("document.html.j2").render(title=title, style=style, body=body)


def _at(place: str, blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.place == place]


def _headings(blocks: list[Block], *levels: int) -> list[Block]:
    return [
        block
        for block in blocks
        if isinstance(block.content, Heading) and block.content.level in levels
    ]


def _own_heading(level: int, text: str, place: str) -> Block:
    return Block(markup.heading(level, text), place, notebook="", cell=0)


def _without_repeated_scopes(blocks: list[Block]) -> list[Block]:
    """Each notebook says what it scored, but once will do."""
    kept = []
    said = set()
    for block in blocks:
        if isinstance(block.content, Scope):
            if block.content.text in said:
                continue
            said.add(block.content.text)
        kept.append(block)
    return kept


def _fold(part: Part) -> Fold:
    blocks = _at("supplement", part.blocks)
    headings = _headings(blocks, 3)
    if not headings:
        return Fold(_own_heading(3, "Further results", "supplement"), blocks)
    blocks.remove(headings[0])
    return Fold(headings[0], blocks)


def _number(text: list[Block], supplement: list[Block]) -> set[str]:
    """Number each caption that opens with a bare "Figure" or "Table", and return all the labels.

    In the text these follow the numbers that notebooks have fixed. The supplement starts at S1.
    """
    in_text = _labelled(text)
    in_supplement = _labelled(supplement)
    for word in ("Figure", "Table"):
        numbers = [content.label.removeprefix(f"{word} ") for content in in_text]
        last = max((int(number) for number in numbers if number.isdigit()), default=0)
        bare = [content for content in in_text if content.label == word]
        for number, content in enumerate(bare, last + 1):
            content.label = f"{word} {number}"
        bare = [content for content in in_supplement if content.label == word]
        for number, content in enumerate(bare, 1):
            content.label = f"{word} S{number}"
    return {content.label for content in in_text + in_supplement}


def _labelled(blocks: list[Block]) -> list[Exhibit | Prose]:
    contents = [block.content for block in blocks]
    return [one for one in contents if isinstance(one, Exhibit | Prose) and one.label]


def _slug(title: str) -> str:
    """The same for a title and for JupyterLab's anchor of it: "The prior?" gives the-prior."""
    return "-".join(re.findall(r"\w+", title.lower()))


def _give_anchors(blocks: list[Block]) -> None:
    """Give each heading an anchor of its own. Those in the contents have the first choice."""
    headings = [block.content for block in blocks if isinstance(block.content, Heading)]
    listed = [heading for heading in headings if heading.level in (2, 3)]
    others = [heading for heading in headings if heading.level not in (2, 3)]
    taken = set()
    for heading in listed + others:
        slug = _slug(markup.plain_text(heading.tokens)) or "section"
        heading.anchor = slug
        repeats = 1
        while heading.anchor in taken:
            repeats += 1
            heading.anchor = f"{slug}-{repeats}"
        taken.add(heading.anchor)


def _code_anchor(notebook: str, cell: int | None = None) -> str:
    """The anchor of a notebook's code, or of one cell of it."""
    anchor = f"code-{quote(notebook)}"
    return anchor if cell is None else f"{anchor}-{cell}"


def _contents(blocks: list[Block]) -> list[list[Block]]:
    """The heading of each section, followed by those of its subsections."""
    sections: list[list[Block]] = []
    for block in _headings(blocks, 2, 3):
        if not sections or _headings([block], 2):
            sections.append([])
        sections[-1].append(block)
    return sections


class _Targets:
    """The places on the page to which a notebook's links can lead."""

    def __init__(self, parts: Sequence[Part], blocks: list[Block], labels: set[str]) -> None:
        self._chapters = {part.notebook for part in parts if part.is_chapter}
        self._anchors = {anchor_of(label) for label in labels}
        self._anchors |= {_code_anchor(part.notebook) for part in parts}
        self._headings: dict[tuple[str, str], str] = {}  # anchors, by notebook and slug
        for block in blocks:
            self._add(block)

    def _add(self, block: Block) -> None:
        content = block.content
        if isinstance(content, Heading):
            slug = _slug(markup.plain_text(content.tokens))
            self._anchors.add(content.anchor)
            self._headings.setdefault((block.notebook, slug), content.anchor)
            # A link to the whole notebook leads to its first heading.
            self._headings.setdefault((block.notebook, ""), content.anchor)
        for html in _written_html(block):
            self._anchors |= markup.ids_in(html)

    def resolve(self, notebook: str, address: str) -> str | None:
        """Where a link in `notebook` leads from the page, or None if its target is not there."""
        link = urlsplit(address)
        if link.scheme or link.netloc:
            return address
        if link.path and not link.path.endswith(".ipynb"):
            # A chapter's paths start from the folder of notebooks, where the page is not.
            return None if notebook in self._chapters else address
        file = PurePosixPath(unquote(link.path)).name
        fragment = unquote(link.fragment)
        heading = self._headings.get((file or notebook, _slug(fragment)))
        if heading:
            return f"#{heading}"
        if not file and fragment in self._anchors:
            return address
        return None


def _written_html(block: Block) -> list[str]:
    """The HTML in a block that the notebook's author wrote, and that may hold anchors."""
    match block.content:
        case Output("html", html):
            return [html]
        case Exhibit(caption=caption):
            return [caption]
        case Prose(token):
            tokens = [token]
        case Heading(tokens=words):
            tokens = words
        case _:
            return []
    return [one["raw"] for one in markup.walk(tokens) if one["type"].endswith("_html")]
