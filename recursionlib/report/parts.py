"""Passages and tables that the reports have in common."""

from collections.abc import Collection, Iterable
from html import escape

import pandas as pd
from IPython.display import HTML, Markdown, display

from recursionlib.corpus import Corpus
from recursionlib.files import bundled
from recursionlib.grammar import Grammar
from recursionlib.inference.comparison import coverage, doubts
from recursionlib.inference.fitting import Fit
from recursionlib.prior import Prior
from recursionlib.report.notebooks import Notebook
from recursionlib.report.page import say, table
from recursionlib.report.prose import out_of

DATA = bundled("data")
_ROWS = 10  # of a table of sentences


def passage(tag: str) -> None:
    """Show the one Markdown cell that has this tag in the paper's notebooks."""
    notebooks = map(Notebook, bundled("notebooks").glob("[0-9]*.ipynb"))
    (text,) = (text for notebook in notebooks for text in notebook.tagged(tag, "markdown"))
    display(Markdown(text))


def ledger(scored: Corpus, folded: bool = True) -> None:
    """Show the corpus's source, and what became of each utterance."""
    if scored.credit:
        say("*Source of {name}:* {credit}.", name=scored.name, credit=scored.credit.rstrip("."))
    lines = [*scored.ledger.items(), ("scored", scored.tokens), ("total", scored.utterances)]
    frame = pd.DataFrame(lines, columns=["Where it went", "Utterances"])
    table(
        frame,
        "The ledger: what became of each of the {read:utterance}",
        folded,
        read=scored.utterances,
    )


def cycle_table(grammars: Iterable[Grammar]) -> pd.DataFrame:
    def spell(rules: Iterable[object]) -> str:
        return ", ".join(str(rule).replace(" -> ", " → ", 1) for rule in rules)

    rows = [
        (grammar.name, cycle.kind, spell(cycle.rules))
        for grammar in grammars
        for cycle in grammar.cycles()
    ]
    return pd.DataFrame(rows, columns=["Grammar", "Kind", "Rules"])


def settings(prior: Prior, restarts: int, seed: int, fits: Collection[Fit]) -> None:
    """Say how the grammars were scored."""
    say(
        """
        The counts in the prior are geometric with parameter {p:.3g}, and rule probabilities are uniform on a grid
        of step 1/{grid}. The vocabulary is {vocabulary}.
        The likelihood is taken at the best rule probabilities that the inside-outside algorithm
        finds. It can stop at a local optimum, so each fit has {restarts:random restart} (seed {seed}).
        It converged for {converged} grammars.
        """,
        p=prior.p,
        grid=prior.grid,
        vocabulary=f"fixed at {prior.vocabulary:,} symbols"
        if prior.vocabulary
        else "a grammar's non-terminals and the terminals of all the grammars compared",
        restarts=restarts,
        seed=str(seed),
        converged=out_of(sum(fit.converged for fit in fits), len(fits)),
    )


def sentences(frame: pd.DataFrame, caption: str, **values: object) -> None:
    """Show the first rows of a table of types, and say how many there are."""
    if len(frame):
        headings = {
            name: name.capitalize()
            for name in ("sentence", "count", "example", "difference", "why")
        }
        caption += " (the first {shown} of {all:type})" if len(frame) > _ROWS else ""
        table(
            frame.head(_ROWS).rename(columns=headings),
            caption,
            False,
            shown=_ROWS,
            all=len(frame),
            **values,
        )


def rules(grammar: Grammar, title: str) -> None:
    """Show a grammar, folded."""
    drawn = f'<div class="scroll">{grammar._repr_html_()}</div>'
    display(
        HTML(f'<details class="mathjax_ignore"><summary>{escape(title)}</summary>{drawn}</details>')
    )


def scope(corpus: Corpus, scored: Corpus) -> str:
    """Say which corpus is scored here and how much of it is not. Returns the same in a few words, for a figure."""
    line = coverage(corpus, scored)
    display(HTML(f'<p class="scope mathjax_ignore"><small>Corpus {escape(line)}.</small></p>'))
    return line


def headed(frame: pd.DataFrame) -> pd.DataFrame:
    """The table with headings such as "Log prior" in place of log_prior."""
    return frame.rename(columns=lambda name: name.replace("_", " ").capitalize())


def cautions(grammars: Iterable[Grammar], corpus: Corpus, scored: Corpus) -> None:
    """Show each doubt about a verdict where a reader cannot miss it."""
    for doubt in doubts(grammars, corpus, scored):
        say("> **Caution.** {doubt}", doubt=doubt)


def is_adam(corpus: Corpus) -> bool:
    """Whether this is the paper's corpus: the adults' speech to Adam, in any tagging."""
    return (
        corpus.name.lower() in ("adam", "adam-2012", "adam-2025")
        and "spoken by a child" in corpus.ledger
    )


def data(name: str) -> pd.DataFrame:
    """A table that is committed under data/."""
    return pd.read_csv(DATA / name)


def at_defaults(**settings: object) -> bool:
    """Whether these are the paper's default parameters, for which its prose was written."""
    defaults = Notebook(bundled("notebooks") / "01-summary.ipynb").defaults
    return all(value == defaults[name] for name, value in settings.items())
