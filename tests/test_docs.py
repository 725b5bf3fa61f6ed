import re
import sys
from pathlib import Path

import pytest
from examples import run

import recursionlib as rl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "notebooks/README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python" in p.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_examples_run_without_nltk(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "nltk", None)  # as after a plain pip install
    assert run(page)


def test_a_conversion_says_how_to_get_nltk(monkeypatch):
    monkeypatch.setitem(sys.modules, "nltk", None)
    with pytest.raises(ImportError, match="pip install nltk"):
        rl.Grammar.from_text("S -> a").to_nltk()


def test_the_api_page_has_every_export():
    text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert [name for name in rl.__all__ if not re.search(rf"`{name}\b", text)] == []


def test_the_manual_names_every_check():
    text = (ROOT / "docs/checks.md").read_text(encoding="utf-8")
    assert [name for name in rl.checks.__all__ if not re.search(rf"`{name}\b", text)] == []


def test_links_lead_to_headings():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [
        (p, *link)
        for p in PAGES
        for link in re.findall(r"\]\(([\w./]*)#([^)]+)\)", p.read_text("utf-8"))
    ]
    broken = [
        (p.name, file, name)
        for p, file, name in links
        if name not in anchors(p.parent / (file or p.name))
    ]
    assert links and broken == []


def test_links_lead_to_files():
    links = [
        (p, link)
        for p in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", p.read_text("utf-8"))
    ]
    assert (
        links
        and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    )
