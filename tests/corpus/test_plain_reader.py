"""Tag sequences as people and spreadsheets write them."""

from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recursionlib import InputError, load_corpus
from recursionlib.corpus.corpus import Corpus, Occurrence
from recursionlib.errors import InputWarning

pytestmark = pytest.mark.filterwarnings("error")
COUNTS = {("det", "né", "v"): 3, ("pro", "v"): 1}


def load(tmp_path, text, encoding="utf-8", **options):
    (tmp_path / "t.txt").write_bytes(text.encode(encoding))
    return load_corpus(tmp_path / "t.txt", **options)


@pytest.mark.parametrize("mark", ["\t", ",", ";", " ", ", ", " ; "])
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
        "det,né,v\ndet,né,v\npro,v,\n,,\ndet,né,v\n",
        "3\tdet\tné\tv\n1\tpro\tv\t\n",
        "det né v|3E+00\npro v|1\n",
        "det;né;v;3\npro;v;;1\n",
        "tag1,tag2,tag3,count\ndet,né,v,3\npro,v,,1\n",
        '"","sentence","n"\n"1","det né v",3\n"2","pro v",1\n',
        "sep=;\ncount;sentence\n3,0;det né v\n1;pro v\n",
        "count,sentence\n3.000E+00,det né v\n\ufeffcount,sentence\n1.0,pro v\n\x1a",
        'count,sentence\n3,"det né\nv"\n1,pro v\n',
        "Structure,Freq\ndet né v,3\npro v,1\n",
        "Satz,Total\ndet né v,3\npro v,1\n",
        "POS sequence\ndet né v\ndet né v\npro v\ndet né v\n",
        "```\n3 det né v\n1 pro v\n```\n",
    ],
)
def test_other_layouts(tmp_path, text):
    assert load(tmp_path, text).counts == COUNTS


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, end):
    with pytest.warns(InputWarning, match="1252") if encoding == "cp1252" else nullcontext():
        assert load(tmp_path, f"3\tdet né v{end}1\tpro v{end}", encoding).counts == COUNTS


@pytest.mark.parametrize(
    "sentence",
    ["名詞 動詞", "اسم فعل", "NN , PRP$ ;", '" n v "', "ART $, NN", "( n )", "n pos", "V FREQ"],
)
def test_tags_are_the_users_own(tmp_path, sentence):
    for text in (f"{sentence}\n", f"1\t{sentence}\n", f"count\tsentence\n1\t{sentence}\n"):
        assert load(tmp_path, text).counts == {tuple(sentence.split()): 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\tdet n\t5\n2\tpro v\t7\n", "which is the count"),
        ("3: det n\n4: pro v\n", "line 1: the count '3:'"),
        ("det n,pro v\n", "line 1: cannot tell which part"),
        ("Satz;Anzahl\ndet n;2\npro v;3\n", "line 1: the count 'Anzahl'.*add a header"),
        ("sentence,times\ndet n,2\n", "is the column 'times' the counts"),
        ("2 det n\n3 pro v\nc\n", "line 3: the count 'c'"),
        ("count;sentence\n1,200;n\n", "line 2: the count '1,200'"),
        ("count,sentence\n1.200,n\n", "line 2: the count '1.200'"),
        ("count,sentence\n1.2E+05,n\n", "line 2: the count"),
        ("count,sentence\n#DIV/0!,n\n1,v\n", "line 2: a spreadsheet"),
        ("count,sentence\n2,#NAME?\n", "line 2: a spreadsheet"),
        ("count,count,sentence\n1,2,n\n", "two columns"),
        ("count\n12\n3\n", "numbers and no sentences"),
        ('[{"tags": "n"}]', "JSON"),
        ("n\0v\0\0\0\0", "not a text file"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "message", "tokens"),
    [
        ("My study\ncount,sentence\n2,n\n", "above the header", 2),
        ("count,sentence,remark\n2,n,odd\n", "not read: remark", 2),
        ("count,sentence\n2,n\n3,v\n5,Total\n", "line 4.*total", 5),
        ("det n\npro v\n3 n\n", "only some lines", 3),
        ("pos\nn v\n", "if it is a header", 2),
        ("Utterance\nn v\n", "line 1.*if it is a header", 2),
        ("Tag\nn v\n", "if it is a header", 2),
        ("w1,w2,w3\ndet,n,v\n", "if it is a header", 2),
        ("n,2\nv,3\nGrand Total,5\n", "line 3: passed over", 5),
        ("n 2\nv 3\nTotal: 5\n", "line 3: passed over", 5),
        ("n,2\nv,3\nTotal,6\n", "line 3: read as a sentence", 11),
        ("1 a\n2 b\n3 c\n4 d\n", "number the rows", 10),
        ("CD NN\n# CD\n", "line 2: taken as a comment", 1),
    ],
)
def test_a_guess_is_announced(tmp_path, text, message, tokens):
    with pytest.warns(InputWarning, match=message):
        assert load(tmp_path, text).tokens == tokens


@pytest.mark.parametrize(
    ("name", "cell"), [("sentence", "otters swim"), ("speaker", "MOT"), ("Satz", "er schwimmt")]
)
def test_a_column_named_pos_holds_the_tags(tmp_path, name, cell):
    with pytest.warns(InputWarning, match=f"not read: {name.lower()}"):
        assert load(tmp_path, f"{name},pos\n{cell},n\n").counts == {("n",): 1}


def test_a_row_of_tags_is_not_taken_for_a_header(tmp_path):
    assert load(tmp_path, "prop,pos,n\nprop,v,\n").sentences == (
        ("prop", "v"),
        ("prop", "pos", "n"),
    )


def test_malformed_lines_go_to_the_ledger_on_request(tmp_path):
    corpus = load(tmp_path, "count,sentence\n2,n\nmany,v\n3,\n", on_error="ledger")
    assert (corpus.tokens, corpus.ledger) == (2, {"malformed line": 2})


TAGS = st.sampled_from(
    ["=A1", "+", "-", "@", "#", '"', '"a"', "'", ",", ";", "(", "3", "total", "#N/A", "%mor:"]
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


@pytest.mark.parametrize("text", ["→ n", "S €", "ü S ->", "ñ det ñ ñ ñ ñ n", "名詞"])
def test_a_short_file_of_utf_8_is_never_taken_for_another_encoding(tmp_path, text):
    for end in ("", "\n", "\n\n"):
        assert load(tmp_path, text + end).sentences == (tuple(text.split()),)
