"""Binding executed notebooks, with nbconvert, into one page that needs no script and no network."""

import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters import Highlight2HTML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from recursionlib.corpus import Corpus
from recursionlib.tools.outputs import escaped, paths_in
from recursionlib.tools.reports.document import document

_PLACES = ("lead", "supplement", "workings")  # a cell with none of these tags is in the main text
_HEADINGS = ["h1", "h2", "h3", "h4"]
# A mention of a figure or table, or a grammar's name, which should not be broken at its hyphen.
_MENTION = re.compile(r"(?:Figure|Table) S?\d+|\b[RBND]{1,2}-(?:CFG|subject|object)\b")


class _MathML(IPythonRenderer):
    """Writes formulas as MathML, where nbconvert would leave them to a script from the network."""

    def block_math(self, body: str) -> str:
        return f'<span class="formula scroll">{convert(body, display="block")}</span>'

    def inline_math(self, body: str) -> str:
        return convert(body)


def bind(
    notebooks: Mapping[str, Any],
    title: str,
    notice: Sequence[str],
    parameters: Mapping[str, str],
    command: str = "",
) -> str:
    """Make the page: the lead, the contents, the main text, the supplement and the code.

    `parameters` has the code for each value that the notebooks were given.
    """
    cells = []
    for chapter, notebook in notebooks.items():
        cells += _cells(chapter, notebook, parameters)
    markdown = MarkdownWithMath(_MathML(escape=False, exclude_anchor_links=True))
    exporter = HTMLExporter(
        raw_template=Path(__file__).with_name("report.html.j2").read_text(encoding="utf-8"),
        filters={"markdown": markdown.render, "as_text": escape},
        optimistic_validation=True,
    )
    resources = {"title": title, "notice": notice, "command": command}
    body, _ = exporter.from_notebook_node(nbformat.v4.new_notebook(cells=cells), resources)

    page = BeautifulSoup(body, "html.parser")
    _link_headings(page)
    _fold_supplement(page)
    _number_exhibits(page)
    _link_mentions(page)
    _list_contents(page)
    _highlight_code(page)
    return document(title, str(page))


def _cells(chapter: str, notebook: Any, parameters: Mapping[str, str]) -> list[Any]:
    """Give the notebook's cells, each marked with its chapter and its place on the page."""
    cells = []
    for number, cell in enumerate(nbformat.from_dict(notebook).cells):
        tags = cell.metadata.get("tags", [])
        if "injected-parameters" in tags:  # it names temporary files
            continue
        if "parameters" in tags:
            cell.source = _with_values(cell.source, parameters)
        cell.id = f"code-{chapter}-{number}"
        cell.metadata.chapter = chapter
        cell.metadata.place = next((tag for tag in tags if tag in _PLACES), "main")
        cells.append(cell)
    return cells


def _with_values(source: str, parameters: Mapping[str, str]) -> str:
    """Put the values that this build used in place of a notebook's defaults."""
    lines = []
    for line in source.splitlines():
        name = line.partition(" = ")[0]
        lines.append(f"{name} = {parameters[name]}" if name in parameters else line)
    return "\n".join(lines)


def without_folders(word: str) -> str:
    """Cut an absolute path to its last part, since a page is made to be passed on."""
    option, equals, path = word.partition("=") if word.startswith("--") else ("", "", word)
    if Path(path).is_absolute():
        path = Path(path).name
    return escaped(option + equals + path)


def as_code(value: object) -> str:
    """Write a parameter's value as a notebook would."""
    if isinstance(value, list):
        return f"[{', '.join(map(as_code, value))}]"
    if isinstance(value, str | os.PathLike):
        return json.dumps(without_folders(os.fspath(value)), ensure_ascii=False)
    return repr(value)


def corpus_as_code(source: object, corpus: Corpus, reading: Mapping[str, object]) -> str:
    """Write how the corpus was read. One that came from no file is only named."""
    paths = [path for path in paths_in(source) if isinstance(path, os.PathLike)]
    if isinstance(source, str):
        paths = [Path(source)]
    arguments = [as_code(path) for path in paths] or [as_code(corpus.name)]
    arguments += [f"{name}={as_code(value)}" for name, value in reading.items()]
    if len(arguments) == 1:
        return arguments[0]
    return f"rl.load_corpus({', '.join(arguments)})"


