"""The build's promises, on toy notebooks."""

import json
import os

import nbformat
import pytest

from recursionlib import InputError
from recursionlib.report import build_paper, cache
from recursionlib.report.build import build

COPY = "from pathlib import Path\nPath(out, 'copy.txt').write_text(Path(base).read_text() + str(seed));"


def notebook(path, *code):
    parameters = nbformat.v4.new_code_cell('base = ""\nseed = 0\nout = ""', metadata={"tags": ["parameters"]})
    cells = [parameters, nbformat.v4.new_markdown_cell("# Toy $x^2$"), *map(nbformat.v4.new_code_cell, code)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
    return path


def state(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "it's a {folder}"
    folder.mkdir()
    (folder / "base.cfg").write_text("S -> a")
    monkeypatch.chdir(folder)
    monkeypatch.setenv(cache.VARIABLE, str(folder / "cache"))
    return folder


def test_only_what_changed_is_run_and_a_failure_publishes_nothing(home, capsys):
    first, out = notebook(home / "1.ipynb", COPY), home / "out"
    parameters = {"base": "base.cfg", "seed": 7, "depth": 3}
    assert {path.name for path in build([first], out, parameters)} == {"copy.txt", "report.html"}
    assert (out / "copy.txt").read_text() == "S -> a7"
    page = (out / "report.html").read_text()
    assert "<msup>" in page and "<title>Toy" in page and "{folder}" not in page

    before = state(out)
    os.utime(home / "base.cfg")
    capsys.readouterr()
    assert build([first], out, parameters) == []
    assert "Running" not in capsys.readouterr().err

    (home / "base.cfg").write_text("S -> b")
    with pytest.raises(InputError, match=r"2\.ipynb: failed in cell \d+ \(ZeroDivisionError"):
        build([first, notebook(home / "2.ipynb", "1 / 0")], out, parameters)
    assert state(out) == before

    capsys.readouterr()
    assert build([first], out, parameters) == [out / "copy.txt"]
    assert (out / "copy.txt").read_text() == "S -> b7"


def test_a_failure_stops_the_notebook_that_runs_beside_it(home):
    endless = notebook(home / "2.ipynb", "while True: pass")
    with pytest.raises(InputError, match="ZeroDivisionError"):
        build([endless, notebook(home / "1.ipynb", "1 / 0")], home / "out", {})


def test_the_users_kernels_and_start_up_scripts_play_no_part(home, monkeypatch, capsys):
    spec = home / "jupyter/kernels/python3/kernel.json"
    script = home / "ipython/profile_default/startup/mine.py"
    for path, text in [(spec, json.dumps({"argv": ["no-such-python"], "display_name": ""})), (script, "mine = 1")]:
        path.parent.mkdir(parents=True)
        path.write_text(text)
    monkeypatch.setenv("JUPYTER_PATH", str(home / "jupyter"))
    monkeypatch.setenv("IPYTHONDIR", str(home / "ipython"))
    code = [
        "import warnings, recursionlib as rl\nwarnings.warn('odd', rl.InputWarning)",
        "print('<mine>', 'mine' in dir())",
    ]
    build([notebook(home / "1.ipynb", *code)], home / "out", {})
    assert "&lt;mine&gt; False" in (home / "out/report.html").read_text()
    assert "\nwarning: odd\n" in capsys.readouterr().err


def test_an_input_is_never_overwritten(home):
    (home / "copy.txt").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        build([notebook(home / "1.ipynb", COPY)], home, {"base": "copy.txt"})
    assert (home / "copy.txt").read_text() == "mine"


def test_an_input_edited_during_the_build_stops_it(home):
    with pytest.raises(InputError, match="edited during the run"):
        build([notebook(home / "1.ipynb", COPY, "Path(base).write_text('S -> b')")], "out", {"base": "base.cfg"})
    assert not (home / "out").exists() and not list((home / "cache").glob("[!.]*"))


def test_bad_arguments_are_named(home):
    with pytest.raises(InputError, match="no parameter sead"):
        build_paper(home / "out", sead=1)
    with pytest.raises(InputError, match=r"base\.cfg: is a file"):
        build_paper(home / "base.cfg")
    (home / "base.cfg").write_text("S -> a\nS -> b |")
    with pytest.raises(InputError, match=r"^[^\n]*base\.cfg, line 2: [^\n]*$"):
        build_paper(home / "out", base="base.cfg")
    assert not (home / "out").exists()


def test_a_result_is_remembered_until_an_argument_or_its_file_changes(home):
    calls = []

    def read(base, seed):
        calls.append(seed)
        return (home / base).read_text()

    assert [cache.remember(read, base="base.cfg", seed=seed) for seed in (0, 0, 1)] == ["S -> a"] * 3
    (home / "base.cfg").write_text("S -> b")
    assert cache.remember(read, base="base.cfg", seed=0) == "S -> b"
    assert calls == [0, 1, 0]
