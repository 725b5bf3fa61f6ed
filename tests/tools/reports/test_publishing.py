"""What a build does to the folder that it writes in."""

import pytest

from recursionlib import InputError
from recursionlib.tools.outputs import check_out, publish


def build(out, names, stamp="a", current=(), inputs=()):
    files = {name: (b"built", stamp) for name in names}
    return publish(out / "report.html", "<p>A page\n", files, inputs, current)


def names_in(out):
    return {path.relative_to(out).as_posix() for path in out.rglob("*.*")} - {"report.html"}


def test_only_outdated_files_that_a_build_wrote_are_deleted(tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    build(tmp_path, ["one.csv", "supplement/two.csv"])
    build(tmp_path, ["three.csv"], stamp="b", current=["a"])
    assert names_in(tmp_path) == {"mine.csv", "one.csv", "supplement/two.csv", "three.csv"}
    build(tmp_path, ["one.csv"], stamp="c", current=["b"])
    assert names_in(tmp_path) == {"mine.csv", "one.csv", "three.csv"}


def test_a_file_that_is_the_same_is_not_written_again(tmp_path):
    assert build(tmp_path, ["one.csv"]) == [tmp_path / "one.csv", tmp_path / "report.html"]
    assert build(tmp_path, ["one.csv"]) == []


def test_the_folder_of_an_earlier_release_is_cleared_of_its_old_layout(tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    for file in (out / "growth.png", tmp_path / "outside.png"):
        file.write_text("old")
    stamps = '{"growth.png": "x", "../outside.png": "x", "gone.csv": "x", "report.html": "x"}'
    (out / "report.html").write_text(f"</html>\n<!-- The settings of each output: {stamps} -->\n")
    build(out, ["supplement/growth.pdf"])
    assert names_in(out) == {"supplement/growth.pdf"} and (tmp_path / "outside.png").exists()
    assert (out / "report.html").exists()


@pytest.mark.parametrize("names", [["one.cfg"], ["two.cfg"]], ids=["overwritten", "deleted"])
def test_an_input_is_never_lost(tmp_path, names):
    build(tmp_path, ["one.cfg"])
    (tmp_path / "one.cfg").write_text("mine now")
    with pytest.raises(InputError, match="would be overwritten"):
        build(tmp_path, names, stamp="b", inputs=[tmp_path / "one.cfg"])
    assert names_in(tmp_path) == {"one.cfg"} and (tmp_path / "one.cfg").read_text() == "mine now"


def test_the_papers_page_is_not_replaced_by_another_commands(tmp_path):
    build(tmp_path, ["one.csv"])
    with pytest.raises(InputError, match="choose another folder"):
        publish(tmp_path / "report.html", "", {}, [], kind="comparison")
    with pytest.raises(InputError, match="choose another folder"):  # and that is known at once
        check_out(tmp_path, "report.html", [], kind="comparison")
    check_out(tmp_path, "depth.html", [])
