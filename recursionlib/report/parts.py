"""Passages and tables that the reports have in common."""

from collections.abc import Collection, Iterable
from html import escape
from string import ascii_lowercase

import pandas as pd
from IPython.display import HTML, Markdown, display

from recursionlib.corpus import Corpus
from recursionlib.corpus.names import proper_name, with_proper_name
from recursionlib.files import bundled
from recursionlib.grammar import Grammar, GrammarLike, load_grammar
from recursionlib.inference.comparison import coverage, doubts
from recursionlib.inference.fitting import Fit
from recursionlib.prior import Prior
from recursionlib.report.blocks import Scope
from recursionlib.report.fingerprints import fingerprint
from recursionlib.report.notebooks import Notebook
from recursionlib.report.page import say, show, table
from recursionlib.report.prose import out_of

DATA = bundled("data")
_ROWS = 10  # of a table of sentences

# The checks of a verdict, as the column not_confirmed_by has them, and as the report words them.
CHECKS = {
    "resampling": "resampling",
    "other priors": "other priors",
    "the marginal likelihood": "averaging",
    "prediction": "held-out prediction",
    "token weights": "counting tokens",
    "dropping the types seen once": "dropping rare types",
    "one NN for both roles": "sharing NN",
}

# What the notebooks' prose was written about. The files in data/ may have been edited since, so
# these are their fingerprints, which change only when that prose has been read again.
_BUNDLED_GRAMMAR = "cf0316e5c6ed9c1552485f08"
_TAGGINGS_OF_ADAM = {
    "41d48af0a72df5075f104a92",  # adam
    "5c7f61dcd24b22ff398cc755",  # adam-2012
    "ca57901609ea2a488acfd1f8",  # adam-2025
}


def passage(tag: str) -> None:
    """Show the one Markdown cell that has this tag in the paper's notebooks."""
    texts = []
    for path in bundled("notebooks").glob("[0-9]*.ipynb"):
        texts += Notebook(path).sources("markdown", tag)
    (text,) = texts
    display(Markdown(text))


def ledger(scored: Corpus, folded: bool = True) -> None:
    """Show the corpus's source, and what became of each utterance."""
    if scored.credit:
        name = proper_name(scored.name)
        say("*Source of {name}:* {credit}.", name=name, credit=scored.credit.rstrip("."))
    lines = [*scored.ledger.items(), ("scored", scored.tokens), ("total", scored.utterances)]
    frame = pd.DataFrame(lines, columns=["Where it went", "Utterances"])
    caption = "The ledger, an account of what became of each of the {read:utterance}"
    table(frame, caption, folded, read=scored.utterances)


def cycle_table(grammars: Iterable[Grammar]) -> pd.DataFrame:
    """A row for each cycle of rules by which a grammar recurses."""
    rows = []
    for grammar in grammars:
        for cycle in grammar.cycles():
            written = [str(rule).replace(" -> ", " → ", 1) for rule in cycle.rules]
            rows.append((grammar.name, cycle.kind, ", ".join(written)))
    return pd.DataFrame(rows, columns=["Grammar", "Kind", "Rules"])


def settings(prior: Prior, restarts: int, seed: int, fits: Collection[Fit]) -> None:
    """Say how the grammars were scored."""
    if prior.vocabulary:
        vocabulary = f"fixed at {prior.vocabulary:,} symbols"
    else:
        vocabulary = "a grammar's non-terminals and the terminals of all the grammars compared"
    say(
        """
        The counts in the prior are geometric with parameter {p:.3g}, and rule probabilities are
        uniform on a grid of step 1/{grid}. The vocabulary is {vocabulary}.
        The likelihood is taken at the best rule probabilities that the inside-outside algorithm
        finds. It can stop at a local optimum, so each fit has {restarts:random restart}
        (seed {seed}). It converged for {converged} grammars.
        """,
        p=prior.p,
        grid=prior.grid,
        vocabulary=vocabulary,
        restarts=restarts,
        seed=str(seed),
        converged=out_of(sum(fit.converged for fit in fits), len(fits)),
    )


def sentences(frame: pd.DataFrame, caption: str, **values: object) -> None:
    """Show the first rows of a table of types, and say how many there are."""
    if len(frame) == 0:
        return
    if len(frame) > _ROWS:
        caption += " (the first {shown} of {all:type})"
    own_columns = ("sentence", "count", "example", "difference", "why")  # others name grammars
    headings = {name: name.capitalize() for name in own_columns}
    first = frame.head(_ROWS).rename(columns=headings)
    table(first, caption, folded=False, shown=_ROWS, all=len(frame), **values)


def rules(grammar: Grammar, title: str) -> None:
    """Show a grammar, folded."""
    summary = f"<summary>{escape(title)}</summary>"
    drawn = f'<div class="scroll">{grammar._repr_html_()}</div>'
    display(HTML(f'<details class="mathjax_ignore">{summary}{drawn}</details>'))


def scope(corpus: Corpus, scored: Corpus) -> str:
    """Say which corpus is scored here and how much of it is not, and return that for a figure."""
    line = with_proper_name(coverage(corpus, scored))
    show(Scope(line))
    return line


def headed(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with headings such as "Log prior" in place of log_prior."""
    return frame.rename(columns=lambda name: name.replace("_", " ").capitalize())


def by_panel(*tables: pd.DataFrame) -> pd.DataFrame:
    """The data of a figure's panels in one table, whose first column has each panel's letter."""
    lettered = dict(zip(ascii_lowercase, tables, strict=False))
    return pd.concat(lettered, names=["panel"]).reset_index("panel")


def cautions(grammars: Iterable[Grammar], corpus: Corpus, scored: Corpus) -> None:
    """Show each doubt about a verdict where a reader cannot miss it."""
    for doubt in doubts(grammars, corpus, scored):
        say("> **Caution.** {doubt}", doubt=doubt)


def is_adam(corpus: Corpus) -> bool:
    """Whether this is the paper's corpus: the adults' speech to Adam, in a bundled tagging.

    Only its types and their counts matter, and not its name.
    """
    return fingerprint(sorted(corpus.counts.items())) in _TAGGINGS_OF_ADAM


def is_bundled(base: GrammarLike) -> bool:
    """Whether this is the project's base grammar, unedited.

    Only its start symbol, its rules and their marks matter, and not its name or their order.
    """
    grammar = load_grammar(base)
    rules = sorted((str(rule), rule.roles) for rule in grammar.rules)
    return fingerprint([grammar.start, rules]) == _BUNDLED_GRAMMAR


def data(name: str) -> pd.DataFrame:
    """A table that is committed under data/."""
    return pd.read_csv(DATA / name)
