"""The analysis in the cells of the notebook on other English corpora."""

import numpy as np
import pytest
from cells import run_cells

import recursionlib as rl
from recursionlib.corpus.corpus import Corpus, Occurrence
from recursionlib.paper import three_way

TINY = rl.Grammar.from_text(
    "S -> NP@subject v | NP@subject v NP\nNP -> NP PP | n | pro\nPP -> prep pro | prep prop"
)
SMALL = ["n v", "pro v", "pro v n", "n prep pro v", "pro v n prep prop"]
LARGE = [*SMALL, "n v n", "n v pro", "n prep pro prep prop v", "n v n prep pro"]
TOO_DEEP = "n prep pro prep pro prep pro v"


@pytest.fixture(scope="module")
def survey():
    large = rl.load_corpus({**dict.fromkeys(LARGE, 2), TOO_DEEP: 1, "v v": 1})
    large = Corpus("large", large.occurrences, {"spoken by a child": 70, "conjunction": 10})
    cells = run_cells("10-english", "survey", base=TINY, p=0.4, grid=50, effort=0.2)
    return cells.survey(large, [5, 9, 12])


@pytest.fixture(scope="module")
def children():
    return run_cells("10-english", "evidence")


def test_coverage_counts_all_that_is_not_scored(survey):
    assert list(survey["scores"].iloc[0, :5]) == pytest.approx([9, 18 / 20, 9 / 11, 18 / 30, 1])


def test_a_type_that_only_recursion_parses_would_eliminate_the_limited_grammar():
    with pytest.warns(rl.InputWarning, match="N-CFG is eliminated"):
        table = rl.compare(three_way(TINY), [*LARGE, TOO_DEEP])
    assert list(table.grammar[table.eliminated]) == ["N-CFG"]


def test_scores_and_margins_are_those_of_a_plain_comparison(survey):
    compared = rl.compare(three_way(TINY), LARGE, prior=rl.Prior(0.4, 50))
    expected = compared.set_index("grammar").log_posterior
    scores = survey["scores"].set_index("grammar")
    assert len(scores) == 21 and scores.index.is_unique
    assert list(scores.log_posterior[expected.index]) == pytest.approx(list(expected), abs=0.01)
    margins = survey["margins"].query("not matched").set_index("margin")
    lead = expected["B-CFG"] - expected["R-CFG"]
    assert margins.value["B over R"] == pytest.approx(lead, abs=0.01)
    replicates = rl.checks.bootstrap(three_way(TINY), LARGE, 20, prior=rl.Prior(0.4, 50))
    interval = np.quantile(replicates["B-CFG"] - replicates["R-CFG"], [0.025, 0.975])
    assert list(margins.loc["B over R", ["low", "high"]]) == pytest.approx(interval, abs=0.05)


def test_no_corpus_is_matched_to_a_size_above_its_own(survey):
    assert set(survey["margins"].query("matched")["size"]) == {5, 9}


def test_a_subset_scores_as_a_corpus_of_those_types_would():
    drawn = rl.checks.subsets(three_way(TINY), LARGE, len(LARGE) - 1, 6)
    tables = [
        rl.compare(three_way(TINY), [s for s in LARGE if s != gone]).set_index("grammar")
        for gone in LARGE
    ]
    possible = np.array([table.log_posterior[drawn.columns] for table in tables])
    assert all(np.abs(possible - row).max(axis=1).min() < 0.05 for row in drawn.to_numpy())
    assert len(drawn.round(1).drop_duplicates()) > 1


def test_the_pool_and_the_age_groups_lose_nothing():
    cells = run_cells("10-english", "corpora")
    apart = sum(cells.corpora[name].tokens for name in cells.others)
    assert cells.corpora["pooled"].tokens == apart
    spoken = sum(rl.load_corpus(f"{name}-child").tokens for name in cells.families)
    assert sum(cells.corpora[name].tokens for name in cells.ages) == spoken


@pytest.mark.parametrize(
    ("sentence", "kinds"),
    [
        ("det adj n v", []),
        ("det adj adj n v", ["two adjectives"]),
        ("det n prep det n v", ["nesting 1"]),
        ("pro v det n prep det n", []),  # the PP may be the verb's
        ("n prep n", []),  # a sentence without its copula, perhaps
        ("pro aux det n pro v", []),  # two sentences, perhaps
        ("det n prep det n prep det n v", ["nesting 1", "two modifiers"]),  # stacked or nested
        ("pro aux det n comp det n prep det n v", ["nesting 1", "two modifiers", "nesting 2"]),
    ],
)
def test_evidence_is_what_every_parse_shows(children, sentence, kinds):
    (row,) = children.speech(home((sentence,))).to_dict("records")
    assert row["parsed"] and [kind for kind in children.kinds if row[kind]] == kinds


def home(*rows):
    """One family's corpus, from rows of tags, transcript, age and count."""
    occurrences = tuple(Occurrence(tuple(tags.split()), *rest) for tags, *rest in rows)
    return {"home": Corpus("home", occurrences)}


NESTED = ["n prep n v", "det n prep n v", "n prep det n v"]


def test_an_onset_takes_three_types_and_three_transcripts(children):
    said = children.speech(
        home(
            *((NESTED[0], f"parrot/{age}", age, 9) for age in (20, 21, 22, 23)),
            *((sentence, "burst/20", 20, 1) for sentence in NESTED),
            *((sentence, "steady/20", 20, 1) for sentence in NESTED),
            *((NESTED[0], f"steady/{age}", age, 1) for age in (25, 31, 40)),
            ("n", "steady/22", 22, 1),
            (NESTED[0], "steady/undated", None, 2),
        )
    )
    table = children.onsets_in(said).set_index("child")
    assert table["nesting 1"].dropna().to_dict() == {"home/steady": 31}
    assert list(table.loc["home/steady", ["earliest", "undated"]]) == [25, 2]


def test_rates_are_of_the_parsed_tokens(children):
    said = children.speech(home((NESTED[0], "a", 24, 2), ("n", "a", 24, 6), ("x", "a", 24, 7)))
    assert list(children.per_thousand(said)) == [0, 250, 0, 0]
