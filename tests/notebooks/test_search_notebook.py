"""The measures that the notebook on the search takes, and what it shows of stale searches."""

import math
import re
from pathlib import Path

import pandas as pd
import pytest
from cells import run_cells

import recursionlib as rl
from recursionlib.grammar.lookup import BASE
from recursionlib.report import build_paper, cache

ROOT = Path(__file__).parents[2]
SENTENCES = ["pro v det n", "det n v pro", "pro v det n prep det n", "pro v det adj adj n"]


@pytest.mark.parametrize(
    ("rules", "left", "right"),
    [
        ("X -> pro | det N | det N P", 0, 1),
        ("X -> pro | det N | X P", 1, 1),
        ("X -> pro | det N | det N prep det N", 0, 0),
    ],
)
def test_recursion_is_found_on_its_side_and_a_row_of_adjectives_is_none(rules, left, right):
    modifier = "\nP -> prep X" if " P" in rules else ""
    grammar = rl.Grammar.from_text(f"S -> X v X\n{rules}\nN -> n | adj N{modifier}")
    found = run_cells("14-search", "kept").kept(grammar, SENTENCES)
    counts = {"recursive": right, "left": left, "right": right, "centre": 0, "any_symbol": right}
    assert found == pytest.approx(counts | {"asymmetry": 1})


def test_the_asymmetry_is_the_odds_of_a_light_subject_and_a_heavy_object():
    grammar = rl.Grammar.from_text(
        "S -> A v B\nA -> pro [0.9] | det n [0.1]\nB -> pro [0.25] | det n [0.75]"
    )
    found = run_cells("14-search", "kept").kept(grammar, SENTENCES[:2])
    assert found["asymmetry"] == pytest.approx(0.9 * 0.75 / (0.1 * 0.25))


def test_a_finite_state_grammar_counts_for_both_classes():
    rows = [
        (0, False, -30),
        (0, True, -10),
        (1, False, -20),
        (1, True, -25),
        (2, False, -9),
        (2, False, -5),
    ]
    searches = pd.DataFrame(rows, columns=["sample", "self_embeds", "log_posterior"])
    searches["corpus"] = "toy"
    assert list(run_cells("14-search", "gaps").gaps_in(searches).gap) == [20, 0, 0]


def test_a_miss_is_put_down_to_the_climb_or_the_posterior_only_on_evidence():
    rows = [
        ("climb", 10, 0.5, -30, -20),
        ("posterior", 10, 0.5, -30, -40),
        ("rival cannot parse", 10, 0.5, -30, -math.inf),
        ("rival misses", 10, 0.5, -30, -40),
        ("no miss", 10, 1.0, -30, -20),
        ("climb", 1000, 1.0, -90, -90),
        ("posterior", 1000, 1.0, -90, -90),
        ("rival cannot parse", 1000, 1.0, -90, -90),
        ("rival misses", 1000, 0.5, -90, -90),
        ("no miss", 1000, 1.0, -90, -90),
    ]
    columns = ["language", "tokens", "f", "log_posterior", "rival_log_posterior"]
    learnt = pd.DataFrame(rows, columns=columns).assign(seed=0)
    misses = run_cells("14-search", "formal").misses_in(learnt)
    assert misses.to_dict("index") == {
        10: {"climb": 1, "posterior": 1, "unknown": 2},
        1000: {"climb": 0, "posterior": 0, "unknown": 1},
    }


def test_a_language_is_called_context_free_by_the_best_of_its_seeds():
    rows = [
        ("nested", "context-free", False, -100),
        ("nested", "context-free", False, -200),
        ("nested", "context-free", True, -121),
        ("flat", "regular", False, -100),
        ("flat", "regular", True, -200),
        ("flat", "regular", True, -119),
        ("unlabelled", None, False, -100),
        ("unlabelled", None, True, -200),
    ]
    columns = ["language", "class", "finite_state", "log_posterior"]
    formal = pd.DataFrame(rows, columns=columns).assign(tokens=1000)
    classes = run_cells("14-search", "formal").classes_in(formal)
    assert classes.to_dict("index") == {
        "nested": {"known": True, "called": True},
        "flat": {"known": False, "called": False},
    }


def test_in_miniature_each_repeat_costs_recursion_what_a_closed_form_says():
    after_hearing = run_cells("14-search", "miniature").after_hearing
    once = after_hearing(1, rl.Prior(), seed=0)
    often = after_hearing(101, rl.Prior(), seed=0)
    cost = math.log((1 / 3) ** 3 / (1 / 2) ** 6)  # three even choices, against six coin tosses
    assert once["tokens"] - often["tokens"] == pytest.approx(100 * cost, abs=0.01)
    assert often["types"] == pytest.approx(once["types"])
    assert often["tokens"] < often["two-stage"] < often["types"]
    assert often["search by types"] == "recursive"
    assert often["search by tokens"] == "finite"


def test_a_stale_build_shows_and_leaves_nothing_that_rests_on_the_searches(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    base = tmp_path / "base.cfg"
    base.write_text(BASE.read_text(encoding="utf-8") + "Fragment -> NP@fragment wh\n")
    out = tmp_path / "out"
    out.mkdir()
    committed = ROOT / "figures"
    for name in ["figure1.csv", *(path.name for path in committed.glob("search*"))]:
        (out / name).write_text("from an earlier build")

    build_paper(out, only="search", base=base)
    left = {path.name for path in out.iterdir()}
    assert left == {"report.html", "figure1.csv", "search_gaps.csv"}
    assert set(pd.read_csv(out / "search_gaps.csv").corpus) == {"piraha"}
    page = (out / "report.html").read_text(encoding="utf-8")
    shown = re.sub("<.*?>", "", page.partition('<details class="code">')[0])
    assert "The saved searches on Adam are stale" in shown and "make search" in shown
    assert not re.search(r"adam-|Adam:|on Adam leads|Table 3|F1|shuffled|tag bigrams", shown)
    assert "<picture" not in page
    for independent in ("Pirahã: at that budget", "Published F", "Search by tokens"):
        assert independent in shown


def test_a_notebook_run_by_hand_on_another_corpus_warns_and_deletes_its_old_table(tmp_path):
    (tmp_path / "search.csv").write_text("from an earlier run")
    with pytest.warns(rl.InputWarning, match="searches on Adam are stale"):
        run_cells("14-search", "staleness", corpus="eve", out=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_the_readme_gives_the_committed_bracket_scores():
    readme = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())
    searches = pd.read_csv(ROOT / "data/search/searches.csv").query("study == 'best'")
    best = searches.grammar[searches.log_posterior.idxmax()]
    brackets = pd.read_csv(ROOT / "data/search/brackets.csv").query("scope == 'common'")
    f1 = brackets.groupby("parser").f1.first()
    assert (
        f"F1 score of {f1[best]:.2f} out of 1, "
        f"where always branching right gets {f1['right-branching']:.2f} "
        f"and R-CFG {f1['R-CFG']:.2f}."
    ) in readme
