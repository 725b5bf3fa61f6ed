import math

import pytest

import recursionlib as rl

ANY = rl.Grammar.from_text("S -> a S | a", "any")
THREE = rl.Grammar.from_text("S -> a | a a | a a a", "three")
SENTENCES = 5 * ["a"] + 3 * ["a a"] + 2 * ["a a a"]


def test_tokens_give_the_closed_form():
    fitted = rl.fit(ANY, SENTENCES, count="tokens")
    assert list(fitted.probabilities) == pytest.approx([7 / 17, 10 / 17])
    assert fitted.log_likelihood == pytest.approx(7 * math.log(7 / 17) + 10 * math.log(10 / 17))
    assert "(3 types, counting their 10 tokens)" in repr(fitted)


def test_only_tokens_learn_that_a_language_stops():
    heard = 100 * SENTENCES
    assert rl.compare([ANY, THREE], heard)["grammar"][0] == "any"
    assert rl.compare([ANY, THREE], heard, count="tokens")["grammar"][0] == "three"


@pytest.mark.parametrize("count", ["token", "Types", "two_stage", "", 1, ["types"]])
def test_another_count_is_refused_with_the_choices(count):
    for call in (
        lambda: rl.fit(ANY, SENTENCES, count=count),
        lambda: rl.fit_grammars([ANY], SENTENCES, count=count),
        lambda: rl.compare([ANY], SENTENCES, count=count, interval=True),
        lambda: rl.explain(ANY, THREE, SENTENCES, count=count),
    ):
        with pytest.raises(rl.InputError, match=r'count must be "types".* "tokens"'):
            call()


@pytest.mark.parametrize("count", ["types", "tokens"])
def test_count_with_weights_is_refused(count):
    with pytest.raises(rl.InputError, match="give only one"):
        rl.fit(ANY, SENTENCES, count=count, weights=[1, 2, 3])


@pytest.mark.parametrize("count", ["types", "tokens"])
def test_an_explanation_adds_up_to_the_margin(count):
    scores = rl.compare([ANY, THREE], SENTENCES, count=count).set_index("grammar")["log_posterior"]
    explanation = rl.explain(ANY, THREE, SENTENCES, count=count)
    assert explanation.margin == pytest.approx(scores["any"] - scores["three"])


def test_a_fit_is_reused_only_if_it_counted_the_same_tokens_in_the_same_way():
    by_tokens = rl.fit(ANY, SENTENCES, count="tokens")
    assert rl.fit_grammars([by_tokens], SENTENCES, count="tokens").fits["any"] is by_tokens
    assert list(rl.fit_grammars([by_tokens], SENTENCES).fits["any"].weights) == [1, 1, 1]
    doubled = rl.fit_grammars([by_tokens], 2 * SENTENCES, count="tokens")
    assert list(doubled.fits["any"].weights) == [10, 6, 4]
