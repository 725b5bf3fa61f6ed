"""Things in a grammar that are legal but probably mistakes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from recursionlib.corpus.tags import penn
from recursionlib.cycles import descendants, productive
from recursionlib.grammar import Grammar, Rule, Terminal

# What linguists write in rules, but this notation would take for tags.
_SHORTHAND = {
    r"[({]\w.*|.*\w[)}*+?]|[({*]|[)}][*+?]?": "Brackets, ?, * and + are not shorthand: write each alternative out.",
    r"/": "Alternatives are separated by |.",
    r"/[/*].*": "A comment starts with #.",
    r".*\w[,;]|\+": "Symbols are separated by spaces alone.",
    r"[01]?\.\d+|[\d.]+%": "A weight goes in square brackets.",
}
_UNIVERSAL = "adj adp adv aux cconj det intj noun num part pron propn punct sconj sym verb"


def doubts(written: Sequence[Rule], grammar: Grammar) -> Iterator[tuple[int, str]]:
    """Rule indices and what is doubtful there. In `written`, only quoted symbols are `Terminal`s."""
    reached = descendants(grammar.rules)[grammar.start] | {grammar.start}
    finished = {rule.head for rule in productive(grammar.rules)}
    unreached = [head for head in grammar.nonterminals if head not in reached]
    yield from _mistyped(written, grammar, unreached)
    heads = [rule.head for rule in written]
    for head in grammar.nonterminals:
        if head not in finished:
            yield (heads.index(head), f"{head} is unproductive: none of its rules ends in terminals. Is one missing?")
        elif head not in reached:
            near = likely(head, [s for s in (*grammar.nonterminals, *grammar.terminals) if s not in unreached])
            intent = f"Did you mean {near}?" if near else f"Is a rule missing, or '%start {head}'?"
            yield heads.index(head), f"{head} is unreachable from the start symbol {grammar.start}. {intent}"


def strays(grammars: Iterable[Grammar], tags: set[str]) -> Iterator[str]:
    """What to say of each terminal that is not among a corpus's tags, and looks like a slip."""
    absent = {t: grammar for grammar in grammars for t in grammar.terminals if t not in tags}
    folded = {tag.lower(): tag for tag in sorted(tags)}
    cases = {tag.islower() for tag in tags if tag.lower() != tag.upper()}
    for terminal, grammar in absent.items():
        heads = [head for head in grammar.nonterminals if _one_slip(terminal, head)]
        if twin := folded.get(terminal.lower()):
            yield f"The terminal {terminal} is not in the corpus. Did you mean {twin}?"
        # A small corpus may lack VBP or Adj, and neither is then a slip for VP or AdjP.
        elif heads and not _standard(terminal) and f"{terminal}p".lower() not in map(str.lower, heads):
            yield f"{terminal} heads no rule and is not in the corpus. Did you mean {' or '.join(heads)}?"
        elif len(terminal) > 1 and (terminal.isupper() or terminal.islower()) and cases == {terminal.isupper()}:
            yield f"The terminal {terminal} is not in the corpus, whose tags are in another case."


def _standard(tag: str) -> bool:
    """Whether this is a tag of the paper, the Penn Treebank or Universal Dependencies, in any case."""
    return tag.upper() in penn() or tag.lower() in (*penn(), *_UNIVERSAL.split())


def _one_slip(a: str, b: str) -> bool:
    """Whether a letter was added, dropped or changed, or two were swapped. Any two single letters are that close."""
    if min(len(a), len(b)) < 2:
        return False
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[same:], b[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[:2][::-1] + a[2:] == b


def likely(symbol: str, candidates: Sequence[str]) -> str | None:
    """The candidate that `symbol` is most probably a slip for."""
    same_letters = [c for c in candidates if sorted(c.lower()) == sorted(symbol.lower())]
    return next(iter(same_letters + get_close_matches(symbol, candidates, n=1, cutoff=0.6)), None)


def _mistyped(written: Sequence[Rule], grammar: Grammar, unreached: list[str]) -> Iterator[tuple[int, str]]:
    heads = set(grammar.nonterminals)
    bare: dict[str, int] = {}
    for index, rule in enumerate(written):
        for symbol in rule.body:
            if isinstance(symbol, str) and symbol not in heads:
                bare.setdefault(symbol, index)
    capitals = [symbol for symbol in bare if symbol != symbol.lower()]
    # Capitals mean nothing in a grammar over Penn tags or over words.
    telling = all(head != head.lower() for head in heads) and 2 * len(capitals) <= len(grammar.terminals)
    lexical = {s for rule in grammar.rules if len(rule.body) == 1 for s in rule.body}
    folded = {head.lower(): head for head in grammar.nonterminals if len(head) > 1}
    corners = [Rule(rule.head, rule.body[:1]) for rule in grammar.rules]
    begins = descendants(corners)
    for symbol, index in bare.items():
        if advice := next((text for form, text in _SHORTHAND.items() if re.fullmatch(form, symbol)), None):
            yield index, f"{symbol} is read as a terminal. {advice} If it is a tag, quote it."
            continue
        twin = folded.get(symbol.lower())
        if twin and Terminal(symbol) in {r.body[0] for r in corners if r.head in begins[twin] | {twin}}:
            continue  # as in WH -> wh N
        odd = telling and symbol in capitals and not (symbol.istitle() and Terminal(symbol) in lexical)
        longer = [head for head in heads if len(head) > 1 and symbol == head + head[-1]]  # a doubled key
        near = twin or likely(symbol, unreached + longer)
        if odd or near:
            near = near or likely(symbol, grammar.nonterminals)
            intent = f"Did you mean {near}?" if near else "Are its rules missing?"
            yield (index, f"{symbol} heads no rule, so it is read as a terminal. {intent} If it is a tag, quote it.")
