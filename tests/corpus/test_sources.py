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

import pytest

from recursionlib import load_corpus
from recursionlib.corpus.paths import existing_path
from recursionlib.corpus.readers import compression
from recursionlib.corpus.readers.sources import sources, treebanks
from recursionlib.errors import InputError, InputWarning, LimitError

pytestmark = pytest.mark.filterwarnings("error::recursionlib.errors.InputWarning")

COMPRESS = {".gz": gzip.compress, ".xz": lzma.compress, ".bz2": bz2.compress}
TARS = [".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2"]
CONTAINERS = ["", ".zip", *TARS]  # "" is a folder
CHAT = b"@UTF8\n@Begin\n@Participants:\tMOT Mother\n*MOT:\tswim .\n%mor:\tv|swim .\n@End\n"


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
def test_a_misnamed_tar_is_read_alone_and_in_a_folder(tmp_path, suffix):
    path = pack(tmp_path / f"pond{suffix}", {"a.conllu": tree()}).rename(tmp_path / "download")
    assert load(path).counts == load(tmp_path).counts == {("NOUN", "VERB"): 1}


@pytest.mark.parametrize("suffix", COMPRESS)
def test_every_part_of_a_joined_file_is_read_or_refused(tmp_path, suffix):
    part = COMPRESS[suffix](tree())
    path = tmp_path / f"pond.conllu{suffix}"
    path.write_bytes(part + part + bytes(20_000) + part + bytes(4))
    assert load(path).counts == {("NOUN", "VERB"): 3}
    path.write_bytes(part + part[:30] + b"????" + part[34:])
    with pytest.raises(InputError, match="cannot be unpacked"):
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


def test_links_devices_and_replaced_files_in_a_tar_are_named_and_not_read(tmp_path):
    outside = write(tmp_path / "outside.conllu", tree("newts"))
    extras = []
    for name, kind in dict(c=tarfile.SYMTYPE, d=tarfile.LNKTYPE, e=tarfile.CHRTYPE).items():
        item = tarfile.TarInfo(f"{name}.conllu")
        item.type = kind
        item.linkname = str(outside)
        extras.append(item)
    data = tar_bytes([("a.conllu", tree() * 5), ("a.conllu", tree())], extras)
    with pytest.warns(InputWarning, match="passed over a.conllu, c.conllu, d.conllu, e.conllu;"):
        assert load(write(tmp_path / "pond.tgz", data)).counts == {("NOUN", "VERB"): 1}


def test_a_file_beside_its_compressed_copy_gets_a_warning(tmp_path):
    common = varied_trees(400)
    write(tmp_path / "pond.conllu", common)
    write(tmp_path / "pond.conllu.gz", common)
    write(tmp_path / "longer.conllu", common + tree())
    with pytest.warns(InputWarning, match=r"counted: \S+pond.conllu = \S+pond.conllu.gz$"):
        (names,) = transcripts_by_treebank(tmp_path).values()
    assert names == ["longer", "pond.conllu", "pond.conllu.gz"]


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
    strays = {"UD_Pond/field-notes.txt": b"n v", "UD_Pond/po-ud-dev.txt": b"n v", "tags.txt": b"n"}
    path = pack(tmp_path / "ud", {**ud_treebank("UD_Pond", "po"), **strays})
    with pytest.warns(InputWarning) as caught:
        assert list(transcripts_by_treebank(path)) == ["UD_Pond"]
    assert [str(warning.message).split(";")[0] for warning in caught] == [
        f"{path}: passed over tags.txt",
        f"{path / 'UD_Pond'}: passed over field-notes.txt, po-ud-dev.txt",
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
        "cut.tgz": gzip.compress(tar_bytes([("a.conllu", tree())]))[:-9],
    }
    errors = {"UD_Cut": "a.conllu.gz: cannot be", "UD_Empty": "no .conllu", "ud": "cut.tgz: cannot"}
    with treebanks(pack(tmp_path / "ud", files)) as found:
        for name, message in errors.items():
            with pytest.raises(InputError, match=message):
                found[name]()
        assert len(found["UD_Pond"]()) == 1


