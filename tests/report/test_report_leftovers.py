"""The warning about files that a build with other settings left in the output folder."""

import nbformat
import pytest

from recursionlib.report import cache
from recursionlib.report.build import build
from recursionlib.report.leftovers import leftovers, stamp_of, stamped, stamps_after

DEFAULTS = {"corpus": "adam", "base": "R-CFG", "depth": 2, "effort": 1}


def test_a_stamp_follows_values_and_contents_but_not_folders(tmp_path):
    assert stamp_of(DEFAULTS) == stamp_of(DEFAULTS | {"effort": 1.0})
    assert stamp_of(DEFAULTS) != stamp_of(DEFAULTS | {"depth": 3})
    assert stamp_of(DEFAULTS) != stamp_of(DEFAULTS | {"corpus": "eve"})

    stamps = []
    for folder, text in [("a", "S -> a"), ("b", "S -> a"), ("a", "S -> b")]:
        base = tmp_path / folder / "base.cfg"
        base.parent.mkdir(exist_ok=True)
        base.write_text(text)
        stamps.append(stamp_of(DEFAULTS | {"base": base}))
    assert stamps[0] == stamps[1] != stamps[2]


def test_a_file_is_left_over_until_its_settings_return_or_it_is_written_again(tmp_path):
    page = tmp_path / "page"
    page.write_text("<html></html>\n")

    def write(name, stamp):
        path = tmp_path / name
        stamps = stamps_after([path.relative_to(tmp_path)], stamp, tmp_path)
        path.touch()
        stamped(page, stamps, tmp_path)
        return sorted(map(str, leftovers(stamp, tmp_path)))

    assert write("a.csv", "first") == []
    assert write("b.png", "first") == []
    assert write("c.tex", "second") == ["a.csv", "b.png"]
    assert write("c.tex", "second") == ["a.csv", "b.png"]
    assert write("a.csv", "second") == ["b.png"]
    assert write("a.csv", "first") == ["c.tex"]


@pytest.mark.parametrize("page", [b"<html>from an older release</html>", b"\xff", b""])
def test_files_with_no_record_are_left_over(tmp_path, page):
    (tmp_path / "report.html").write_bytes(page)
    (tmp_path / "figure1.csv").touch()
    (tmp_path / "notes.txt").touch()
    assert list(map(str, leftovers("any", tmp_path))) == ["figure1.csv"]


def test_a_build_names_them_and_shows_its_notice(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    cell = nbformat.v4.new_markdown_cell("# Toy")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = tmp_path / "toy.ipynb"
    nbformat.write(
        nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel}), notebook
    )
    out = tmp_path / "out"
    out.mkdir()
    (out / "figure1.csv").touch()

    build([notebook], out, {"depth": 3}, defaults=DEFAULTS, notice="Only a *part*.")
    assert capsys.readouterr().err.endswith("build them again, or delete them:\n  figure1.csv\n")
    assert "Only a <em>part</em>." in (out / "report.html").read_text(encoding="utf-8")
    assert build([notebook], out, {"depth": 3}, defaults=DEFAULTS, notice="Only a *part*.") == []
