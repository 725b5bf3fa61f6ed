"""Depth in trees, against counts made by eye, the reference values, and a second way of counting
and integrating.
"""

import json
import math
from itertools import combinations

import derive
import error_rates
import matplotlib.pyplot as plt
import nltk
import numpy as np
import pandas as pd
import pytest
from cells import run_cells
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import betaln

import recursionlib as rl
from recursionlib.cli import main
from recursionlib.files import bundled

CHAIN = "hat/0/root feather/1/nmod goose/2/nmod:of fed/1/acl:relcl"


def conllu(path, *sentences, comments=""):
    """Each word is form/head/relation, and perhaps /features."""

    def line(number, word):
        form, head, relation, *features = word.split("/")
        upos = "PUNCT" if relation == "punct" else "NOUN"
        return (
            f"{number}\t{form}\t_\t{upos}\t_\t"
            f"{features[0] if features else '_'}\t{head}\t{relation}\t_\t_\n"
        )

    blocks = [
        "".join(line(*pair) for pair in enumerate(sentence.split(), 1)) for sentence in sentences
    ]
    path.write_text(
        "".join(f"{comments}# sent_id = s{i}\n{block}\n" for i, block in enumerate(blocks))
    )
    return path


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
    assert list(found.examples.iloc[0]) == [2, "s1", "hat feather goose fed"]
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


def test_version_1_gets_a_warning(file):
    with pytest.warns(rl.InputWarning, match="version 1"):
        rl.depth(conllu(file, "fed/0/root it/1/dobj pond/1/nmod"), "noun")


def test_labels_that_never_form_a_cycle_give_no_verdict():
    flat, open_ = "(S (NP (N hat) (POS (N my))))", "(S (NP (N hat) (POS (NP (N my)))))"
    assert "cannot show nesting" in rl.depth([flat] * 30, "NP>POS").verdict
    assert (
        "No nesting was seen in 30 links. Its rate is under 10.00%"
        in rl.depth([open_] * 30, "NP>POS").verdict
    )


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
    ]  # two pairs of links, and half of all links are central


def test_an_interval_widens_when_nesting_keeps_to_some_documents(file):
    def width(pattern):
        documents = [conllu(file, *pattern(i)).read_text() for i in range(20)]
        file.write_text("".join(f"# newdoc id = {i}\n{text}" for i, text in enumerate(documents)))
        rates = rl.depth(file, "nmod").rates
        assert rates.high[1] == pytest.approx(1 - 0.05 ** (1 / 100))
        return rates.high[0] - rates.low[0]

    flat = "a/0/root b/1/nmod"
    assert width(lambda i: [CHAIN if i % 2 else flat] * 10) == pytest.approx(
        2 * 1.96 * 0.5 / 20**0.5, rel=0.15
    )
    assert width(lambda i: [CHAIN, flat] * 5) == 0


def log_marginal(links, holding):
    """The steady rate in closed form, and the fading one by adaptive quadrature."""
    held, not_held = sum(holding), sum(links) - sum(holding)
    steady = betaln(held + 0.5, not_held + 0.5) - betaln(0.5, 0.5)

    def density(p, r):
        rates = [p * r**level for level in range(len(links))]
        logs = sum(
            h * math.log(q) + (n - h) * math.log1p(-q)
            for n, h, q in zip(links, holding, rates, strict=True)
        )
        return math.exp(logs - steady) / (math.pi * math.sqrt(p * (1 - p)))

    peak = [(holding[0] + 0.5) / (links[0] + 1) * factor for factor in (0.8, 1, 1.2)]
    fading = quad(
        lambda r: quad(density, 0, 1, (r,), points=peak, epsabs=0)[0],
        0,
        1,
        points=[0.01, 0.1],
        epsabs=0,
    )[0]
    return steady + math.log((1 + fading) / 2)


@pytest.mark.parametrize(
    ("links", "holding"),
    [
        ([3, 1], [1, 0]),
        ([980, 25, 1], [25, 1, 0]),
        ([2000, 400], [400, 0]),
        ([1000, 200, 44], [190, 40, 0]),
        ([400, 9, 6], [9, 6, 0]),
    ],
)
def test_the_bayes_factor_agrees_with_quadrature(links, holding):
    k, ratio = (
        len(links),
        math.exp(log_marginal(links[:-1], holding[:-1]) - log_marginal(links, holding)),
    )
    test = rl.bound_test(links, holding, 1000)
    assert test.bayes_factor == pytest.approx(ratio / (k * (k + 1)) + 1 / (k + 1), rel=1e-4)
    assert test.bounded == (test.bayes_factor > 20) and "unbounded" not in test.verdict.lower()


def test_the_sentences_needed():
    assert (
        rl.bound_test([1000, 100], [100, 0], 5000).needed == 40_000
    )  # 10 deeper cases are expected, of 80
    assert rl.bound_test([1000, 100, 10], [100, 10, 0], 5000).needed == 50_000  # 1, of 10


def test_the_error_rates():
    assert (
        max(
            error_rates.called_bounded(first, 40, fading)
            for first in (300, 30_000)
            for fading in (1, 0.1)
        )
        <= 0.05
    )
    assert error_rates.with_expected(10, bound=3, runs=40) >= 0.85
    assert [error_rates.with_expected(cases, bound=2, runs=40) for cases in (10, 80)] == [0, 1]


