"""From notebooks to the page: places, numbers, headings and links. A name is never markup."""

import re
from html import unescape
from urllib.parse import unquote

import pandas as pd
import pytest
from matplotlib.figure import Figure
from nbformat import v4

from recursionlib.report import page
from recursionlib.report.blocks import Scope
from recursionlib.report.chapters import part
from recursionlib.report.render import whole

NAME = "<b>*x*</b> $a^$ [y](z) {w}"
FRAME = pd.DataFrame({"n": [1]})


def markdown(text, *tags):
    return v4.new_markdown_cell(text, metadata={"tags": list(tags)})


def chapter(*cells):
    return [markdown("# Its own title", "notebook-only"), *cells]


def report(notebooks):
    """The body of the page for these cells, by their notebooks' names."""
    parts = [part(v4.new_notebook(cells=cells), name) for name, cells in notebooks.items()]
    return whole(parts).partition("<main>")[2]


def links(html):
    """Each link after the contents, as its text and its address."""
    found = re.findall(r'<a href="(.*?)">(.*?)</a>', html.rpartition("</nav>")[2])
    return [(text, address) for address, text in found]


@pytest.fixture
def shown(monkeypatch):
    """Makes a code cell of what `page` has shown since the last one."""
    items = []
    monkeypatch.setattr(page, "display", items.append)

    def cell(*tags):
        outputs = []
        for item in items:
            form = f"text/{type(item).__name__.lower()}"
            metadata = {form: item.metadata or {}}
            outputs.append(v4.new_output("display_data", {form: item.data}, metadata=metadata))
        items.clear()
        return v4.new_code_cell("the_code", outputs=outputs, metadata={"tags": list(tags)})

    return cell


def test_a_name_stays_text_in_prose_and_in_tables(shown):
    page.say("**{name}**", name=NAME)
    page.table(pd.DataFrame({NAME: [NAME]}), "{name}", name=NAME)
    page.show(Scope(NAME))
    html = report({"toy": [shown()]})
    assert "<strong>&lt;b&gt;*x*&lt;/b&gt; $a^$ [y](z) {w}</strong>" in html
    assert unescape(html).count(NAME) == 5
    assert not any(tag in html for tag in ["<b>", "<em>", "<math", 'href="z"'])


def test_cells_go_to_their_places_and_figures_are_numbered_and_linked():
    cells = [
        markdown("### Extra\n\n<b>Figure.</b> third", "supplement"),
        markdown("## Main\n\n<b>Figure.</b> second, after Figure 1, not Figure 9. doi:10.1/a_b."),
        markdown("# Title\n\n<b>Figure 1.</b> first", "lead"),
    ]
    html = report({"toy": cells})
    assert re.findall(r">(Figure \w+)\.</b> (\w+)", html) == [
        ("Figure 1", "first"),
        ("Figure 2", "second"),
        ("Figure S1", "third"),
    ]
    assert re.findall(r'href="(.*?)"', html) == [
        "#main",
        "#supplement",
        "#Figure-1",
        "https://doi.org/10.1/a_b",
    ]


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("Each child's <b>1,200</b> types, by age. More.", "each-childs-1200-types"),
        ("<i>../Pirahã & {odd}</i>", "pirahã-x"),
        ("…", "table"),
    ],
)
def test_a_table_with_no_number_downloads_under_its_captions_words(shown, caption, name):
    page.table(FRAME, caption, odd='"x"')
    assert re.findall(r'download="(.*?)\.csv"', report({"toy": [shown()]})) == [name]


def test_figures_and_tables_are_numbered_and_lead_to_their_data_and_code(shown, tmp_path):
    page.figure(Figure, tmp_path / "plain", "No label.", FRAME)
    page.figure(Figure, tmp_path / "bare", "<b>Figure.</b> No data.")
    page.table(pd.DataFrame({"B-CFG": ["doi:10.1/a"]}), "<b>Table 4.</b> Behind Figure 1.")
    page.table(FRAME, "<b>Table.</b> Next.")
    main = shown()
    assert "<b>Table.</b> Next." in main.outputs[-1].data["text/html"]  # as Jupyter shows it
    page.table(FRAME, "<b>Table.</b> Folded", folded=True)
    html = report({"toy": [main, shown("supplement")]})
    assert re.findall(r'<(\w+)[^>]* id="((?:Figure|Table)-.*?)"', html) == [
        ("figure", "Figure-1"),
        ("figure", "Table-4"),
        ("figure", "Table-5"),
        ("div", "Table-S1"),  # inside its fold, which a link then opens
    ]
    assert re.findall(r'download="(.*?)\.csv"', html) == ["plain", "Table-4", "Table-5", "Table-S1"]
    cells = [address for text, address in links(html) if text == "Notebook"]
    assert cells == ["#code-toy-0", "#code-toy-0", "#code-toy-0", "#code-toy-1"]
    assert 'id="code-toy-0"' in html and 'id="code-toy-1"' in html
    assert ("Figure 1", "#Figure-1") in links(html)
    assert ("doi:10.1/a", "https://doi.org/10.1/a") in links(html)
    assert '<span class="name">B-CFG</span>' in html


