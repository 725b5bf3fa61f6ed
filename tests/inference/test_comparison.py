import math
import subprocess
import sys
import warnings

import pytest

import recursionlib as rl

ANY = rl.Grammar.from_text("S -> a S | a", "any")
SHORT = rl.Grammar.from_text("S -> a a | a | b b b", "short")
SENTENCES = ["a", "a", "a a", "a a a", "z"]


def test_a_grammar_that_fails_is_eliminated_not_excused():
    with pytest.warns(
        rl.InputWarning, match="Set aside 1 of 4 types.*short is eliminated: it fails on 'a a a'"
    ):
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


def test_grammars_with_one_name_are_told_apart():
    assert list(rl.compare([ANY, ANY], ["a"])["grammar"]) == ["any", "any (2)"]


def test_nothing_to_score_is_an_error_that_says_why():
    with pytest.raises(rl.InputError, match=r"no sentence is parsed by any.*the tag z"):
        rl.compare([ANY, SHORT], ["z"])


def doubts(rules, sentences):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rl.compare([rl.Grammar.from_text(rules)] * 2, sentences, restarts=0)
    return " ".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize(
    ("terminal", "hint"),
    [
        ("dte", "did you mean det?"),
        ("Det", "did you mean det?"),
        ("NO", "did you mean NP?"),
        ("poss", "tag is pro"),
    ],
)
def test_a_terminal_that_the_corpus_lacks_is_named_once_with_the_nearest_tag(terminal, hint):
    said = doubts(f"S -> NP v\nNP -> det n | pro | '{terminal}' n", ["det n v", "pro v"])
    assert said.count(f"{terminal} (") == 1 and hint in said


def test_a_slip_is_named_beside_the_tag_that_it_leaves_unused():
    said = doubts("S -> NP v | NP v NP\nNP -> dte n | pro", ["det n v", "pro v", "pro v det n"])
    assert "dte (did you mean det?)" in said and "no grammar has: det (in 2 of 3 types)" in said
    assert "Only 33.3% of the types are scored" in said


def test_a_comparison_that_leaves_no_doubt_gives_no_warning():
    assert doubts("S -> a S | b", ["b", "a b"]) == ""
    assert "under half" not in doubts("S -> a S | b", ["b", "a"])


def test_the_table_has_the_shares_scored_and_what_a_limit_bounds():
    grammar = rl.Grammar.from_text("S -> NP v\nNP -> NP PP | n\nPP -> p NP")
    with pytest.warns(rl.InputWarning):
        table = rl.compare(rl.family(grammar, "NP"), {"n v": 5, "n p n v": 2, "v": 1}).set_index(
            "grammar"
        )
    assert set(table.type_share) == {2 / 3} and set(table.token_share) == {7 / 8}
    assert (
        "stacking" in table.note["grammar (NP depth 2)"] and table.note["grammar (NP both)"] == ""
    )


def test_a_notebook_shows_an_error_without_the_librarys_frames(tmp_path):
    code = "import recursionlib as rl; rl.compare(['R-CFG'], 'nothing')"
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", code]
    (line,) = subprocess.run(command, capture_output=True, text=True).stdout.strip().splitlines()
    assert "InputError: nothing: no such file" in line


def test_a_fit_to_the_same_sentences_is_kept_and_any_other_is_made_again():
    sentences = ["a", "a a"]
    same, weighted, other = (
        rl.fit(ANY, sentences),
        rl.fit(SHORT, sentences, weights=[9, 1]),
        rl.fit(ANY, ["a"]),
    )
    comparison = rl.fit_grammars([same, weighted], sentences)
    assert comparison.fits["any"] is same
    assert comparison.fits["short"].log_likelihood == pytest.approx(2 * math.log(0.5))
    assert rl.fit_grammars([other], sentences).fits["any"].log_likelihood == pytest.approx(
        math.log(4 / 27)
    )


def test_a_comparison_says_what_it_scored():
    with pytest.warns(rl.InputWarning):
        comparison = rl.fit_grammars([ANY, SHORT], SENTENCES, common=True)
    assert (
        comparison.coverage
        == "sentences: 2 of 4 types scored; 50.0% of types and 40.0% of tokens unparsed"
    )
    assert list(comparison.among(["short"]).scores.behind) == [0]
