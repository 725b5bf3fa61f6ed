"""The search: each move's invariants, its derivatives and scores against the engine's, and grammars
that are known.
"""

import json
import tracemalloc
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from search import KNOWN

import recursionlib as rl
from recursionlib.parser import Forest, parses
from recursionlib.tools.command import main
from recursionlib.tools.search import additions, beginnings, drafts, moves
from recursionlib.tools.search.climb import MOVES, Climb, plan
from recursionlib.tools.search.gradient import gradient
from recursionlib.tools.search.objective import Objective
from recursionlib.tools.search.scores import score
from recursionlib.tools.search.work import Work

TOY = rl.Grammar.from_text(
    """S -> NP VP [0.9] | VP [0.1]
    NP -> d N [0.5] | n [0.3] | NP PP [0.2]
    N -> n
    VP -> v [0.3] | v NP [0.5] | VP PP [0.2]
    PP -> p NP [0.9] | p [0.1]"""
)
CORPUS = rl.sample(TOY, types=60)
OBJECTIVE = Objective(CORPUS.sentences, np.ones(60), tuple("dnpv"), "S", rl.Prior(0.4, 50))
TOKENS = np.array([CORPUS.counts[sentence] for sentence in CORPUS], float)
DRAFT = {key: 100 * weight for key, weight in drafts.from_grammar(TOY).items()}
STRINGS = [string for length in range(1, 6) for string in product("dnpv", repeat=length)]


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(rl.limits, "cores", 1)


def grammar_of(draft):
    return rl.Grammar(drafts.rules_of(draft), "S")


def log_probabilities(draft):
    grammar = grammar_of(draft)
    return Forest(grammar, CORPUS.sentences).log_probabilities(np.array([grammar.probabilities]))[0]


@pytest.mark.parametrize("move", MOVES, ids=lambda move: move.__name__)
def test_a_move_gives_a_sound_draft_and_only_some_change_the_language(move):
    parent = DRAFT | {("VP", (rl.Terminal("v"), tag)): 5.0 for tag in map(rl.Terminal, "dp")}
    before = dict(parent)
    language = parses(grammar_of(parent), STRINGS)
    changed = set()
    for seed in range(12):
        if not (proposal := move(parent, moves.Proposer(OBJECTIVE, np.random.default_rng(seed)))):
            continue
        draft = proposal[1]
        assert before == parent and draft.keys() != parent.keys()
        assert all(
            1 <= len(body) <= 2 and body != (head,) and 0 < weight < np.inf
            for (head, body), weight in draft.items()
        )
        assert set(grammar_of(draft).terminals) <= set(
            OBJECTIVE.tags
        )  # no non-terminal has lost its last rule
        now = parses(grammar_of(draft), STRINGS)
        assert move is additions.replace or (now >= language).all()
        changed.add(bool((now != language).any()))
    assert changed
    assert any(changed) == (move not in (moves.split, moves.specialize, moves.unfold))


def test_simplifying_keeps_every_sentences_probability():
    shorter = drafts.simplified(DRAFT, "S")
    assert "N" not in drafts.heads_of(shorter) and log_probabilities(shorter) == pytest.approx(
        log_probabilities(DRAFT)
    )


def test_a_start_with_long_rules_and_a_unary_cycle_keeps_its_language():
    start = rl.Grammar.from_text("S -> A | d S p S v\nA -> B | n\nB -> A | v")
    draft = drafts.from_grammar(start)
    assert (
        OBJECTIVE.allows(draft)
        and (parses(grammar_of(draft), STRINGS) == parses(start, STRINGS)).all()
    )


@pytest.mark.parametrize("weights", [OBJECTIVE.weights, TOKENS], ids=["types", "tokens"])
def test_the_gradient_agrees_with_finite_differences(weights):
    found = gradient(DRAFT, OBJECTIVE._replace(weights=weights), Work())
    symbols = found.symbols
    totals = drafts.totals_of(DRAFT)
    base = log_probabilities(DRAFT) @ weights
    step = 1e-8

    def slope(head, body):
        return found.values[
            symbols.index(body[0]), symbols.index(body[1]) if body[1:] else -1, symbols.index(head)
        ]

    for head, body in product(totals, [*product(symbols, repeat=2), *product(symbols)]):
        if body != (head,):
            nudged = DRAFT | {(head, body): DRAFT.get((head, body), 0) + step * totals[head]}
            # Normalizing takes the step from the head's other rules, at the rate of its expected
            # count.
            expected = sum(
                weight / totals[head] * slope(*key)
                for key, weight in DRAFT.items()
                if key[0] == head
            )
            difference = (log_probabilities(nudged) @ weights - base) / step
            assert slope(head, body) - expected == pytest.approx(difference, rel=0.01, abs=0.01)