@pytest.mark.parametrize(
    ("path", "site", "sentences", "links", "holding", "factor"),
    [
        ("childes-treebank", "noun", [15751, 913, 24, 1], [980, 25, 1], [25, 1, 0], 0.335),
        (
            "ud/French-Rhapsodie",
            "noun",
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


def test_the_committed_tables_are_those_that_the_treebanks_give(shared):
    for name, table in derive.tables(shared / "corpora").items():
        pd.testing.assert_frame_equal(
            table, pd.read_csv(bundled("data") / f"depths/{name}.csv"), check_dtype=False
        )


def test_claims_9_and_10_in_trees():
    modified = "(NP (NP (NN hat)) (PP (IN on) (NP (NN goose))))"
    nested = f"(NP (NP (NN hat)) (PP (IN on) {modified}))"
    trees = [
        f"(ROOT (SQ (COP is) {modified} {nested}))",
        f"(ROOT (FRAG {modified}))",
        f"(ROOT (S (VP (VB see) {nested})))",
    ]

    def claims(trees):
        roles = derive.role_counts(
            derive.Treebank(trees, derive.Options.of(None, None, None, None, "raise", "sentences"))
        )
        return (
            run_cells("13-nesting", "roles")
            .claims_in(roles)[["holds_in_trees", "value"]]
            .to_numpy()
            .tolist()
        )

    assert claims(trees) == [[True, 1], [True, 2]]
    assert claims([*trees, f"(ROOT (S {nested} (VP (VBZ fits))))"]) == [[False, 2], [False, 5 / 3]]


def test_the_command_sets_treebanks_side_by_side_and_keeps_words_as_text(tmp_path, capsys, browser):
    one, two = (
        conllu(tmp_path / "<i>one.conllu", CHAIN.replace("goose", "<b>$x^$")),
        conllu(tmp_path / "two.conllu", CHAIN, "=a/0/root"),
    )
    assert (
        main(
            [
                "depth",
                str(one),
                str(two),
                "--site",
                "noun",
                "--json",
                "--out",
                str(tmp_path / "out"),
            ]
        )
        == 0
    )
    found = json.loads(capsys.readouterr().out)
    assert [found["sentences"], *(part["sentences"] for part in found["parts"])] == [
        [1, 0, 2],
        [0, 0, 1],
        [1, 0, 1],
    ]
    assert list(pd.read_csv(tmp_path / "out/depth.csv").treebank.unique()) == ["<i>one", "two"]
    page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
    page.goto((tmp_path / "out/depth.html").as_uri())
    assert "hat feather <b>$x^$ fed" in page.inner_text("main") and page.locator("i").count() == 0
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_figure_draws_each_rate(file):
    (axes,) = rl.plots.depths(rl.depth(conllu(file, CHAIN), "noun")).axes
    assert [line.get_label() for line in axes.lines[::2]] == ["all", "nmod", "acl"]
    assert [list(line.get_ydata()) for line in axes.lines[1::2]] == [[0.5, 0], [1, 0], [0]]


def test_only_a_last_rate_of_zero_is_dotted(file):
    (axes,) = rl.plots.depths(rl.depth(conllu(file, "a/0/root b/1/acl c/2/nmod"), "noun")).axes
    drawn = {
        solid.get_label(): (list(solid.get_ydata()), list(dotted.get_ydata()))
        for solid, dotted in zip(axes.lines[::2], axes.lines[1::2], strict=True)
    }
    assert drawn == {"all": ([1], [1, 0]), "acl": ([1], []), "nmod": ([], [0])}


@pytest.mark.parametrize("narrow", [False, True])
def test_many_panels_keep_clear_of_one_another(narrow):
    rates = pd.read_csv(bundled("data") / "depths/rates.csv").query("relation == 'all'")
    with plt.style.context(["default", rl.plots.STYLE]):
        figure = rl.plots.depths(rates, narrow, by="site")
        figure.draw_without_rendering()
    assert not any(
        a.overlaps(b) for a, b in combinations([axes.get_tightbbox() for axes in figure.axes], 2)
    )
    plt.close(figure)


def test_a_treebank_that_lacks_the_site_stands_beside_one_that_has_it(file, tmp_path, capsys):
    (other := tmp_path / "other.mrg").write_text("(S (NP (N hat)))")
    paths = [str(conllu(file, "hat/0/root my/1/nmod:poss")), str(other)]
    assert main(["depth", *paths, "--site", "possessor", "--out", str(tmp_path / "out")]) == 0
    printed = capsys.readouterr().out
    assert "1 sentence\n" in printed and "in 1 link." in printed
    found = rl.depth(paths, "possessor")
    assert all("does not occur" in one._repr_html_() for one in (found, found.parts[1]))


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
    if links:
        assert rl.depth(path, site).links == links
    else:
        with pytest.raises(
            rl.InputError, match=r"occurs nowhere.*(sites are clause|no named site occurs in them)$"
        ):
            rl.depth(path, site)


def test_a_word_with_no_head_is_no_link(file):
    assert rl.depth(conllu(file, "a/0/root b/0/nmod c/2/nmod"), "noun").links == [1]


def test_a_file_beside_its_own_folder_gets_a_warning(file):
    with pytest.warns(rl.InputWarning, match=r"more than once.*toy\.conllu"):
        rl.depth([file.parent, conllu(file, CHAIN)], "noun")


def test_every_treebank_has_the_same_degrees():
    centre = pd.read_csv(bundled("data") / "depths/centre.csv")
    assert centre.groupby("treebank").degree.agg(tuple).nunique() == 1
