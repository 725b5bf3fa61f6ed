"""Tag sequences as people, spreadsheets, pandas and R write them."""

from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recursionlib import InputError, load_corpus
from recursionlib.corpus import Corpus, Occurrence
from recursionlib.plumbing.errors import InputWarning

pytestmark = pytest.mark.filterwarnings("error")
COUNTS = {("det", "né", "v"): 3, ("pro", "v"): 1}


def load(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "t.txt").write_bytes(text.encode(encoding))
    return load_corpus(tmp_path / "t.txt", **options)


@pytest.mark.parametrize("mark", ["\t", ",", ";", ", ", " ; "])
@pytest.mark.parametrize("header", [[], [("Count", "Sentence")], [("freq", "tags")]])
@pytest.mark.parametrize("order", [1, -1])
def test_any_delimiter_header_and_order(tmp_path, mark, header, order):
    rows = [*header, ("2", "det né v"), ("1", "pro v"), ("1", "det  né   v")]
    assert load(tmp_path, "\n\n".join(mark.join(row[::order]) for row in rows)).counts == COUNTS


@pytest.mark.parametrize(
    "text",
    [
        "det né v\n  det né v \n# a remark\n\npro v\ndet né v",
        "sentence\ndet né v\ndet né v\npro v\ndet né v\n",
        'sentence count\n"det né v" 3\n"pro v" 1\n',
        ' sentence count\n0 "det né v" 3\n1 "pro v" 1\n',
        "0,1,2\n" + "det,né,v\n" * 3 + "pro,v,\n",
        "sentence,count\ndet né v,3\npro v,1\nSumme,4\n",
        "count sentence\n3 det né v\n1 pro v\n",
        "sentence count\ndet né v 3\npro v 1\n",
        "sentence|count\ndet né v|3E+00\npro v|1\n",
        "w1,w2,w3\ndet,né,v\ndet,né,v\npro,v,\n,,\ndet,né,v\n",
        "pos\ndet né v\ndet né v\npro v\ndet né v\n",
        "Tag\ndet né v\ndet né v\npro v\ndet né v\n",
        "#,sentence,count\n1,det né v,3\n2,pro v,1\n",
        'tags,count\n"det, né, v",3\n"pro, v",1\n',
        "count,sentence\n3,det né v\n1,pro v\n4,Total\n",
        "det né v,3\npro v,1\nGrand Total:,4\n",
        "3.000000\tdet né v\n1e0\tpro v\n",
        "tag1,tag2,tag3,count\ndet,né,v,3\npro,v,,1\n",
        '"","sentence","n"\n"1","det né v",3\n"2","pro v",1\n',
        "sep=;\ncount;sentence\n3,0;det né v\n1;pro v\n",
        "count,sentence\n3.000E+00,det né v\n\ufeffcount,sentence\n1.0,pro v\n\x1a",
        'count,sentence\n3,"det né\nv"\n1,pro v\n',
        "Structure,Freq\ndet né v,3\npro v,1\n",
        "Satz,Total\ndet né v,3\npro v,1\n",
        "POS sequence\ndet né v\ndet né v\npro v\ndet né v\n",
        "```\n3\tdet né v\n1\tpro v\n```\n",
    ],
)
def test_other_layouts(tmp_path, text):
    assert load(tmp_path, text).counts == COUNTS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, end):
    with pytest.warns(InputWarning, match="1252") if encoding == "cp1252" else nullcontext():
        assert load(tmp_path, f"3\tdet né v{end}1\tpro v{end}", encoding).counts == COUNTS


@pytest.mark.parametrize(
    "sentence",
    ["名詞 動詞", "اسم فعل", "NN , PRP$ ;", '" n v "', "ART $, NN", "NA v", "n pos", "V FREQ"],
)
def test_tags_are_the_users_own(tmp_path, sentence):
    for text in (f"{sentence}\n", f"1\t{sentence}\n", f"count\tsentence\n1\t{sentence}\n"):
        assert load(tmp_path, text).counts == {tuple(sentence.split()): 1}


def spelt(corpus):
    return {" ".join(sentence): count for sentence, count in corpus.counts.items()}


