"""A remembered result is the one that a fresh call would give."""

import subprocess
import sys

import pytest

import recursionlib as rl
from recursionlib.report import cache
from recursionlib.report.cache import remember
from recursionlib.report.study import derive

TOY = rl.Grammar.from_text("S -> NP@subject v | NP@subject v NP\nNP -> NP p | n")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    return tmp_path


def cell(code):
    """The function f, as a notebook defines it: in __main__, and in no file."""
    variables = {"__name__": "__main__", "rl": rl}
    exec(code, variables)
    return variables["f"]


@pytest.mark.parametrize(
    "code",
    [
        "def f(): print('called'); return {}",
        "folds = {}\ndef f(): print('called'); return [folds for _ in 'a'][0]",
        "def helper(): return {}\ndef f(): print('called'); return helper()",
        "def f(n={}): print('called'); return n",
        "def make(n): return lambda: print('called') or n\nf = make({})",
        "class Box:\n def get(self): return {}\ndef f(): print('called'); return Box().get()",
        "class Box:\n @property\n def n(self): return {}\ndef f(): print('called'); return Box().n",
        "import numpy as np\nbig = np.zeros(9999)\nbig[5000] = {}\n"
        "def f(): print('called'); return big.sum()",
        "g = rl.Grammar.from_text('S -> a [{}] | b [1]')\n"
        "def f(): print('called'); return 1 / g.rules[1].weight - 1",
        "from typing import NamedTuple\nclass T(NamedTuple): n: int = {}\n"
        "def f(): print('called'); return T().n",
        "from functools import cache\n@cache\ndef helper(): return {}\n"
        "def f(): print('called'); return helper()",
    ],
)
def test_an_edit_to_a_function_or_to_what_it_uses_is_seen(code, capsys):
    assert [remember(cell(code.format(n))) for n in (1, 1, 3, 1)] == [1, 1, 3, 1]
    assert capsys.readouterr().out.count("called") == 2


def test_derive_follows_the_function_and_the_study(capsys):
    small, large = (
        rl.paper.replicate(sentences, TOY, restarts=0) for sentences in (["n v"], ["n v", "n v n"])
    )
    code = "def f(study, more): print('called'); return {} * study.scored.types + more"
    calls = [(10, small, 0), (10, small, 0), (20, small, 0), (20, large, 0), (20, large, 1)]
    assert [derive(cell(code.format(n)), study, more=more) for n, study, more in calls] == [
        10,
        10,
        20,
        40,
        41,
    ]
    assert capsys.readouterr().out.count("called") == 4


@pytest.mark.parametrize("path", ["'kids/a.txt'", "'kids'", "['./ki' + 'ds']"])
def test_a_file_is_followed_under_any_name(home, path, capsys):
    (home / "kids").mkdir()
    function = cell(f"def f(): print('called'); return rl.load_corpus({path}).types")
    for text, types in [("a", 1), ("a", 1), ("a\nb", 2)]:
        (home / "kids/a.txt").write_text(text)
        assert remember(function) == types
    assert capsys.readouterr().out.count("called") == 2
    (home / "kids/b.txt").write_text("c")
    assert remember(function) == (2 if "a.txt" in path else 3)


def test_a_module_of_the_users_is_followed(home):
    code = "from recursionlib.report.cache import remember\n"
    code += "def f():\n import mine\n print('called')\n return mine.n\n"
    shown = []
    for value in (1, 1, 22):
        (home / "mine.py").write_text(f"n = {value}")
        shown += subprocess.check_output(
            [sys.executable, "-c", code + "print(remember(f))"], text=True
        ).split()
    assert shown == ["called", "1", "1", "called", "22"]


def test_a_warning_is_not_lost_with_an_error():
    with pytest.warns(RuntimeWarning, match="odd"), pytest.raises(ZeroDivisionError):
        remember(cell("import warnings\ndef f(): warnings.warn('odd', RuntimeWarning); 1 / 0"))


def test_a_warning_is_given_again(home):
    (home / "a.cfg").write_text("S -> a\nPP -> p")
    for _ in range(2):
        with pytest.warns(rl.InputWarning, match="PP is unreachable"):
            remember(rl.load_grammar, source="a.cfg")


@pytest.mark.parametrize("keep", [0, 0.5])
def test_a_damaged_result_is_computed_again(home, keep):
    function = cell("def f(): return list(range(99))")
    remember(function)
    (stored,) = (home / "cache").rglob("*.pickle")
    stored.write_bytes(stored.read_bytes()[: int(keep * stored.stat().st_size)])
    assert remember(function) == list(range(99))


@pytest.mark.parametrize(
    "code", ["values = (n for n in [7])\ndef f(): return next(values)", "def f(): return lambda: 7"]
)
def test_what_cannot_be_kept_is_computed_with_a_warning(code):
    with pytest.warns(rl.InputWarning, match="not kept"):
        result = remember(cell(code))
    assert (result() if callable(result) else result) == 7