def test_the_main_text_says_each_scope_once(shown):
    for text in ["adam", "eve", "adam"]:
        page.show(Scope(text))
    main = shown()
    page.show(Scope("adam"))
    html = report({"toy": [main, shown("supplement")]})
    assert re.findall(r"Corpus (\w+)", html) == ["adam", "eve", "adam"]


def test_the_listed_parameters_name_no_folder_of_the_machine():
    given = {"corpus": "/home/me/my data/eve.tsv", "out": "/tmp/x", "seed": 5}
    cell = v4.new_code_cell(repr(given), metadata={"tags": ["injected-parameters"]})
    notebook = v4.new_notebook(cells=[cell], metadata={"papermill": {"parameters": given}})
    text = unescape(re.sub("<.*?>", "", whole([part(notebook, "toy")])))
    assert 'corpus = "eve.tsv"\nseed = 5' in text and "/home" not in text and "/tmp" not in text


def test_what_a_cell_says_in_a_row_is_one_paragraph_or_one_list(shown):
    for text in ["One.", "Two.", "- a", "- b", "Three.", "> Apart.", "Four."]:
        page.say(text)
    html = report({"toy": [shown()]})
    assert re.findall(r"(?s)<p>(.*?)</p>", html) == ["One.\nTwo.", "Three.", "Apart.", "Four."]
    assert html.count("<ul>") == 1 and re.findall("<li>(.*?)</li>", html) == ["a", "b"]


def test_a_notebook_only_cell_gives_nothing_but_its_code(shown):
    page.say("An intermediate result.")
    html = report({"toy": chapter(shown("notebook-only"), markdown("A finding."))})
    assert "A finding." in html and "the_code" in html
    assert "intermediate" not in html and "Its own title" not in html


def test_only_a_chapter_has_its_headings_lowered_and_opens_a_section():
    cells = [markdown("# The question", "lead"), markdown("## Step\n\n### Detail")]

    def headings(cells):
        return re.findall(r'<h(\d) id="(.*?)"', report({"02-corpus.ipynb": cells}))

    assert headings(cells) == [("1", "the-question"), ("2", "step"), ("3", "detail")]
    assert headings(chapter(*cells)) == [
        ("1", "the-question"),
        ("2", "method"),
        ("3", "step"),
        ("4", "detail"),
    ]


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("#Pirahã's-trees", "#pirahã-s-trees"),
        ("#The-prior", "#the-prior"),
        ("06-how-sure.ipynb#The-prior", "#the-prior-2"),
        ("06-how-sure.ipynb#Is-it-real?", "#is-it-real"),
        ("06-how-sure.ipynb", "#how-sure-is-the-verdict"),
        ("#is-it-real", "#is-it-real"),
        ("#mine", "#mine"),
        ("https://example.org/a.ipynb#B", "https://example.org/a.ipynb#B"),
        ("06-how-sure.ipynb#Its-own-title", None),
        ("#Its-own-title", None),
        ("#Is-it-real?", None),
        ("from-scratch.ipynb", None),
        ("../docs/method.md", None),
    ],
)
def test_a_link_for_jupyterlab_leads_to_its_heading_or_is_plain_text(shown, written, address):
    page.table(FRAME, f'See <a href="{written}">there</a>!')
    own = markdown(f"## The prior\n## Pirahã's trees\n<i id='mine'></i>See [there]({written})!")
    other = markdown("## Is it real?\n### The prior", "supplement")
    html = report({"toy.ipynb": chapter(own, shown()), "06-how-sure.ipynb": chapter(other)})
    expected = f'<a href="{address}">there</a>' if address else "there"
    assert unquote(html).count(f"See {expected}!") == 2


def test_a_notebook_that_is_no_chapter_may_link_to_a_file_beside_the_page():
    html = report({"toy": [markdown("[Table 1](table1.csv), [gone](#gone)\n\n<b>Table.</b> x")]})
    assert links(html) == [("Table 1", "table1.csv")]