def test_a_score_is_the_posterior_of_compare_without_the_rules_that_do_not_pay():
    padded = DRAFT | {("NP", (rl.Terminal("n"), "PP")): 20.0, ("S", ("VP", "PP")): 5.0}
    found = score(padded, {}, OBJECTIVE, Work())
    table = rl.compare(
        [grammar_of(found.draft), grammar_of(padded), TOY], CORPUS, prior=OBJECTIVE.prior
    ).set_index("rules")
    assert found.log_posterior == pytest.approx(table.log_posterior.max(), abs=0.05) and len(
        found.draft
    ) < len(DRAFT)
    assert found.log_prior == pytest.approx(rl.log_prior(grammar_of(found.draft), OBJECTIVE.prior))
    needed = ("VP", (rl.Terminal("v"),))
    without = {key: weight for key, weight in DRAFT.items() if key != needed}
    assert score(without, DRAFT, OBJECTIVE, Work()) is None


@pytest.mark.parametrize(
    ("rules", "embeds"),
    [
        ("S -> a S | b", False),
        ("S -> S A | a\nA -> b A | b", False),
        ("S -> a X | c\nX -> S b", True),
        ("S -> a S | S b | c", True),
        ("S -> S S | a", True),
    ],
)
def test_what_is_finite_state(rules, embeds):
    assert drafts.self_embeds(rl.Grammar.from_text(rules).rules) == embeds


