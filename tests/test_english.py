import numpy as np
import pytest

import recursionlib as rl
from recursionlib.beyond import children, english
from recursionlib.corpus import Corpus
from recursionlib.corpus.corpus import Occurrence
from recursionlib.paper import replicate
from recursionlib.paper.grammars import three_way
from recursionlib.plots import corpora as plots
from recursionlib.plots.style import image

BASE = rl.load_grammar("R-CFG")
TINY = rl.Grammar.from_text("S -> NP@subject v | NP@subject v NP\nNP -> NP PP | n | pro\nPP -> prep pro | prep prop")
SMALL = ["n v", "pro v", "pro v n", "n prep pro v", "pro v n prep prop"]
LARGE = [*SMALL, "n v n", "n v pro", "n prep pro prep prop v", "n v n prep pro"]
TOO_DEEP = "n prep pro prep pro prep pro v"
SETTINGS = {"depth": 2, "prior": rl.Prior(0.4, 50), "restarts": 2, "seed": 0, "replicates": 20, "draws": 4}


@pytest.fixture(scope="module")
def survey():
    large = rl.load_corpus({**dict.fromkeys(LARGE, 2), TOO_DEEP: 1, "v v": 1})
    large = Corpus("large", large.occurrences, {"spoken by a child": 70, "conjunction": 10})
    corpora = {"small": rl.load_corpus(SMALL), "large": large, "foreign": rl.load_corpus(["x y"])}
    return english.survey(corpora, TINY, **SETTINGS)


def test_coverage_counts_all_that_is_not_scored(survey):
    row = survey.coverage.set_index("corpus").loc["large"]
    assert list(row) == pytest.approx([9, 18 / 20, 9 / 11, 18 / 30, 1])
    assert survey.unparsed == ["foreign"]


def test_a_type_that_only_recursion_parses_would_eliminate_the_limited_grammar():
    with pytest.warns(rl.InputWarning, match="N-CFG is eliminated"):
        table = rl.compare(three_way(TINY), [*LARGE, TOO_DEEP])
    assert list(table.grammar[table.eliminated]) == ["N-CFG"]


def test_scores_and_margins_are_those_of_a_plain_comparison(survey):
    expected = rl.compare(three_way(TINY), LARGE, prior=SETTINGS["prior"]).set_index("grammar").log_posterior
    scores = survey.scores[survey.scores.corpus == "large"].set_index("grammar")
    assert len(scores) == 21 and scores.index.is_unique
    assert list(scores.log_posterior[expected.index]) == pytest.approx(list(expected), abs=0.01)
    margins = survey.margins.query("corpus == 'large' and not matched").set_index("margin")
    assert margins.value["B over R"] == pytest.approx(expected["B-CFG"] - expected["R-CFG"], abs=0.01)
    assert margins.low["B over R"] < margins.high["B over R"]
    claims = survey.claims.query("corpus == 'large' and unit == 'nats'")
    assert list(claims.margin) == pytest.approx([margins.value[f"claim {claim}"] for claim in claims.claim])


def test_no_corpus_is_matched_to_a_size_above_its_own(survey):
    sizes = survey.margins[survey.margins.matched].groupby("corpus")["size"].agg(set)
    assert sizes.to_dict() == {"small": {5}, "large": {5, 9}}


def test_a_subset_scores_as_a_corpus_of_those_types_would():
    drawn = english.subsets(replicate(LARGE, TINY, restarts=2), len(LARGE) - 1, 6)[["R-CFG", "B-CFG", "N-CFG"]]
    tables = [rl.compare(three_way(TINY), [s for s in LARGE if s != gone]).set_index("grammar") for gone in LARGE]
    possible = np.array([table.log_posterior[drawn.columns] for table in tables])
    assert all(np.abs(possible - row).max(axis=1).min() < 0.05 for row in drawn.to_numpy())
    assert len(drawn.round(1).drop_duplicates()) > 1


def test_a_grammar_that_parses_nothing_gives_empty_tables():
    foreign = {"foreign": rl.load_corpus(["x y"])}
    assert english.survey(foreign, TINY, **SETTINGS).scores.empty
    said = children.speech(foreign, TINY)
    assert children.onsets(said).token_coverage[0] == 0
    assert children.rates(said).empty


def test_the_pool_and_the_age_groups_lose_nothing():
    corpora = english.corpora()
    assert corpora["pooled"].tokens == sum(corpora[name].tokens for name in english.HELD_OUT)
    spoken = sum(rl.load_corpus(f"{name}-child").tokens for name in english.FAMILIES)
    assert sum(corpora[name].tokens for name in english.AGES) == spoken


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
def test_evidence_is_what_every_parse_shows(sentence, kinds):
    (shown,) = children.evidence(BASE, [tuple(sentence.split())]).values()
    assert [kind for kind, ok in zip(children.KINDS, shown, strict=True) if ok] == kinds


def said(*rows):
    occurrences = tuple(Occurrence(tuple(sentence.split()), *rest) for sentence, *rest in rows)
    return children.speech({"home": Corpus("home", occurrences)}, BASE)


NESTED = ["n prep n v", "det n prep n v", "n prep det n v"]


def test_an_onset_takes_three_types_and_three_transcripts():
    table = children.onsets(
        said(
            *((NESTED[0], f"parrot/{age}", age, 9) for age in (20, 21, 22, 23)),
            *((sentence, "burst/20", 20, 1) for sentence in NESTED),
            *((sentence, "steady/20", 20, 1) for sentence in NESTED),
            *((NESTED[0], f"steady/{age}", age, 1) for age in (25, 31, 40)),
            ("n", "steady/22", 22, 1),
            (NESTED[0], "steady/undated", None, 2),
        )
    ).set_index("child")
    assert table["nesting 1"].dropna().to_dict() == {"home/steady": 31}
    assert list(table.loc["home/steady", ["earliest", "undated"]]) == [25, 2]


def test_rates_count_the_parsed_tokens_of_each_half_year():
    rates = children.rates(said((NESTED[0], "a", 24, 2), ("n", "a", 24, 5), ("x", "a", 24, 7), ("n", "b", 30, 1)))
    assert rates[["nesting 1", "tokens"]].to_dict("index") == {
        24: {"nesting 1": 2, "tokens": 7},
        30: {"nesting 1": 0, "tokens": 1},
    }


def test_each_figure_is_upright_on_a_phone(survey):
    speech = said((NESTED[0], "a", 24, 2), ("n", "b", 30, 1))
    rates = children.rates(speech)
    for figure in (
        plots.forest(survey.margins, survey.coverage, narrow=True),
        plots.claims(survey.claims, survey.margins, survey.coverage, narrow=True),
        plots.children(rates, rates, children.onsets(speech), narrow=True),
    ):
        assert figure.get_figheight() > figure.get_figwidth()
        assert b"<svg" in image(figure, "svg")
