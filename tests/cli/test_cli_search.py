"""What the `search` command refuses, saves and prints."""

from pathlib import Path

import pytest

import recursionlib as rl
from recursionlib.cli import main, saving


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rl.limits, "cores", 1)
    Path("corpus.txt").write_text("a b\na a b b\na a a b b b\n")


def search(*arguments):
    return main(["search", "--effort", "0.002", "--out", "found.cfg", *arguments])


@pytest.mark.parametrize("tag", ["'\"", "5'11\"", "a|b", "ε", "-->"])
def test_odd_tags_are_saved(tag):
    sentences = [("a", "#"), ("a", tag, "#")]
    rl.load_corpus(sentences).save("odd.tsv")
    assert search("odd.tsv") == 0
    assert rl.load_corpus(sentences).parsed_by("found.cfg").types == 2


@pytest.mark.parametrize("tags", ['"\'"', "'\" x\"'"])
def test_tags_that_no_file_can_hold_are_refused_before_the_search(tags, monkeypatch, capsys):
    Path("odd.txt").write_text(f"a b\na {tags} b\n")
    assert search("odd.txt", "--max-length", "2") == 0  # which leaves them out
    monkeypatch.setattr(rl, "search", pytest.fail)
    assert search("odd.txt") == 2
    assert f"cannot spell these tags: {tags.split()[0]}" in capsys.readouterr().err


@pytest.mark.parametrize("out", ["", ".", "new/", "corpus.txt/found.cfg", "x" * 250, "x" * 300])
def test_an_output_that_cannot_be_written_is_refused_before_the_search(out, monkeypatch, capsys):
    monkeypatch.setattr(rl, "search", pytest.fail)
    assert search("corpus.txt", "--out", out) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "unexpected" not in line
    assert list(Path().iterdir()) == [Path("corpus.txt")]


def test_a_grammar_that_cannot_be_saved_after_all_is_printed(monkeypatch, capsys):
    def fill_the_disk(path, text):
        raise rl.InputError("cannot be written (No space left on device)", path)

    monkeypatch.setattr(saving, "write_text", fill_the_disk)
    assert search("corpus.txt") == 2
    *rules, error = capsys.readouterr().err.splitlines()
    assert "No space left" in error
    assert rl.Grammar.from_text("\n".join(rules)).terminals == ("a", "b")
