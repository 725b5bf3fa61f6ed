"""`search`: from a corpus, and perhaps a grammar to start from, to the best grammar found."""

import math
import warnings
from itertools import count

import pandas as pd

from recursionlib.corpus import Corpus, CorpusLike, load_corpus
from recursionlib.errors import InputError, InputWarning, LimitError, whole_number
from recursionlib.grammar import Grammar, GrammarLike, load_grammar
from recursionlib.grammar.graph import useful
from recursionlib.inference.comparison import coverage, doubts, which_parse
from recursionlib.inference.fitting import fit
from recursionlib.inference.streams import Stream, scaled
from recursionlib.prior import Prior, log_prior
from recursionlib.searching.climbing import Climb, Step
from recursionlib.searching.drafts import from_grammar, rules_of, self_embeds
from recursionlib.searching.moves import Situation
from recursionlib.searching.naming import readable
from recursionlib.searching.result import Search
from recursionlib.searching.running import run
from recursionlib.searching.scoring import Problem

WORK = 27_000_000_000  # for each climb, at an effort of 1
_MOST_SYMBOLS = 250  # the derivatives of all absent rules take the cube of this


def search(
    corpus: CorpusLike,
    start: GrammarLike | None = None,
    finite_state: bool = False,
    effort: float = 1,
    seed: int = 0,
    *,
    climbs: int = 2,
    max_length: int | None = None,
    prior: Prior | None = None,
) -> Search:
    """Climb the posterior over grammars, from `start` or from nothing, and return the best grammar
    found.

    With `finite_state` no non-terminal may return with material on both sides. `effort` scales the
    work of each of the independent `climbs`. Sentences that `start` cannot parse, or that are
    longer than `max_length`, go on the ledger.
    """
    read, origin, prior = (
        load_corpus(corpus),
        None if start is None else load_grammar(start),
        prior or Prior(),
    )
    scored = _scorable(read, origin, max_length)
    tags = tuple(sorted({tag for sentence in scored for tag in sentence}))
    if (symbols := len(tags) + len(origin.nonterminals if origin else ())) > _MOST_SYMBOLS:
        raise LimitError(
            f"a search takes {_MOST_SYMBOLS} tags and non-terminals, not {symbols:,}; "
            "map words to fewer tags",
            read.name,
        )
    if origin and finite_state and self_embeds(useful(origin.rules, origin.start)):
        raise InputError(
            "it embeds a symbol in its own centre, "
            "so it cannot start a finite-state search; give no start",
            origin.name,
        )
    root = (
        origin.start
        if origin
        else next(name for n in count() if (name := f"S{n or ''}") not in tags)
    )
    problem = Problem(scored.sentences, tags, root, prior, bool(finite_state))
    draft = from_grammar(origin) if origin else None

    seed, budget = whole_number(seed, "seed", least=0), scaled(WORK, effort)
    tries = math.ceil(scaled(600, effort) / 100)
    streams = [
        Stream.SEARCH.generator(seed, number)
        for number in range(whole_number(climbs, "climbs", least=1))
    ]
    ended = [
        Climb(Situation(problem, rng), draft, budget, tries, right_branching=number % 2 == 0)
        for number, rng in enumerate(streams)
    ]
    interrupted = run(ended)
    found = {number: climb.best for number, climb in enumerate(ended, 1) if climb.best}
    if not found:
        raise InputError(
            "no grammar could be fitted, as some sentences are too long; set a maximum length",
            read.name,
        )
    rows = [
        (number, ended[number - 1].candidates, len(best.draft), best.log_posterior)
        for number, best in found.items()
    ]
    table = pd.DataFrame(rows, columns=["climb", "candidates", "rules", "log_posterior"])
    table = table.sort_values("log_posterior", ascending=False, kind="stable", ignore_index=True)
    trace = pd.DataFrame(
        [(number, *step) for number in found for step in ended[number - 1].steps],
        columns=["climb", *Step._fields],
    )

    # Fitted as `compare` fits, so that it gives the same score. A start with long rules may be the
    # best as it stands.
    rivals = [
        readable(Grammar(rules_of(found[table["climb"][0]].draft), root), scored, origin),
        *filter(None, [origin]),
    ]
    fitted = max(
        (fit(grammar, scored) for grammar in rivals),
        key=lambda one: one.log_likelihood + log_prior(one.initial, prior),
    )
    if (
        not interrupted
        and effort >= 1
        and (tried := table["candidates"].max()) < 100
        and ended[0].at.work >= budget
    ):
        warnings.warn(
            f"long sentences left time for only {tried} candidates; "
            "try a maximum length of 15, or more effort",
            InputWarning,
            2,
        )
    grammar = fitted.grammar.named("found")
    return Search(
        grammar,
        log_prior(grammar, prior),
        fitted.log_likelihood,
        scored,
        coverage(read, scored).replace("unparsed", "left out"),
        table,
        trace,
        interrupted,
    )


def _scorable(read: Corpus, origin: Grammar | None, max_length: int | None) -> Corpus:
    scored = read
    if max_length is not None:
        longest = whole_number(max_length, "max_length", least=1)
        scored = read.without(
            [sentence for sentence in read if len(sentence) > longest],
            f"longer than {longest} tags",
        )
    if origin:
        which_parse([origin], scored, common=False)  # says why, if it parses nothing
        scored = scored.parsed_by(origin)
    if not scored.types:
        raise InputError(
            "there are no sentences to search on; is the maximum length too low?", read.name
        )
    if scored.types < read.types:
        lost = {reason: n - read.ledger.get(reason, 0) for reason, n in scored.ledger.items()}
        lines = "; ".join(f"{reason}, {n:,}" for reason, n in lost.items() if n)
        notice = (
            f"Left out {read.types - scored.types:,} of {read.types:,} types. In tokens: {lines}."
        )
        warnings.warn(
            " ".join([notice, *(doubts([origin], read, scored) if origin else [])]), InputWarning, 3
        )
    return scored
