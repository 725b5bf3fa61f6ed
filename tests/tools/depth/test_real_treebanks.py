"""Treebanks as people really have them. Each file in faults/ is invented, after a real one."""

import shutil
import tarfile
import warnings
from pathlib import Path

import pytest
from invented import CHAIN, chat, conllu

import recursionlib as rl

FAULTS = Path(__file__).parent / "faults"
pytestmark = pytest.mark.filterwarnings("error::recursionlib.InputWarning")


def quietly(*arguments, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rl.InputWarning)
        return rl.depth(*arguments, **options)


@pytest.mark.parametrize(
    ("name", "site", "sentences"),
    [
        ("UD_Toy-Pond", "noun", [1, 1]),
        ("pond.conllu.gz", "noun", [1, 1]),
        ("genitive.conllu", "possessor,nmod[Case=Gen]", [0, 1, 0, 1]),
        ("genitive.conllu", "possessor", [0, 1, 0, 1]),
        ("nmod-adverb.conllu", "noun", [0, 1]),
        ("whnp.mrg", "noun", [0, 0, 1]),
        ("sud.conllu", "mod", [0, 0, 1]),
        ("sud.conllu", "mod@relcl", [0, 1]),
        ("punct-head.conllu", "noun", [0, 0, 1]),
        ("ctb.mrg", "NP>DNP,NP>PP", [0, 1, 1]),
        ("spacy.conllu", "prep,relcl,acl", [0, 1, 0, 1]),
    ],
)
def test_what_is_counted_without_a_warning(name, site, sentences):
    assert rl.depth(FAULTS / name, site).sentences == sentences


def test_classic_adjuncts_count_with_one_warning():
    with pytest.warns(rl.InputWarning, match="mostly automatic") as caught:
        assert rl.depth(FAULTS / "xjct.cha", "clause").sentences == [0, 0, 1]
    assert len(caught) == 1


@pytest.mark.parametrize("noun", ["NP", "WHNP", "NX", "NML"])
@pytest.mark.parametrize("modifier", ["PP", "RRC", "SBAR", "WHPP"])
def test_every_penn_nominal_takes_modifiers(noun, modifier):
    tree = f"({noun} (NN hat) ({modifier} (IN on) (NP (NN it))))"
    assert rl.depth([tree], "noun").links == [1]


def test_features_are_read_as_ud_defines_them():
    assert rl.depth(FAULTS / "int-rel.conllu", "clause").centre_examples.empty
    assert list(rl.depth(FAULTS / "case-rel.conllu", "clause").centre_examples.degree) == [2]


def test_a_cycle_through_punctuation_is_bad_heads(tmp_path):
    file = conllu(tmp_path / "a.conllu", "hat/0/root (/3/punct )/2/punct king/2/nmod")
    with pytest.raises(rl.InputError, match="form a cycle"):
        rl.depth(file, "noun")


def test_a_treebank_that_cannot_mark_the_site_is_named_and_left_out():
    paths = [FAULTS / "clauses.mrg", FAULTS / "int-rel.conllu"]
    with pytest.warns(rl.InputWarning, match="^clauses: .* clause is not defined"):
        found = rl.depth(paths, "clause", by="treebank")
    assert found.sentences == [0, 0, 1]
    assert list(found.groups.group) == ["int-rel"]
    assert found.parts[0].sentences == []
    assert "not defined" in found.parts[0].verdict
    assert sum(found.ledger.values()) == 1


def test_such_trees_are_left_out_of_a_mixed_folder_too(tmp_path):
    shutil.copy(FAULTS / "clauses.mrg", tmp_path)
    shutil.copy(FAULTS / "int-rel.conllu", tmp_path)
    with pytest.warns(rl.InputWarning, match="not defined"):
        found = rl.depth(tmp_path, "clause")
    assert found.sentences == [0, 0, 1]
    assert list(found.link_table.sentence) == [0, 0]


def test_a_subtype_that_a_treebank_lacks_is_missing_but_a_universal_relation_is_zero(tmp_path):
    plain = conllu(tmp_path / "plain.conllu", "hat/0/root")
    marked = conllu(tmp_path / "marked.conllu", "my/2/nmod:poss hat/0/root")
    assert rl.depth([plain, marked], "noun").parts[0].sentences == [1]
    assert quietly([plain, marked], "possessor").parts[0].sentences == []


