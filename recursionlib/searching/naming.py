"""Put a found grammar in order for a reader, and give its symbols names that do not mislead.

A search changes what a symbol stands for, so the names that it worked with are all dropped. A
symbol is named after one of the start grammar's only if the two cover much the same phrases.
"""

import re
from collections import Counter, defaultdict
from itertools import chain, count, product

from recursionlib.corpus import Corpus, Sentence
from recursionlib.errors import InputError
from recursionlib.grammar import Grammar, Rule, Terminal
from recursionlib.grammar.graph import children_of, reachable
from recursionlib.inference.fitting import fit
from recursionlib.inference.parsing import best_parses

_LEAST_PRECISION = 0.8  # the share of a symbol's phrases that the name's old bearer had too
_LEAST_RECALL = 0.5  # and the share of that one's phrases that the symbol has
_MOST_JOINED = 2  # names


def readable(grammar: Grammar, corpus: Corpus, start: Grammar | None) -> Grammar:
    """The same grammar, in the order in which it is read, and with its symbols named afresh.

    `start` is the grammar that the search began from, if there was one.
    """
    rules = _top_down(grammar)
    heads = list(dict.fromkeys(rule.head for rule in rules))
    names = _names(grammar, heads, corpus, start)
    renamed = []
    for rule in rules:
        body = tuple(names[item] if isinstance(item, str) else item for item in rule.body)
        renamed.append(Rule(names[rule.head], body, rule.weight))
    return Grammar(renamed, names[grammar.start])


def _top_down(grammar: Grammar) -> list[Rule]:
    """Order the heads as they are first mentioned, and each one's rules from the likeliest."""
    rules = []
    heads = [grammar.start]
    for head in heads:  # which grows, as in breadth-first search
        for rule in sorted(grammar.rules_for(head), key=lambda rule: -(rule.weight or 0)):
            rules.append(rule)
            for item in rule.body:
                if isinstance(item, str) and item not in heads:
                    heads.append(item)
    unreachable = [rule for rule in grammar.rules if rule.head not in heads]
    return rules + unreachable


def _names(
    grammar: Grammar, heads: list[str], corpus: Corpus, start: Grammar | None
) -> dict[str, str]:
    """Give each head a name that differs from every tag by more than its case."""
    tags = {tag.casefold() for tag in chain(grammar.terminals, *corpus)}
    old_names = set(start.nonterminals if start else ())
    wanted = {grammar.start: "S"}
    if start:
        if _is_writable(start.start):
            wanted[grammar.start] = start.start
        for head, name in _inherited(_likenesses(grammar, start, corpus), start).items():
            wanted.setdefault(head, name)

    names: dict[str, str] = {}
    for head, name in wanted.items():
        candidate = name
        numbered = (f"{name}_{number}" for number in count(1))
        while candidate.casefold() in tags or candidate in names.values():
            candidate = next(other for other in numbered if other not in old_names)
        names[head] = candidate

    letter = _neutral_letter(tags | {name.casefold() for name in old_names})
    nameless = [head for head in heads if head not in names]
    for number, head in enumerate(nameless, 1):
        names[head] = f"{letter}{number}"
    return names


def _inherited(likenesses: list[tuple[str, str]], start: Grammar) -> dict[str, str]:
    """Name each head after the old symbols that it is like.

    One that has taken the place of two, such as a subject and an object, gets both their names. One
    that has taken the place of more gets none.
    """
    still_borne = {name for head, name in likenesses if head == name}
    unary = children_of(rule for rule in start.rules if len(rule.body) == 1)
    names_of: defaultdict[str, list[str]] = defaultdict(list)
    for head, name in likenesses:
        if head in still_borne and name in still_borne - {head}:
            continue  # the two are alike, but are still kept apart
        # A symbol that could be rewritten as another, as in Fragment -> NP, is no second meaning.
        is_same = any(
            name in reachable(unary, other) or other in reachable(unary, name)
            for other in names_of[head]
        )
        if not is_same:
            names_of[head].append(name)
    return {head: "_".join(names) for head, names in names_of.items() if len(names) <= _MOST_JOINED}


def _likenesses(grammar: Grammar, start: Grammar, corpus: Corpus) -> list[tuple[str, str]]:
    """Pair heads with the start grammar's symbols that cover much the same phrases.

    Pairs of the same name come first, and then the closest.
    """
    parsed = corpus.parsed_by(start)
    if not parsed.types:
        return []
    # A start may have no probabilities, and then its best parses would be arbitrary.
    before = _yields(fit(start, parsed, restarts=0).grammar, parsed)
    after = _yields(grammar, parsed)
    ranks = {}
    for head, name in product(after, filter(_is_writable, before)):
        precision = _share(after[head], among=before[name])
        recall = _share(before[name], among=after[head])
        if precision >= _LEAST_PRECISION and recall >= _LEAST_RECALL:
            ranks[head, name] = (head != name, -precision * recall)
    return sorted(ranks, key=lambda pair: ranks[pair])


def _yields(grammar: Grammar, corpus: Corpus) -> dict[str, Counter[Sentence]]:
    """Count the sequences of tags that each symbol covers in the best parses."""
    yields: defaultdict[str, Counter[Sentence]] = defaultdict(Counter)
    for tree in best_parses(grammar, corpus).values():
        for node in tree.subtrees():
            yields[node.label][node.leaves()] += 1
    return yields


def _share(yields: Counter[Sentence], among: Counter[Sentence]) -> float:
    """The share of one symbol's phrases whose tags are somewhere a phrase of another."""
    return sum(uses for tags, uses in yields.items() if tags in among) / yields.total()


def _is_writable(name: str) -> bool:
    """Tell whether a grammar file can have this name, which a grammar made in code need not."""
    try:
        Grammar([Rule(name, (Terminal("a"),))]).to_text()
    except InputError:
        return False
    return True


def _neutral_letter(taken: set[str]) -> str:
    """Take X, Y, Z, XX and so on: the first that is not taken, with a number or without."""
    stems = {re.sub(r"[\d_]+$", "", name) for name in taken}
    letters = (letter * length for length in count(1) for letter in "XYZ")
    return next(letter for letter in letters if letter.casefold() not in stems)
