"""Titles, old encodings, home folders and archives, as people and their programs leave them."""

import warnings
import zipfile

import pytest

import recursionlib as rl
from recursionlib.readers import tags

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*columns not read")
EXPORT = (
    "id,gloss,type,num_tokens,part_of_speech,target_child_age\n"
    "11,who is this,question,3,pro:int cop pro:dem,27.1\n"
    "12,the newt,declarative,2,det n,28\n"
)
MAPPING = "tag,category,note\nDT,det,an article\nNN,n,\n"
TITLES = [
    "Adam\n",
    "Adam's utterances,,,,,\n,,,,,\n",
    '"Brown, 1973"\n\nExported,2024\nby a linguist\n\n',
    "Sentences,,,,,\nsaved in May,,,,,\n",
    "Tags, Adam\n",
    "(Brown 1973)\n",
    "Penn to paper\nDT and others\n",
    "a line\n" * 10,
]
TREE = "(S (NP (NP (N a)) (PP (P of) (NP (N b)))) (V naps))\n"


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="t.csv", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return saved


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("text", "read"),
    [
        (EXPORT, lambda path: rl.load_corpus(path).occurrences),
        (EXPORT, lambda path: rl.load_corpus(path.parent).occurrences),
        ("count,sentence\n2,det n\n", lambda path: rl.load_corpus(path).occurrences),
        (MAPPING, tags.load),
    ],
    ids=["export", "folder", "table", "mapping"],
)
def test_a_title_above_a_header_is_passed_over(saved, title, delimiter, text, read):
    clean = read(saved(text))
    with pytest.warns(rl.InputWarning, match="above the header"):
        assert read(saved((title + text).replace(",", delimiter))) == clean


@pytest.mark.parametrize("title", ["My corpus", "Sentences"])
def test_a_title_above_a_single_column(saved, title):
    with pytest.warns(rl.InputWarning, match="above the header"):
        assert rl.load_corpus(saved(f"{title}\nsentence\ndet n\n")).sentences == (("det", "n"),)


@pytest.mark.parametrize(
    ("text", "read", "cause"),
    [
        ("a line\n" * 11 + EXPORT, rl.load_corpus, "line 12: .*11 lines stand above"),
        ("a line\n" * 11 + MAPPING, tags.load, "line 12: .*11 lines stand above"),
        ("Adam\n3\tdet n\n2\tpro v\n", rl.load_corpus, "line 1: .*is a title"),
        ("Adam\nThe/DT newt/NN naps/VBZ ./.\n", rl.load_corpus, "line 1: .*is a title"),
        ("Mapping\nDT det\n", tags.load, "line 1: .*is a title"),
        ("note,category,tag\narticle,det,DT\n", tags.load, "source tags first"),
        ("to,from\ndet,DT\n", tags.load, "source tags first"),
        ("new tag,old tag\ndet,DT\n", tags.load, "source tags first"),
        ("id,gloss,type\n1,oh,declarative\n", rl.load_corpus, "no header names the column of tags"),
        ("gloss,part_of_speech\noh,co\nxxx,NA\n", rl.load_corpus, "line 3: no sentence"),
        ('"# text = a, b"\n1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n', rl.load_corpus, "in quotes"),
    ],
)
def test_a_refusal_names_the_cause(saved, text, read, cause):
    with pytest.raises(rl.InputError, match=cause):
        read(saved(text))


@pytest.mark.parametrize("text", [f"sep=,\n{MAPPING}", f"```\n{MAPPING}```\n", MAPPING * 2])
def test_what_is_no_row_of_a_mapping(saved, text):
    assert tags.load(saved(text)) == {"DT": ("det",), "NN": ("n",)}


def test_rows_that_look_like_headers_stay_rows(saved):
    assert tags.load(saved("DT det\nTO pos\n")) == {"DT": ("det",), "TO": ("pos",)}
    assert rl.load_corpus(saved("det n\npos adj\ntype\npos\n")).tokens == 4


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("dét n\n", rl.load_corpus),
        ("det n\n" * 12_000 + "dét n\n", rl.load_corpus),
        ("S -> 'dét' 'n'\n", rl.load_grammar),
        ("DT dét\n", tags.load),
        (TREE.replace("naps", "nagé"), lambda path: rl.depth(path.parent, "noun")),
    ],
    ids=["corpus", "late", "grammar", "mapping", "depth"],
)
def test_windows_1252_gets_one_warning_and_utf_8_none(saved, text, read):
    for encoding, times in [("utf-8", 0), ("cp1252", 1)]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            read(saved(text, "t.txt", encoding))
        assert sum("read as Windows-1252" in str(one.message) for one in caught) == times


def test_another_encoding_is_not_garbled_in_silence(tmp_path):
    (tmp_path / "t.txt").write_bytes("сущ гл\n".encode("cp1251"))
    with pytest.warns(rl.InputWarning, match=r"t\.txt: .*Windows-1252"):
        rl.load_corpus(tmp_path / "t.txt")


def test_a_tilde_is_the_home_folder(saved, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    saved(MAPPING, "home/map.csv")
    grammar = rl.Grammar.from_text("S -> det n")
    grammar.save("~/mine.cfg")
    assert (tmp_path / "home" / "mine.cfg").exists()
    assert rl.load_grammar("~/mine.cfg") == grammar
    assert rl.load_corpus(["DT NN"], tags="~/map.csv").sentences == (("det", "n"),)


@pytest.mark.parametrize("other", ["pond/a.mrg", "pond/deep", "pond/deep/../a.mrg", "link", "pond"])
def test_what_is_given_twice_is_read_once(saved, tmp_path, other):
    saved(TREE, "pond/a.mrg")
    saved(TREE * 2, "pond/deep/b.mrg")
    (tmp_path / "link").symlink_to(tmp_path / "pond" / "deep")
    clean = rl.load_corpus(tmp_path / "pond")
    with pytest.warns(rl.InputWarning, match="more than once, and read once"):
        assert rl.load_corpus(tmp_path / "pond", tmp_path / other).occurrences == clean.occurrences
    if other != "pond":
        with pytest.raises(rl.InputError, match="twice"):  # as two treebanks
            rl.depth([tmp_path / "pond", tmp_path / other], "noun")


def test_a_zip_from_windows_or_macos(tmp_path):
    litter = ["Pond\\", "Pond\\thumbs.db", "Pond\\Desktop.ini", "Pond/Icon\r", "__MACOSX/._A.MRG"]
    with zipfile.ZipFile(tmp_path / "POND.ZIP", "w") as archive:
        archive.writestr("Pond\\A.MRG", TREE)
        for name in [*litter, "Pond/A.MRG:Zone.Identifier"]:
            archive.writestr(name, "")
    assert rl.load_corpus(tmp_path / "POND.ZIP").counts == {("N", "P", "N", "V"): 1}


def test_other_packing_is_refused_by_name(tmp_path):
    (tmp_path / "pond.7z").write_bytes(b"7z\xbc\xaf\x27\x1c\0\4")
    with pytest.raises(rl.InputError, match="packed with 7-Zip"):
        rl.load_corpus(tmp_path / "pond.7z")


def test_a_mapping_may_name_its_notes_source(saved):
    assert tags.load(saved("tag,category,source\nDT,det,Penn\n")) == {"DT": ("det",)}
