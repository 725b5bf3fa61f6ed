"""The notebooks as files: they open as chapters, and their links work in JupyterLab."""

import re

import pytest
from stored import NOTEBOOKS, read

NAMES = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))
WITH_OUTPUTS = {"from-scratch", "tutorial"}


def markdown(name):
    return "\n".join(cell.source for cell in read(name).cells if cell.cell_type == "markdown")


def anchors(name):
    """JupyterLab makes a heading's anchor by putting hyphens for its spaces."""
    return {heading.replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.+)", markdown(name))}


@pytest.mark.parametrize("name", NAMES)
def test_only_the_two_lessons_are_stored_with_outputs(name):
    has_outputs = any(cell.get("outputs") for cell in read(name).cells)
    assert has_outputs == (name in WITH_OUTPUTS)


@pytest.mark.parametrize("name", NAMES)
def test_each_opens_with_a_title(name):
    first = read(name).cells[0]
    assert first.cell_type == "markdown"
    assert first.source.startswith("# ")


@pytest.mark.parametrize("name", NAMES)
def test_links_lead_to_files_and_headings(name):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", markdown(name)):
        target = NOTEBOOKS / (file or f"{name}.ipynb")
        assert target.exists()
        if anchor and target.suffix == ".ipynb":
            assert anchor in anchors(target.stem)


def test_the_index_lists_every_notebook():
    index = (NOTEBOOKS / "README.md").read_text(encoding="utf-8")
    assert sorted(set(re.findall(r"\]\(([\w-]+)\.ipynb\)", index))) == NAMES
