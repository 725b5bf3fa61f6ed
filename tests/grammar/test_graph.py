from itertools import product

from hypothesis import given
from oracle import grammars

from recursionlib import Grammar, Rule
from recursionlib.grammar.graph import components


def test_cycles_and_their_kinds():
    grammar = Grammar.from_text("S -> S a | b S | a T | U | c\nT -> S b\nU -> S")
    found = {(cycle.symbols, cycle.kind) for cycle in grammar.cycles()}
    assert found == {
        (("S",), "left"),
        (("S",), "right"),
        (("S", "T"), "centre"),
        (("S", "U"), "unary"),
    }
    assert Grammar.from_text("S -> NP v\nNP -> n").cycles() == []


@given(grammars(unary_cycles=True))
def test_components_agree_with_the_transitive_closure(grammar):
    heads = grammar.nonterminals
    leads = {(rule.head, s) for rule in grammar.rules for s in rule.body if s in heads}
    for b, a, c in product(heads, repeat=3):
        if {(a, b), (b, c)} <= leads:
            leads.add((a, c))
    order = sorted(heads, key=lambda a: sum(a == b or (a, b) in leads for b in heads))
    expected = [(a, tuple(b for b in order if {(a, b), (b, a)} <= leads)) for a in order]
    assert list(components(grammar.rules).items()) == expected


def test_a_cycle_may_be_longer_than_pythons_stack():
    heads = [f"X{i}" for i in range(3000)]
    rules = [Rule(head, ("a", heads[i - 1])) for i, head in enumerate(heads)]
    assert components(rules)["X0"] == tuple(heads)