@pytest.mark.parametrize(
    "lines",
    [
        ["0 1 # 1 0", "#", "# 1 # 1", "1 # 1"],
        ["(0 )0", "(1 (0 )0 )1", "(0 (1 )1 )0 (1 )1"],
        ["( n )", "[ ]", "[ a , b ]", "(a b)"],
        ["NA", "NA v", "pos", "type"],
    ],
)
def test_under_the_header_sentence_every_line_is_one(tmp_path, lines):
    assert spelt(load(tmp_path, "\n".join(["sentence", *lines]))) == dict.fromkeys(lines, 1)


def test_a_few_numbers_or_brackets_are_tags(tmp_path):
    lines = ["det n", "pro v", "3 n", "n ( n )", "NA"]
    assert spelt(load(tmp_path, "\n".join(lines))) == dict.fromkeys(lines, 1)


SENTENCES = ["det né v", "det né v", "pro v", "det né v"]
TYPES = pd.DataFrame({"sentence": ["det né v", "pro v"], "count": [3, 1]})
FROM_PANDAS = [
    TYPES,
    TYPES.set_index("sentence"),
    *(
        TYPES.assign(sentence=[kind(text.split()) for text in TYPES["sentence"]])
        for kind in (list, tuple, np.array)
    ),
    pd.DataFrame(SENTENCES),
    pd.Series(SENTENCES).str.split(expand=True),
    pd.DataFrame({"sentence": SENTENCES}).groupby("sentence").size(),
    pd.Series(SENTENCES),
    pd.Series(SENTENCES).value_counts(),
    pd.Series({"det né v": 3, "pro v": 1}),
]


@pytest.mark.parametrize("value", FROM_PANDAS)
@pytest.mark.parametrize("separator", ",\t")
def test_what_pandas_holds_writes_and_reads_back(tmp_path, value, separator):
    assert load_corpus(value).counts == COUNTS
    assert load(tmp_path, value.to_csv(sep=separator)).counts == COUNTS
    assert load_corpus(pd.read_csv(tmp_path / "t.txt", sep=separator)).counts == COUNTS


@pytest.mark.parametrize(
    "text",
    [
        '"sentence" "count"\n"det né v" 3\n"pro v" 1\n',
        '"sentence" "count"\n"1" "det né v" 3\n"2" "pro v" 1\n',
        "sentence\tcount\n1\tdet né v\t3\n2\tpro v\t1\n",
        '"";"POS.tags";"count";"age"\n"1";"det né v";3;27,5\n"2";"pro v";1;NA\n',
        '"","Var1","Freq"\n"1","det né v",3\n"2","pro v",1\n',
        '"","x"\n"det né v",3\n"pro v",1\n',
        '"x"\n"1" "det né v"\n"2" "det né v"\n"3" "pro v"\n"4" "det né v"\n',
        '"x"\n"det né v"\n"det né v"\n"pro v"\n"det né v"\n',
        '"V1" "V2" "V3"\n"1" "pro" "v" NA\n' + '"2" "det" "né" "v"\n' * 3,
        "tag1,tag2,tag3,n\ndet,né,v,3\npro,v,NA,1\n",
        'tags,n\n"c(""det"", ""né"", ""v"")",3\n"c(""pro"", ""v"")",1\n',
    ],
)
def test_what_r_writes(tmp_path, text):
    assert load(tmp_path, text).counts == COUNTS


def test_r_writes_a_round_count_with_an_exponent(tmp_path):
    assert load(tmp_path, "sentence,n\ndet n,1e+05\n").tokens == 100_000


def test_the_format_line_settles_what_may_be_tags(tmp_path):
    lines = ["1 - a", "2 - b", "3 - a"]
    text = "\n".join(["# format: recursionlib corpus 1", "sentence", *lines])
    assert spelt(load(tmp_path, text)) == dict.fromkeys(lines, 1)


