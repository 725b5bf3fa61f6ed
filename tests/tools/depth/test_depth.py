"""Depth in trees, against counts made by eye, the reference values, and a second way to count."""

import nltk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import CHAIN, conllu
from scipy import stats

import recursionlib as rl


@pytest.fixture
def file(tmp_path):
    return tmp_path / "toy.conllu"


def test_levels_and_rates_by_relation(file):
    found = rl.depth(conllu(file, "otter/0/root", CHAIN, "xxx/0/root mine/1/nmod:poss"), "noun")
    assert (found.sentences, found.links, found.holding, found.deepest) == (
        [1, 1, 1],
        [3, 1],
        [1, 0],
        2,
    )
    counts = found.rates.set_index(["relation", "level"])[["links", "holding"]]
    assert list(counts.loc["nmod", 1]) == [2, 1] and list(counts.loc["acl", 1]) == [1, 0]
    assert list(found.examples.iloc[0]) == [2, "s1", "hat feather goose fed", False]
    assert (
        rl.depth(file, "nmod:poss").links == [1]
        and rl.depth(file, ["acl", "nmod"]).links == found.links
    )


@given(st.lists(st.tuples(st.integers(0, 99), st.booleans()), min_size=1, max_size=12))
def test_dependencies_and_brackets_agree_with_counting_ancestors(tmp_path_factory, nodes):
    parents, linked = (
        [None, *(choice % (i + 1) for i, (choice, _) in enumerate(nodes))],
        [False, True, *(b for _, b in nodes[1:])],
    )

    def path(node):
        return [] if node is None else [node, *path(parents[node])]

    def brackets(node):
        below = " ".join(brackets(child) for child, parent in enumerate(parents) if parent == node)
        return f"({'L' if linked[node] else 'X'} (W w) {below})"

    links = [node for node in range(len(parents)) if linked[node]]
    levels = [sum(linked[above] for above in path(node)) for node in links]
    holding = [any(node in path(other)[1:] for other in links) for node in links]
    words = " ".join(
        f"w/{0 if p is None else p + 1}/{'nmod' if ok else 'dep'}"
        for p, ok in zip(parents, linked, strict=True)
    )
    file = conllu(tmp_path_factory.mktemp("trees") / "t.conllu", words)
    for found in rl.depth(file, "nmod"), rl.depth([brackets(0)], "*>L"):
        assert found.links == list(np.bincount(levels)[1:]) and found.holding == list(
            np.bincount(levels, holding)[1:]
        )
        assert len(found.sentences) - 1 == max(levels)


def test_a_child_with_no_spoken_word_is_no_link():
    tree = (
        "( (NP-SBJ-1 (NP (NN hat)) "
        "(PP-LOC=2 (IN on) (NP (NP (NN goose)) (SBAR (-NONE- *ICH*-2))))) )"
    )
    for given_tree in tree, nltk.Tree.fromstring(tree):
        assert rl.depth([given_tree], "noun").sentences == [0, 1]


def test_a_grammars_parses_are_counted_alike_but_get_no_verdict():
    trees = rl.parse(rl.Grammar.from_text("NP -> NP PP | n\nPP -> p NP"), "n p n p n", k=2)
    for site in "NP>NP", "NP>PP":  # one parse stacks, and the other nests
        found = rl.depth(trees, site)
        assert (
            found.sentences == [0, 1, 1]
            and found.bayes_factor is None
            and "no verdict" in found.verdict
        )


def test_chat_is_read_with_its_speakers_and_a_caveat(tmp_path):
    (tmp_path / "a.cha").write_text(
        "@Begin\n@Participants:\tCHI Target_Child, MOT Mother\n"
        "*MOT:\that xxx feathers +...\n%mor:\tnoun|hat noun|feather +...\n"
        "%gra:\t1|2|ROOT 2|1|NMOD-POSS 3|1|PUNCT\n"
        "*MOT:\ta b .\n%mor:\tnoun|a noun|b .\n%gra:\t1|2|NMOD 2|1|NMOD 3|1|PUNCT\n"
        "*MOT:\that .\n%mor:\tnoun|hat .\n"
        "*CHI:\that .\n%mor:\tnoun|hat .\n%gra:\t1|0|ROOT 2|1|PUNCT\n"
    )
    with pytest.warns(rl.InputWarning, match="mostly automatic|form a cycle"):
        found = rl.depth(tmp_path, "possessor")
    assert found.sentences == [0, 1] and len(found.notes) == 2
    assert sorted(found.ledger.values()) == [1, 1, 1] and "spoken by a child" in found.ledger