@pytest.mark.parametrize("suffix", [".tgz", ".tar.bz2"])
def test_a_shuffled_tar_is_unpacked_a_few_times_at_most(tmp_path, suffix, monkeypatch):
    monkeypatch.setattr("recursionlib.corpus.readers.archives._BOOKMARK_SPACING", 10_000)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    files = [(f"UD_{n % 7}/{n}.conllu", varied_trees(50, seed=n)) for n in range(60)]
    random.Random(0).shuffle(files)
    data = tar_bytes(files)
    path = write(tmp_path / f"ud{suffix}", data)
    unpacked = []
    read = compression.Decompressed.read

    def counted_read(self, size):
        block = read(self, size)
        unpacked.append(len(block))
        return block

    monkeypatch.setattr(compression.Decompressed, "read", counted_read)
    with treebanks(path) as found:
        texts = {
            f"{name}/{source.transcript}.conllu": "\n".join(source.stream()).encode()
            for name, treebank in found.items()
            for source in treebank()
        }
    assert texts == dict(files)
    assert len(data) < sum(unpacked) < 6 * len(data)  # from the top each time, it would be 90
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("suffix", TARS)
def test_a_size_past_the_limit_is_refused_at_its_header(tmp_path, suffix):
    item = tarfile.TarInfo("pond.conllu")
    item.size = compression.MOST_IN_ARCHIVE + 1
    with pytest.raises(LimitError, match=r"more than 8 GB.*unpack it yourself"):
        load(write(tmp_path / f"pond{suffix}", item.tobuf()))


@pytest.mark.parametrize("container", [".zip", ".tgz"])
@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("limit", ["MOST_IN_FILE", "MOST_IN_ARCHIVE"])
def test_members_count_as_they_unpack(tmp_path, monkeypatch, container, compress, limit):
    files = {f"{noun}.conllu": tree(noun) * 1000 for noun in ("newts", "toads")}
    path = pack(tmp_path / f"a{container}", {name: compress(files[name]) for name in files})
    one_file = len(files["newts.conllu"])
    needed = {"MOST_IN_FILE": one_file, "MOST_IN_ARCHIVE": 2 * one_file}[limit]
    monkeypatch.setattr(compression, limit, needed + 20_000)  # a tar has headers and padding
    assert load(path).counts == {("NOUN", "VERB"): 2000}
    monkeypatch.setattr(compression, limit, needed - 1)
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
    monkeypatch.setattr(compression, "MOST_IN_FILE", 50 * 10**6)
    monkeypatch.setattr("recursionlib.corpus.readers.listing._READ_UNMEASURED", 10**6)
    path = tmp_path / "pond.txt.gz"
    path.write_bytes(gzip.compress(b"n " * 10**6) * 30)

    def refuse():
        with pytest.raises(LimitError, match=r"pond\.txt\.gz: .* more than 0.05 GB"):
            load(path)

    assert peak_memory(refuse) < 5 * 10**6


def test_streams_and_the_search_for_copies_hold_no_whole_file(tmp_path):
    data = tree("é" * 200) * 8000
    path = pack(tmp_path / "pond", {"a.conllu": data + tree(), "b.conllu": data + tree("newts")})

    def count_lines():
        with sources([path]) as found:
            assert sum(1 for _ in found[0].stream()) == 4 * 8001 + 1

    assert peak_memory(count_lines) < len(data) / 4


def test_the_head_is_read_without_the_rest(tmp_path):
    path = write(tmp_path / "pond.conllu", tree("é") * 5000 + b"\xe9\n")
    with sources([path]) as (source,):
        assert source.head()[0] == "# sent_id = é"
        with pytest.raises(InputError, match=r"pond\.conllu, line 20001: "):
            source.lines()


def test_a_mistyped_path_is_offered_its_neighbour_and_no_bundled_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write(tmp_path / "pond.conllu", tree())
    assert existing_path(str(path)) == path
    with pytest.raises(InputError, match=r"did you mean pond\.conllu\?"):
        existing_path("pnod.conllu")
    for name in ("adam", "nowhere/pond.conllu", "x" * 5000):
        with pytest.raises(InputError, match=r"no such file or folder$"):
            existing_path(name)
