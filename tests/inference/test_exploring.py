import pytest

import recursionlib as rl
from recursionlib.paper.grammars import nine_way

CHAIN = rl.Grammar.from_text("S -> '<a>' S | '<a>'", "<chain>")
LISTED = rl.Grammar.from_text("S -> '<a>' | '<a>' '<a>' | '<a>' '<a>' '<a>'", "listed")
SENTENCES = [" ".join(["<a>"] * n) for n in (1, 2, 3)]


def test_the_parts_of_an_explanation_add_up_to_the_comparison():
    why = rl.explain(CHAIN, LISTED, [*SENTENCES, "z"])
    posterior = rl.compare([CHAIN, LISTED], SENTENCES).set_index("grammar")["log_posterior"]
    assert why.margin == pytest.approx(posterior["<chain>"] - posterior["listed"])
    assert list(why.sentences["sentence"]) == [SENTENCES[i] for i in (2, 0, 1)]
    assert "Set aside 1 of 4" in repr(why)
    assert not any(text in why._repr_html_() for text in ("<a>", "<chain>"))


def test_failures_come_most_frequent_first_with_their_reasons():
    table = rl.uncovered(LISTED, ["<a>", "z", *["<a> <a> <a> <a>"] * 2])
    assert list(table["count"]) == [2, 1]
    assert "longest stretches" in table["why"][0] and "the tag z" in table["why"][1]
    assert rl.uncovered(CHAIN, SENTENCES).empty


def test_a_chain_predicts_geometric_lengths_and_depths():
    extra = rl.overgeneration(rl.fit(CHAIN, SENTENCES), draws=20_000)
    assert list(extra.lengths["predicted"][:4]) == pytest.approx(
        [1 / 2, 1 / 4, 1 / 8, 1 / 16], abs=0.01
    )
    assert list(extra.depths["observed"][:4]) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])
    assert list(extra.depths["depth"]) == list(extra.lengths["length"] - 1)
    assert extra.unseen["sentence"][0] == "<a> <a> <a> <a>"
    assert "<a>" not in extra._repr_html_()


def observed(grammar, corpus, symbol):
    depths = rl.overgeneration(rl.fit(grammar, corpus, restarts=0), symbol, draws=20).depths
    return {
        depth: round(share * len(corpus))
        for depth, share, _ in depths.itertuples(index=False)
        if share
    }


@pytest.mark.parametrize("symbol", ["S", None])
@pytest.mark.parametrize("text", ["S -> a S | a", "S -> a T | a\nT -> S"])
def test_copies_of_a_symbol_count_as_the_symbol(text, symbol):
    base, corpus = rl.Grammar.from_text(text), ["a", "a a", "a a a"]
    unrolled = [
        rl.unroll(g, corpus=corpus, tied=tied)
        for g in rl.family(base, "S")[:2]
        for tied in (False, True)
    ]
    for grammar in [*rl.family(base, "S"), *unrolled, rl.split_symbol(base, "S")]:
        assert observed(grammar, corpus, symbol) == {0: 1, 1: 1, 2: 1}, grammar.name


def test_renamed_copies_count_too():
    corpus = ["pro v", "det n prep det n v"]
    split = nine_way(rl.load_grammar("R-CFG"))[-1]
    for grammar in ("R-CFG", "B-CFG", "N-CFG", split):
        assert observed(grammar, corpus, "NP") == {0: 1, 1: 1}
    assert observed(split, corpus, "NP_O") == {0: 2}


def test_a_fit_is_drawn_under_one_line():
    page = rl.fit(CHAIN, SENTENCES)._repr_html_()
    assert page.count("</p>") == page.count("&lt;chain&gt;") == 1
    assert "log likelihood" in page and "start S" in page
