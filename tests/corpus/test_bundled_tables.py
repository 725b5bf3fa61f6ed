import sys

import pytest

from recursionlib.corpus import bundled, load_corpus
from recursionlib.corpus.english.chain import CATEGORIES
from recursionlib.files import bundled as folder

TABLES = folder("data") / "corpora"


def test_every_table_has_a_recipe():
    assert {path.stem for path in TABLES.glob("*.tsv")} == set(bundled.RECIPES)


@pytest.mark.parametrize("name", bundled.RECIPES)
def test_a_table_is_what_the_code_derives(name, shared, tmp_path):
    corpus = bundled.derive(name, shared / "corpora")
    corpus.save(tmp_path / "table.tsv")
    same = (tmp_path / "table.tsv").read_bytes() == (
        TABLES / f"{name}.tsv"
    ).read_bytes()  # pytest is slow to show a difference
    assert same, "run make corpora"
    tags = {tag for sentence in corpus for tag in sentence}
    assert (
        all(tag.isupper() for tag in tags) if name.startswith("piraha") else tags <= set(CATEGORIES)
    )


def test_the_command_writes_nothing_unless_every_source_is_there(tmp_path, monkeypatch, capsys):
    (tmp_path / "one.txt").write_text("det n v\n")
    recipes = {
        name: bundled.Recipe(f"{name}.txt", {}, "Invented", "CC0") for name in ("one", "two")
    }
    monkeypatch.setattr(bundled, "RECIPES", recipes)
    monkeypatch.setattr(sys, "argv", ["bundled", str(tmp_path), str(tmp_path / "out")])
    with pytest.raises(SystemExit, match="2"):
        bundled.main()
    assert "two.txt" in capsys.readouterr().err and not (tmp_path / "out").exists()
    (tmp_path / "two.txt").write_text("pro v\n")
    bundled.main()
    written = load_corpus(tmp_path / "out" / "two.tsv")
    assert (written.sentences, written.credit, written.licence) == (
        (("pro", "v"),),
        "Invented",
        "CC0",
    )
