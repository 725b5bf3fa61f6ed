"""Prose and tables as a notebook shows and saves them."""

import numpy as np
import pandas as pd
import pytest

from recursionlib import InputWarning
from recursionlib.report import page
from recursionlib.report.prose import fill, listed, out_of, ranking


def test_numbers_and_lists_read_as_prose():
    text = fill(
        "{a:type}, {b:type}, {c}, {d}, {e:.0%}", a=1, b=np.int64(2336), c=-1234.56, d=-0.01, e=0.5
    )
    assert text == "1 type, 2,336 types, \N{MINUS SIGN}1,234.6, 0.0, 50%"
    assert [listed("abc"[:n]) for n in range(4)] == ["none", "a", "a and b", "a, b and c"]
    assert [out_of(n, 3) for n in (0, 2, 3)] == ["none of the 3", "2 of the 3", "all 3"]
    assert ranking([("R", -9.0), ("B", -1.0), ("N", -1.01)]) == "B = N > R"


@pytest.mark.parametrize(
    ("template", "value"),
    [
        *((f"{{0:{spec}}}", 3) for spec in ["d", "x", "b", "n", " d", "03d", ",d"]),
        *((f"{{0:{spec}}}", 2.5) for spec in ["g", "f", "e", "G", "zf", ".0%", "+.2f"]),
        *((f"{{0:{spec}}}", "otter") for spec in ["s", ">8", ".3"]),
        ("{0:{1}{2}}", 3),
        ("{0}", True),
        ("{0}", np.str_("otter")),
    ],
)
def test_an_ordinary_format_is_not_taken_for_a_noun(template, value):
    assert fill(template, value, ">", 5) == template.format(value, ">", 5)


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
