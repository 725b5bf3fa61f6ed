"""A likelihood with many peaks, of which the highest is narrow, must not decide a verdict."""

import numpy as np
import pytest
from peaks import many_peaks

import recursionlib as rl
from recursionlib import fitting

CORPUS, GRAMMAR, REORDERED = many_peaks()


def test_a_grammar_ties_with_its_rules_in_another_order():
    table = rl.compare([GRAMMAR, REORDERED], CORPUS)
    assert table.behind.max() < 0.01 and table.best.all()


@pytest.mark.parametrize("seed", range(6))
def test_a_few_restarts_are_obeyed_and_name_no_winner(seed):
    comparison = rl.fit_grammars([GRAMMAR, REORDERED], CORPUS, restarts=15, seed=seed)
    assert [len(fit.runs) for fit in comparison.fits.values()] == [16, 16]
    assert comparison.table().best.all()


def test_a_budget_that_ends_first_names_no_winner(monkeypatch):
    monkeypatch.setattr(fitting, "_MOST_WORK", 0)
    table = rl.compare([GRAMMAR, REORDERED], CORPUS)
    assert table.behind.max() > 1 and "No winner" in str(table)
    assert "are tied" in str(rl.explain(GRAMMAR, REORDERED, CORPUS))


def test_a_lead_beyond_the_spread_still_wins():
    tags = " | ".join(GRAMMAR.terminals)
    unigrams = rl.Grammar.from_text(f"S -> W S | W\nW -> {tags}")
    table = rl.compare([GRAMMAR, unigrams], CORPUS, restarts=15)
    assert table.spread.max() > 1 and list(table.best) == [True, False]


def test_further_runs_are_those_that_more_restarts_would_make(monkeypatch):
    monkeypatch.setattr(fitting, "_MOST_RUNS", 64)
    assert np.array_equal(rl.fit(GRAMMAR, CORPUS).runs, rl.fit(GRAMMAR, CORPUS, restarts=63).runs)


def test_the_bundled_grammars_need_no_further_runs():
    comparison = rl.fit_grammars(
        ["R-CFG", "B-CFG", "N-CFG"], rl.load_corpus("adam").parsed_by("N-CFG")
    )
    assert [len(fit.runs) for fit in comparison.fits.values()] == [16, 16, 16]
    assert list(comparison.table().best) == [True, False, False]


def test_a_fit_prints_its_likelihood_and_its_rules():
    fitted = rl.fit(rl.Grammar.from_text("S -> '<a>' S | '<a>'", "<chain>"), ["<a>", "<a> <a>"])
    assert all(number in str(fitted) for number in ("-1.91", "0.333", "0.667"))
    assert not any(text in fitted._repr_html_() for text in ("<a>", "<chain>"))


def test_the_least_lead_allows_for_the_widest_spread_of_those_named_or_of_all():
    tags = " | ".join(GRAMMAR.terminals)
    unigrams = rl.Grammar.from_text(f"S -> W S | W\nW -> {tags}", "unigrams")
    comparison = rl.fit_grammars([GRAMMAR, unigrams], CORPUS, restarts=15)
    assert comparison.least_lead("unigrams") == pytest.approx(rl.paper.TIE)
    assert comparison.least_lead() == comparison.least_lead("unigrams", "classes") > 1
