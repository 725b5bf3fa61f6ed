import math
from itertools import product

import pytest

import recursionlib as rl

WORKED = rl.Grammar.from_text(
    "S -> NP VP\nNP -> NP PP | det n | pro\nVP -> v | v NP\nPP -> prep NP"
)


def test_the_worked_example_term_by_term():
    expected = [-2.772589, -4.852030, -13.162067, -8.317766, -26.366695]
    assert list(rl.Prior().terms(WORKED).values()) == pytest.approx(expected, abs=1e-6)
    assert rl.log_prior(WORKED) == pytest.approx(-55.471147, abs=1e-6)


def test_other_settings_against_counting():
    terms = rl.Prior(p=0.2, grid=4, vocabulary=7).terms(rl.Grammar.from_text("S -> a | b | a S b"))
    points = sum(sum(point) == 4 for point in product(range(5), repeat=3))
    factors = [0.2, 0.2 * 0.8**2, 1 / points, 0.2**3 * 0.8**2, 7**-5]
    assert list(terms.values()) == pytest.approx([math.log(factor) for factor in factors])


def test_other_grammars_terminals_enlarge_the_vocabulary():
    assert rl.log_prior(WORKED, terminals=["n", "adj"]) - rl.log_prior(WORKED) == pytest.approx(
        12 * math.log(0.9)
    )


@pytest.mark.parametrize(
    "settings", [{"p": 0}, {"p": 1}, {"grid": 0}, {"grid": 2.5}, {"vocabulary": 0}]
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(rl.InputError, match=next(iter(settings))):
        rl.Prior(**settings)
