"""The measures that the notebook on the search takes of found grammars."""

import pandas as pd
import pytest
from cells import run_cells

import recursionlib as rl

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
