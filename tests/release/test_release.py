"""What each release documented still works.

A folder named after the release's commit records it, and is never edited.
"""

import inspect
import json
import pkgutil
import re
from pathlib import Path

import pandas as pd
import papermill
import pytest
from examples import run

import recursionlib as rl
from recursionlib.cli.arguments import parser
from recursionlib.paper import replicate

FIRST = Path(__file__).parent / "5647aa4"
SECOND = Path(__file__).parent / "8ee5737"
RELEASES = [FIRST, SECOND]
ROOT = Path(__file__).parents[2]
FIGURES = ROOT / "figures"
EXAMPLES = sorted(Path(__file__).parent.glob("*/examples/*.md"))
ROUNDING = 1.5e-3  # the recorded tables have three decimal places
POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


def recorded(name):
    """The distinct lines of that file in all the releases."""
    texts = [(release / name).read_text() for release in RELEASES]
    return sorted(set("".join(texts).splitlines()))


def recorded_items(name):
    """The entries of that JSON file in the second release."""
    return json.loads((SECOND / name).read_text()).items()


def positional(parameters):
    return [name for name, parameter in parameters.items() if parameter.kind in POSITIONAL]


def assert_has(value, names):
    assert [name for name in names.split() if not hasattr(value, name)] == []


def assert_begins_with(items, beginning):
    assert list(items)[: len(beginning)] == beginning


@pytest.mark.parametrize("line", recorded("signatures.txt"), ids=lambda line: line.split("(")[0])
def test_each_name_imports_and_takes_its_arguments(line):
    name, _, arguments = line.removesuffix(")").partition("(")
    function = pkgutil.resolve_name(name)
    assert callable(function)
    if not arguments:
        return
    then = inspect.signature(eval(f"lambda {arguments}: None")).parameters
    now = inspect.signature(function).parameters
    assert_begins_with(positional(now), positional(then))
    for old in then.values():
        new = now[old.name]
        if old.default is ...:  # it had a default, whose value was not recorded
            assert new.default is not new.empty
        elif old.default is not old.empty:
            assert new.default == old.default
    added = [new for new in now.values() if new.name not in then]
    assert all(new.default is not new.empty for new in added)


@pytest.mark.filterwarnings("ignore::recursionlib.InputWarning")
@pytest.mark.parametrize("page", EXAMPLES, ids=lambda page: f"{page.parts[-3]}-{page.name}")
def test_its_examples_run(page):
    assert run(page)


def test_the_first_releases_results_have_their_members():
    grammar = rl.Grammar.from_text("S -> a S | a")
    corpus = rl.load_corpus(["a", "a a"])
    fit = rl.fit(grammar, corpus)
    trees = rl.parse(grammar, "a")
    assert_has(corpus, "sentences counts examples ledger occurrences types tokens utterances")
    assert_has(corpus, "name credit licence")
    assert_has(corpus.occurrences[0], "sentence transcript age count")
    assert_has(grammar, "rules probabilities start nonterminals terminals")
    assert_has(grammar.cycles()[0], "kind")
    assert_has(fit, "log_likelihood failures grammar log_probabilities history runs converged")
    assert_has(trees, "why")
    assert_has(trees[0], "label children log_probability")
    assert_has(rl.explain(grammar, grammar, corpus), "margin prior sentences")
    assert_has(rl.overgeneration(fit, "S"), "samples unseen lengths depths")
    assert_has(rl.limits, "max_length max_memory_gb cores")
    columns = (
        "grammar rules nonterminals log_prior log_likelihood log_posterior behind "
        "eliminated converged types set_aside left_out failures"
    )
    assert_begins_with(rl.compare([grammar], corpus), columns.split())


def test_the_second_releases_results_have_their_members():
    grammar = rl.Grammar.from_text("S -> a S | a")
    corpus = rl.load_corpus(["a", "a a"])
    assert_has(grammar, "note")
    assert_has(rl.fit(grammar, corpus), "initial")
    assert_has(rl.parse(grammar, "a")[0], "rule")
    assert_has(rl.paper, "TIE DECISIVE")
    assert_has(rl.plots, "STYLE")
    assert_has(pkgutil.resolve_name("recursionlib.beyond.piraha"), "GRAMMAR")
    assert_has(pkgutil.resolve_name("recursionlib.report.parts"), "DATA")
    assert {"type_share", "token_share", "note"} <= set(rl.compare([grammar], corpus))

    comparison = rl.fit_grammars([grammar], corpus)
    assert_has(comparison, "fits grammars scores corpus scored set_aside left_out prior")
    assert_has(comparison, "restarts seed coverage notices doubts")

    depth = rl.depth(["(NP (NN hat) (PP (IN on) (NP (NN it))))"], "noun")
    assert_has(depth, "sentences links holding rates deepest bayes_factor bounded needed verdict")
    assert_has(depth, "examples centre centre_examples name site ledger notes parts")

    search = rl.search(corpus, effort=0.001, climbs=1)
    assert_has(search, "grammar log_prior log_likelihood log_posterior corpus symbols moves")
    assert_has(search, "climbs trace interrupted")


