import math
import pickle
import subprocess
import sys

import pandas as pd
import pytest

import recursionlib as rl
from recursionlib import fitting

ANY = rl.Grammar.from_text("S -> a S | a", "any")
SHORT = rl.Grammar.from_text("S -> a a | a | b b b", "short")
SENTENCES = ["a", "a", "a a", "a a a", "z"]


def test_a_grammar_that_fails_is_eliminated_not_excused():
    notice = "Set aside 1 of 4 types.*short is eliminated: it fails on 'a a a'"
    with pytest.warns(rl.InputWarning, match=notice):
        table = rl.compare([SHORT, ANY], SENTENCES)
    assert list(table["grammar"]) == ["any", "short"]
    assert list(table["log_likelihood"]) == pytest.approx([6 * math.log(0.5), -math.inf])
    assert list(table["failures"]) == [[], ["a a a"]]
    assert list(table["eliminated"]) == [False, True]


def test_common_ground_scores_all_on_the_same_types_and_vocabulary():
    with pytest.warns(rl.InputWarning, match="Left out 1 of 4 types.*short fails on 'a a a'"):
        table = rl.compare([SHORT, ANY], SENTENCES, common=True).set_index("grammar")
    expected = {"any": math.log(4 / 27), "short": 2 * math.log(0.5)}
    assert table["log_likelihood"].to_dict() == pytest.approx(expected)
    assert table.loc["any", "log_prior"] == pytest.approx(rl.log_prior(ANY, terminals="ab"))
    assert table.loc["any", ["types", "set_aside", "left_out"]].tolist() == [2, 1, 1]


def test_the_table_shows_its_verdict_and_stays_a_data_frame():
    with pytest.warns(rl.InputWarning):
        table = rl.compare([SHORT, ANY], SENTENCES, interval=True)
    for shown in (str(table), table._repr_html_()):
        assert all(text in shown for text in ("Best: any", "75.0%", "a a a", "win_share", "4.16"))
        assert "token_share" not in shown
    assert type(table[table.best]) is pd.DataFrame and "token_share" in table
    assert table.attrs["count"] == "types"


def test_doubts_about_tags_come_before_the_fit(monkeypatch):
    monkeypatch.setattr(fitting, "em", lambda *_, **__: 1 / 0)
    with pytest.warns(rl.InputWarning, match="not in the corpus"), pytest.raises(ZeroDivisionError):
        rl.compare([SHORT], ["a"])


def test_grammars_with_one_name_are_told_apart():
    assert list(rl.compare([ANY, ANY], ["a"])["grammar"]) == ["any", "any (2)"]


def test_nothing_to_score_is_an_error_that_says_why():
    with pytest.raises(rl.InputError, match=r"no sentence is parsed by any.*the tag z"):
        rl.compare([ANY, SHORT], ["z"])


def test_the_table_has_the_shares_scored_and_what_a_limit_bounds():
    grammar = rl.Grammar.from_text("S -> NP v\nNP -> NP PP | n\nPP -> p NP")
    counts = {"n v": 5, "n p n v": 2, "v": 1}
    with pytest.warns(rl.InputWarning):
        table = rl.compare(rl.family(grammar, "NP"), counts).set_index("grammar")
    assert set(table.type_share) == {2 / 3}
    assert set(table.token_share) == {7 / 8}
    assert "stacking" in table.note["grammar (NP depth 2)"]
    assert table.note["grammar (NP both)"] == ""


def test_a_notebook_shows_an_error_without_the_librarys_frames(tmp_path):
    code = "import recursionlib as rl; rl.compare(['R-CFG'], 'nothing')"
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", code]
    (line,) = subprocess.run(command, capture_output=True, text=True).stdout.strip().splitlines()
    assert "InputError: nothing: no such file" in line


def test_a_fit_to_the_same_sentences_is_kept_and_any_other_is_made_again():
    sentences = ["a", "a a"]
    same = rl.fit(ANY, sentences)
    weighted = rl.fit(SHORT, sentences, weights=[9, 1])
    other = rl.fit(ANY, ["a"])
    comparison = rl.fit_grammars([same, weighted], sentences)
    assert comparison.fits["any"] is same
    assert comparison.fits["short"].log_likelihood == pytest.approx(2 * math.log(0.5))
    refitted = rl.fit_grammars([other], sentences).fits["any"]
    assert refitted.log_likelihood == pytest.approx(math.log(4 / 27))


def test_a_comparison_says_what_it_scored():
    with pytest.warns(rl.InputWarning):
        comparison = rl.fit_grammars([ANY, SHORT], SENTENCES, common=True)
    assert (
        comparison.coverage
        == "sentences: 2 of 4 types scored; 50.0% of types and 40.0% of tokens not scored"
    )
    assert list(comparison.among(["short"]).scores.behind) == [0]


@pytest.mark.filterwarnings("ignore::recursionlib.InputWarning")
@pytest.mark.parametrize("common", [False, True])
def test_among_keeps_only_its_own_grammars_notices_and_terminals(common):
    kept = rl.Grammar.from_text("S -> a | a S", "kept")
    dropped = rl.Grammar.from_text("S -> a | z", "dropped")
    whole = rl.fit_grammars([kept, dropped], ["a", "a a"], common=common)
    part = whole.among(["kept"])
    assert "dropped" in " ".join(whole.notices) and "dropped" not in part._repr_html_()
    assert len(part.notices) == common
    assert part.log_priors()["kept"] == rl.log_prior(kept) > whole.log_priors()["kept"]


@pytest.mark.parametrize("weights", [[1, 1, 1], [1, 1, 0]])
def test_a_fit_is_not_taken_to_parse_what_it_failed_on_or_left_out(weights):
    sentences = ["a", "a a", "a a a"]
    fits = [rl.fit(ANY, sentences), rl.fit(SHORT, sentences, weights=weights)]
    with pytest.warns(rl.InputWarning, match="short fails on 'a a a'"):
        assert rl.fit_grammars(fits, sentences, common=True).scored.types == 2


def test_fits_are_compared_as_their_grammars_are():
    sentences = ["a", "a a"]
    fits = [rl.fit(grammar, sentences) for grammar in (ANY, SHORT)]
    assert rl.compare(fits, sentences).equals(rl.compare([ANY, SHORT], sentences))


def test_a_table_that_was_edited_shows_as_any_other():
    grammars = [rl.Grammar.from_text(f"S -> {rules}", rules) for rules in ("a | a S", "a | S S")]
    table = rl.compare(grammars, ["a", "a a"])
    assert "Best" in repr(table) and "Best" in pickle.loads(pickle.dumps(table))._repr_html_()
    table["odds"] = 12345
    assert "12345" in str(table) and "12345" in table._repr_html_()
    del table["grammar"]
    assert "Best" not in str(table)


def test_a_tie_reaches_latex_and_the_figure():
    grammars = [rl.Grammar.from_text(f"S -> {rules}", rules) for rules in ("a | a S", "a | S a")]
    table = rl.compare(grammars, ["a", "a a"])
    assert rl.to_latex(table).count("tied") == 2
    assert "tied" in rl.plots.tradeoff(table).artists[0].get_text()