@pytest.mark.parametrize(
    "bad", ["a/2/nmod b/1/nmod", "a/1/nmod", "a/0/root b/9/nmod", "a/0/root b/_/nmod c/2/nmod"]
)
def test_bad_heads_are_named_or_counted(file, bad):
    with pytest.raises(
        rl.InputError, match=r"toy\.conllu, line 8: the heads form a cycle or point outside.*ledger"
    ):
        rl.depth(conllu(file, CHAIN, bad), "noun")
    with pytest.warns(rl.InputWarning, match="Left out"):
        found = rl.depth(file, "noun", on_error="ledger")
    assert sum(found.sentences) == sum(found.ledger.values()) == 1


def test_a_site_that_does_not_occur_is_named_beside_those_that_do(file):
    with pytest.raises(rl.InputError, match=r"occurs nowhere.*acl:relcl \(1\)"):
        rl.depth(conllu(file, CHAIN), "NP>PP")
    with pytest.warns(rl.InputWarning, match="alc occurs nowhere"):
        rl.depth(file, "nmod,alc")
    with pytest.raises(rl.InputError, match="no trees"):
        rl.depth("adam", "noun")


def test_labels_that_never_form_a_cycle_give_no_verdict():
    flat, open_ = "(S (NP (N hat) (POS (N my))))", "(S (NP (N hat) (POS (NP (N my)))))"
    assert "cannot show nesting" in rl.depth([flat] * 30, "NP>POS").verdict
    assert "No nesting was seen in 30 links" in rl.depth([open_] * 30, "NP>POS").verdict


@pytest.mark.parametrize(
    ("sentence", "degree"),
    [
        ("otter/4/nsubj you/3/nsubj fed/1/acl:relcl swims/0/root", 1),
        ("see/0/root otter/1/obj fed/2/acl ./1/punct", 0),
        ("see/0/root otter/1/obj fed/2/acl well/1/discourse and/6/cc run/1/conj", 0),
        ("and/3/cc tired/3/advcl swim/0/root", 0),
        ("wet/3/advcl tired/3/advcl swim/0/root", 0),
        ("otter/5/nsubj fish/4/nsubj caught/2/acl bit/1/acl swims/0/root", 2),
        ("otter/5/nsubj which/4/obj/PronType=Rel hungry/4/advcl bit/1/acl:relcl swims/0/root", 1),
        ("run/0/root otter/4/nsubj fed/2/acl swims/1/conj", 1),
        ("say/0/root so/5/mark that/2/fixed hungry/5/advcl eat/1/advcl", 0),
        ("pond/0/root in/3/case which/5/obl/PronType=Rel hungry/5/advcl swims/1/acl:relcl", 0),
        (
            "boy/0/root whose/3/nmod:poss/PronType=Rel dog/5/nsubj "
            "hungry/5/advcl bites/1/acl:relcl",
            0,
        ),
        (
            "boy/0/root whose/3/nmod:poss/PronType=Rel dog/1/acl:relcl "
            "wet/3/advcl it/3/nsubj is/3/cop",
            0,
        ),
        (
            "pond/0/root in/3/case which/6/obl/PronType=Rel it/6/nsubj "
            "hungry/6/advcl swims/1/acl:relcl",
            1,
        ),
    ],
)
def test_what_is_central(file, sentence, degree):
    assert (
        max(rl.depth(conllu(file, sentence), "clause").centre_examples.degree, default=0) == degree
    )


def test_the_number_of_double_embeddings_expected(file):
    double, right = "a/5/nsubj b/4/nsubj c/2/acl d/1/acl e/0/root", "a/0/root b/1/ccomp c/2/ccomp"
    centre = rl.depth(conllu(file, double, right), "clause").centre.set_index("degree")
    assert list(centre.loc[2]) == [
        1,
        1,
        2 * 0.5**2,
        1,  # within strata, every acl is central
    ]  # two pairs of links, and half of all links are central


def test_an_interval_widens_when_nesting_keeps_to_some_documents(file):
    def width(pattern):
        documents = [conllu(file, *pattern(i)).read_text() for i in range(20)]
        file.write_text("".join(f"# newdoc id = {i}\n{text}" for i, text in enumerate(documents)))
        rates = rl.depth(file, "nmod").rates
        assert rates.high[1] == pytest.approx(1 - 0.025 ** (1 / 100))
        return rates.high[0] - rates.low[0]

    flat = "a/0/root b/1/nmod"
    assert width(lambda i: [CHAIN if i % 2 else flat] * 10) == pytest.approx(
        2 * stats.t.ppf(0.975, 19) * 0.5 / 19**0.5, rel=0.15
    )
    assert width(lambda i: [CHAIN, flat] * 5) == pytest.approx(
        np.ptp(stats.binomtest(100, 200).proportion_ci())
    )