def test_odd_tags_in_lists_and_numbers_in_padded_columns(tmp_path):
    odd = ["''", ",", "S\\NP", "(", "]"]
    assert load(tmp_path, pd.DataFrame({"tags": [odd]}).to_csv()).sentences == (tuple(odd),)
    numbers = pd.DataFrame([[1, 2, 1], [2, 1, None]])
    assert spelt(load(tmp_path, numbers.to_csv())) == {"1 2 1": 1, "2 1": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\tdet n\t5\n2\tpro v\t7\n", r"line 1: .*\['1', 'det n', '5'\]"),
        ("det n,pro v\n", "line 1: no header"),
        ("det,n,v\npro,v,\n", "line 1: no header"),
        ("3\tdet\tn\n1\tpro\tv\n", "line 1: no header"),
        ("det;n;v;3\npro;v;;1\n", "line 1: no header"),
        ("det\tn\npro\tv\n\nwh\tv\nn\tv\n", "line 1: no header"),
        ("det,n\npos,adj\ntype,v\npos\n", "line 1: no header"),
        ("Satz;Anzahl\ndet n;2\npro v;3\n", "line 1: no header"),
        ("prop,pos,n\nprop,v,\n", "line 2: the count"),
        ("2 det n\n3 pro v\nc\n", "two ways"),
        ("3: det n\n4: pro v\n", "two ways"),
        ("4 3\n3 a b c\n2 a b\n4 a a b b\n1 c\n", "two ways"),
        ("count\n12\n3\n", "two ways"),
        ("sentence,times\ndet n,2\n", "is the column 'times' the counts"),
        ("count;sentence\n1,200;n\n", "line 2: the count '1,200'"),
        ("count,sentence\n1.200,n\n", "line 2: the count '1.200'"),
        ("count,sentence\n1.2E+05,n\n", "line 2: the count"),
        ("2e-1\ta b\n", "line 1: the count"),
        ("count,sentence\n#DIV/0!,n\n1,v\n", "line 2: the count '#DIV/0!'"),
        ("2\tdet n\n#DIV/0!\tv\n", "line 2: the count '#DIV/0!'"),
        ("Song sequence\niabcd\n", "line 1: is 'Song sequence' a sentence"),
        ("count,sentence\n2,#NAME?\n", "line 2: a spreadsheet"),
        ("det n,2\nv,3\nTotal,6\n", "line 3: .*add up to 5"),
        ("count,count,sentence\n1,2,n\n", "two columns"),
        ("tag1,tag2,tag3\ndet,NA,v\n", "line 2: NA"),
        (",0,1\n0,det n,5\n", "line 2: 'det n' is not one tag"),
        ("tags\n[('the', 'DT'), ('newt', 'NN')]\n", "line 2: .*not a plain list"),
        ("tags,count\ndet n,1\n[],2\n", "line 3: no sentence"),
        ('[{"tags": "n"}]', "JSON"),
        ("song\na b\nb a\n", "line 1: is 'song' a sentence"),
        ("Song,2023\na b,5\nb a,2\n", "line 1: is 'Song' a sentence"),
        ("0 1 2\ndet n v\nn v n\n", "line 1: is '0 1 2' a sentence"),
        ("0,1,2\n2,1,0\n", "line 1: no header"),
        ("sentence\ndet n,5\npro v,2\n", "a cell with a number"),
        ("sentence\ndet n\t5\npro v\t2\n", "a cell with a number"),
        ("sentence count\n1 det n 5\n2 pro v 2\n3 n v 7\n", "number the rows"),
        ("sentence,tokens\ndet n v,3\nn v,2\nn v,2\n", "counts or lengths"),
        ("3\ta b c\n2\ta b\n4\ta a b b\n", "counts or lengths"),
        ("sentence,proportion\ndet n,0.75\npro v,0.25\n", "line 2: the count"),
        ("Type,Song\nlong call,a b c\nshort call,a b a\n", "which column"),
        ("sequence\na - b - c\na - b\n", "one mark"),
        ("S -> NP v\nNP -> det n\n", "forms that are read"),
        ("MOT: det n v\nCHI: n v\n", "forms that are read"),
        ("n\0v\0\0\0\0", "not a text file"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "header", "counts"),
    [
        ("2 det n\n1 v\n", "count sentence", {"det n": 2, "v": 1}),
        ("intro a 1\nintro 2\n", "sentence count", {"intro a": 1, "intro": 2}),
        ("intro a 1\nintro 2\n", "sentence", {"intro a 1": 1, "intro 2": 1}),
        ("det n|3\nv|1\n", "sentence|count", {"det n": 3, "v": 1}),
        ("( n )\n", "sentence", {"( n )": 1}),
        ("CD NN\n# CD\n", "sentence", {"CD NN": 1, "# CD": 1}),
        ("wana/nm tiku/vi\n", "sentence", {"wana/nm tiku/vi": 1}),
        ("n|sg v|past\n", "sentence", {"n|sg v|past": 1}),
        ("prop,5\nn v,2\n", "sentence,count", {"prop": 5, "n v": 2}),
        ("Det Noun\nn v\n", "sentence", {"Det Noun": 1, "n v": 1}),
    ],
)
def test_the_header_that_a_refusal_gives_settles_it(tmp_path, text, header, counts):
    with pytest.raises(InputError) as refusal:
        load(tmp_path, text)
    assert repr(header) in str(refusal.value)
    assert spelt(load(tmp_path, f"{header}\n{text}")) == counts