@pytest.mark.parametrize("site", ["clause", "possessor", "acl:relcl", "advcl[left]"])
def test_a_child_who_never_uses_a_site_has_depth_0(tmp_path, site):
    file = chat(tmp_path / "a.cha", ("CHI", "noun|hat", "1|0|ROOT 2|1|PUNCT"))
    assert quietly(file, site, speakers="child").sentences == [1]


def test_so_has_a_speaker_in_conllu_if_another_shows_that_the_site_is_marked(tmp_path):
    file = tmp_path / "a.conllu"
    ann = conllu(file, "my/2/nmod:poss hat/0/root", comments="# speaker = Ann\n").read_text()
    bo = conllu(file, "hat/0/root", comments="# speaker = Bo\n").read_text()
    file.write_text(ann + bo)
    assert rl.depth(file, "possessor", speakers="Bo").sentences == [1]


def test_a_speaker_with_no_role_is_no_adult_where_a_later_one_has_a_role(tmp_path):
    file = tmp_path / "a.conllu"
    nobody = conllu(file, CHAIN).read_text()
    mother = conllu(file, "a/0/root b/1/nmod", comments="# speaker_role = Mother\n").read_text()
    file.write_text(nobody + mother)
    found = rl.depth(file, "noun")
    assert found.sentences == [0, 1]
    assert found.ledger == {"speaker not known to be an adult": 1}
    assert list(found.link_table.text) == ["a [b]"]


@pytest.fixture
def release(tmp_path):
    """A folder like a release of Universal Dependencies."""
    folder = tmp_path / "ud-treebanks"
    for name, sentences in [("UD_B", [CHAIN, CHAIN]), ("UD_A", ["a/0/root b/1/nmod"])]:
        (folder / name).mkdir(parents=True)
        conllu(folder / name / "xx-ud-test.conllu", *sentences)
        (folder / name / "README.md").write_text("An invented treebank.")
    return folder


def test_each_ud_folder_is_a_treebank_in_an_archive_too(release, tmp_path):
    with tarfile.open(tmp_path / "ud.tgz", "w:gz") as archive:
        archive.add(release, release.name)
    for path in release, tmp_path / "ud.tgz":
        found = rl.depth(path, "noun")
        parts = [(part.name, part.sentences) for part in found.parts]
        assert parts == [("UD_A", [0, 1]), ("UD_B", [0, 0, 2])]
        assert found.sentences == [0, 1, 2]


def test_one_unreadable_treebank_is_named_and_need_not_cost_the_others(release):
    (release / "UD_A" / "xx-ud-dev.conllu.gz").write_bytes(b"\x1f\x8b\x08 cut short")
    with pytest.raises(rl.InputError, match="UD_A"):
        rl.depth(release, "noun")
    with pytest.warns(rl.InputWarning, match="UD_A could not be read"):
        found = rl.depth(release, "noun", on_error="ledger")
    assert [part.name for part in found.parts] == ["UD_B"]


def test_a_folder_of_archives_named_like_their_treebanks(release, tmp_path):
    (tmp_path / "archives").mkdir()
    for name in "UD_A", "UD_B":
        with tarfile.open(tmp_path / "archives" / f"{name}.tgz", "w:gz") as archive:
            archive.add(release / name, name)
    assert [part.name for part in rl.depth(tmp_path / "archives", "noun").parts] == ["UD_A", "UD_B"]


def test_an_archive_beside_its_unpacked_copy_is_an_error(release):
    with tarfile.open(release / "copy.tgz", "w:gz") as archive:
        archive.add(release / "UD_A", "UD_A")
    with pytest.raises(rl.InputError, match=r"UD_A.*UD_A.*twice"):
        rl.depth(release, "noun")


def two_files(folder, marked, plain, comments=""):
    """A folder in which only the first file has a possessor."""
    for name, sentence in [(marked, "king/2/nmod:poss hat/0/root"), (plain, "hat/0/root")]:
        file = folder / f"{name}.conllu"
        file.parent.mkdir(parents=True, exist_ok=True)
        conllu(file, sentence, comments=comments)
    return folder


