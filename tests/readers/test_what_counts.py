"""Who is an adult, which child it is, and whether a file came twice. All the speech is invented."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import recursionlib as rl
from recursionlib.tools.command import main

pytestmark = pytest.mark.filterwarnings("ignore:.*%gra tiers are mostly automatic")

DIG = "moles dig .\n%mor:\tnoun|mole-Plur verb|dig-Fin .\n%gra:\t1|2|NSUBJ 2|0|ROOT 3|2|PUNCT\n"
ANY = rl.Grammar.from_text("S -> n v | det n v")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def chat(*said, age="2;00.00", language="eng", **speakers):
    """Each speaker is given as CODE=(role, age)."""
    text = "@UTF8\n@Begin\n"
    speakers |= {"CHI": ("Target_Child", age), "MOT": ("Mother", "")}
    for code, (role, own_age) in speakers.items():
        text += f"@ID:\t{language}|toy|{code}|{own_age}||||{role}|||\n"
    return text + "".join(f"*{code}:\t{DIG}" for code in said) + "@End\n"


def conllu(words="moles/NOUN dig/VERB", **comments):
    text = "".join(f"# {key} = {value}\n" for key, value in comments.items())
    for number, word in enumerate(words.split(), 1):
        form, tag = word.split("/")
        relation = "0\troot" if number == 1 else "1\tdep"
        text += f"{number}\t{form}\t{form}\t{tag}\t_\t_\t{relation}\t_\t_\n"
    return text + "\n"


def tokens(path, **options):
    """The sentences that count, on which a corpus and depth must agree."""
    counted = rl.load_corpus(path, **options).tokens
    assert sum(rl.depth(path, "clause", **options).sentences) == counted
    return counted


@pytest.mark.parametrize(
    ("role", "age", "adults"),
    [
        ("Participant", "67;", 3),
        ("Participant", "18", 3),
        ("Participant", "17;11.", 1),
        ("Student", "21;03.", 3),
        ("Sister", "24;", 3),
        ("Sister", "", 1),
        ("Teacher", "", 3),
    ],
)
def test_an_age_settles_what_a_role_does_not(role, age, adults):
    assert tokens(write("a.cha", chat("MOT", "PAR", "PAR", PAR=(role, age)))) == adults


@pytest.mark.parametrize("adults", [1, 5])
def test_a_corpus_is_not_reduced_to_its_investigator(adults):
    write("a.cha", chat(*["MOT"] * adults, "PAR", "PAR", PAR=("Participant", "")))
    with pytest.raises(rl.InputError, match=r"unknown age.*PAR \(Participant\)"):
        rl.load_corpus("a.cha")
    found = [tokens("a.cha", speakers=who) for who in ("all", "PAR", "adults")]
    assert found == [adults + 2, 2, adults]


@pytest.mark.parametrize(
    "child",
    [{"speaker": "CHI"}, {"speaker_id": "chi2"}, {"speaker": "Child"}, {"speaker_role": "child"}],
)
def test_a_child_is_known_by_its_code(child):
    write("a.conllu", conllu(**child) + conllu(speaker="MOT") + conllu(speaker="Ann"))
    assert tokens("a.conllu") == 2
    assert rl.load_corpus("a.conllu").ledger == {"spoken by a child": 1}
    assert tokens("a.conllu", speakers="child") == 1


def test_speakers_apply_to_a_table_and_a_dataframe():
    frame = pd.DataFrame({"speaker": ["CHI", "MOT"], "sentence": ["n", "det n v"]})
    frame.to_csv("a.csv", index=False)
    for source in (frame, "a.csv"):
        assert rl.load_corpus(source).sentences == (("det", "n", "v"),)
        assert rl.load_corpus(source, speakers="child").sentences == (("n",),)
        assert rl.load_corpus(source, speakers="all").tokens == 2


def test_a_role_that_comes_late_in_a_file_does_not_let_the_unknown_in():
    write("a.conllu", conllu() * 1000 + conllu(speaker_role="Mother"))
    with pytest.raises(rl.InputError, match="who is an adult is not known"):
        rl.load_corpus("a.conllu")
    assert tokens("a.conllu", speakers="all") == 1001


@pytest.mark.parametrize(
    ("files", "children"),
    [
        (["Ash/020000", "Ash/030000", "Birch/020100"], ["Ash", "Birch"]),
        (["Ash/ash01", "Birch/birch01"], ["Ash", "Birch"]),
        (["Mother/ash", "Mother/birch", "Father/ash"], None),
        (["14/01", "14/02", "20/01"], None),
    ],
)
def test_a_folder_is_a_child_only_if_its_files_say_so(files, children):
    for months, file in enumerate(files):
        write(f"toy/{file}.cha", chat("CHI", age=f"2;{months:02}."))
    if children:
        found = rl.depth("toy", "clause", by="child", speakers="child")
        assert list(found.groups.group) == children
    else:
        with pytest.raises(rl.InputError, match="@Participants"):
            rl.depth("toy", "clause", by="child", speakers="child")
    assert len(rl.depth("toy", "clause", by="file", speakers="child").groups) == len(files)


def test_transcripts_that_were_joined_keep_their_own_ages_and_roles():
    first = chat("MOT", "DIA", DIA=("Playmate", ""))
    write("a.cha", first + chat("DIA", age="4;00.00", DIA=("Adult", "")))
    assert sorted(row.age for row in rl.load_corpus("a.cha").occurrences) == [24, 48]
    assert list(rl.depth("a.cha", "clause").sentence_table.age) == [24, 48]


def test_what_the_transcriber_excluded_is_on_the_ledger():
    write("a.cha", chat("MOT", "MOT").replace("dig .\n%mor", "dig . [+ exc]\n%mor", 1))
    assert tokens("a.cha") == 1
    assert rl.load_corpus("a.cha").ledger == {"excluded by the transcriber": 1}


FORMS = {
    "conllu": [
        conllu("they/PRON dig/VERB", sent_id="s1"),
        conllu("we/PRON ran/VERB", sent_id="s2"),
    ],
    "conll": [conllu("they/PRON dig/VERB"), conllu("we/PRON ran/VERB")],
    "cha": [chat("MOT"), chat("MOT", age="3;")],
    "mrg": ["(S (NP (NN mole)) (VP (VBZ digs)))\n", "(S (NP (PRP we)) (VP (VBD ran)))\n"],
    "txt": ["det n v\n", "pro v\n"],
}


@pytest.mark.parametrize("suffix", FORMS)
@pytest.mark.parametrize("extra", ["copy", "merged"])
def test_a_file_that_came_twice_is_refused(suffix, extra):
    first, second = FORMS[suffix]
    write(f"toy/train.{suffix}", first)
    write(f"toy/test.{suffix}", second)
    assert rl.load_corpus("toy").tokens == 2
    write(f"toy/all.{suffix}", first if extra == "copy" else first + second)
    readers = [rl.load_corpus, lambda path: rl.checks.brackets(ANY, path)]
    if suffix != "txt":
        readers.append(lambda path: rl.depth(path, "noun"))
    for read in readers:
        with pytest.raises(rl.InputError, match=r"toy/.* is in toy/.* counted twice"):
            read("toy")


def test_a_treebank_beside_its_copy_is_refused():
    write("UD_Toy/a.conllu", "".join(FORMS["conllu"]))
    shutil.make_archive("copy", "gztar", base_dir="UD_Toy")
    with pytest.raises(rl.InputError, match="counted twice"):
        rl.depth(["UD_Toy", "copy.tar.gz"], "noun")


def test_speech_that_really_repeats_still_counts():
    write("ids/a.conllu", conllu(sent_id="a1") + conllu(sent_id="a2"))
    write("ids/b.conllu", conllu(sent_id="b1"))
    write("days/a.cha", chat("MOT", "MOT"))
    write("days/b.cha", chat("MOT", age="2;01."))
    write("short/a.mrg", FORMS["mrg"][0])
    write("short/b.mrg", "".join(FORMS["mrg"]))
    assert [rl.load_corpus(folder).tokens for folder in ("ids", "days", "short")] == [3, 3, 3]


def test_only_english_gets_the_papers_categories_by_default():
    write("toy/de.conllu", conllu("der/DET Hund/NOUN bellt/VERB nicht/PART"))
    assert rl.load_corpus("toy").sentences == (("DET", "NOUN", "VERB", "PART"),)
    write("toy/en.conllu", conllu("the/DET dog/NOUN"))
    with pytest.raises(rl.InputError, match=r'en\.conllu: .*de\.conllu.*tags="source"'):
        rl.load_corpus("toy")
    assert rl.load_corpus("toy", tags="source").tokens == 2


def test_the_marks_of_speech_mean_nothing_in_writing():
    sentences = ["the/DET www/NOUN", "the/DET mole/NOUN dug/VERB .../PUNCT", "we/PRON ran/VERB"]
    assert rl.load_corpus(write("a.conllu", "".join(map(conllu, sentences)))).tokens == 3
    spoken = [conllu(words, speaker="Ann") for words in sentences]
    ledger = rl.load_corpus(write("a.conllu", "".join(spoken))).ledger
    assert ledger == {"broken off": 1, "unintelligible": 1}


def test_long_sentences_go_on_the_ledger(capsys):
    write("a.csv", "Bird,Song\nB0,a b\nB1,a b c\nB2,a b c\n")
    corpus = rl.load_corpus("a.csv", column="Song", max_length=2)
    assert (corpus.sentences, corpus.ledger) == ((("a", "b"),), {"longer than 2 tags": 2})
    assert main(["corpus", "a.csv", "--column", "Song", "--max-length", "2"]) == 0
    assert "longer than 2 tags" in capsys.readouterr().out
    write("a.mrg", "(S (A a) (B b))\n(S (A a) (B b) (C c))")
    assert rl.load_corpus("a.mrg", max_length=2).counts == {("A", "B"): 1}
    with pytest.raises(rl.InputError, match="max_length must be a whole number"):
        rl.load_corpus("a.mrg", max_length=0)


def test_another_conll_format_is_refused_with_advice_that_is_of_use():
    write("a.conllu", "1\twe\twe\twe\tPRP\tPRP\t_\t_\t0\t0\tROOT\tROOT\t_\t_\n")
    with pytest.raises(rl.InputError, match=r"not 14.*Convert"):
        rl.load_corpus("a.conllu")


def test_a_speaker_may_follow_a_colon():
    text = conllu(speaker="CHI") + conllu(speaker="MOT")
    assert tokens(write("a.conllu", text.replace(" =", ":"))) == 1


def test_another_script_is_not_english_even_with_no_function_word():
    write("a.conllu", conllu("狗/NOUN 不/ADV 叫/VERB"))
    assert rl.load_corpus("a.conllu").sentences == (("NOUN", "ADV", "VERB"),)
