"""Compressed files, archives, and the treebanks in them."""

import bz2
import gzip
import io
import lzma
import random
import tarfile
import tempfile
import tracemalloc
import zipfile
from contextlib import nullcontext

import pytest

from recursionlib import load_corpus
from recursionlib.plumbing.errors import InputError, InputWarning, LimitError
from recursionlib.readers import archives, formats
from recursionlib.readers.paths import existing_path
from recursionlib.readers.sources import sources, treebanks

pytestmark = pytest.mark.filterwarnings("error::recursionlib.plumbing.errors.InputWarning")

COMPRESS = {".gz": gzip.compress, ".xz": lzma.compress, ".bz2": bz2.compress}
TARS = [".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2"]
CONTAINERS = ["", ".zip", *TARS]  # "" is a folder
CHAT = b"@UTF8\n@Begin\n@Participants:\tMOT Mother\n*MOT:\tswim .\n%mor:\tv|swim .\n@End\n"
CONLL_2009 = "1\tran\trun\trun\tVBD\tVBD\t_\t_\t0\t0\tROOT\tROOT\t_\t_"


def tree(noun="otters"):
    return (
        f"# sent_id = {noun}\n"
        f"1\t{noun}\t{noun}\tNOUN\t_\t_\t2\tnsubj\t_\t_\n"
        "2\tswim\tswim\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    ).encode()


def varied_trees(count, seed=0):
    """Trees that compress poorly."""
    draw = random.Random(seed)
    return b"".join(tree(draw.randbytes(40).hex()) for _ in range(count))


def tar_bytes(files, extras=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files:
            item = tarfile.TarInfo(name)
            item.size = len(data)
            archive.addfile(item, io.BytesIO(data))
        for item in extras:
            archive.addfile(item)
    return packed.getvalue()


def write(path, data):
    """Write the bytes, compressed as the suffix says."""
    compress = COMPRESS.get(path.suffix.replace(".tgz", ".gz"), bytes)
    path.write_bytes(compress(data))
    return path


def pack(path, files):
    """A folder, a ZIP or a tar of these files, as the suffix says."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    elif path.suffix:
        write(path, tar_bytes(files.items()))
    else:
        for name, data in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(data)
    return path


def load(path):
    return load_corpus(path, tags="source")


def transcripts_by_treebank(path):
    with treebanks(path) as found:
        return {name: [source.transcript for source in files()] for name, files in found.items()}


def ud_treebank(folder, code):
    return {
        f"{folder}/{code}-ud-train-a.conllu": tree(f"{code}a"),
        f"{folder}/{code}-ud-train.txt": b"otters swim",
        f"{folder}/{code}-ud-test.conllu": tree(code),
        f"{folder}/{code}-ud-test.txt": b"(Otters (they say) swim)",
        f"{folder}/README.md": b"# Summary",
        f"{folder}/LICENSE.txt": b"CC0",
        f"{folder}/stats.xml": b"<treebank/>",
        f"{folder}/eval.log": b"STARS = 3",
    }


@pytest.mark.parametrize("suffix", COMPRESS)
@pytest.mark.parametrize("name", ["pond.conllu{}", "pond.conllu", "pond.tgz", "pond.zip"])
def test_a_compressed_file_is_read_as_the_plain_one_whatever_its_name(tmp_path, suffix, name):
    plain = load(write(tmp_path / "pond.conllu", tree()))
    path = tmp_path / name.format(suffix)
    path.write_bytes(COMPRESS[suffix](tree()))
    assert load(path) == plain
    assert load(path).name == "pond"
    assert load_corpus([str(path)], tags="source").counts == {("NOUN", "VERB"): 1}


def test_the_inner_name_gives_the_suffix(tmp_path):
    path = write(tmp_path / "pond.mrg.gz", b"Title\n")
    with sources([path]) as (source,):
        assert source.format == "trees"


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_folder_or_archive_may_hold_compressed_files(tmp_path, container):
    files = {f"./{kind[1:]}.conllu{kind}": COMPRESS[kind](tree(kind)) for kind in COMPRESS}
    path = pack(tmp_path / f"pond{container}", {**files, "visits/plain.cha": CHAT})
    corpus = load(path)
    assert corpus.name == "pond"
    assert corpus.counts == {("NOUN", "VERB"): 3, ("v",): 1}
    assert transcripts_by_treebank(path) == {"pond": ["bz2", "gz", "visits/plain", "xz"]}
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", TARS)
def test_a_misnamed_tar_is_read_by_its_own_path(tmp_path, suffix):
    path = pack(tmp_path / f"pond{suffix}", {"a.conllu": tree()}).rename(tmp_path / "download")
    assert load(path).counts == {("NOUN", "VERB"): 1}
    with pytest.raises(InputError, match=r"only download.*its own path"):
        load(tmp_path)


@pytest.mark.parametrize("suffix", COMPRESS)
def test_every_part_of_a_joined_file_is_read_or_refused(tmp_path, suffix):
    first, second = (COMPRESS[suffix](tree(noun)) for noun in ("newts", "toads"))
    path = tmp_path / f"pond.conllu{suffix}"
    path.write_bytes(first + second)
    assert load(path).counts == {("NOUN", "VERB"): 2}
    for damaged in (second[:30] + b"????" + second[34:], b"????" + second[4:], second[:-3]):
        path.write_bytes(first + damaged)
        with pytest.raises(InputError, match="cannot be unpacked"):
            load(path)


@pytest.mark.parametrize("name", ["pond.zip", "pond.tgz"])
@pytest.mark.parametrize("text", [b"Access denied", b"<!DOCTYPE html><p>Sign in", b"PK\3\4 cut"])
def test_a_failed_download_is_refused(tmp_path, name, text):
    (tmp_path / name).write_bytes(text)
    with pytest.raises(InputError, match=f"{name}: .*download"):
        load(tmp_path / name)


def test_a_damaged_member_of_a_zip_is_refused(tmp_path):
    path = pack(tmp_path / "pond.zip", {"a.conllu": varied_trees(50)})
    whole = path.read_bytes()
    path.write_bytes(whole[:999] + b"????" + whole[1003:])
    with pytest.raises(InputError, match=r"pond\.zip/a\.conllu: cannot be unpacked"):
        load(path)


@pytest.mark.parametrize("suffix", [*COMPRESS, ".tgz", ".tar.xz", ".tar.bz2"])
@pytest.mark.parametrize("damage", ["halved", "last bytes lost", "overwritten"])
def test_a_damaged_file_is_named_even_in_a_folder(tmp_path, suffix, damage):
    write(tmp_path / "sound.conllu", tree())
    path = tmp_path / f"pond{suffix}"
    data = varied_trees(50)
    write(path, data if suffix in COMPRESS else tar_bytes([("a.conllu", data)]))
    whole = path.read_bytes()
    damaged = {
        "halved": whole[: len(whole) // 2],
        "last bytes lost": whole[:-3],
        "overwritten": whole[:999] + b"????" + whole[1003:],
    }
    path.write_bytes(damaged[damage])
    for given in (path, tmp_path):
        with pytest.raises(InputError, match=rf"pond{suffix}: cannot be unpacked"):
            load(given)


def test_a_plain_tar_that_ends_early_or_has_a_bad_header_is_refused(tmp_path):
    whole = tar_bytes([("a.conllu", tree()), ("b.conllu", tree("newts"))])
    second = 2 * tarfile.BLOCKSIZE
    bad_header = whole[:second] + b"?" + whole[second + 1 :]
    for damaged in (whole[:600], whole[:second], whole[: second + 100], bad_header):
        with pytest.raises(InputError, match=r"pond\.tar: cannot be unpacked"):
            load(write(tmp_path / "pond.tar", damaged))


def test_a_tars_links_and_devices_are_named_and_its_updates_replace(tmp_path):
    outside = write(tmp_path / "outside.conllu", tree("newts"))
    extras = []
    for name, kind in dict(c=tarfile.SYMTYPE, d=tarfile.LNKTYPE, e=tarfile.CHRTYPE).items():
        item = tarfile.TarInfo(f"{name}.conllu")
        item.type = kind
        item.linkname = str(outside)
        extras.append(item)
    data = tar_bytes([("a.conllu", tree() * 5), ("a.conllu", tree())], extras)
    with pytest.warns(InputWarning, match="passed over c.conllu, d.conllu, e.conllu;"):
        assert load(write(tmp_path / "pond.tgz", data)).counts == {("NOUN", "VERB"): 1}


def test_an_archive_in_an_archive_is_named_and_not_read(tmp_path):
    inner = {"in.tgz": gzip.compress(tar_bytes([("b.conllu", tree("newts"))]))}
    with pytest.warns(InputWarning, match=r"passed over in\.tgz"):
        assert load(pack(tmp_path / "a.zip", {"a.conllu": tree(), **inner})).tokens == 1
    with pytest.raises(InputError, match=r"only in\.tgz"):
        load(pack(tmp_path / "b.zip", inner))


def test_suffixes_tell_apart_transcripts_of_one_name(tmp_path):
    for name in ("pond.conllu", "pond.conllu.gz", "lake.conllu"):
        write(tmp_path / name, tree(name))
    (names,) = transcripts_by_treebank(tmp_path).values()
    assert names == ["lake", "pond.conllu", "pond.conllu.gz"]


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_release_of_ud_is_read_by_treebank_with_no_warning(tmp_path, container):
    files = {**ud_treebank("v2/UD_Pond", "po"), **ud_treebank("v2/UD_Lake", "la")}
    path = pack(tmp_path / f"ud{container}", {**files, "treebanks.csv": b"a,b", "README": b"Hi"})
    assert transcripts_by_treebank(path) == {
        "UD_Lake": ["la-ud-test", "la-ud-train-a"],
        "UD_Pond": ["po-ud-test", "po-ud-train-a"],
    }
    assert load(path).counts == {("NOUN", "VERB"): 4}


@pytest.mark.parametrize("container", ["", ".zip", ".tgz"])
def test_a_clone_is_counted_once(tmp_path, container):
    files = {"not-to-release/a.conllu": tree(), ".git/HEAD": b"main", ".gitignore": b"x"}
    path = pack(tmp_path / f"UD_Pond{container}", {**files, "a.conllu": tree()})
    assert transcripts_by_treebank(path) == {"UD_Pond": ["a"]}


def test_anything_but_the_usual_paperwork_is_named(tmp_path):
    strays = {"UD_Pond/field-notes.txt": b"n v", "UD_Pond/dev.txt": b"n v", "tags.txt": b"n"}
    path = pack(tmp_path / "ud", {**ud_treebank("UD_Pond", "po"), **strays})
    with pytest.warns(InputWarning) as caught:
        assert list(transcripts_by_treebank(path)) == ["UD_Pond"]
    assert [str(warning.message).split(";")[0] for warning in caught] == [
        f"{path}: passed over tags.txt",
        f"{path / 'UD_Pond'}: passed over dev.txt, field-notes.txt",
    ]


def test_other_files_are_one_treebank_and_namesakes_stay_apart(tmp_path):
    names = ["a", "more/b", "v1/UD_Pond/c", "v2/UD_Pond/d", "UD_all/UD_Lake/parts/e"]
    path = pack(tmp_path / "mine", {f"{name}.conllu": tree(name) for name in names})
    assert transcripts_by_treebank(path) == {
        "mine": ["a", "more/b"],
        "mine/v1/UD_Pond": ["c"],
        "mine/v2/UD_Pond": ["d"],
        "UD_Lake": ["e"],
    }
    assert transcripts_by_treebank(path / "UD_all") == {"UD_all": ["e"]}
    assert transcripts_by_treebank(path / "a.conllu") == {"a": ["a"]}


def test_an_unreadable_treebank_costs_no_other(tmp_path):
    files = {
        "UD_Cut/a.conllu.gz": gzip.compress(tree())[:-9],
        "UD_Empty/README.md": b"To come",
        "UD_Pond/a.conllu": tree(),
    }
    errors = {"UD_Cut": "a.conllu.gz: cannot be", "UD_Empty": "no corpus"}
    with treebanks(pack(tmp_path / "ud", files)) as found:
        for name, message in errors.items():
            with pytest.raises(InputError, match=message):
                found[name]()
        assert len(found["UD_Pond"]()) == 1


@pytest.mark.parametrize("container", [".zip", *TARS])
def test_a_shuffled_archive_is_read_whole_and_leaves_no_file(tmp_path, container, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(scratch)
    files = [(f"UD_{n % 7}/{n}.conllu", varied_trees(20, seed=n)) for n in range(30)]
    random.Random(0).shuffle(files)
    path = pack(tmp_path / f"ud{container}", dict(files))
    with treebanks(path) as found:
        texts = {
            f"{name}/{source.transcript}.conllu": "\n".join([*source.stream(), ""]).encode()
            for name, treebank in found.items()
            for source in treebank()
        }
        assert set(tmp_path.rglob("*")) == {scratch, path}  # so even a killed run leaves none
    assert texts == dict(files)


@pytest.mark.parametrize("container", [".zip", ".tgz"])
@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("limit", ["MOST_IN_FILE", "MOST_IN_ARCHIVE"])
def test_members_count_as_they_unpack(tmp_path, monkeypatch, container, compress, limit):
    files = {f"{noun}.conllu": tree(noun) * 1000 for noun in ("newts", "toads")}
    path = pack(tmp_path / f"a{container}", {name: compress(files[name]) for name in files})
    one_file = len(files["newts.conllu"])
    needed = {"MOST_IN_FILE": one_file, "MOST_IN_ARCHIVE": 2 * one_file}[limit]
    monkeypatch.setattr(archives, limit, needed + 20_000)  # a tar has headers and padding
    assert load(path).counts == {("NOUN", "VERB"): 2000}
    monkeypatch.setattr(archives, limit, needed - 1)
    with pytest.raises(LimitError, match="unpack it yourself"):
        load(path)


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_an_undeclared_size_is_refused_without_taking_that_much_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MOST_IN_FILE", 50 * 10**6)
    path = tmp_path / "pond.txt.gz"
    path.write_bytes(gzip.compress((b"n " * 499 + b"v\n") * 2000) * 30)

    def refuse():
        with pytest.raises(LimitError, match=r"pond\.txt\.gz: .* more than 0.05 GB"):
            load(path)

    assert peak_memory(refuse) < 10 * 10**6


@pytest.mark.parametrize("name", ["pond.conllu", "pond.conllu.gz", "pond.zip", "pond.tgz"])
def test_a_stream_holds_no_whole_file(tmp_path, name):
    data = tree("é" * 200) * 8000
    path = tmp_path / name
    if "conllu" in name:
        write(path, data)
    else:
        pack(path, {"a.conllu": data})

    def count_lines():
        with sources([path]) as (source,):
            assert sum(1 for _ in source.stream()) == 4 * 8000

    assert peak_memory(count_lines) < len(data) / 4


def test_a_null_in_a_treebank_is_named_by_its_line(tmp_path):
    with pytest.raises(InputError, match=r"pond\.conllu, line 5: .*not a text file"):
        load(write(tmp_path / "pond.conllu", tree() + b"\0\n"))


def test_a_late_stray_byte_is_named_by_its_line(tmp_path):
    with pytest.raises(InputError, match=r"pond\.conllu, line 20001: .*not UTF-8"):
        load(write(tmp_path / "pond.conllu", varied_trees(4999) + tree("é") + b"\xe9\n"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("data", [tree("têtards"), CHAT.replace(b"swim", "nagé".encode())])
def test_a_transcript_that_windows_saved_reads_the_same(tmp_path, data, encoding):
    saved = data.decode().replace("\n", "\r\n").encode(encoding)
    clean = load(pack(tmp_path / "clean", {"a.txt": data}))
    with pytest.warns(InputWarning, match="1252") if encoding == "cp1252" else nullcontext():
        found = load(pack(tmp_path / "saved", {"a.txt": saved}))
    assert (found.occurrences, found.examples) == (clean.occurrences, clean.examples)


@pytest.mark.parametrize(
    "name", ["README", "00readme.txt", "LICENCE.txt", "License_CC.txt", "LIESMICH.txt", "a.md"]
)
def test_paperwork_is_no_sentence_whatever_it_holds(tmp_path, name):
    path = pack(tmp_path / "pond", {name: b"CC BY\n", "licensing.txt": b"det n\n"})
    with pytest.warns(InputWarning, match=f"passed over {name};"):
        assert load(path).counts == {("det", "n"): 1}


@pytest.mark.parametrize("data", ["dét n\n".encode() + b"d\xe9t n\n", b'[{"tags": "n"}]', b"n\0"])
def test_a_faulty_table_does_not_drop_out_of_its_folder(tmp_path, data):
    path = pack(tmp_path / "pond", {"a.txt": b"det n\n", "b.txt": data})
    with pytest.raises(InputError, match=r"b\.txt"):
        load(path)
    write(path / "c.conllu", tree())
    with pytest.warns(InputWarning, match=r"passed over a\.txt, b\.txt"):
        assert transcripts_by_treebank(path) == {"pond": ["c"]}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.conll", "1\tlid\tlid\tNN\t_\t_\t0\troot\t_\t_", formats.CONLLU),
        ("a.txt", "Title\n(S (NP (N mole)) (V digs))", formats.TREES),
        ("a.txt", "(S (NP mole/NN) (VP digs/VBZ))", formats.TREES),
        ("a.txt", "(/-LRB- moles/NNS dig/VBP )/-RRB- ./.", formats.TAGGED),
        ("a.txt", "(0 )0\n(1 (0 )0 )1", formats.PLAIN),
        ("a.txt", "( ( ) )\n( )", formats.PLAIN),
        ("a.txt", "sentence\n(S (N a))", formats.PLAIN),
        ("a.txt", "[S [NP [N mole]] [V digs]]", formats.PLAIN),
        ("a.txt", "\\_sh v3.0 400 Text\n\\ref t.1\n\\tx wana tiku\n\\ps n v", formats.PLAIN),
        ("a.txt", CONLL_2009, formats.PLAIN),
        ("a.tsv", "id\ta\tb\tc\td\te\tcount\ttags\tf\tg\n1\t\t\t\t\t\t2\tn v\tx\ty", formats.PLAIN),
    ],
)
def test_the_format_of_a_file(name, text, expected):
    assert formats.detect(text.split("\n"), name) == expected


def test_conll_of_another_year_is_refused_even_beside_conllu(tmp_path):
    path = pack(tmp_path / "pond", {"a.conllu": tree(), "b.conll": CONLL_2009.encode()})
    for given in (path, path / "b.conll"):
        with pytest.raises(InputError, match=r"b\.conll: .*ten columns"):
            load(given)


def test_a_mistyped_path_is_offered_its_neighbour_and_no_bundled_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write(tmp_path / "pond.conllu", tree())
    assert existing_path(str(path)) == path
    with pytest.raises(InputError, match=r"you mean pond\.conllu\?"):
        existing_path("pnod.conllu")
    for name in ("adam", "nowhere/pond.conllu", "x" * 5000):
        with pytest.raises(InputError, match=r"no such file or folder\.$"):
            existing_path(name)