def _slug(title: str) -> str:
    """The same for a heading and for JupyterLab's anchor of it."""
    return "-".join(re.findall(r"\w+", title.lower()))


def _link_headings(page: BeautifulSoup) -> None:
    """Point the notebooks' links into the page. One that leads out of it becomes plain text."""
    anchors: dict[tuple[str, str], str] = {}
    for cell in page.select("[data-chapter]"):
        chapter = str(cell["data-chapter"])
        for heading in cell.find_all(_HEADINGS):
            slug = _slug(heading.text)
            if (chapter, slug) not in anchors:
                heading["id"] = anchors[chapter, slug] = f"{chapter}-{slug}"
                anchors.setdefault((chapter, ""), f"{chapter}-{slug}")
    for cell in page.select("[data-chapter]"):
        for link in cell.select("a[href]"):
            address = urlsplit(str(link["href"]))
            chapter = address.path.removesuffix(".ipynb") or str(cell["data-chapter"])
            anchor = anchors.get((chapter, _slug(unquote(address.fragment))))
            if anchor:
                link["href"] = f"#{anchor}"
            elif not address.scheme:
                link.unwrap()


def _fold_supplement(page: BeautifulSoup) -> None:
    """Title each fold by its first heading, and rank the folded headings under the page's own."""
    for heading in page.select(".code :is(h1, h2, h3), .supplement > div :is(h2, h3)"):
        heading.name = "h4"
    for fold in page.select(".supplement:has(h4)"):
        title = fold.select("h4")[0].extract()
        fold.select("h3")[0].string = title.text
        fold.select("div")[0]["id"] = title["id"]  # a link opens a fold only if it points inside


def _number_exhibits(page: BeautifulSoup) -> None:
    """Give each figure and table its anchor and its link to the code. Number the supplement's."""
    numbers: Counter[str] = Counter()
    for sources in page.select(":is(.lead, .main, .supplement) .sources"):
        cell = sources.find_parents(attrs={"data-code": True})[0]
        sources.append(_html(f' · <a href="#{cell["data-code"]}">Notebook</a>'))
        exhibit = sources.find_parents(["figure", "details"])[0]
        picture = exhibit.select_one(".plot")
        if picture:
            picture.wrap(page.new_tag("label", attrs={"class": "scroll"}))
            picture.insert_before(_html('<input type="checkbox" aria-label="Full size">'))
        if exhibit.name == "details":
            continue
        caption = exhibit.select("figcaption")[0]
        if exhibit.find_parent(class_="supplement"):
            kind = "Figure" if picture else "Table"
            numbers[kind] += 1
            caption.insert(0, _html(f"<b>{kind} S{numbers[kind]}.</b> "))
        if label := re.match(r"(Figure|Table) S?\d+", caption.text):
            exhibit["id"] = label[0].replace(" ", "-")
            sources.select("a")[0]["download"] = f"{exhibit['id']}.csv"


def _link_mentions(page: BeautifulSoup) -> None:
    """Make "Figure 1" a link wherever prose mentions it."""
    exhibits = {figure["id"] for figure in page.select("figure[id]")}

    def marked(mention: re.Match[str]) -> str:
        anchor = mention[0].replace(" ", "-")
        if anchor in exhibits:
            return f'<a href="#{anchor}">{mention[0]}</a>'
        return f'<span class="name">{mention[0]}</span>'

    for text in page.find_all(string=_MENTION):
        if not text.find_parent(["a", "b", "pre", *_HEADINGS]):
            text.replace_with(_html(_MENTION.sub(marked, escape(text))))


def _list_contents(page: BeautifulSoup) -> None:
    contents = page.select("nav")[0]
    for heading in page.select(".main :is(h2, h3)[id]"):
        link = f'<a class="{heading.name}" href="#{heading["id"]}">{escape(heading.text)}</a> '
        contents.append(_html(link))


def _highlight_code(page: BeautifulSoup) -> None:
    """The result goes in unparsed, as it has ten times as many elements as the rest of the page."""
    highlight = Highlight2HTML()
    for source in page.select("pre.source"):
        source.replace_with(PreformattedString(highlight(source.text, "python")))


def _html(markup: str) -> Tag:
    return BeautifulSoup(markup, "html.parser")