@pytest.mark.parametrize("name", ["a^n b^n", "lists"])
def test_a_known_grammar_is_matched_from_nothing(name):
    truth = rl.Grammar.from_text(KNOWN[name][0])
    corpus = rl.sample(truth, KNOWN[name][1] // 2)
    assert (
        rl.search(corpus, effort=0.1).log_posterior
        > rl.compare([truth], corpus).log_posterior[0] - 5
    )


def test_counting_tokens_shows_that_a_language_stops():
    corpus = rl.load_corpus(["a", "a a", "a a a"] * 100)
    by_types = rl.search(corpus, effort=0.02)
    by_tokens = rl.search(corpus, effort=0.02, count="tokens")
    assert parses(by_types.grammar, [("a",) * 4])[0]
    assert not parses(by_tokens.grammar, [("a",) * 4])[0]
    assert by_tokens.log_likelihood == pytest.approx(300 * np.log(1 / 3))
    compared = rl.compare([by_tokens.grammar], corpus, count="tokens")
    assert compared.log_posterior[0] == pytest.approx(by_tokens.log_posterior)
    assert by_tokens.climbs.log_posterior[0] == pytest.approx(by_tokens.log_posterior, abs=0.1)


def test_a_searchs_count_is_not_dropped_in_silence():
    corpus = rl.load_corpus(["a", "a a", "a a a"] * 30)
    found = rl.search(corpus, count="tokens", effort=0.005)
    endless = rl.Grammar.from_text("S -> a S | a", "endless")
    with pytest.raises(rl.InputError, match="defined on types"):
        rl.checks.bootstrap([found, endless], corpus, replicates=2)
    with pytest.warns(rl.InputWarning, match="fitted again by types"):
        rl.compare([found, endless], corpus)
    assert rl.checks.prior_flips([found, endless], corpus).winner[0] == "found"


def test_a_typo_in_the_start_is_named():
    start = rl.Grammar.from_text("S -> det noun | det nuon")
    with pytest.warns(rl.InputWarning, match="(?i)did you mean noun"):
        rl.search(["det noun"], start, effort=0.001)


def test_a_search_refuses_the_two_stage_model():
    with pytest.raises(rl.InputError, match="two-stage"):
        rl.search(CORPUS, count="two-stage")


def test_a_finite_state_search_stays_so_and_pays_for_it():
    truth = rl.Grammar.from_text(KNOWN["palindromes"][0])
    corpus = rl.sample(truth, 200)
    found = rl.search(corpus, finite_state=True, effort=0.02)
    assert not drafts.self_embeds(found.grammar.rules) and corpus.parsed_by(found.grammar) == corpus
    assert found.log_posterior < rl.compare([truth], corpus).log_posterior[0] - 50
    with pytest.raises(rl.InputError, match="cannot start a finite-state search"):
        rl.search(corpus, truth, finite_state=True)


def test_the_command_saves_a_grammar_that_compare_scores_alike(tmp_path, capsys):
    rl.load_corpus([*CORPUS, "v v v", "n v" + " p" * 30]).save(tmp_path / "c.tsv")
    TOY.save(tmp_path / "toy.cfg")
    arguments = (
        f"search {tmp_path}/c.tsv --start {tmp_path}/toy.cfg "
        "--effort 0.01 --max-length 30 --json --out"
    )
    assert main([*arguments.split(), f"{tmp_path}/found.cfg"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["ledger"] == {"longer than 30 tags": 1, "not parsed by toy": 1}
    table = rl.compare([tmp_path / "found.cfg", TOY], CORPUS)
    assert table.grammar[0] == "found" and table.log_posterior[0] == pytest.approx(
        found["log_posterior"], abs=1e-4
    )
    assert found["symbols"][0]["symbol"] == "S" and found["symbols"][0]["uses"] >= CORPUS.types
    assert (
        main([*arguments.split(), f"{tmp_path}/toy.cfg"]) == 2
        and rl.load_grammar(tmp_path / "toy.cfg") == TOY
    )


@pytest.mark.parametrize("interrupt", [KeyboardInterrupt, SystemError])  # as numba may pass it on
def test_ctrl_c_gives_the_best_so_far(interrupt, monkeypatch):
    def step(climb, current):
        if climb.candidates == 20:
            raise interrupt
        take(climb, current)

    take = Climb._step
    monkeypatch.setattr(Climb, "_step", step)
    found = rl.search(CORPUS)
    assert (
        found.interrupted and found.climbs.candidates.max() == 20 and "Interrupted" in repr(found)
    )
    assert found.log_posterior >= found.trace.log_posterior.max() - 1e-6
    (line, *_) = rl.plots.trace(found).axes[0].lines
    assert max(line.get_ydata()) == found.trace.query("climb == 1").log_posterior.max()


def test_the_memory_limit_holds(monkeypatch):
    monkeypatch.setattr(rl.limits, "max_memory_gb", 1e-4)
    with pytest.raises(rl.LimitError):
        rl.search("adam")
    assert rl.limits.max_memory_gb == 1e-4


def test_many_tags_take_little_memory():
    rng = np.random.default_rng(0)
    corpus = [[f"t{tag}" for tag in rng.integers(200, size=5)] for _ in range(300)]
    rl.search(CORPUS, effort=0.001)  # so that compiling is not counted
    tracemalloc.start()
    rl.search(corpus, effort=0.005)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 200e6


def test_a_move_that_squares_the_rules_is_passed_over(monkeypatch):
    tags = [rl.Terminal(f"t{number}") for number in range(50)]
    draft = {("S", (tag, "X")): 1.0 for tag in tags} | {("X", (tag,)): 1.0 for tag in tags}
    sentences = tuple((tag.tag, tag.tag) for tag in tags)
    objective = Objective(sentences, np.ones(50), tuple(map(str, tags)), "S", rl.Prior())
    (climb,) = plan(objective, draft, effort=1, seed=0, climbs=1)
    climb.advance()
    monkeypatch.setattr("recursionlib.tools.search.climb.MOVES", {moves.unfold: 1})
    monkeypatch.setattr("recursionlib.tools.search.climb.score", pytest.fail)
    for _ in range(5):
        climb.advance()
    assert len(climb.steps) == 1


def test_a_beginning_is_fitted_to_fewer_sentences_if_all_are_long():
    rng = np.random.default_rng(0)
    sentences = tuple(tuple(rng.choice(list("dnpv"), 60).tolist()) for _ in range(20))
    long = OBJECTIVE._replace(sentences=sentences, weights=np.ones(20))
    assert len(beginnings._sample(long, rng).sentences) == 2


def test_a_corpus_keeps_its_name():
    corpus = replace(rl.load_corpus(["a", "a a", "b"]), name="unparsed-2024")
    with pytest.warns(rl.InputWarning, match="1 of 3 types"):
        found = rl.search(corpus, rl.Grammar.from_text("S -> a S | a"), effort=0.001)
    assert "unparsed-2024" in found.coverage
    assert "unparsed-2024" in str(found)


def test_chunks_are_the_commonest_stretches():
    words = OBJECTIVE._replace(sentences=(tuple("dnpdnp"), tuple("dnpv")), weights=np.ones(2))
    chunks = beginnings._chunks(words, iter(["X1", "X2"]), np.random.default_rng(0))
    assert parses(rl.Grammar(drafts.rules_of(chunks), "X2"), [tuple("dnp")])[0]


def test_nesting_of_long_stretches_is_found():
    truth = rl.Grammar.from_text("S -> A X [2] | A B [1]\nX -> S B\nA -> a b\nB -> c A")
    corpus = rl.sample(truth, 100)
    found = rl.search(corpus, count="tokens", effort=0.03)
    true_score = rl.compare([truth], corpus, count="tokens").log_posterior[0]
    assert found.log_posterior > true_score - 5


def test_pruning_ends_where_a_head_has_one_rule_left():
    truth = rl.Grammar.from_text(
        "S -> NP v | NP v NP\nNP -> det n [0.4] | pro [0.4] | NP PP [0.2]\nPP -> prep NP"
    )
    corpus = rl.sample(truth, 150)
    assert corpus.parsed_by(rl.search(corpus, effort=0.02, climbs=1).grammar) == corpus
