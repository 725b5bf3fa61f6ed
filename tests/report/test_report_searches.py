"""The record by which the report knows whether the saved searches are stale."""

import pytest

import recursionlib as rl
from recursionlib.grammar.lookup import BASE
from recursionlib.report.parts import DATA
from recursionlib.report.searches import record, up_to_date

TEXT = BASE.read_text(encoding="utf-8")
NOUN_PHRASES = "NP -> NP PP | NP CP | NP C | N | det N | adj N | pro | prop"


@pytest.fixture(scope="module")
def adam():
    return rl.load_corpus("adam")


@pytest.fixture(scope="module")
def piraha():
    return rl.load_corpus("piraha")


def current(grammar, adam, piraha):
    return up_to_date(DATA / "search", record(rl.load_grammar(grammar), adam, piraha))


def edited(old, new):
    assert old in TEXT
    return rl.Grammar.from_text(TEXT.replace(old, new))


def test_the_committed_searches_are_up_to_date(adam, piraha):
    assert current("R-CFG", adam, piraha) == ["adam", "piraha"]


def test_comments_spaces_and_the_order_of_rules_change_nothing(adam, piraha):
    reordered = "# A comment.\n\nNP ->  prop | pro | adj N\nNP -> det N | N | NP C | NP CP | NP PP"
    assert current(edited(NOUN_PHRASES, reordered), adam, piraha) == ["adam", "piraha"]


@pytest.mark.filterwarnings("ignore::recursionlib.InputWarning")  # of rules left unreachable
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Fragment -> NP@fragment", "Fragment -> NP@fragment | NP@fragment wh"),
        (NOUN_PHRASES, "NP -> NP PP | NP CP | N | det N | pro | prop"),
        ("det N | adj N | pro", "det N | pro"),
    ],
)
def test_an_edit_to_the_rules_makes_only_adams_searches_stale(old, new, adam, piraha):
    assert current(edited(old, new), adam, piraha) == ["piraha"]


def test_other_sentences_make_only_their_own_searches_stale(adam, piraha):
    assert current("R-CFG", rl.load_corpus("eve"), piraha) == ["piraha"]
    assert current("R-CFG", adam, piraha.without(piraha.sentences[:1], "dropped")) == ["adam"]


def test_the_same_types_in_other_transcripts_spoil_the_held_out_half(adam, piraha):
    assert current("R-CFG", rl.load_corpus(adam.sentences), piraha) == ["piraha"]


def test_searches_that_never_finished_are_stale(adam, piraha, tmp_path):
    assert up_to_date(tmp_path, record(rl.load_grammar("R-CFG"), adam, piraha)) == []