@pytest.mark.parametrize(("command", "flags"), recorded_items("flags.json"))
def test_each_command_knows_every_released_flag(command, flags):
    (commands,) = [action.choices for action in parser()._actions if action.choices]
    assert set(flags) <= set(commands[command]._option_string_actions)


@pytest.mark.parametrize(("name", "then"), recorded_items("parameters.json"))
def test_each_notebook_keeps_its_parameters_and_their_defaults(name, then):
    now = papermill.inspect_notebook(str(ROOT / "notebooks" / name))
    assert {parameter: now[parameter]["default"] for parameter in then} == then


def test_make_keeps_its_targets():
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text())
    assert set((SECOND / "targets.txt").read_text().split()) <= set(targets)


READING = (
    "--speakers all --ages 24 any --exclude none --tags source --division sentences "
    "--on-error ledger"
)
FITTING = f"{READING} --also b --restarts 1 --seed 1"
PRIOR = "--p .3 --grid 9 --vocabulary 9"


@pytest.mark.parametrize(
    "command",
    [
        f"compare a g h --common --interval --evidence --json {PRIOR} {FITTING}",
        f"corpus a b --out c --json {READING}",
        f"parse g tags -k 2 --corpus a --json {FITTING}",
        f"report a g h --out d --common {PRIOR} {FITTING}",
        f"paper --out d --corpus a --base g --depth 3 --effort .5 --p .3 --grid 9 {FITTING}",
    ],
    ids=lambda command: command.split()[0],
)
def test_each_command_takes_its_flags(command):
    assert parser().parse_args(command.split()).on_error == "ledger"


def test_the_replication_gives_the_released_numbers():
    study = replicate()
    assert study.covered.types == 2842
    assert len(study.fits) == 21
    assert list(study.claims.claim[~study.claims.holds]) == [4, 5, 7, 8, 9]
    for name in ("table1", "figure1", "figure2", "depths"):
        now = getattr(study, name)
        then = pd.read_csv(FIRST / f"{name}.csv")
        pd.testing.assert_frame_equal(
            now, then[list(now)], check_dtype=False, rtol=0, atol=ROUNDING
        )


@pytest.mark.parametrize("table", sorted((SECOND / "tables").iterdir()), ids=lambda path: path.name)
def test_the_exact_tables_keep_their_numbers(table):
    then = pd.read_csv(table)
    now = pd.read_csv(FIGURES / table.name)
    pd.testing.assert_frame_equal(now[list(then)], then, rtol=0, atol=ROUNDING)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_every_output_is_still_written_with_its_columns(release):
    """CI checks that the committed outputs are those of a rebuild."""
    for name, header in json.loads((release / "columns.json").read_text()).items():
        assert (FIGURES / name).is_file()
        if header:
            assert_begins_with(pd.read_csv(FIGURES / name), header.split(","))


@pytest.mark.filterwarnings("ignore::recursionlib.InputWarning")
@pytest.mark.parametrize("notation", ["paper", "nltk", "johnson"])
def test_a_stored_grammar_opens_whole(notation):
    grammar = rl.load_grammar(FIRST / f"saved-{notation}.cfg")
    assert list(map(str, grammar.rules)) == ["S -> NP v", "S -> #", "NP -> det n", "NP -> PRP$"]
    assert grammar.probabilities == (0.75, 0.25, 0.5, 0.5)


def test_a_stored_table_and_mapping_open_whole():
    corpus = rl.load_corpus(FIRST / "saved.tsv")
    assert corpus.occurrences == (
        (("det", "n", "v"), "visit01", 27.13, 3),
        (("=", "名詞"), "@home", None, 1),
    )
    assert corpus.ledger == {"spoken by a child": 12}
    assert corpus.credit == "Invented"
    assert corpus.licence == "CC0"
    mapped = rl.load_corpus(["DT NN RB VBZ # WDT"], tags=FIRST / "mapping.txt")
    assert mapped.sentences == (("det", "n", "v", "det", "n"),)