@pytest.mark.parametrize(
    ("marked", "plain", "named"),
    [
        ("Marked/a", "Plain/a", "Plain"),
        ("a", "Plain/a", "Plain"),
        ("Marked/a", "a", "the files at its top"),
        ("Marked/train/a", "Plain/train/a", "Plain"),
        ("en_toy-ud-test", "zh_toy-ud-test", "zh_toy"),
    ],
)
@pytest.mark.parametrize("site", ["possessor", "nmod:poss"])
def test_a_part_that_may_not_mark_the_site_is_never_depth_0(tmp_path, marked, plain, named, site):
    two_files(tmp_path, marked, plain)
    with pytest.raises(rl.InputError, match=f"never occurs in {named},.*as a path"):
        rl.depth(tmp_path, site)
    assert rl.depth(tmp_path, "noun").sentences == [1, 1]  # which every treebank marks


def test_given_as_a_path_such_a_part_goes_on_the_ledger(tmp_path):
    found = quietly(sorted(two_files(tmp_path, "Marked/a", "Plain/a").iterdir()), "possessor")
    assert (found.sentences, sum(found.ledger.values())) == ([0, 1], 1)


@pytest.mark.parametrize(
    ("marked", "plain", "comments"),
    [
        ("a", "b", ""),
        ("en_toy-ud-train", "en_toy-ud-dev", ""),
        ("train/a", "dev/a", ""),
        ("00/a", "01/a", ""),
        ("late/a", "early/a", "# child_name = Ann\n"),
        ("late/a", "early/a", "# speaker_role = Mother\n"),
    ],
)
def test_a_split_or_a_transcript_without_the_site_is_depth_0(tmp_path, marked, plain, comments):
    assert rl.depth(two_files(tmp_path, marked, plain, comments), "possessor").sentences == [1, 1]


def test_chat_without_the_site_is_depth_0_but_does_not_vouch_for_a_treebank(tmp_path):
    chat(tmp_path / "early/a.cha", ("MOT", "noun|hat", "1|0|ROOT 2|1|PUNCT"))
    chat(tmp_path / "late/a.cha", ("MOT", "noun|a noun|b", "1|2|NMOD-POSS 2|0|ROOT 3|2|PUNCT"))
    assert quietly(tmp_path, "possessor").sentences == [1, 1]
    (tmp_path / "Plain").mkdir()
    conllu(tmp_path / "Plain/a.conllu", "hat/0/root")
    with pytest.raises(rl.InputError, match="never occurs in Plain,"):
        rl.depth(tmp_path, "possessor", speakers="all")


def test_possessors_with_no_case_get_a_warning(tmp_path):
    file = conllu(tmp_path / "a.conllu", "my/2/nmod:poss hat/0/root", "hat/0/root king/1/nmod")
    file.write_text(file.read_text().replace("my\t_\tNOUN", "my\t_\tPRON"))
    with pytest.warns(rl.InputWarning, match="Nearly all these possessors are pronouns"):
        rl.depth(file, "possessor")


def test_a_treebank_that_marks_only_part_of_the_site_is_named(tmp_path):
    caseless = conllu(tmp_path / "caseless.conllu", "my/2/nmod:poss hat/0/root")
    with pytest.warns(rl.InputWarning, match=r"^caseless: .* does not mark nmod\[Case=Gen\]"):
        rl.depth([FAULTS / "genitive.conllu", caseless], "possessor,nmod[Case=Gen]")


def test_a_transcript_outside_the_ages_costs_no_others(tmp_path):
    turn = ("CHI", "noun|hat", "1|0|ROOT 2|1|PUNCT")
    files = [chat(tmp_path / f"{years}.cha", turn, age=f"{years};00.00") for years in (2, 4)]
    found = quietly(files, "clause", speakers="child", ages=(20, 30))
    assert (found.sentences, found.ledger) == ([1], {"outside the age range": 1})
    assert found.parts[1].verdict.startswith("No tree is left")
    with pytest.raises(rl.InputError, match=r"no tree is left .outside the age range: 2.*the ages"):
        rl.depth(files, "clause", speakers="child", ages=(60, 70))


def test_a_mistyped_path_is_offered_no_bundled_corpus(release):
    with pytest.raises(rl.InputError, match="no such file") as caught:
        rl.depth(release / "adan", "noun")
    assert "bundled" not in str(caught.value)
