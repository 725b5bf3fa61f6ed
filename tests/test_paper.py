from itertools import product

import pytest

import recursionlib as rl
from recursionlib import paper
from recursionlib.engine import parses
from recursionlib.paper.claims import margins
from recursionlib.paper.depth import Depths, depth_table, tree_depths
from recursionlib.paper.grammars import all_grammars

TOY = rl.Grammar.from_text(
    """S -> NP@subject VP | NP@fragment
    VP -> v | v NP | VP PP
    NP -> NP PP | NP CP | det n
    PP -> prep NP
    CP -> comp NP@subject v"""
)
SIMPLE = "det N | N | adj N | pro | prop"


def expansions(grammar, head):
    return {" ".join(map(str, rule.body)) for rule in grammar.rules_for(head)}


@pytest.mark.parametrize(
    ("name", "head", "expected"),
    [
        ("R-CFG", "NP", f"NP PP | NP CP | NP C | {SIMPLE}"),
        ("B-CFG", "NP", "NP PP | NP CP | NP C | NN PP | NN CP | NN C | NN"),
        ("B-CFG", "NN", SIMPLE),
        ("N-CFG", "NP", "N2 PP | N2 CP | N2 C | NN PP | NN CP | NN C | NN"),
        ("N-CFG", "N2", "NN PP | NN CP | NN C | NN"),
        ("N-CFG", "NN", SIMPLE),
    ],
)
def test_noun_phrase_rules_are_table_1s(name, head, expected):
    assert expansions(rl.load_grammar(name), head) == set(expected.split(" | "))


def test_roles_get_their_own_symbols_and_shadows():
    grammars = all_grammars(TOY)
    assert expansions(grammars["B-CFG"], "VP") == {"v", "v NP", "v NN", "VP PP"}
    assert expansions(grammars["BR-subject"], "S") == {"NP_S VP", "NN_S VP", "NP_S", "NN_S"}
    assert expansions(grammars["BR-object"], "S") == {"NP_S VP", "NN_S VP", "NP_O"}
    assert expansions(grammars["RD-subject"], "N2_O") == {"NN_O PP", "NN_O CP", "NN_O"}


def test_all_21_languages_lie_between_n_and_r_and_survive_a_file(tmp_path):
    sentences = rl.load_corpus("adam").sentences
    grammars = all_grammars(rl.load_grammar("R-CFG"))
    r, n = (parses(grammars[name], sentences) for name in ("R-CFG", "N-CFG"))
    assert len(grammars) == 21
    for name, grammar in grammars.items():
        parsed = parses(grammar, sentences)
        assert (n <= parsed).all() and (parsed <= r).all()
        assert "D" in name or name == "N-CFG" or (parsed == r).all()
        grammar.save(tmp_path / "g.cfg")
        assert rl.load_grammar(tmp_path / "g.cfg") == grammar


def test_the_papers_centre_embedding_has_nesting_2_or_else_stacking():
    grammar = all_grammars(TOY)["BB-subject"]

    def depths(sentence, role):
        return {tree_depths(tree)[role] for tree in rl.parse(grammar, sentence, k=500)}

    assert depths("det n v", "subject") == {Depths(0, 0, 0)}
    assert depths("det n comp det n comp det n v v v", "subject") == {Depths(2, 1, 2)}
    assert depths("det n comp det n v comp det n v v", "subject") == {Depths(1, 2, 1)}
    assert depths("det n v det n prep det n", "object") == {Depths(0, 0, 0), Depths(1, 1, 1)}


def test_least_depth_is_taken_over_all_parses():
    grammar = all_grammars(TOY)["BB-subject"]
    grammar = grammar.with_weights([1e-6 if str(rule) == "VP -> VP PP" else 1 for rule in grammar.rules])
    table = depth_table(grammar, [("det", "n", "v", "det", "n", "prep", "det", "n")])
    nesting = table.query("role == 'object' and measure == 'nesting'")
    assert dict(zip(nesting["parse"], nesting["depth"], strict=True)) == {"best": 1, "least": 0}


def test_margins_on_the_published_scores_and_on_invented_splits():
    priors = {"R-CFG": -1085, "B-CFG": -1394, "N-CFG": -1471}
    likelihoods = {"R-CFG": -26375, "B-CFG": -25827, "N-CFG": -25813}
    for (s, a), (o, b) in product({"B": 0, "D": 10, "R": 40}.items(), {"R": 0, "B": 3, "D": 8}.items()):
        for fragments in "subject", "object":
            priors[f"{s}{o}-{fragments}"], likelihoods[f"{s}{o}-{fragments}"] = 0, -27100 - a - b
    assert margins(priors, likelihoods) == {1: 77, 2: 14, 3: 63, 4: 73, 5: 3, 6: 10, 7: 3, 8: -10}


def test_a_study_accounts_for_every_utterance_and_agrees_with_compare():
    deep = "det n" + " comp det n v" * 3 + " v"
    sentences = ["det n v", "det n", "det n v det n prep det n", "det n comp det n v v", deep, "v v"]
    study = paper.replicate(sentences, TOY, restarts=2)
    assert list(study.common.ledger.values()) == [1, 1]
    assert (study.common.types, study.full_depth, list(study.figure1_full["types"])) == (4, 3, [5] * 3)
    assert list(study.claims["claim"]) == list(range(1, 12))
    with pytest.warns(rl.InputWarning):
        table = rl.compare(list(study.grammars.values())[:3], sentences, common=True, restarts=2)
    assert table[study.figure1.columns].equals(study.figure1)
