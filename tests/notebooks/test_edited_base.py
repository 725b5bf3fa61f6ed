"""What the report says after the base grammar is edited, or the corpus is another."""

import re
from dataclasses import replace

import pandas as pd
import pytest
from cells import run_cells

import recursionlib as rl
from recursionlib.grammar.lookup import BASE
from recursionlib.paper.grammars import stacks_modifiers
from recursionlib.report import build_paper, cache, parts

pytestmark = pytest.mark.filterwarnings("ignore::recursionlib.InputWarning")

TEXT = BASE.read_text(encoding="utf-8")
MODIFIERS = "NP -> NP PP | NP CP | NP C |"
FLAT = "S -> NP@subject v | NP@subject v NP | NP\nNP -> n | pro | n PP\nPP -> prep NP"
SENTENCES = ["n v", "pro v n", "n prep n v", "pro v n prep n", "n"]


def edited(old, new):
    assert old in TEXT
    return rl.Grammar.from_text(TEXT.replace(old, new), "R-CFG")


def test_the_bundled_grammar_is_known_by_its_rules_and_marks():
    assert parts.is_bundled("R-CFG")
    assert parts.is_bundled(edited(MODIFIERS, "# Ours.\nNP ->  NP C | NP CP | NP PP |").named("x"))
    assert not parts.is_bundled(edited(MODIFIERS, "NP -> NP PP | NP C |"))
    assert not parts.is_bundled(edited("Fragment -> NP@fragment", "Fragment -> NP"))
    assert not parts.is_bundled(edited("Tag -> aux pro", "Tag -> aux pro | aux"))


def test_adam_is_known_by_his_sentences():
    for tagging in ("adam", "adam-2012", "adam-2025"):
        assert parts.is_adam(replace(rl.load_corpus(tagging), name="mine"))
    assert not parts.is_adam(replace(rl.load_corpus("eve"), name="adam"))
    assert not parts.is_adam(rl.load_corpus("adam", ages=(None, 30)))


@pytest.mark.parametrize(
    ("modifiers", "stacks"),
    [
        (MODIFIERS, True),
        ("NP -> NP PP |", True),
        ("NP -> N PP |", False),
        ("NP -> NP PP | N CP |", False),
        ("NP -> NP PP | adj NP |", False),
        ("NP ->", False),
    ],
)
def test_only_modifiers_after_a_whole_noun_phrase_stack(modifiers, stacks):
    assert stacks_modifiers(edited(MODIFIERS, modifiers)) == stacks


@pytest.mark.parametrize("fragment", ["NP", "NP@fragmnet", "NP | N@fragment"])
def test_a_missing_mark_is_named(fragment):
    base = edited("Fragment -> NP@fragment", f"Fragment -> {fragment}")
    with pytest.warns(rl.InputWarning, match="marked NP@fragment"):
        rl.paper.nine_way(base)


def test_modifiers_that_cannot_be_counted_give_no_verdict():
    deep = "n prep n prep n prep n v"
    study = rl.paper.replicate([*SENTENCES, deep], rl.Grammar.from_text(FLAT), restarts=0)
    assert study.scored.ledger == {"too deep for a limit of 2": 1}
    with pytest.warns(rl.InputWarning, match="Claims 9 to 11 are not tested"):
        assert list(study.claims.claim) == list(range(1, 9))


def test_a_noun_phrase_without_recursion_is_refused_at_once(tmp_path):
    base = tmp_path / "base.cfg"
    base.write_text(TEXT.replace(MODIFIERS, "NP ->"), encoding="utf-8")
    with pytest.raises(rl.InputError, match=r"base\.cfg: no rule for NP leads to another NP"):
        build_paper(tmp_path / "out", base=base)


def test_the_unrolled_grammars_rival_also_drops_its_unused_rules():
    pruned = run_cells("07-alternatives", "pruning").pruned
    grammar = rl.Grammar.from_text("S -> a | a S | b")
    assert list(map(str, pruned(grammar, rl.load_corpus(["a a"])).rules)) == ["S -> a", "S -> a S"]
    assert pruned(grammar, rl.load_corpus(["a", "a b"])) is grammar


def test_a_tie_does_not_flip_by_rounding():
    scaled = pd.DataFrame({"tie": [0, 1e-12, -1e-12], "lead": [3, 1, -1]}, index=[1, 2, 3])
    flips = rl.paper.prior_flip(scaled)
    assert pd.isna(flips["tie"]) and flips["lead"] == 2.5


def test_a_flat_grammar_without_the_mark_gets_a_page_about_itself(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    base = tmp_path / "base.cfg"
    base.write_text(FLAT)
    out = tmp_path / "out"
    out.mkdir()
    for name in ("depths.csv", "claims.csv"):
        (out / name).write_text("from an earlier build")

    build_paper(out, only="grammars,subjects-and-objects", base=base, corpus=SENTENCES, restarts=0)
    said = capsys.readouterr().err
    assert "marked NP@fragment" in said and said.endswith("delete them:\n  claims.csv\n")
    assert not (out / "depths.csv").exists()
    assert len(pd.read_csv(out / "figure2.csv")) == 18

    page = (out / "report.html").read_text(encoding="utf-8")
    shown = re.sub("<.*?>", "", page.partition('<details class="code">')[0])
    for true in ("marked NP@fragment", "N-CFG limits nesting", "only some parts"):
        assert true in shown
    gone = "NP PP|language model|complementizer|lighthouse|is stacking|as subjects|other panel"
    assert not re.findall(gone, shown)
