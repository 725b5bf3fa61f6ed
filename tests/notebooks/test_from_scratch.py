"""The notebook from scratch is an independent check of Figure 1, and shows what its prose says."""

import math

import pandas as pd
import pytest
from stored import REFRESH, ROOT, read, run_stored, stale_cells

import recursionlib as rl

VALUES = ["posteriors", "terms", "parses", "log_likelihood", "corpus"]
TOY = "S -> NP VP \n NP -> pro | det n | NP PP \n VP -> v | v NP | VP PP \n PP -> prep NP"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return run_stored("from-scratch", VALUES, tmp_path_factory.mktemp("scratch"))


def test_the_stored_outputs_are_those_of_a_new_run(run):
    assert stale_cells("from-scratch", run.notebook) == [], REFRESH


def test_a_changed_number_counts_as_stale():
    edited = read("from-scratch")
    (output,) = [cell for cell in edited.cells if cell.cell_type == "code"][-1].outputs
    output.text = output.text.replace("-32916", "-32917")
    assert len(stale_cells("from-scratch", edited)) == 1


def test_it_recomputes_figure_1(run):
    figure1 = pd.read_csv(ROOT / "figures" / "figure1.csv").set_index("grammar")
    assert run.posteriors == pytest.approx(dict(figure1.log_posterior), abs=0.05)


def test_the_toy_agrees_with_the_library(run):
    toy = rl.Grammar.from_text(TOY)
    trees = rl.parse(toy, run.corpus[0], k=9)
    assert list(run.terms.values()) == pytest.approx(list(rl.Prior().terms(toy).values()))
    assert list(run.parses.values()) == pytest.approx([math.exp(t.log_probability) for t in trees])
    assert run.log_likelihood == pytest.approx(rl.fit(toy, run.corpus).log_likelihood, abs=1e-3)


def test_the_library_only_loads_and_compares():
    code = [cell.source for cell in read("from-scratch").cells if cell.cell_type == "code"]
    calls = [word.split("(")[0] for word in "\n".join(code).split("rl.")[1:]]
    assert calls == ["load_grammar", "load_corpus", "compare"]
