import warnings

import pytest

import recursionlib as rl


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


def test_of_tags_that_are_equally_near_the_unused_one_is_named():
    assert "q (the nearest tag is n)" in doubts("S -> a | z | q", ["a", "z", "n"])
