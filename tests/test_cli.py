import json
from pathlib import Path

import pytest

from recursionlib.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("any.cfg").write_text("S -> a S | a\n")
    Path("short.cfg").write_text("S -> a a | a\n")
    Path("bad.cfg").write_text("S -> a\nS -> | b\n")
    Path("corpus.tsv").write_text("count\tsentence\n3\ta\n1\ta a\n1\ta a a\n2\tz\n")


def test_an_eliminated_grammar_in_a_table_and_in_json(capsys):
    assert main(["compare", "corpus.tsv", "short.cfg", "any.cfg"]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[2].split()[::6] == ["short", "eliminated"]
    assert "3 scored, 1 set aside" in out
    assert "fails on 'a a a'" in err
    main(["compare", "corpus.tsv", "short.cfg", "any.cfg", "--json"])
    last = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)[-1]
    assert (last["grammar"], last["log_posterior"], last["failures"]) == ("short", None, ["a a a"])


def test_corpus_totals(capsys):
    main(["corpus", "corpus.tsv", "--json"])
    assert json.loads(capsys.readouterr().out) == {"utterances": 7, "tokens": 7, "types": 4, "ledger": {}}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("compare corpus.tsv bad.cfg", "bad.cfg, line 2"),
        ("compare corpus.tsv missing.cfg", "missing.cfg: no such grammar"),
        ("compare missing any.cfg", "missing: no such file"),
        ("compare corpus.tsv any.cfg --restarts -1", "negative"),
        ("corpus corpus.tsv --out ./corpus.tsv", "overwrite"),
    ],
)
def test_bad_input_is_one_message_and_status_2(arguments, cause, capsys):
    assert main(arguments.split()) == 2
    out, err = capsys.readouterr()
    assert not out
    assert cause in err.splitlines()[-1]
