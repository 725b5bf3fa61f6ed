"""CoNLL-U as users have it. Every sentence here is invented."""

import pytest

from recursionlib import InputError, load_corpus
from recursionlib.readers import conllu
from recursionlib.readers.english import mapping
from recursionlib.readers.utterance import Word

SWIMS = """\
1 The the DET DT Definite=Def|PronType=Art 2 det _ _
2 otter otter NOUN NN Number=Sing 3 nsubj _ _
3 swims swim VERB VBZ Number=Sing|Person=3|Tense=Pres 0 root _ _
4 . . PUNCT . _ 3 punct _ _
""".replace(" ", "\t")


def read(text, **options):
    return list(conllu.read(text.splitlines(keepends=True), "toy", "toy.conllu", **options))


def said(one):
    return one.speaker, one.role, one.transcript, one.age, one.text


def categorize(sentence):
    """Words are form/lemma/UPOS/XPOS, and then perhaps /FEATS, and then /head/relation."""
    defaults = [None, None, None, None, "_", "0", "dep"]
    lines = ["# speaker = Kit\n"]
    for number, word in enumerate(sentence.split(), 1):
        given = word.split("/")
        lines.append("\t".join([str(number), *given, *defaults[len(given) :], "_", "_\n"]))
    (utterance,) = read("".join(lines))
    tags, reason = mapping.categorize(utterance.words)
    return utterance.fault or reason or " ".join(tags)


def test_speaker_role_age_and_text_come_from_each_sentences_comments():
    comments = (
        "# speaker = Kit\n# speaker_role = Mother\n"
        "# speaker_age = 30.504\n# text = The otter = swims.\n"
    )
    first, second = read(comments + SWIMS + "\n# speaker_age = nan\n" + SWIMS)
    assert said(first) == ("Kit", "Mother", "toy", 30.5, "The otter = swims.")
    assert said(second) == ("", "", "toy", None, "The otter swims .")
    assert first.words[1] == Word(
        "NOUN", "otter", ("Sing", "NN"), 2, "nsubj", ud=True, form="otter"
    )
    assert [word.head for word in first.words] == [1, 2, None]


@pytest.mark.parametrize(
    "text",
    [
        SWIMS + "\n\n \n",
        SWIMS.rstrip(),
        SWIMS.replace("\n", "\r\n"),
        SWIMS.replace("2\totter", "2-3\totterswims" + "\t_" * 8 + "\n2\totter"),
        SWIMS.replace("4\t.", "3.1\tdives\tdive\tVERB" + "\t_" * 6 + "\n4\t."),
        "# newdoc\n\n" + SWIMS + "\n# the end\n",
    ],
)
def test_ranges_empty_nodes_and_line_ends_change_nothing(text):
    assert [(said(one), one.tagged) for one in read(text)] == [
        (said(one), one.tagged) for one in read(SWIMS)
    ]


def test_sentences_are_read_one_at_a_time():
    lines = iter((SWIMS + "\n" + SWIMS).splitlines())
    next(conllu.read(lines, "toy", "toy.conllu"))
    assert len(list(lines)) == 3  # one line of the next shows that the file goes on


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tnsubj\t_\t_", "", "line 7: .*10 columns.*not 7"),
        ("2\totter", "two\totter", "line 7: expected word 2"),
        ("4\t.", "1\t.", "line 9: expected word 4.*blank line"),
        ("\t3\tnsubj", "\tx\tnsubj", "line 7: a HEAD"),
    ],
)
def test_a_malformed_sentence_is_an_error_or_a_ledger_line(old, new, message):
    text = "\n".join([SWIMS, SWIMS.replace(old, new), SWIMS])
    with pytest.raises(InputError, match=f"toy.conllu, {message}"):
        read(text)
    assert [found.fault for found in read(text, on_error="ledger")] == ["", conllu.MALFORMED, ""]


@pytest.mark.parametrize(
    ("sentence", "outcome"),
    [
        ("xxx/xxx/X/_ swims/swim/VERB/_", "unintelligible"),
        ("the/the/DET/_ --/--/PUNCT/_", "broken off"),
        ("otters/otter/_/_", "no UPOS tag"),
        ("?/?/PUNCT/_", "no words"),
        ("otters/otter/ZZ/_", "unknown tag ZZ"),
        # A verb's form comes from FEATS, from XPOS, or from its spelling.
        ("it/it/PRON/_ has/have/AUX/_ swum/swim/VERB/_/Tense=Past|VerbForm=Part", "pro aux part"),
        ("otters/otter/NOUN/NNS diving/dive/VERB/VBG", "n part"),
        ("otters/otter/NOUN/_ are/be/AUX/_ all/all/ADV/_ diving/dive/VERB/_", "n aux part"),
        ("otters/_/NOUN/_ can/_/AUX/_ dive/_/VERB/_", "n aux inf"),
        ("let/let/VERB/VB 's/we/PRON/PRP dive/dive/VERB/VB", "v pro inf"),
        ("let/let/VERB/VB them/they/PRON/PRP dive/dive/VERB/VB", "v pro inf"),
        ("Pip/Pip/PROPN/NNP 's/'s/PART/POS TV/TV/NOUN/NN", "det n"),
        ("TV/TV/NOUN/NN", "n"),
        ("her/she/PRON/_/Poss=Yes otter/otter/NOUN/NN", "det n"),
        ("thank/thank/VERB/VBP you/you/PRON/PRP", "c"),
        ("um/um/INTJ/UH otters/otter/NOUN/NNS", "n"),
        ("paddle/paddle/VERB/VB ,/,/PUNCT/, Pip/Pip/PROPN/NNP", "v c"),
        ("paddle/paddle/VERB/VB Pip/Pip/PROPN/NNP/_/1/vocative", "v c"),
        ("paddle/paddle/VERB/VB Pip/Pip/PROPN/NNP/_/1/obj", "v prop"),
        ("a/a/DET/DT/_/2/det seal/seal/NOUN/NN/_/3/reparandum otters/otter/NOUN/NNS", "n"),
        # The heads form a cycle.
        ("wet/wet/ADJ/JJ/_/2/amod otters/otter/NOUN/NNS/_/1/dep", "adj n"),
    ],
)
def test_categories(sentence, outcome):
    assert categorize(sentence) == outcome


@pytest.mark.parametrize(
    ("folder", "sentences"), [("ud-childes", 5324), ("gum-conversation", 2122)]
)
def test_the_treebanks_are_read_whole_with_no_unknown_tag(shared, folder, sentences):
    files = (shared / "corpora" / folder).glob("*.conllu")
    found = [utterance for file in files for utterance in read(file.read_text(encoding="utf-8"))]
    assert len(found) == sentences
    assert not any(
        mapping.UNKNOWN_TAG in mapping.categorize(utterance.words)[1] for utterance in found
    )


def test_a_byte_order_mark_changes_nothing_even_where_files_were_joined(tmp_path):
    file = tmp_path / "joined.conllu"
    file.write_text(f"\ufeff{SWIMS}\n" * 2, encoding="utf-8")
    corpus = load_corpus(file, tags="source")
    assert (corpus.types, corpus.tokens) == (1, 2)
