"""A found grammar set out for a reader, as plain text and as HTML."""

from collections.abc import Mapping
from html import escape

import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.grammar import Grammar, Rule, Terminal
from recursionlib.searching.judging import SIDES, Recurrence, Shuffles, quoted, unmistakable
from recursionlib.tables import Markup, counted, html_frame, html_table, listed

Examples = Mapping[str, list[Sentence]]  # for each non-terminal

_PLACES = {"left": "on the left", "right": "on the right", "centre": "in the centre"}
_LEAST_SHOWN = 0.001  # of a rule's probability
_TAG_STYLE = "background:#8883;border-radius:3px;padding:0 3px"  # for light and dark pages
_UNUSED = "in no best parse"
_RECURSION_KEY = "Where each symbol recurs. Brackets mark the symbol and the same symbol inside it."


def recursion_verdict(table: pd.DataFrame, found: list[Recurrence], corpus: Corpus) -> str:
    """Say whether the grammar is recursive, and in how many types on each side."""
    if table.empty:
        return "It is not recursive: no rule leads from a symbol back to itself."
    if not found:
        return "Its rules are recursive, but no symbol recurs in any best parse."
    places = []
    for side in SIDES:
        types = {recurrence.sentence for recurrence in found if recurrence.side == side}
        places.append(f"{_PLACES[side]} in {len(types):,}")
    recursive = {recurrence.sentence for recurrence in found}
    return (
        f"It is recursive. A symbol recurs in the best parses of {len(recursive):,} of "
        f"{counted(corpus.types, 'type')}: {listed(places)}."
    )


def shuffle_verdict(shuffles: Shuffles) -> str:
    """Say how many of the shuffled sentences the grammar accepts."""
    if not shuffles.tried:
        return "No shuffled sentence was tried, since every shuffle gave a sentence of the corpus."
    return (
        f"It accepts {shuffles.share:.1%} of shuffled sentences ({shuffles.accepted:,} of "
        f"{shuffles.tried:,}, leaving out shuffles that are in the corpus)."
    )


def examples_as_text(examples: list[Sentence], corpus: Corpus) -> str:
    """Write a symbol's examples on one line."""
    written = []
    for tags in examples:
        text = " ".join(map(unmistakable, tags))
        if words := _words(tags, corpus):
            text += f' ("{words}")'
        written.append(text)
    return "; ".join(written)


def rules_as_text(grammar: Grammar, examples: Examples, corpus: Corpus) -> str:
    """Write each symbol's rules, one to a line, and its examples under them."""
    blocks = ["The rules, with their probabilities. Tags are in quotes."]
    for head in grammar.nonterminals:
        lines = []
        for rule in _likeliest_first(grammar, head):
            body = [quoted(item.tag) if isinstance(item, Terminal) else item for item in rule.body]
            lines.append(f"{_probability(rule):>6}  {head} -> {' '.join(body)}")
        if examples[head]:
            lines.append(f"{'as in':>6}  {examples_as_text(examples[head], corpus)}")
        else:
            lines.append(f"{'':>6}  ({_UNUSED})")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def recursion_as_text(table: pd.DataFrame) -> str:
    """Write the table of recursion, with an example's words on a line under its tags."""
    if table.empty:
        return ""
    width = max(map(len, ["symbol", *table["symbol"]]))

    def line(symbol: str, side: str, types: str, tokens: str, example: str) -> str:
        return f"{symbol:<{width}}  {side:<6}  {types:>7}  {tokens:>9}  {example}".rstrip()

    lines = [_RECURSION_KEY, "", line("symbol", "side", "types", "tokens", "example")]
    for symbol, side, types, tokens, example, words in table.itertuples(index=False):
        lines.append(line(symbol, side, f"{types:,}", f"{tokens:,}", example))
        if words:
            lines.append(line("", "", "", "", f'"{words}"'))
    return "\n".join(lines)


def rules_as_html(grammar: Grammar, examples: Examples, corpus: Corpus) -> str:
    """Make a table with a row for each symbol: its rules, and its examples."""
    rows = []
    for head in grammar.nonterminals:
        bodies = [_body_as_html(rule) for rule in _likeliest_first(grammar, head)]
        shown = [_example_as_html(tags, corpus) for tags in examples[head]]
        symbol = Markup(f"<b>{escape(head)}</b>&nbsp;→")
        rules = Markup("&ensp;| ".join(bodies))
        rows.append((symbol, rules, Markup("<br>".join(shown) or _UNUSED)))
    key = f"The rules, with their probabilities. Symbols are <b>bold</b> and {_tag('tags')} shaded."
    return f"<p>{key}</p>{html_table(rows, ['symbol', 'rules', 'examples'])}"


def recursion_as_html(table: pd.DataFrame) -> str:
    """Show the table of recursion, without a column for words if the corpus has none."""
    if table.empty:
        return ""
    if not any(table["words"]):
        table = table.drop(columns="words")
    return f"<p>{_RECURSION_KEY}</p>{html_frame(table)}"


def _words(tags: Sentence, corpus: Corpus) -> str:
    """Find a whole utterance with just these tags, since a corpus does not tie words to tags."""
    if len(tags) == 1:
        return ""  # a word that is said alone is seldom typical of its tag
    return corpus.example(tags)


def _likeliest_first(grammar: Grammar, head: str) -> list[Rule]:
    return sorted(grammar.rules_for(head), key=lambda rule: -(rule.weight or 0))


def _probability(rule: Rule) -> str:
    if rule.weight is None:
        return ""
    if 0 < rule.weight < _LEAST_SHOWN:
        return f"<{_LEAST_SHOWN}"
    return f"{rule.weight:.3f}"


def _tag(tag: str) -> str:
    return f'<i style="{_TAG_STYLE}">{escape(tag)}</i>'


def _body_as_html(rule: Rule) -> str:
    parts = []
    for item in rule.body:
        if isinstance(item, Terminal):
            parts.append(_tag(item.tag))
        else:
            parts.append(f"<b>{escape(item)}</b>")
    parts.append(f"<small>{escape(_probability(rule))}</small>")
    return "&nbsp;".join(parts)


def _example_as_html(tags: Sentence, corpus: Corpus) -> str:
    shown = " ".join(map(_tag, tags))
    if words := _words(tags, corpus):
        shown += f" “{escape(words)}”"
    return shown
