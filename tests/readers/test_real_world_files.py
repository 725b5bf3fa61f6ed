"""Forms that public corpora and people's own files take. Every utterance here is invented."""

import re
from collections import Counter

import pytest

from recursionlib import InputError, load_corpus
from recursionlib.corpus import as_sentence
from recursionlib.plumbing.errors import InputWarning
from recursionlib.readers import brackets, conllu

pytestmark = pytest.mark.filterwarnings("error")
CHAT = "@Begin\n@ID:\teng|x|CHI|2;06.||||Target_Child|||\n@ID:\teng|x|MOT|||||Mother|||\n"
SWIM = "newts swim .\n%mor:\tn|newt-PL v|swim .\n%gra:\t1|2|SUBJ 2|0|ROOT 3|2|PUNCT\n"
THETA = """(ROOT (S (NP-<ANIM>-<AGENT-V1> (DT the) (NN newt)) (VP-<V1> (VBZ-<V1> swims)) (. .)))
(ROOT (S (NP (PRP it)) (VP (COP is) (NOT not) (VP (VBN fed) (NP (-NONE-A-PASS- T-1)))) (. .)))
(ROOT (S (NP (PRP it)) (VP (AUX does) (VB-<V1< nap) (NP-<INANIM>)) (. .)))
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="t.txt", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return load_corpus(tmp_path / name, **options)

    return load


def spelt(corpus):
    return {" ".join(sentence): count for sentence, count in corpus.counts.items()}


def treebank(*sentences, comments=""):
    """Words are form/UPOS, and then perhaps /head/relation."""
    text = ""
    for sentence in sentences:
        text += comments
        for n, word in enumerate(sentence.split("  "), 1):
            form, upos, head, relation = [*word.split("/"), "0", "dep"][:4]
            text += f"{n}\t{form}\t{form.lower()}\t{upos}\t_\t_\t{head}\t{relation}\t_\t_\n"
        text += "\n"
    return text


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        (THETA, {"DT NN VBZ .": 1, "PRP COP NOT VBN .": 1, "PRP AUX VB .": 1}),
        ("( (IP (N newt) (CP (WNP-1 0) (C 0) (VBD fed)) (NUM 0)) (ID POND,1))", {"N VBD NUM": 1}),
        (
            "(S (NN a) (-LRB- \\() (NN b) (-RRB- \\)))\n(S (NN a) (SYM \\))",
            {"NN -LRB- NN -RRB-": 1, "NN SYM": 1},
        ),
        ("(S (NNP Newt Pond) (VBZ dries))", {"NNP VBZ": 1}),
        ("( (S (sn (da0 El el) (nc sapo sapo)) (grup.verb (vm nada nadar))))", {"da0 nc vm": 1}),
        (CHAT + "*MOT:\tbueno , cm .\n%mor:\tco|bueno lp|cm x|bq n|cm .\n", {"co n": 1}),
        (treebank("siglo/NOUN  XX/NUM", "xx/NUM", "XXX/X  no/ADV"), {"NOUN NUM": 1, "NUM": 1}),
        (
            treebank("Newts/NOUN  _/SPACE  swim/VERB").replace("2\t_\t_", "2\t \t "),
            {"NOUN VERB": 1},
        ),
        (
            "# global.columns = ID FORM UPOS\n1\tNewts\tNOUN\n2\tswim\tVERB\n\n1\tOh\tINTJ",
            {"NOUN VERB": 1, "INTJ": 1},
        ),
        ("# global.columns = UPOS FORM\nNOUN\tNewts\nVERB\tswim\n", {"NOUN VERB": 1}),
        ("The/DT newt/NN swims/VBZ ./.\nA/DT toad/NN naps/VBZ ./.\n", {"DT NN VBZ .": 2}),
        ("The_AT0 newt_NN1 ,_PUN swims_VVZ\n", {"AT0 NN1 PUN VVZ": 1}),
        ("\tThe/at 1/2/cd newt/nn swims/vbz ./.\n", {"at cd nn vbz .": 1}),
        ("NP/N S/NP\n", {"NP/N S/NP": 1}),
        ("N_SG V_PAST\n", {"N_SG V_PAST": 1}),
        ("det_art n_PL v_PAST\n", {"det_art n_PL v_PAST": 1}),
        ("sentence\nsubj/n pred/v obj/n\n", {"subj/n pred/v obj/n": 1}),
        ("n\u00e9 v\nne\u0301 v\u200b\n", {"n\u00e9 v": 2}),
    ],
    ids=lambda value: str(value)[:24],
)
def test_the_sources_tags(load, text, counts):
    assert spelt(load(text, tags="source")) == counts


def test_the_papers_tags_for_the_childes_treebank_and_ud_version_1(load):
    assert spelt(load(THETA, tags="paper")) == {"det n v": 1, "pro aux part": 1, "pro aux inf": 1}
    assert spelt(load(treebank("And/CONJ  newts/NOUN  swim/VERB"))) == {"c n v": 1}


@pytest.mark.parametrize(
    ("label", "bare"),
    [("WHNP-1-<INANIM>", "WHNP"), ("NP-ANIM>", "NP"), ("IP-MAT=2", "IP"), ("-NONE-", "-NONE-")],
)
def test_a_phrases_bare_label(label, bare):
    assert brackets.bare_label(label, phrase=True) == bare


def test_heads_pass_over_spaces_and_spacys_root_has_none():
    text = treebank("Newts/NOUN/2/nsubj  _/SPACE/3/dep  swim/VERB/3/ROOT")
    (utterance,) = conllu.read(text.split("\n"), "t", "t")
    assert [word.head for word in utterance.words] == [1, None]


def test_each_target_child_has_its_own_age(load):
    text = (
        f"{CHAT}@ID:\teng|x|BIG|5;00.||||Target_Child|||\n*BIG:\t{SWIM}*CHI:\t{SWIM}*MOT:\t{SWIM}"
    )
    assert [(row.age, row.count) for row in load(text, speakers="all").occurrences] == [
        (30, 2),
        (60, 1),
    ]


def test_an_utterance_in_another_language_gets_no_english_categories(load):
    text = f"{CHAT}*MOT:\t[- spa] {SWIM}*MOT:\t[- eng] {SWIM}*MOT:\t{SWIM}"
    assert (load(text).tokens, load(text).ledger) == (2, {"marked as another language": 1})
    assert load(text, tags="source").tokens == 3


@pytest.mark.parametrize(
    "words",
    [
        "Sanon/VERB  että/SCONJ  sataa/VERB",
        "Molche/NOUN  schwimmen/VERB  nicht/PART",
        "Wer/PRON  schwimmt/VERB  in/ADP  Teichen/NOUN",
        "A/DET  lontra/NOUN  não/ADV  nada/VERB",
    ],
)
def test_a_treebank_that_is_not_english(load, words):
    assert load(treebank(words)) == load(treebank(words), tags="source")


def test_a_short_english_treebank_gets_no_warning(load):
    assert load(treebank("Several/DET  newts/NOUN  ca/AUX  n't/PART  swim/VERB")).tokens == 1
    assert spelt(load(treebank("We/PRON  swam/VERB"))) == {"pro v": 1}


def test_roles_that_are_not_childess(load):
    text = treebank("Newts/NOUN", comments="# speaker_role = interviewer\n# speaker_age = 40\n")
    text += treebank("They/PRON  swim/VERB", comments="# speaker_role = guest\n")
    with pytest.warns(InputWarning, match="guest, interviewer have none of CHILDES's"):
        assert [row.age for row in load(text).occurrences] == [None, None]
    assert load(text, speakers="guest").ledger == {"speaker not chosen": 1}


def test_an_export_of_childes_db(load):
    text = (
        "id,gloss,type,num_tokens,part_of_speech,target_child_age\n"
        "11,who naps,question,2,pro:int v,27.1\n"
    )
    with pytest.warns(InputWarning, match="not read: gloss, type, num_tokens"):
        assert load(text).occurrences == ((("pro:int", "v"), "", 27.1, 1),)


@pytest.mark.parametrize(
    "text",
    [
        "The\tDT\nnewt\tNN\nswims\tVBZ\n\nA\tDT\ntoad\tNN\nnaps\tVBZ\n",
        "The DT B-NP\nnewt NN I-NP\nswims VBZ B-VP\n",
        "1,the,DT\n2,newt,NN\n\n1,toads,NNS\n2,nap,VBP\n",
        "word\tpos\nThe\tDT\nnewt\tNN\n",
        "DT\nNN\nVBZ\n\nDT\nNN\n",
        "<s>\nThe\tDT\tthe\nnewt\tNN\tnewt\n</s>\n",
        '<text id="a">\n<s>\nDT\nNN\n<s>\nNN\n',
        "[ The/DT newt/NN ] swims/VBZ ./.\n",
        "======\n\n[ The/DT newt/NN ]\nswims/VBZ ./.\n",
        "[NP The/DT newt/NN] [VP swims/VBZ]\n",
        "[The/DT newt/NN] swims/VBZ\n",
        "[S [NP [Det the] [N mole]] [VP [V digs]]]\n",
        "\\ref t.001\n\\tx wana tiku\n\\ps n v\n",
    ],
)
def test_what_is_plainly_not_sentences_of_tags_is_refused(load, text):
    with pytest.raises(InputError, match="the forms that are read"):
        load(text)


@pytest.mark.parametrize(
    "text",
    [
        "DT,det # articles\nNN,n\nVBZ,v\n",
        "DT det # a, the\nNN n # newt, toad\nVBZ v # is, has\n",
        "DT,det\nNN,n\nVBZ,v\n,\n",
        "DT = det\nNN => n\nVBZ\t->\tv\n",
        "tag,category,note\nDT,det,article\nNN,n,\nVBZ,v,\n",
        "Source tag\tNew tag\tWhy\nDT\tdet\ta, the\nNN\tn\nVBZ\tv\n",
        "POS -\n, -\nDT det\nNN n\nVBZ v\n",
    ],
)
def test_mapping_files_as_people_type_them(tmp_path, text):
    (tmp_path / "map.txt").write_text(text)
    assert spelt(load_corpus(["DT NN VBZ"], tags=tmp_path / "map.txt")) == {"det n v": 1}


def test_a_doubtful_mapping_names_its_line(tmp_path):
    (tmp_path / "map.txt").write_text("NN,n\nDT,det,article\n")
    with pytest.warns(InputWarning, match="line 2: the third column"):
        assert spelt(load_corpus(["DT"], tags=tmp_path / "map.txt")) == {"det article": 1}
    (tmp_path / "map.txt").write_text("NN,n\nDT,det\nVBZ\n")
    with pytest.raises(InputError, match="line 3: a line is"):
        load_corpus(["DT"], tags=tmp_path / "map.txt")


def test_tags_that_look_alike_are_alike(tmp_path):
    assert (
        as_sentence("ne\u0301 v\u200b") == as_sentence(["ne\u0301", "\u200bv"]) == ("n\u00e9", "v")
    )
    (tmp_path / "map.txt").write_text("ne\u0301 e\u0301", encoding="utf-8")
    for tags in ({"ne\u0301": "e\u0301"}, tmp_path / "map.txt"):
        assert spelt(load_corpus(["n\u00e9"], tags=tags)) == {"\u00e9": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            treebank("They/PRON", "a/DET  b/NOUN").replace("2\tb", "3\tb"),
            "line 4: expected word 2",
        ),
        (
            treebank("They/PRON", "the/DET/2/det  newt/NOUN/3/nsubj").removesuffix("\n"),
            "line 4: .*cut short",
        ),
        ("(S (NN a))\n(S (NN b)\n", "line 2: unbalanced"),
        (f"{CHAT}*MOT:\t{SWIM}*MOT:\t{SWIM}stray\n", "line 10: a CHAT line"),
        ("count,sentence\n1,det n\nmany,v\n", "line 3: the count"),
        ("The/DT newt/NN swims/VBZ\nA/DT toad naps/VBZ\n", "line 2: 'toad' is not word/TAG"),
    ],
)
def test_a_malformed_line_names_the_remedy_and_the_remedy_works(load, text, cause):
    with pytest.raises(InputError, match=f'{cause}.*on_error="ledger"'):
        load(text)
    corpus = load(text, on_error="ledger")
    assert (corpus.tokens, corpus.utterances) == (1, 2)


def test_other_errors_name_their_remedy(load):
    for speakers in (None, "FAT"):
        with pytest.raises(InputError, match='speakers="all"'):
            load(f"{CHAT}*CHI:\t{SWIM}", speakers=speakers)
    for exclude in ("none", "serial"):
        with pytest.raises(InputError, match="raw transcripts"):
            load_corpus("eve", exclude=exclude)
    for typed, meant in [("Eve", "eve"), ("adma", "adam"), ("Pirahã", "piraha")]:
        with pytest.raises(InputError, match=rf"you mean {meant}\?"):
            load_corpus(typed)


def tag_counts(corpus):
    return Counter(tag for sentence, count in corpus.counts.items() for tag in sentence * count)


def test_the_childes_treebank_agrees_with_a_count_of_its_leaves(shared):
    folder = shared / "corpora" / "childes-treebank"
    text = "".join(file.read_text() for file in folder.iterdir())
    corpus = load_corpus(folder)
    assert corpus.tokens == text.count("(ROOT") == 16689
    assert tag_counts(corpus) == Counter(
        re.findall(r"\(([A-Z$.,]+)[^\s()]*\s+[^\s()*]+\s*\)", text)
    )
    assert set(load_corpus(folder, tags="paper").ledger) <= {"conjunction", "no tags"}


def test_the_ud_treebanks_agree_with_a_count_of_their_lines(shared):
    folder = shared / "corpora" / "ud"
    blocks = [
        block
        for file in folder.glob("*/*.conllu")
        for block in file.read_text("utf-8").split("\n\n")
    ]
    whole = []
    for block in filter(str.strip, blocks):
        words = re.findall(r"(?m)^\d+\t(.*?)\t.*?\t(.*?)\t", block)
        is_speech = re.search(r"(?m)^# speaker(_id|_role)? = .", block)
        breaks_off = re.fullmatch(r"[…\u2013\u2014-]+|\.\.+", words[-1][0])
        if ("XXX", "X") not in words and not (is_speech and breaks_off):
            whole.append(words)
    counts = Counter(tuple(tag for _, tag in words if tag != "PUNCT") for words in whole)
    del counts[()]
    corpus = load_corpus(folder, tags="source", speakers="all")
    assert corpus.utterances == 20940
    assert corpus.counts == counts


def test_only_the_english_treebanks_pass_for_english(shared):
    corpora = shared / "corpora"
    english = set()
    for folder in [
        *(corpora / "ud").iterdir(),
        corpora / "gum-conversation",
        corpora / "ud-childes",
    ]:
        if (
            load_corpus(folder, speakers="all").sentences[0][0].islower()
        ):  # UD's own tags are in capitals
            english.add(folder.name)
    assert english == {"English-PUD", "gum-conversation", "ud-childes"}


@pytest.mark.parametrize(
    ("text", "tags", "count"),
    [
        ("The|DT newt|NN\n", "DT NN", 1),
        ("The\\DT newt\\NN\n", "DT NN", 1),
        ("The|the|DT newts|newt|NNS\n", "DT NNS", 1),
        ("[/-LRB- newt/NN ]/-RRB-\n", "-LRB- NN -RRB-", 1),
        ("det|n v|n\n", "det|n v|n", 1),
        ("2e0\ta b\n", "a b", 2),
    ],
)
def test_other_marks_and_exponents(load, text, tags, count):
    assert load(text, "t.yld").counts == {tuple(tags.split()): count}


@pytest.mark.parametrize("mapping", ["DT: det\n:: -\n", "DT-> det\n: -\n"])
def test_a_mapping_may_join_its_arrow_to_the_tag(load, tmp_path, mapping):
    (tmp_path / "map.txt").write_text(mapping)
    assert load("DT : DT\n", tags=tmp_path / "map.txt").sentences == (("det", "det"),)


def test_a_treebank_too_short_to_show_its_language_is_said_to_be_taken_for_english(load):
    with pytest.warns(InputWarning, match='too short.*tags="source"'):
        assert spelt(load(treebank("Newts/NOUN  swam/VERB"))) == {"n v": 1}
