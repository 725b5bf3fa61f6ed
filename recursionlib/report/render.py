"""From executed notebooks to one HTML page that needs no script and no network."""

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

import mistune
from latex2mathml.converter import convert
from nbconvert.exporters.templateexporter import TemplateExporter
from nbformat.v4 import new_output
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from recursionlib.report.links import CONTENTS, linked, numbered, resolved, unbroken, with_contents

HERE = Path(__file__).parent
_NEXT_PLACE = "<!-- next place -->"
# The report's main sections. Each opens just before the main text of its notebook.
OUTLINE = {
    "02-corpus.ipynb": "Method",
    "04-recursion.ipynb": "Results",
    "06-how-sure.ipynb": "How sure is the verdict?",
    "09-verdict.ipynb": "The paper's claims",
    "10-english.ipynb": "Beyond Adam",
    "13-nesting.ipynb": "Depth in real trees",
    "14-search.ipynb": "Letting the data write the grammar",
    "15-references.ipynb": "Credits and references",
}


class _Renderer(mistune.HTMLRenderer):
    lowered = 0

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return super().heading(text, level + self.lowered, **attrs)

    def text(self, text: str) -> str:
        return unbroken(super().text(text))

    def block_math(self, text: str) -> str:
        return f'<div class="scroll">{convert(text, display="block")}</div>\n'

    def inline_math(self, text: str) -> str:
        return convert(text)


def part(notebook: Any, name: str) -> str:
    """A notebook's prose and outputs for each of the page's places, and then its code."""
    renderer = _Renderer(escape=False)
    prose = mistune.create_markdown(renderer=renderer, plugins=["math"])
    is_chapter = bool(notebook.cells) and _is_notebook_only(notebook.cells[0])
    exporter = TemplateExporter(
        raw_template=(HERE / "part.html.j2").read_text("utf-8"), filters={"prose": prose}
    )
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    omitted = {output.get("metadata", {}).get("omit") for output in outputs}
    cells = [cell for cell in notebook.cells if not omitted & set(cell.metadata.get("tags", []))]
    for cell in cells:
        if cell.cell_type == "code":
            cell.outputs = _joined(cell.outputs)
    anchor, pieces = f"code-{quote(name)}", []
    for place in ("lead", "main", "supplement"):
        shown = [cell for cell in cells if not _is_notebook_only(cell)]
        notebook.cells = [cell for cell in shown if _place(cell) == place]
        renderer.lowered = 1 if is_chapter and place != "lead" else 0
        text = exporter.from_notebook_node(notebook)[0]
        if is_chapter and place == "main" and name in OUTLINE:
            text = f"<h2>{OUTLINE[name]}</h2>\n{text}"
        pieces.append(text.replace(">Data</a>", f'>Data</a> · <a href="#{anchor}">Notebook</a>'))
    code = "".join(
        highlight(_runnable(cell), PythonLexer(), HtmlFormatter())
        for cell in cells
        if cell.cell_type == "code"
    )
    folded = f'<details class="code"><summary>{escape(name)}</summary><div id="{anchor}">{code}</div></details>'
    return _NEXT_PLACE.join([*pieces, folded])


def _joined(outputs: list[Any]) -> list[Any]:
    """The sentences that one cell says in a row make one paragraph, and its items one list."""
    joined: list[Any] = []
    for kind, run in groupby(outputs, _kind):
        if kind == "other":
            joined += run
        else:
            text = "\n".join(output.data["text/markdown"] for output in run)
            joined.append(new_output("display_data", {"text/markdown": text}))
    return joined


def _kind(output: Any) -> str:
    text = output.get("data", {}).get("text/markdown", "")
    if not text or text.startswith(("#", ">", "<", "$$")) or "\n\n" in text:
        return "other"
    return "item" if text.startswith("- ") else "sentence"


def _is_notebook_only(cell: Any) -> bool:
    return "notebook-only" in cell.metadata.get("tags", [])


def _place(cell: Any) -> str:
    return next(
        (tag for tag in cell.metadata.get("tags", []) if tag in ("lead", "supplement")), "main"
    )


def _runnable(cell: Any) -> str:
    """The cell's code. The parameters of this build lose the folders of the machine that ran it."""
    if "injected-parameters" not in cell.metadata.get("tags", []):
        return str(cell.source)
    given = re.sub(r"(?m)^out = .*\n?", "", cell.source)
    return re.sub(r'"(?:/|[A-Za-z]:\\\\)(?:(?:[^"\\]|\\.)*(?:/|\\\\))?', '"', given)


def whole(parts: Sequence[str]) -> str:
    """The page: the lead, the contents, the main text, the folded supplement and the code."""
    lead, main, supplements, code = zip(*(part.split(_NEXT_PLACE) for part in parts), strict=True)
    if any(map(str.strip, lead)) and "<h1>" not in "".join(lead + main):
        lead = ("<h1>How recursive is language?</h1>", *lead)
    header = ["<header>", *lead, "</header>", CONTENTS] if any(map(str.strip, lead)) else []
    body = "\n".join([*header, *main])
    for scope in set(
        re.findall(r'<p class="scope .*?</p>', body)
    ):  # each notebook says what it scored; once will do
        before, _, after = body.partition(scope)
        body = before + scope + after.replace(scope, "")
    if "<h1>" not in body:  # only some parts were built
        body = f"<h1>How recursive is language?</h1>\n{body}"
    if CONTENTS not in body:
        body = body.replace("</h1>", f"</h1>\n{CONTENTS}", 1)
    folds = "\n".join(_folded(text) for text in supplements if text.strip())
    body = numbered(body, f"<h2>Supplement</h2>\n{folds}" if folds else "")
    heading = '<p class="scope code-intro">The code of each notebook:</p>'
    return document("\n".join([resolved(with_contents(linked(body))), heading, *code]))


def document(body: str) -> str:
    """A page with the report's style, whose title is its first heading."""
    title = re.search(r"<h1>(.*?)</h1>", body)
    style = (HERE / "style.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{re.sub("<.*?>", "", title[1]) if title else "Report"}</title>
<style>
{style}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
"""


def _folded(text: str) -> str:
    """A notebook's part of the supplement, under its first heading."""
    heading = re.search(r"<h3>.*?</h3>", text)
    title = heading[0] if heading else "<h3>Further results</h3>"
    return f'<details class="supplement"><summary>{title}</summary>{text.replace(title, "", 1)}</details>'