@pytest.mark.parametrize("text", ["1,a b\n2,a b\n3,c\n", "0,a b\n1,a b\n2,c\n"])
def test_row_numbers_do_not_become_counts(tmp_path, text):
    with pytest.raises(InputError, match="id and sentence"):
        load(tmp_path, text)
    assert load(tmp_path, "id,sentence\n" + text).tokens == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "det|the n|newt v|swim",
        "co|yes .\npro:sub|I v|swim-PAST .",
        "pron|it-Prs-S3~aux|be-Fin noun|newt-Plur ?",
        "3\tdet:art|a n|+v|row+n|boat",
    ],
)
def test_items_of_a_mor_tier_do_not_become_tags(tmp_path, text):
    with pytest.raises(InputError, match=r"tag\|word.*'sentence'.*transcript"):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "column", "tokens"),
    [
        ("Bird,Date,Song\nB0,2024-05-01,a b\nB1,2024-05-02,a b\n", "Song", 2),
        ("Bird;Kind;Song;Freq\nB0;song;a b;3\n", "song", 3),
        ('"Bird" "Song"\n"1" "B0" "a b"\n', "Song", 1),
        (",Song\n0,a b\n1,a b\n", "Song", 2),
        ("Utterance\na b\n", "Utterance", 1),
        ("song\n" + "a b\n" * 20, "song", 20),
        ("sentence,Wortarten\nMolche schwimmen,a b\n", "Wortarten", 1),
    ],
)
def test_a_users_own_column_is_asked_for_and_then_read(tmp_path, text, column, tokens):
    with pytest.raises(InputError, match="column="):
        load(tmp_path, text, on_error="ledger")
    assert spelt(load(tmp_path, text, column=column)) == {"a b": tokens}
    with pytest.raises(InputError, match="no column is named 'Call'"):
        load(tmp_path, text, column="Call")


def test_a_dataframe_follows_the_same_rules():
    songs = pd.DataFrame({"Bird": ["B0", "B1"], "Song": ["a b", "a b"]})
    with pytest.raises(InputError, match=r"Bird.*Song"):
        load_corpus(songs)
    assert spelt(load_corpus(songs, column="Song")) == {"a b": 2}
    with pytest.raises(InputError, match="every sentence is one tag"):
        load_corpus(songs.assign(Song="a-b"), column="Song")
    with pytest.raises(InputError, match="column applies"):
        load_corpus(["a b"], column="Song")


def test_other_numbers_may_be_counts_unless_the_chosen_sentences_repeat(tmp_path):
    with pytest.raises(InputError, match="'Times' the counts"):
        load(tmp_path, "Song,Times\na b,7\na c,4\n", column="Song")
    with pytest.warns(InputWarning, match="not read: Year"):
        assert load(tmp_path, "Song,Year\na b,2023\na b,2024\n", column="Song").tokens == 2


@pytest.mark.parametrize(
    "text",
    [
        "iabcd\niiabcd\n",
        "Bird,sequence\nB0,intro-rattle\n",
        'tags,count\n"D,N,V",2\n',
        "doc_id,token,pos\n7,Moles,NOUN\n7,dig,VERB\n",
    ],
)
def test_sentences_of_one_tag_each_are_refused_unless_the_table_is_ours(tmp_path, text):
    with pytest.raises(InputError, match="every sentence is one tag"):
        load(tmp_path, text)
    corpus = load_corpus(["a", "b"])
    corpus.save(tmp_path / "t.tsv")
    assert load_corpus(tmp_path / "t.tsv") == corpus
    assert load(tmp_path, "# format: recursionlib corpus 1\na\nb\n") == corpus