@pytest.mark.parametrize(
    ("path", "site", "sentences", "links", "holding", "factor"),
    [
        (
            "childes-treebank",
            "NP>PP,NP>SBAR,NP>S,NP>VP",
            [15751, 913, 24, 1],
            [980, 25, 1],
            [25, 1, 0],
            0.335,
        ),
        (
            "ud/French-Rhapsodie",
            "nmod,acl",
            [2089, 783, 263, 52, 17, 5],
            [1563, 438, 96, 29, 5],
            [374, 80, 23, 5, 0],
            0.259,
        ),
        (
            "ud/Beja-Autogramm",
            "clause",
            [310, 276, 126, 37, 11, 2, 1],
            [569, 211, 56, 17, 4, 1],
            [185, 53, 14, 3, 1, 0],
            0.172,
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::recursionlib.InputWarning")
def test_the_reference_values(shared, path, site, sentences, links, holding, factor):
    found = rl.depth(shared / "corpora" / path, site)
    assert (found.sentences, found.links, found.holding) == (sentences, links, holding)
    assert round(found.bayes_factor, 3) == factor and not found.bounded


@pytest.mark.filterwarnings("ignore:toy. Left out")
def test_deep_brackets_without_a_cycle_give_no_verdict(file, tmp_path):
    (flat := tmp_path / "flat.mrg").write_text("(S (VP (V a) (NP (N b))))\n" * 500)
    for paths in [flat], [flat, conllu(file, CHAIN)]:
        found = rl.depth(paths, "S>VP,VP>NP")
        assert (found.deepest, found.bayes_factor, found.bounded) == (
            2,
            None,
            False,
        ) and "cannot show" in found.verdict


@pytest.mark.parametrize(
    ("mor", "gra", "site", "links"),
    [
        (
            "n|newt~poss|s n|aunt~poss|s n|hat",
            "1|3|MOD 2|1|POSS 3|5|MOD 4|3|POSS 5|0|INCROOT",
            "possessor",
            [1, 1],
        ),
        (
            "pro:poss:det|my n|aunt~poss|s n|hat",
            "1|2|MOD 2|4|MOD 3|4|MOD 4|0|ROOT",
            "possessor",
            [1, 1],
        ),
        ("n|newt~cop|be&3S n|food", "1|3|MOD 2|1|POSS 3|0|ROOT", "possessor", []),
        ("n|newt~poss|s det:art|a n|pet", "1|4|MOD 2|1|POSS 3|4|DET 4|0|ROOT", "possessor", []),
        ("n|hat prep|on n|newt v|swim", "1|0|ROOT 2|1|MOD 3|2|POBJ 4|3|CMOD", "noun", [1, 1]),
        ("mod|can v|swim adj|wet n|newt", "1|0|ROOT 2|1|CMOD 3|4|MOD 4|2|OBJ", "noun", []),
        ("n|hat prep|on", "1|0|ROOT 2|9|NJCT", "noun", []),
    ],
)
@pytest.mark.filterwarnings("ignore::recursionlib.InputWarning")
def test_the_sites_of_classic_gra(tmp_path, mor, gra, site, links):
    turns = [(mor, gra), ("n|hat", "1|0|ROOT")]
    (path := tmp_path / "a.cha").write_text(
        "@Begin\n" + "".join(f"*MOT:\tw .\n%mor:\t{m} .\n%gra:\t{g}\n" for m, g in turns)
    )
    assert rl.depth(path, site).links == links


def test_a_word_with_no_head_is_no_link(file):
    assert rl.depth(conllu(file, "a/0/root b/0/nmod c/2/nmod"), "noun").links == [1]


def test_a_treebank_given_twice_is_an_error(file):
    conllu(file, CHAIN)
    for paths in [file.parent, file], [file, file]:
        with pytest.raises(rl.InputError, match="twice"):
            rl.depth(paths, "noun")


@pytest.mark.parametrize("nested", [0, 7, 30])
def test_rates_and_groups_have_one_interval(file, nested):
    sentences = ["a/0/root b/1/nmod c/2/nmod"] * nested + ["a/0/root b/1/nmod"] * (100 - nested)
    found = rl.depth(conllu(file, *sentences), "noun", by="treebank")
    ends = ["low", "high"]
    assert list(found.rates.loc[0, ends]) == list(found.groups.loc[0, ends])
