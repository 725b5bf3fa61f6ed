"""Children beside adults, in invented transcripts."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from invented import CHAIN, chat, conllu
from scipy.stats import ttest_1samp

import recursionlib as rl
from recursionlib.tools.command import main

DEEP = ("noun|a noun|b noun|c", "1|0|ROOT 2|1|NMOD 3|2|NMOD 4|1|PUNCT")
FLAT = ("noun|a", "1|0|ROOT 2|1|PUNCT")
pytestmark = pytest.mark.filterwarnings("ignore:.*mostly automatic")


@pytest.fixture(autouse=True)
def talk(tmp_path, monkeypatch):
    """Three transcripts at each of two ages, in which the mother speaks first and nests more."""
    monkeypatch.chdir(tmp_path)
    for number, age in enumerate(["2;00", "2;01", "2;02", "3;00", "3;01", "3;02"]):
        mother = [("MOT", *DEEP)] * (2 * number + 1) + [("MOT", *FLAT)] * (19 - 2 * number)
        child = [("CHI", *DEEP)] * number + [("CHI", *FLAT)] * (20 - number)
        chat(Path(f"talk/{number}.cha"), *mother, *child, age=f"{age}.00")
    yield
    plt.close("all")


def counts(found):
    return found.groups[["group", "sentences", "nested"]].to_numpy().tolist()


def test_generation_and_role_count_everyone_unless_told_otherwise():
    expected = [["child", 120, 15], ["adult", 120, 36]]
    assert counts(rl.depth("talk", "noun", by="generation")) == expected
    assert counts(rl.depth("talk", "noun", by="generation", speakers="child")) == expected[:1]
    roles = counts(rl.depth("talk", "noun", by="role"))
    assert roles == [["Mother", 120, 36], ["Target_Child", 120, 15]]
    assert counts(rl.depth("talk", "noun", by="speaker")) == [["MOT", 120, 36]]


def test_a_speaker_of_no_known_age_is_neither_child_nor_adult():
    blocks = [
        conllu(Path("a.conllu"), CHAIN, comments=f"# speaker_role = {role}\n").read_text()
        for role in ["Unidentified", "Father", "Sister"]
    ]
    Path("a.conllu").write_text("".join(blocks))
    found = rl.depth("a.conllu", "noun", by="generation")
    assert list(found.groups.group) == ["child", "adult", "unknown"]
    assert found.differences[["first", "second"]].to_numpy().tolist() == [["child", "adult"]]
    with pytest.raises(rl.InputError, match="cannot group by 'generation'"):
        rl.depth(conllu(Path("b.conllu"), CHAIN), "noun", by="generation")


def test_the_difference_is_the_paired_t_interval_of_equal_transcripts():
    gaps = [(number - (2 * number + 1)) / 20 for number in range(6)]
    expected = [-0.175, *ttest_1samp(gaps, 0).confidence_interval()]
    found = rl.depth("talk", "noun", by="generation")
    assert list(found.difference("child", "adult")) == pytest.approx(expected)
    assert list(found.differences.iloc[0, 2:]) == pytest.approx(expected)


def test_each_age_has_a_difference_and_each_generation_a_line():
    found = rl.depth("talk", "noun", by=["generation", "age"])
    assert list(found.differences["first"]) == ["child, 24 to 30", "child, 36 to 42"]
    assert list(found.differences.difference) == pytest.approx([-0.1, -0.25])
    (axes,) = rl.plots.groups(found).axes
    lines = {line.get_label(): line for line in axes.lines}
    assert list(lines["child"].get_xdata()) == [27, 39]
    assert list(lines["child"].get_ydata()) == pytest.approx([0.05, 0.2])
    assert list(lines["adult"].get_ydata()) == pytest.approx([0.15, 0.45])


def test_age_given_first_still_sets_the_generations_side_by_side():
    found = rl.depth("talk", "noun", by=["age", "generation"])
    assert list(found.differences["second"]) == ["24 to 30, adult", "36 to 42, adult"]


def test_two_children_are_each_set_beside_their_adults_and_a_sibling_is_pointed_out():
    blocks = []
    for child in "AB":
        for role in ["Target_Child", "Sister", "Mother"]:
            comments = f"# speaker_role = {role}\n# child_name = {child}\n# speaker_age = 30\n"
            blocks.append(conllu(Path("a.conllu"), CHAIN, comments=comments).read_text())
    Path("a.conllu").write_text("".join(blocks))
    found = rl.depth("a.conllu", "noun", by="child,generation")
    assert list(found.differences["second"]) == ["A, adult", "B, adult"]
    said = " ".join(str(rl.depth("a.conllu", "noun", by="generation,age")).split())
    assert "said 2 sentences" in said and "group by child too" in said
    alone = rl.depth("a.conllu", "noun", by="generation,age", speakers="child,adults")
    assert list(alone.groups.sentences) == [2, 2] and "siblings" not in str(alone)


def test_the_child_who_is_studied_is_no_sibling_however_the_role_is_spelt():
    said = [("Mother", "# speaker_age = 30\n"), ("target child", "")]
    blocks = [
        conllu(Path("a.conllu"), CHAIN, comments=f"# speaker_role = {role}\n{age}").read_text()
        for role, age in said
    ]
    Path("a.conllu").write_text("".join(blocks))
    found = rl.depth("a.conllu", "noun", by="generation,age")
    assert "child" in set(found.groups.generation) and "siblings" not in str(found)


def test_an_unknown_key_is_refused_before_a_transcript_is_read():
    Path("talk/0.cha").write_bytes(Path("talk/0.cha").read_bytes() + b"not a tier\n")
    with pytest.raises(rl.InputError, match="Did you mean generation"):
        rl.depth("talk", "noun", by="generatoin")


def test_groups_come_first_and_the_bound_is_only_in_the_json(capsys):
    command = ["depth", "talk", "--site", "noun", "--by", "generation"]
    assert main([*command, "--out", "out"]) == 0
    printed = capsys.readouterr().out
    assert printed.index("adult") < printed.index("17.50%") < printed.index("levels deep")
    page = Path("out/depth.html").read_text("utf-8")
    assert "Bayes" not in printed + page
    assert all(text in page for text in ["Target_Child", "modifies a noun", "--speakers"])
    assert list(pd.read_csv("out/depth_differences.csv").difference) == [-0.175]
    assert main([*command, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["bayes_factor"] > 0 and found["differences"][0]["high"] < 0


def test_a_deepest_example_that_repeats_a_phrase_is_marked():
    echo = "Go/0/root on/1/dep go/1/advcl on/3/dep go/3/advcl on/5/dep"
    true = "think/0/root you/3/nsubj think/1/ccomp we/5/nsubj think/3/ccomp"
    found = rl.depth(conllu(Path("a.conllu"), echo, true), "clause")
    assert list(found.examples.repeats) == [True, False]
    assert "repeats" in str(found)
    assert "repeats" not in str(rl.depth(conllu(Path("a.conllu"), true), "clause"))
