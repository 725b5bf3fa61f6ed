"""The build's promises, on toy notebooks."""

import json
import os
import re

import nbformat
import pytest

from recursionlib import InputError
from recursionlib.report import build_paper, cache
from recursionlib.report.build import build
from recursionlib.report.notebooks import Notebook

COPY = """from pathlib import Path
Path(out, 'copy.txt').write_text(Path(base).read_text() + str(seed));"""


def notebook(path, *code):
    parameters = nbformat.v4.new_code_cell(
        'base = ""\nseed = 0\nout = ""', metadata={"tags": ["parameters"]}
    )
    cells = [
        parameters,
        nbformat.v4.new_markdown_cell("# Toy $x^2$"),
        *map(nbformat.v4.new_code_cell, code),
    ]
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
    for path, text in [
        (spec, json.dumps({"argv": ["no-such-python"], "display_name": ""})),
        (script, "mine = 1"),
    ]:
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
        build(
            [notebook(home / "1.ipynb", COPY, "Path(base).write_text('S -> b')")],
            "out",
            {"base": "base.cfg"},
        )
    assert not (home / "out").exists() and not list((home / "cache").glob("[!.]*"))


def test_bad_arguments_are_named(home):
    with pytest.raises(InputError, match="no parameter sead"):
        build_paper(home / "out", sead=1)
    with pytest.raises(
        InputError, match=r"no part is named 'figure1'; there are replication, .*piraha"
    ):
        build_paper(home / "out", only="figure1")
    with pytest.raises(InputError, match=r"base\.cfg: is a file"):
        build_paper(home / "base.cfg")
    (home / "base.cfg").write_text("S -> a\nS -> b |")
    with pytest.raises(InputError, match=r"^[^\n]*base\.cfg, line 2: [^\n]*$"):
        build_paper(home / "out", base="base.cfg")
    assert not (home / "out").exists()


def test_a_warning_shows_on_every_run(home, capsys):
    (home / "base.cfg").write_text("S -> NP v\nNP -> n\nPP -> p")
    doubtful = notebook(home / "1.ipynb", "import recursionlib as rl\nrl.load_grammar(base);")
    for _ in range(2):
        build([doubtful], home / "out", {"base": "base.cfg"})
        assert "PP is unreachable" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["copy.txt", "part.pickle", "report.html"])
def test_a_damaged_file_is_made_again_and_never_published(home, name):
    first = notebook(home / "1.ipynb", COPY)
    build([first], home / "out", {"base": "base.cfg"})
    before = state(home / "out")
    (cached,) = (home / "cache").rglob(name)
    cached.write_text("")
    assert (
        build([first], home / "out", {"base": "base.cfg"}) == [] and state(home / "out") == before
    )


def test_an_edit_reruns_that_notebook_and_what_reads_it(home, capsys):
    def ran(**parameters):
        capsys.readouterr()
        build([reader, source, other], home / "out", parameters)
        return sorted(re.findall(r"Running (\w+)", capsys.readouterr().err))

    save = "from pathlib import Path\nPath(out, 'folds.csv').write_text(f'n\\n{{{} + seed}}');"
    source, other = notebook(home / "source.ipynb", save.format(10)), notebook(home / "other.ipynb")
    call = f"results_of({str(source.with_suffix(''))!r}, seed=seed)"
    read = f"from recursionlib.report import results_of\nprint({call})"
    reader = notebook(home / "reader.ipynb", read)
    assert ran() == ["other", "reader", "source"]
    assert ran(effort=0.5) == []  # which none of them declares
    notebook(source, save.format(77))
    assert ran() == ["reader", "source"] and "77" in (home / "out/report.html").read_text()


def test_notebooks_that_disagree_on_a_parameter_are_named(home, capsys):
    first, second = notebook(home / "1.ipynb"), notebook(home / "2.ipynb")
    second.write_text(second.read_text().replace("seed = 0", "seed = 1"))
    build([first, second], home / "out", {})
    assert "seed is 0 in 1.ipynb, but 1 in 2.ipynb" in capsys.readouterr().err


def test_a_notebooks_own_module_and_file_are_followed(home, monkeypatch, capsys):
    monkeypatch.setenv("PYTHONPATH", str(home))
    reader = notebook(
        home / "1.ipynb", f"import mine\nprint(mine.TITLE, open({str(home / 'base.cfg')!r}).read())"
    )
    for title, rule, runs in [
        ("one", "S -> a", 1),
        ("one", "S -> a", 0),
        ("other", "S -> a", 1),
        ("other", "b", 1),
    ]:
        (home / "mine.py").write_text(f"TITLE = {title!r}")
        (home / "base.cfg").write_text(rule)
        build([reader], home / "out", {})
        assert f"{title} {rule[0]}" in (home / "out/report.html").read_text()
        assert capsys.readouterr().err.count("Running") == runs


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("a = results_of(\n    # the checks\n    '06-how-sure', seed=1)", ["06-how-sure"]),
        ("report.results_of(notebook='13-nesting.ipynb')", ["13-nesting"]),
        ("%matplotlib inline\n%time a = results_of('13-nesting')", ["13-nesting"]),
        ("%%time\nresults_of('13-nesting')\nresults_of('13-nesting')", ["13-nesting"]),
        ("# results_of('gone')\nprint(\"results_of('gone')\")", []),
        ("results_of('13-nesting'", []),
    ],
)
def test_a_notebook_depends_on_those_that_it_calls_for_and_not_on_mentions(home, code, names):
    read = Notebook(notebook(home / "1.ipynb", code)).reads
    assert [other.path.stem for other in read] == names


def test_a_file_that_a_notebook_wrote_itself_is_not_its_input(home, capsys):
    log = home / "log.txt"
    code = f"from pathlib import Path\nlog = Path({str(log)!r})\nlog.write_text('a')"
    writer = notebook(home / "1.ipynb", code, "log.read_text()")
    build([writer], home / "out", {})
    log.write_text("b")
    build([writer], home / "out", {})
    assert capsys.readouterr().err.count("Running") == 1
