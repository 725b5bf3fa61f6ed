"""Inlining changes how a grammar is written, and nothing that it says."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import STRINGS, scored

import recursionlib as rl
from recursionlib import Grammar, Rule

HELPERS = ("Args", "Second", "Pred", "Inverted", "Place")


@st.composite
def with_helpers(draw):
    """A grammar in which A may hold B, and both may lead back to S, with no unary cycle."""
    rules = {}
    for head, allowed in ("S", "SABab"), ("A", "SBab"), ("B", "Sab"):
        body = st.text(allowed, min_size=1, max_size=3).filter(lambda body: body != "S")
        for symbols in ["a", *draw(st.lists(body, min_size=1, max_size=3))]:
            rules[head, tuple(symbols)] = draw(st.integers(1, 5))
    return Grammar(Rule(head, body, weight) for (head, body), weight in rules.items())


def probabilities(grammar):
    return [sum(probability for probability, _ in scored(grammar, tags)) for tags in STRINGS]


@given(with_helpers(), st.sampled_from(["A", "B", "AB", "BA"]))
def test_every_sentence_keeps_its_probability(grammar, symbols):
    inlined = rl.inline(grammar, *symbols)
    assert set(inlined.nonterminals) == set("SAB") - set(symbols)
    assert probabilities(inlined) == pytest.approx(probabilities(grammar), rel=1e-12)


def test_rules_that_coincide_are_merged_and_roles_stay():
    grammar = Grammar.from_text("S -> NP@subject X | NP@subject v\nX -> v | v NP@object\nNP -> n")
    rules = rl.inline(grammar, "X").rules_for("S")
    assert [(str(rule), rule.weight, rule.roles) for rule in rules] == [
        ("S -> NP v", 0.75, ("subject", "")),
        ("S -> NP v NP", 0.25, ("subject", "", "object")),
    ]


@pytest.mark.parametrize(
    ("symbols", "shadows"),
    [((), 17), (["Inverted"], 17), (["Second"], 24), (["Args", "Second"], 44), (HELPERS, 50)],
)
def test_the_base_grammar_needs_more_shadow_rules_without_its_helpers(symbols, shadows):
    recursive, both, _ = rl.paper.three_way(rl.inline("R-CFG", *symbols))
    assert len(both.rules) - len(recursive.rules) == shadows


def test_the_order_of_the_symbols_does_not_matter():
    base = rl.load_grammar("R-CFG")
    for first, second in combinations(HELPERS, 2):
        at_once = rl.inline(base, first, second)
        assert at_once.rules == rl.inline(base, second, first).rules
        assert at_once == rl.inline(rl.inline(base, first), second)


@pytest.mark.parametrize(
    ("text", "symbols", "message"),
    [
        ("S -> a", ["S"], "start symbol"),
        ("S -> A\nA -> a A | a", ["A"], "its own rules"),
        ("S -> A\nA -> a B | a\nB -> b A", ["A", "B"], "A and B .* its own rules"),
        ("S -> Args\nArgs -> a", ["Arg"], "Did you mean Args"),
        ("S -> A B\nA -> a\nB -> b", [["A", "B"]], r'inline\(grammar, "A", "B"\)'),
        ("S -> NP@subject | X\nX -> NP\nNP -> n", ["X"], "different roles"),
        ("S -> A A A A A A A A\nA -> B B B B B B B B\nB -> a | b", ["A", "B"], "50,000 rules"),
    ],
)
def test_what_cannot_be_inlined_is_refused(text, symbols, message):
    with pytest.raises(rl.InputError, match=message):
        rl.inline(Grammar.from_text(text), *symbols)
