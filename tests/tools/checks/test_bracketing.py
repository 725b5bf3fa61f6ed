"""`checks.brackets`, against spans worked out by hand and against NLTK's trees."""

import gzip
import math
import random
import zipfile
from collections import Counter

import nltk
import pandas as pd
import pytest

import recursionlib as rl
from recursionlib.plumbing.errors import InputError, InputWarning
from recursionlib.readers.options import Options
from recursionlib.tools.checks import gold

OTTER = "(S (NP-SBJ (D the) (N otter)) (VP (V ate) (NP (D a) (N fish))))"
PHRASES = rl.Grammar.from_text("S -> NP VP\nNP -> D N\nVP -> V NP", "phrases")
CHAT_HEADER = "@Begin\n@Languages:\teng\n@Participants:\tMOT Mother, CHI Target_Child\n"


def conllu(*sentences):
    """CoNLL-U from sentences of form/UPOS/head/relation."""
    lines = []
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, tag, head, relation = word.split("/")
            lines.append(f"{number}\t{form}\t{form}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def spans(path, tags=None):
    """The one sentence of a file, which must be load_corpus's, and its spans."""
    found = gold.read_gold(path, Options.of(tags=tags))
    ((sentence, phrases),) = found.trees
    assert rl.load_corpus(path, tags=tags).sentences == (sentence,)
    return " ".join(sentence), set(phrases)


def test_scores_worked_out_by_hand():
    cut = rl.Grammar.from_text("S -> Main NP\nMain -> NP V\nNP -> D N", "cut")
    table = rl.checks.brackets(cut, [OTTER, OTTER])
    assert table.to_dict("list") == {
        "parser": ["cut", "right-branching", "left-branching"],
        "sentences": [2, 2, 2],
        "precision": [2 / 3, 2 / 3, 1 / 3],
        "recall": [2 / 3, 2 / 3, 1 / 3],
        "f1": [2 / 3, 2 / 3, 1 / 3],
        "recall_NP": [1, 0.5, 0.5],
        "recall_VP": [0, 1, 0],
        "spans_NP": [4, 4, 4],
        "spans_VP": [2, 2, 2],
    }


def test_a_wide_table_shows_its_main_scores_and_cautions_and_keeps_every_column():
    labels = ["<b>", "<b>", *"BCDEF"]
    trees = [f"(S ({label} (a x) (a x)) (a x))" for label in labels]
    with pytest.warns(InputWarning):
        table = rl.checks.brackets(rl.Grammar.from_text("S -> S S | a"), trees)
    page = table._repr_html_()
    assert "recall_&lt;b&gt;" in page and "0.500<" in page
    assert table.attrs["cautions"][0][:20] in page
    assert "recall_F" not in page and "spans_" not in page
    assert list(table["spans_F"]) == [1, 1, 1]
    assert type(table[["parser", "recall_F"]]) is pd.DataFrame


def test_a_flat_parse_has_no_precision():
    row = rl.checks.brackets(rl.Grammar.from_text("S -> D N V D N"), OTTER).iloc[0]
    assert math.isnan(row["precision"])
    assert (row["recall"], row["f1"]) == (0, 0)


def random_tree(draw, leaves):
    if leaves == 1:
        tag, word = draw.choice([*[("a", "x"), ("b", "y")] * 3, (",", ","), ("-NONE-", "*")])
        return nltk.Tree(tag, [word])
    cuts = sorted(draw.sample(range(1, leaves), draw.randint(0, min(2, leaves - 1))))
    sizes = [end - start for start, end in zip([0, *cuts], [*cuts, leaves], strict=True)]
    return nltk.Tree(draw.choice(["NP", "VP"]), [random_tree(draw, size) for size in sizes])


def nltk_spans(tree, kept):
    """The spans of an NLTK tree over the leaves at these positions."""
    found = set()
    for node in tree.treepositions():
        below = [i for i, leaf in enumerate(kept) if leaf[: len(node)] == node]
        if 1 < len(below) < len(kept):
            found.add((below[0], below[-1] + 1))
    return found


@pytest.mark.filterwarnings("ignore:.*is scored on")
def test_scores_agree_with_all_of_nltks_best_parses():
    grammar = rl.Grammar.from_text(
        "S -> S S [0.3] | T [0.2] | a [0.25] | b [0.15] | a S b [0.1]\nT -> b S [0.6] | a a [0.4]"
    )
    pcfg = grammar.to_nltk()
    weight = {(rule.lhs(), rule.rhs()): rule.prob() for rule in pcfg.productions()}
    draw = random.Random(0)
    trees = [random_tree(draw, draw.randint(3, 6)) for _ in range(40)]
    total = Counter()
    for tree in trees:
        leaves = tree.treepositions("leaves")
        kept = [leaf for leaf in leaves if tree[leaf[:-1]].label() in ("a", "b")]
        if len(kept) < 3:
            continue
        parses = list(nltk.ChartParser(pcfg).parse([tree[leaf[:-1]].label() for leaf in kept]))
        scores = [math.prod(weight[r.lhs(), r.rhs()] for r in p.productions()) for p in parses]
        best = [p for p, s in zip(parses, scores, strict=True) if math.isclose(s, max(scores))]
        real = nltk_spans(tree, kept)
        total.update(sentences=1, real=len(real), tied=len(best) > 1)
        for parse in best:
            proposed = nltk_spans(parse, parse.treepositions("leaves"))
            total["proposed"] += len(proposed) / len(best)
            total["matched"] += len(proposed & real) / len(best)

    row = rl.checks.brackets(grammar, trees, tags={"a": "a", "b": "b", ",": None}).iloc[0]
    assert total["tied"] > 5
    assert row["sentences"] == total["sentences"]
    assert row["precision"] == pytest.approx(total["matched"] / total["proposed"])
    assert row["recall"] == pytest.approx(total["matched"] / total["real"])


def test_ties_are_averaged_however_many_there_are():
    """Of the binary trees over n tags, Catalan(k - 1) Catalan(n - k) have a given span of k."""

    def catalan(n):
        return math.comb(2 * n, n) // (n + 1)

    tree = f"(S {'(a x) ' * 7} (NP {'(a x) ' * 10}) {'(a x) ' * 23})"
    table = rl.checks.brackets(rl.Grammar.from_text("S -> S S [0.3] | a [0.7]"), tree)
    assert table["recall"][0] == pytest.approx(catalan(9) * catalan(30) / catalan(39))


@pytest.mark.parametrize("tree", ["(S (X (a x) (a x)) (a x))", "(S (a x) (X (a x) (a x)))"])
@pytest.mark.parametrize("rules", ["X a [1] | a X [1]", "a X [1] | X a [1]"])
def test_a_tie_favours_neither_the_tree_nor_the_first_rule(tree, rules):
    grammar = rl.Grammar.from_text(f"S -> {rules}\nX -> a a")
    assert rl.checks.brackets(grammar, tree)["f1"][0] == 0.5


def test_a_nearly_free_unary_cycle_is_not_followed():
    text = "S -> A a\nA -> B [1] | b [1e-13]\nB -> A [1] | a a [1e-13]"
    assert rl.checks.brackets(rl.Grammar.from_text(text), "(S (X (a x) (a x)) (a x))")["f1"][0] == 1


def test_traces_and_deleted_tags_are_in_no_span(write):
    path = write(
        "a.mrg",
        "( (S (NP-SBJ-1 (DT the) (NN otter)) (VP (VBD tried) (ADVP (RB very) (RB hard))"
        " (S (NP (-NONE- *-1)) (VP (TO to) (VP (VB swim))))) (. .)))",
    )
    expected = {("NP", 0, 2), ("VP", 2, 5), ("S", 3, 5), ("VP", 3, 5)}
    assert spans(path, "paper") == ("det n v to inf", expected)
    assert ("ADVP", 3, 5) in spans(path, "source")[1]


def test_a_mapping_file_may_delete_and_split(write):
    path = write("a.mrg", "(S (NP (NNS otters)) (VP (RB often) (V eat) (NNS eels)))")
    tags = write("tags.txt", "NNS n plural\nRB -\nV v\n")
    assert spans(path, tags) == ("n plural v n plural", {("NP", 0, 2), ("VP", 2, 5)})


def test_leaves_with_slashes(write):
    path = write("a.mrg", "(S (NP *T*/-NONE- the/D otter/N) (VP ate/V (NP it/P)))")
    assert spans(path) == ("D N V P", {("NP", 0, 2), ("VP", 2, 4)})


def test_a_dependency_span_is_unbroken_and_named_by_its_relation(write):
    text = conllu(
        "an/DET/2/det otter/NOUN/3/nsubj came/VERB/0/root with/ADP/8/case "
        "wet/ADJ/8/amod ,/PUNCT/7/punct brown/ADJ/8/amod fur/NOUN/2/nmod:with"
    )
    text = text.replace("4\twith", "4-5\twithwet\t_\t_\t_\t_\t_\t_\t_\t_\n4\twith")
    found = spans(write("a.conllu", text), "source")
    assert found == ("DET NOUN VERB ADP ADJ ADJ NOUN", {("nmod", 3, 7)})


def test_tags_follow_their_words_through_the_english_rules(write):
    text = conllu(
        "um/INTJ/5/discourse the/DET/4/det river/NOUN/4/compound otters/NOUN/5/nsubj "
        "wanna/VERB/0/root really/ADV/7/advmod eat/VERB/5/xcomp the/DET/9/det "
        "seal/NOUN/11/nmod:poss 's/PART/9/case fish/NOUN/7/obj"
    )
    expected = {("nsubj", 0, 2), ("xcomp", 4, 7), ("obj", 5, 7)}
    assert spans(write("a.conllu", text), "paper") == ("det n v to inf det n", expected)


def test_chat_with_a_clitic_and_a_word_of_two_tags(write):
    text = (
        "*MOT:\tthe otter hasta see it's tail .\n"
        "%mor:\tdet:art|the n|otter mod:aux|has_to v|see n|seal~poss|s n|tail .\n"
        "%gra:\t1|2|DET 2|4|SUBJ 3|4|AUX 4|0|ROOT 5|7|MOD 6|5|POSS 7|4|OBJ 8|4|PUNCT\n"
    )
    path = write("a.cha", CHAT_HEADER + text)
    expected = {("subj", 0, 2), ("aux", 2, 4), ("obj", 5, 7)}
    assert spans(path) == ("det n v to inf det n", expected)
    assert spans(path, "source")[1] == {("subj", 0, 2), ("mod", 4, 6), ("obj", 4, 7)}


# The English rules take "otter food" for one noun.
TWO_OBJECTS = "give/VERB/0/root the/DET/3/det otter/NOUN/1/iobj food/NOUN/1/obj"
ONE_OBJECT = "feed/VERB/0/root the/DET/3/det otter/NOUN/1/obj"
FEED = rl.Grammar.from_text("S -> v NP\nNP -> det n", "feed")


def test_all_that_is_left_out_is_counted(write):
    text = conllu(
        ONE_OBJECT,
        TWO_OBJECTS,
        "the/DET/2/det otter/NOUN/0/root",
        "the/DET/3/det wet/ADJ/3/amod otter/NOUN/0/root",
        "feed/VERB/_/_ the/DET/_/_ otter/NOUN/_/_",
        "feed/VERB/0/root the/DET/3/det otter/NOUN/2/obj",
        "feed/VERB/0/root the/DET/3/det otter/NOUN/9/obj",
        "otters/NOUN/0/root and/CCONJ/3/cc seals/NOUN/1/conj",
    )
    path = write("a.conllu", text)
    with pytest.warns(InputWarning, match=r"on 1 of 7 sentences.*1 not aligned.*conjunction: 1"):
        table = rl.checks.brackets(FEED, path)
    assert table["f1"].tolist() == [1, 1, 0]
    assert table.attrs["left_out"] == {
        gold.BAD_HEADS: 2,
        gold.NOT_ALIGNED: 1,
        gold.TOO_SHORT: 1,
        gold.NO_TREE: 1,
        "not parsed": 1,
    }
    assert rl.load_corpus(path).tokens == 7


def test_every_form_of_a_treebank_gives_the_same_table(write, tmp_path):
    path = write("a.mrg", OTTER)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.mrg.gz", gzip.compress(OTTER.encode()))
    expected = rl.checks.brackets(PHRASES, OTTER)
    parses = rl.parse(PHRASES, "D N V D N")
    for treebank in path, [str(path)], tmp_path / "a.zip", nltk.Tree.fromstring(OTTER), parses:
        assert rl.checks.brackets(PHRASES, treebank).equals(expected)


def test_a_grammar_without_weights_gets_a_warning():
    grammar = rl.Grammar.from_text("S -> NP VP | NP\nNP -> D N\nVP -> V NP")
    with pytest.warns(InputWarning, match="no weights for S, so"):
        rl.checks.brackets(grammar, OTTER)


def test_punctuation_among_the_tags_gets_a_warning():
    grammar = rl.Grammar.from_text("S -> NP V '.'\nNP -> D N")
    with pytest.warns(InputWarning, match=r"Punctuation is scored as tags \(\.\)"):
        rl.checks.brackets(grammar, "(S (NP (D the) (N otter)) (V swam) (. .))")


def test_no_trees_at_all_is_refused(write):
    for corpus in [
        "adam",
        ["v det n"],
        rl.load_corpus(["v det n"]),
        write("a.cha", CHAT_HEADER + "*MOT:\tswim .\n%mor:\tv|swim .\n"),
        write("a.conllu", conllu("feed/VERB/_/_ the/DET/_/_ otter/NOUN/_/_")),
    ]:
        with pytest.raises(InputError, match="give the path of CoNLL-U"):
            rl.checks.brackets(FEED, corpus, tags="source")


@pytest.mark.parametrize(
    ("sentence", "tags", "message"),
    [
        (TWO_OBJECTS, "paper", '1 not aligned.*Use tags="source"'),
        ("otters/NOUN/0/root", "paper", "1 with fewer than 3 tags"),
        (ONE_OBJECT, "source", 'parses none.*the tag VERB.*tags="paper"'),
        ("the/DET/3/det wet/ADJ/3/amod otter/NOUN/0/root", "paper", "the tag adj"),
        (ONE_OBJECT, {"VERB": "n", "DET": "n", "NOUN": "n"}, "For 'n n n', no S covers it"),
    ],
)
def test_trees_that_cannot_be_scored_are_refused_with_the_cause(write, sentence, tags, message):
    with pytest.raises(InputError, match=message):
        rl.checks.brackets(FEED, write("a.conllu", conllu(sentence)), tags=tags)
