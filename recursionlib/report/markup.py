"""Reading a notebook's Markdown as tokens, and writing those as HTML with the page's own links."""

import re
from collections.abc import Callable, Collection, Iterator
from html import escape, unescape
from html.parser import HTMLParser
from typing import Any

import mistune
from latex2mathml.converter import convert

from recursionlib.report.blocks import Heading, Prose, Token, anchor_of, split_label

_NAME = re.compile(r"\b[A-Z]{1,2}-\w+")  # of a grammar, such as B-CFG
_MENTION = re.compile(
    r"""( (?:Figure|Table)[ ]S?\d+   # Figure 1, Table S2
        | doi:10\.[\w./-]*\w         # a DOI, without the full stop after it
        )""",
    re.VERBOSE,
)


def parse(markdown: str) -> Iterator[Heading | Prose]:
    """The headings, paragraphs, lists and so on of a text."""
    tokens: Any = mistune.create_markdown(renderer=None, plugins=["math"])(markdown)
    for token in _with_whole_texts(tokens):
        if token["type"] == "heading":
            yield Heading(token["attrs"]["level"], token["children"])
        elif token["type"] == "paragraph":
            yield _paragraph(token)
        elif token["type"] != "blank_line":
            yield Prose(token)


def _with_whole_texts(tokens: list[Token]) -> list[Token]:
    """Join the pieces into which mistune cuts a text at a stray mark, such as the _ of a DOI."""
    joined: list[Token] = []
    for token in tokens:
        if "children" in token:
            token["children"] = _with_whole_texts(token["children"])
        if joined and joined[-1]["type"] == token["type"] == "text":
            joined[-1]["raw"] += token["raw"]
        else:
            joined.append(token)
    return joined


def _paragraph(token: Token) -> Prose:
    opening = token["children"][:3]  # a label is three tokens: <b>, its text, and </b>
    label, rest = split_label("".join(child.get("raw", "") for child in opening))
    if not label or rest:
        return Prose(token)
    return Prose({**token, "children": token["children"][3:]}, label)


def heading(level: int, text: str) -> Heading:
    """A heading that no notebook has written."""
    return Heading(level, [{"type": "text", "raw": text}])


def walk(tokens: list[Token]) -> Iterator[Token]:
    """The tokens and all that are inside them, in the order of the text."""
    for token in tokens:
        yield token
        yield from walk(token.get("children", []))


def plain_text(tokens: list[Token]) -> str:
    """The words alone, without their formatting."""
    words = [token.get("raw", "") for token in walk(tokens) if token["type"] != "inline_html"]
    return unescape("".join(words))


def ids_in(html: str) -> set[str]:
    """The anchors that a notebook's author has set in HTML."""
    ids: set[str] = set()

    class Reader(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            ids.update(value for key, value in attrs if key in ("id", "name") and value)

    Reader().feed(html)
    return ids


class Writer(mistune.HTMLRenderer):
    """Writes one notebook's text as HTML, in which mentions of figures, tables and DOIs are links.

    `labels` are those on the page, such as "Figure 1". `resolve` turns the address of a link into
    its address on the page, or into None if it would lead nowhere.
    """

    def __init__(self, labels: Collection[str], resolve: Callable[[str], str | None]) -> None:
        super().__init__(escape=False)
        self._labels = labels
        self.resolve = resolve
        self.links_mentions = True  # but not in a heading, or inside another link

    def write(self, tokens: list[Token]) -> str:
        return self.render_tokens(tokens, mistune.BlockState())

    def write_title(self, tokens: list[Token]) -> str:
        """The words of a heading or a link, in which a mention stays text."""
        before = self.links_mentions
        self.links_mentions = False
        html = self.write(tokens)
        self.links_mentions = before
        return html

    def rewrite(self, html: str, keep_names_whole: bool = False) -> str:
        """A caption or a table, which is HTML already, with links as in Markdown."""
        rewriter = _Rewriter(self, keep_names_whole)
        rewriter.feed(html)
        rewriter.close()
        return "".join(rewriter.pieces)

    def write_text(self, text: str, keep_names_whole: bool) -> str:
        pieces = []
        for piece in _MENTION.split(text):
            html = mistune.escape(piece)
            address = self._address_of(piece)
            if address and self.links_mentions:
                html = f'<a href="{address}">{html}</a>'
            elif keep_names_whole:  # so that no line breaks at a name's hyphen
                html = _NAME.sub(r'<span class="name">\g<0></span>', html)
            pieces.append(html)
        return "".join(pieces)

    def _address_of(self, text: str) -> str | None:
        if text in self._labels:
            return f"#{anchor_of(text)}"
        if text.startswith("doi:") and _MENTION.fullmatch(text):
            return f"https://doi.org/{text.removeprefix('doi:')}"
        return None

    # mistune calls the methods from here on, one for each type of token.

    def render_token(self, token: Token, state: mistune.BlockState) -> str:
        if token["type"] != "link":
            return super().render_token(token, state)
        words = self.write_title(token["children"])
        address = self.resolve(token["attrs"]["url"])
        if address is None:
            return words
        return self.link(words, address, token["attrs"].get("title"))

    def text(self, text: str) -> str:
        return self.write_text(unescape(text), keep_names_whole=True)

    def block_math(self, text: str) -> str:
        return f'<div class="scroll">{convert(text, display="block")}</div>\n'

    def inline_math(self, text: str) -> str:
        return convert(text)


class _Rewriter(HTMLParser):
    """Copies the tags of some HTML, and passes its text and its links through a `Writer`."""

    def __init__(self, writer: Writer, keep_names_whole: bool) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._writer = writer
        self._keep_names_whole = keep_names_whole
        self._link_is_dropped = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        html = self.get_starttag_text() or ""
        written = dict(attrs).get("href")
        if tag == "a" and written:
            self._writer.links_mentions = False
            address = self._writer.resolve(written)
            if address is None:
                self._link_is_dropped = True
                return
            if address != written:
                html = f'<a href="{escape(address)}">'
        self.pieces.append(html)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.pieces.append(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._writer.links_mentions = True
            if self._link_is_dropped:
                self._link_is_dropped = False
                return
        self.pieces.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        self.pieces.append(self._writer.write_text(data, self._keep_names_whole))
