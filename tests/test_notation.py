import warnings

import nltk
import pytest
from hypothesis import given
from oracle import grammars

import recursionlib as rl
from recursionlib import Grammar, Rule, Terminal

PLAIN = Grammar([Rule("S", ("NP", "v")), Rule("NP", ("det", "n")), Rule("NP", ("pro:sub",)), Rule("NP", ("PRP$",))])


@pytest.mark.filterwarnings("ignore:.*PRP")
@pytest.mark.parametrize(
    "text",
    [
        "S -> NP v\nNP -> det n | pro:sub | PRP$",
        "S-->NP v\nNP→det n|pro:sub|PRP$",
        "# a comment\nS -> NP v  # another\n\nNP -> det n\n  # between\n  | pro:sub\n  | PRP$",
        "S -> NP v\nNP -> det n |\n  pro:sub | \\\n PRP$",
        "%start S\nNP -> 'det' \"n\" [0.5] | 'pro:sub' [1e-05] | 'PRP$'[2]\nS -> NP 'v' [1.0]",
        "1 S --> NP v\n0.5 0 NP --> det n\n2 NP --> pro:sub\n1e-3\tNP --> PRP$",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_notations_give_the_same_grammar(text, encoding, tmp_path):
    (tmp_path / "g.cfg").write_text(text, encoding=encoding, newline="\r\n")
    assert rl.load_grammar(tmp_path / "g.cfg") == PLAIN


def test_weights_are_normalized_and_uniform_where_missing():
    assert Grammar.from_text("S -> A [3] | b [1]\nA -> a | b").probabilities == (0.75, 0.25, 0.5, 0.5)


def test_a_quoted_symbol_is_a_terminal_even_if_it_heads_a_rule():
    grammar = Grammar.from_text("N -> 'N' | N 'N' | '#' '|' \"it's\"")
    assert [rule.body for rule in grammar.rules[:2]] == [(Terminal("N"),), ("N", Terminal("N"))]
    assert grammar.terminals == ("N", "#", "|", "it's")
    assert all(Grammar.from_text(grammar.to_text(form)) == grammar for form in ("paper", "nltk", "johnson"))


def test_roles_are_read_and_written():
    grammar = Grammar.from_text(Grammar.from_text("S -> NP@subject v NP\nNP -> n@x").to_text())
    assert (grammar.rules[0].roles, grammar.terminals) == (("subject", "", ""), ("v", "n@x"))


@pytest.mark.filterwarnings("ignore::recursionlib.InputWarning")
@given(grammars(unary_cycles=True))
def test_round_trips_keep_rules_and_weights(grammar):
    copies = [Grammar.from_text(grammar.to_text(form)) for form in ("paper", "nltk", "johnson")]
    copies += [rl.load_grammar(grammar.to_nltk()), Grammar.from_nltk(nltk.PCFG.fromstring(grammar.to_text("nltk")))]
    for copy in copies:
        assert (copy.start, copy.rules, copy.probabilities) == (grammar.start, grammar.rules, grammar.probabilities)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S -> a\nA -> a |\nB -> b", "line 2: .*empty right-hand side"),
        ("S -> a\nA ->", "line 2: .*empty right-hand side"),
        ("S -> a | ε", "line 1: empty rules"),
        ("S -> a\n | b\n | 'a'", "line 3: .*repeated"),
        ("S -> a [1]\nS -> b", "line 2: .*all or none"),
        ("S -> a [1] | b [-0.5]", "line 1: .*negative"),
        ("S -> a [0]", "line 1: .*weight zero"),
        ("S -> a [0,5]", r"line 1: unexpected \[0,5\]"),
        ("S -> a [1] b", "line 1: unexpected b"),
        ("S -> a\nb c", "line 2: no arrow"),
        ("S -> a A -> b", "line 1: unexpected ->"),
        ("S A -> a", "line 1: the left of the arrow"),
        ("S -> 'a b", "line 1: .*not closed"),
        ("S -> a\n%start T", "line 2: the start symbol T"),
        ("# nothing", "no rules"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(text, message, tmp_path):
    (tmp_path / "bad.cfg").write_text(text, encoding="utf-8")
    with pytest.raises(rl.InputError, match=f"bad.cfg.*{message}"):
        rl.load_grammar(tmp_path / "bad.cfg")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S -> NP v | PN v n\nNP -> det n", "line 1: PN heads no rule.*Did you mean NP"),
        ("S -> NP v | v np\nNP -> det n", "line 1: np heads no rule.*Did you mean NP"),
        ("S -> NP VB\nNP -> DT NN | NPP IN NP", "line 2: NPP heads no rule.*Did you mean NP"),
        ("S -> NP v\nNP -> n\nNPP -> det n", "line 3: NPP is unreachable.*Did you mean NP"),
        ("S -> a | A\nA -> A a", "line 2: A is unproductive"),
        ("1 0.5 S --> a", "pseudocounts"),
    ],
)
def test_likely_slips_get_a_warning(text, message):
    with pytest.warns(rl.InputWarning, match=message):
        Grammar.from_text(text)


@pytest.mark.parametrize(
    "text",
    [
        "S -> NP VP\nNP -> DT NN | DT NNP\nVP -> VB | VBP NP",
        "S -> N V WH\nN -> n\nV -> v\nWH -> wh N",
        "S -> n , v . | v ?",
    ],
)
def test_ordinary_grammars_get_none(text):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        Grammar.from_text(text)
    assert not caught


def test_cycles_and_their_kinds():
    grammar = Grammar.from_text("S -> S a | b S | a T | U | c\nT -> S b\nU -> S")
    found = {(cycle.symbols, cycle.kind) for cycle in grammar.cycles()}
    assert found == {(("S",), "left"), (("S",), "right"), (("S", "T"), "centre"), (("S", "U"), "unary")}
    assert PLAIN.cycles() == []


@pytest.mark.parametrize("text", ["S \u2013> \u2018a\u2019 \u201cb\u201d", "S \u2014> a\u200b b", "S ⟶ a b"])
def test_rules_pasted_from_a_word_processor(text):
    assert rl.Grammar.from_text(text) == rl.Grammar.from_text("S -> a b")


@pytest.mark.parametrize("sign", ["ε", "∅", "Ø", "epsilon", "EPSILON"])
def test_a_sign_for_nothing_is_refused_unless_quoted(sign):
    with pytest.raises(rl.InputError, match="line 1: empty rules"):
        Grammar.from_text(f"S -> a | {sign}")
    grammar = Grammar.from_text(f"S -> a | '{sign}'")
    assert all(Grammar.from_text(grammar.to_text(form)) == grammar for form in ("paper", "johnson"))


@pytest.mark.parametrize(
    "body",
    [
        *("det (adj) n", "adj* n", "{det | adj} n", "det, n", "det n 0.3"),
        *("adj? n", "( adj ) n", "n + v", "n / pro", "n // comment", "det n .7 | pro .3"),
    ],
)
def test_shorthand_does_not_become_a_tag_in_silence(body):
    with pytest.warns(rl.InputWarning, match="line 1: .* is read as a terminal"):
        rl.Grammar.from_text(f"S -> {body}")
