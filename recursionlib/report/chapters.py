"""From an executed notebook to its part of the report."""

import json
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from recursionlib.report import markup
from recursionlib.report.blocks import Block, Content, Exhibit, Heading, Output, Part, Scope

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


def part(notebook: Any, name: str) -> Part:
    """The prose, outputs and code of the executed `notebook`, whose file is called `name`."""
    is_chapter = bool(notebook.cells) and "notebook-only" in _tags(notebook.cells[0])
    omitted = set(_requests(notebook, "omit"))
    blocks = []
    code = {}
    for index, cell in enumerate(notebook.cells):
        tags = _tags(cell)
        if omitted.intersection(tags):
            continue
        if "injected-parameters" in tags:  # papermill's cell
            code[index] = _parameters_as_code(notebook.metadata.papermill.parameters)
        elif cell.cell_type == "code":
            code[index] = cell.source
        if "notebook-only" not in tags:
            blocks += [Block(content, _place(tags), name, index) for content in _contents(cell)]

    if is_chapter:
        _lower_headings(blocks)
        if name in OUTLINE:
            section = markup.heading(2, OUTLINE[name])
            blocks.insert(0, Block(section, "main", name, cell=0))
    withdrawn = tuple(chain.from_iterable(_requests(notebook, "withdraw")))
    return Part(name, is_chapter, blocks, code, withdrawn)


def _tags(cell: Any) -> list[str]:
    return list(cell.metadata.get("tags", []))


def _requests(notebook: Any, function: str) -> Iterator[Any]:
    """What the notebook gave in each call of this function of `page`: "omit" or "withdraw"."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if function in output.get("metadata", {}):
                yield output.metadata[function]


def _place(tags: list[str]) -> str:
    for tag in tags:
        if tag in ("lead", "supplement"):
            return tag
    return "main"


def _lower_headings(blocks: list[Block]) -> None:
    """Make room for the report's own sections above a chapter's. The lead has the page's title."""
    for block in blocks:
        if isinstance(block.content, Heading) and block.place != "lead":
            block.content.level = min(block.content.level + 1, 6)  # HTML has six levels


def _parameters_as_code(parameters: dict[str, Any]) -> str:
    """The parameters of this build, without the folders of the machine that ran it."""
    lines = ["# Parameters"]
    for name, value in parameters.items():
        if name == "out":
            continue
        if isinstance(value, str):
            if Path(value).is_absolute():
                value = Path(value).name
            lines.append(f"{name} = {json.dumps(value)}")
        else:
            lines.append(f"{name} = {value!r}")
    return "\n".join(lines)


def _contents(cell: Any) -> Iterator[Content]:
    """What a cell shows. Sentences said in a row make one paragraph, and items one list."""
    if cell.cell_type == "markdown":
        yield from markup.parse(cell.source)
    for role, outputs in groupby(cell.get("outputs", []), _role):
        if role == "apart":
            for output in outputs:
                yield from _shown(output)
        else:
            yield from markup.parse("\n".join(output.data["text/markdown"] for output in outputs))


def _role(output: Any) -> str:
    """Whether an output is a "sentence", an "item" of a list, or stands "apart"."""
    text = output.get("data", {}).get("text/markdown", "")
    opens_a_block = text.startswith(("#", ">", "<", "$$"))  # heading, quotation, HTML, formula
    if not text or opens_a_block or "\n\n" in text:
        return "apart"
    if text.startswith("- "):
        return "item"
    return "sentence"


def _shown(output: Any) -> Iterator[Content]:
    """An output in the richest of its forms. Those of `page` and `parts` say what they are."""
    data = output.get("data", {})
    described = output.get("metadata", {}).get("text/html", {})
    if "exhibit" in described:
        yield Exhibit(**described["exhibit"])
    elif "scope" in described:
        yield Scope(**described["scope"])
    elif "text/markdown" in data:
        yield from markup.parse(data["text/markdown"])
    elif "text/html" in data:
        if data["text/html"].strip():
            yield Output("html", data["text/html"])
    elif "image/svg+xml" in data:
        yield Output("html", data["image/svg+xml"])
    elif "image/png" in data:
        yield Output("png", data["image/png"].strip())
    elif "text/plain" in data:
        yield Output("text", data["text/plain"])
    elif output.get("name") == "stdout":
        yield Output("text", output.text)