@pytest.mark.parametrize("mark", "/_")
def test_many_words_show_that_the_tags_after_them_are_the_users_own(tmp_path, mark):
    text = "".join(f"wa{letter}{mark}nm ti{letter}{mark}vi\n" for letter in "abcdefghijkl")
    assert spelt(load(tmp_path, text)) == {"nm vi": 12}


@pytest.mark.parametrize("other", ["sentence", "Satz"])
@pytest.mark.parametrize("name", ["pos", "upos", "XPOS"])
def test_a_column_of_tags_wins_over_one_of_words(tmp_path, other, name):
    with pytest.warns(InputWarning, match=f"not read: {other}"):
        assert spelt(load(tmp_path, f"{other},{name}\nMoles dig,NOUN VERB\n")) == {"NOUN VERB": 1}


@pytest.mark.parametrize(
    "text",
    [
        "speaker,sentence\nCHI,n\nMOT,det n v\n",
        "speaker_code,speaker_role,pos\nKIT,Target_Child,n\nPIP,Mother,det n v\n",
    ],
)
def test_speakers_apply_to_a_table(tmp_path, text):
    assert spelt(load(tmp_path, text)) == {"det n v": 1}
    assert load(tmp_path, text, speakers="all").tokens == 2
    assert spelt(load_corpus(pd.read_csv(tmp_path / "t.txt"))) == {"det n v": 1}


def test_malformed_lines_go_to_the_ledger_on_request(tmp_path):
    corpus = load(tmp_path, "count,sentence\n2,det n\nmany,v\n3,\n4,NA\n", on_error="ledger")
    assert (corpus.tokens, corpus.ledger) == (2, {"malformed line": 3})


def test_saved_tables_may_be_joined_and_have_comments(tmp_path):
    load_corpus(["det n", "v"]).without(["v"], "short").save(tmp_path / "t.tsv")
    corpus = load(tmp_path, ((tmp_path / "t.tsv").read_text() + "# a remark\n") * 2)
    assert (spelt(corpus), corpus.ledger) == ({"det n": 2}, {"short": 2})


TAGS = st.sampled_from(
    [
        "=A1",
        "+",
        "-",
        "@",
        "#",
        '"',
        '"a"',
        "'",
        ",",
        ";",
        "(",
        "3",
        "total",
        "#N/A",
        "%mor:",
        "NA",
        "[a]",
        "a,",
    ]
)


@given(
    rows=st.lists(
        st.builds(
            Occurrence,
            st.lists(TAGS, min_size=1).map(tuple),
            TAGS | st.just(""),
            st.none(),
            st.just(1),
        ),
        min_size=1,
    )
)
def test_awkward_tags_read_back_and_are_not_formulas(tmp_path, rows):
    corpus = Corpus("t", tuple(rows))
    corpus.save(tmp_path / "t.tsv")
    assert load_corpus(tmp_path / "t.tsv") == corpus
    assert not any(f"\t{mark}" in (tmp_path / "t.tsv").read_text() for mark in '=+-@"')


def test_a_table_saved_again_by_a_spreadsheet_keeps_its_notes(tmp_path):
    notes = '# format: recursionlib corpus 1,\n"# credit: Pip, Kit",\n# ledger: 4 lost,\n'
    corpus = load(tmp_path, notes + 'count,sentence\n2,"n , v"\n')
    assert (corpus.counts, corpus.ledger, corpus.credit) == (
        {("n", ",", "v"): 2},
        {"lost": 4},
        "Pip, Kit",
    )


@pytest.mark.parametrize("text", ["→ n", "S €", "ü S ->", "ñ det ñ ñ ñ ñ n", "名詞 a"])
def test_a_short_file_of_utf_8_is_never_taken_for_another_encoding(tmp_path, text):
    for end in ("", "\n", "\n\n"):
        assert load(tmp_path, text + end).sentences == (tuple(text.split()),)
