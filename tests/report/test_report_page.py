"""Prose, tables and figures: right, repeatable, and never turning a name into markup."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from nbformat import v4

from recursionlib import InputWarning
from recursionlib.report import page
from recursionlib.report.parts import at_defaults
from recursionlib.report.prose import fill, listed, out_of, ranking
from recursionlib.report.render import part, whole

NAME = "<b>*x*</b> $a^$ [y](z) {w}"


def test_numbers_and_lists_read_as_prose():
    text = fill(
        "{a:type}, {b:type}, {c}, {d}, {e:.0%}", a=1, b=np.int64(2336), c=-1234.56, d=-0.01, e=0.5
    )
    assert text == "1 type, 2,336 types, \N{MINUS SIGN}1,234.6, 0.0, 50%"
    assert [listed("abc"[:n]) for n in range(4)] == ["none", "a", "a and b", "a, b and c"]
    assert [out_of(n, 3) for n in (0, 2, 3)] == ["none of the 3", "2 of the 3", "all 3"]
    assert ranking([("R", -9.0), ("B", -1.0), ("N", -1.01)]) == "B = N > R"


def test_a_name_stays_text_in_prose_and_in_tables(monkeypatch):
    shown = []
    monkeypatch.setattr(page, "display", shown.append)
    page.say("**{name}**", name=NAME)
    page.table(pd.DataFrame({NAME: [NAME]}), "{name}", name=NAME)
    kinds = ["text/markdown", "text/html"]
    outputs = [
        v4.new_output("display_data", {k: item.data}) for k, item in zip(kinds, shown, strict=True)
    ]
    html = part(v4.new_notebook(cells=[v4.new_code_cell(outputs=outputs)]), "toy")
    assert "<strong>&lt;b&gt;*x*&lt;/b&gt; $a^$ [y](z) {w}</strong>" in html
    assert not any(tag in html for tag in ["<b>", "<em>", "<math", 'href="z"'])


def test_csv_is_rounded_and_holds_no_formula(tmp_path):
    page.save_table(
        pd.DataFrame({"name": ["=1+1", "B"], "n": [1, 2], "x": [-1e-9, -2.34567]}),
        tmp_path / "t.csv",
    )
    assert (tmp_path / "t.csv").read_text() == "name,n,x\n'=1+1,1,0.000\nB,2,-2.346\n"


def test_an_interpretation_gives_way_when_the_result_no_longer_supports_it(monkeypatch):
    shown = []
    monkeypatch.setattr(page, "display", shown.append)
    page.interpret(True, "It wins by {n}.", n=3)
    with pytest.warns(InputWarning, match="no longer supports: It wins"):
        page.interpret(False, "It wins by {n}.", n=-3)
    assert shown[0].data == "It wins by 3." and "It wins" not in shown[1].data
    assert at_defaults(corpus="adam", p=0.5) and not at_defaults(corpus="adam", p=0.3)


def test_cells_go_to_their_places_and_figures_are_numbered_and_linked():
    def cell(text, *tags):
        return v4.new_markdown_cell(text, metadata={"tags": list(tags)})

    given = 'corpus = "/home/me/my data/eve.tsv"\nout = "/tmp/x"\nseed = 5\n'
    cells = [
        cell("### Extra\n\n<b>Figure.</b> third", "supplement"),
        cell("## Main\n\n<b>Figure.</b> second, after Figure 1 and not Figure 9. doi:10.1/a.b."),
        cell("# Title\n\n<b>Figure 1.</b> first", "lead"),
        v4.new_code_cell(given, metadata={"tags": ["injected-parameters"]}),
    ]
    html = whole([part(v4.new_notebook(cells=cells), "toy")]).partition("<main>")[2]
    assert re.findall(r">(Figure \w+)\.</b> (\w+)", html) == [
        ("Figure 1", "first"),
        ("Figure 2", "second"),
        ("Figure S1", "third"),
    ]
    assert re.findall(r'href="(.*?)"', html) == [
        "#main",
        "#supplement",
        "#extra",
        "#Figure-1",
        "https://doi.org/10.1/a.b",
    ]
    assert 'corpus = "eve.tsv"\nseed = 5' in unescape(re.sub("<.*?>", "", html))


def test_what_a_cell_says_in_a_row_is_one_paragraph_or_one_list():
    said = ["One.", "Two.", "- a", "- b", "Three.", "> Apart.", "Four."]
    cell = v4.new_code_cell(
        outputs=[v4.new_output("display_data", {"text/markdown": text}) for text in said]
    )
    html = part(v4.new_notebook(cells=[cell]), "toy")
    assert re.findall(r"(?s)<p>(.*?)</p>", html) == ["One.\nTwo.", "Three.", "Apart.", "Four."]
    assert html.count("<ul>") == 1 and re.findall("<li>(.*?)</li>", html) == ["a", "b"]
