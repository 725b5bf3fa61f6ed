"""A found grammar set out for a reader, as plain text and as HTML."""

from collections.abc import Mapping
from html import escape

import pandas as pd

from recursionlib.corpus import Corpus
from recursionlib.grammar import Grammar, Rule, Terminal
from recursionlib.inference.describing import Example
from recursionlib.searching.judging import SIDES, Recurrence, Shuffles, quoted, unmistakable
from recursionlib.tables import Markup, counted, html_frame, html_table, listed

Examples = Mapping[str, list[Example]]  # for each non-terminal

_PLACES = {"left": "on the left", "right": "on the right", "centre": "in the centre"}
_LEAST_SHOWN = 0.001  # of a rule's probability
_TAG_STYLE = "background:#8883;border-radius:3px;padding:0 3px"  # for light and dark pages
_EXAMPLES_STYLE = "margin-top:4px;opacity:.75"
_UNUSED = "in no best parse"
_RULES_KEY = "The rules, with their probabilities."
_RECURSION_KEY = (
    "The symbols that the rules let recur, and in how many best parses they do.\n"
    "Brackets mark the symbol, and the same symbol inside it. Where parses tie, one is taken."
)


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


def examples_as_text(examples: list[Example]) -> str:
    """Write a symbol's examples on one line."""
    written = []
    for tags, words in examples:
        text = " ".join(map(unmistakable, tags))
        if words:
            text += f' ("{words}")'
        written.append(text)
    return "; ".join(written)


def rules_as_text(grammar: Grammar, examples: Examples) -> str:
    """Write each symbol's rules, one to a line, and its examples under them."""
    blocks = [f"{_RULES_KEY} Tags are in quotes."]
    for head in grammar.nonterminals:
        lines = []
        for rule in _likeliest_first(grammar, head):
            body = [quoted(item.tag) if isinstance(item, Terminal) else item for item in rule.body]
            lines.append(f"{_probability(rule):>6}  {head} -> {' '.join(body)}")
        if examples[head]:
            lines.append(f"{'as in':>6}  {examples_as_text(examples[head])}")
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


def rules_as_html(grammar: Grammar, examples: Examples) -> str:
    """Make a table with a row for each symbol: its rules, and its examples under them."""
    rows = []
    for head in grammar.nonterminals:
        bodies = [_body_as_html(rule) for rule in _likeliest_first(grammar, head)]
        note = _UNUSED
        if examples[head]:
            note = "as in " + "; ".join(map(_example_as_html, examples[head]))
        symbol = Markup(f"<b>{escape(head)}</b>&nbsp;→")
        rules = "&ensp;| ".join(bodies)
        rows.append((symbol, Markup(f'{rules}<div style="{_EXAMPLES_STYLE}">{note}</div>')))
    key = f"{_RULES_KEY} Non-terminals are <b>bold</b>, and {_tag('tags')} are shaded."
    return f"<p>{key}</p>{html_table(rows)}"


def recursion_as_html(table: pd.DataFrame) -> str:
    """Show the table of recursion, without a column for words if the corpus has none."""
    if table.empty:
        return ""
    if not any(table["words"]):
        table = table.drop(columns="words")
    return f"<p>{_RECURSION_KEY}</p>{html_frame(table)}"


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


def _example_as_html(example: Example) -> str:
    shown = " ".join(map(_tag, example.tags))
    if example.words:
        shown += f" “{escape(example.words)}”"
    return shown
