"""What a grammar's symbols stand for, as its best parses show."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

import pandas as pd

from recursionlib.corpus import Corpus, CorpusLike, Sentence
from recursionlib.grammar import Grammar, GrammarLike, Rule
from recursionlib.grammar.tree import Tree
from recursionlib.inference.mismatches import load_and_check
from recursionlib.inference.parsing import best_parses

_EXAMPLES = 3  # of each symbol
_TYPICAL = 5  # an example is among so many of its rule's commonest yields
_RARE = 0.1  # a rule is rare if it has less than this share of its head's uses
_ALIKE = 0.75  # two yields are alike if this share of their tags match, in order

Span = tuple[int, int]  # where a stretch of a sentence starts and ends, as in a slice


class Phrase(NamedTuple):
    """A node of a parse, with the stretch that it covers."""

    symbol: str
    span: Span
    outer: Span | None  # the stretch of the nearest node above it that has the same symbol


class Example(NamedTuple):
    """A yield of a symbol, and an utterance that is such a phrase, if the corpus has one."""

    tags: Sentence
    words: str


def describe(grammar: GrammarLike, corpus: CorpusLike, most: int = 3) -> pd.DataFrame:
    """Show what each symbol stands for.

    The table gives its `rules`, its `uses` in the best parses, and its `most` common `yields`.
    """
    grammar, corpus = load_and_check(grammar, corpus)
    return symbol_table(grammar, best_parses(grammar, corpus).values(), most)


def symbol_table(grammar: Grammar, trees: Iterable[Tree], most: int = 3) -> pd.DataFrame:
    """Make the table of `describe` from parses that are at hand."""
    yields: dict[str, Counter[str]] = {head: Counter() for head in grammar.nonterminals}
    for tree in trees:
        for node in tree.subtrees():
            yields[node.label][" ".join(node.leaves())] += 1
    rows = []
    for head, counts in yields.items():
        bodies = [" ".join(map(str, rule.body)) for rule in grammar.rules_for(head)]
        commonest = [text for text, _ in counts.most_common(most)]
        rows.append((head, " | ".join(bodies), counts.total(), "; ".join(commonest)))
    return pd.DataFrame(rows, columns=["symbol", "rules", "uses", "yields"])


def phrases(tree: Tree) -> Iterator[Phrase]:
    """List the nodes of a parse, each before those below it."""
    # With each node go its start, and the span of the nearest node of each symbol above it.
    stack: list[tuple[Tree, int, dict[str, Span]]] = [(tree, 0, {})]
    while stack:
        node, start, above = stack.pop()
        span = (start, start + len(node.leaves()))
        yield Phrase(node.label, span, above.get(node.label))
        above = above | {node.label: span}
        for child in node.children:
            if isinstance(child, Tree):
                stack.append((child, start, above))
                start += len(child.leaves())
            else:
                start += 1


def telling_examples(
    grammar: Grammar, corpus: Corpus, trees: Mapping[Sentence, Tree]
) -> dict[str, list[Example]]:
    """Choose for each symbol a few yields that are common, and unlike each other."""
    yields: defaultdict[Rule, Counter[Sentence]] = defaultdict(Counter)
    for tree in trees.values():
        for node in tree.subtrees():
            yields[node.rule][node.leaves()] += 1
    examples: dict[str, list[Example]] = {}
    for head in grammar.nonterminals:
        by_rule = [yields[rule] for rule in grammar.rules_for(head)]
        examples[head] = []
        for tags in _typical(by_rule):
            # A corpus does not tie words to tags, so only a whole utterance can be quoted.
            is_utterance = tags in trees and _covers_all(head, trees[tags])
            words = plainest_utterance(corpus, tags) if is_utterance else ""
            examples[head].append(Example(tags, words))
    return examples


def plainest_utterance(corpus: Corpus, sentence: Sentence) -> str:
    """Of the type's utterances, take the one with the fewest words that its tags leave out."""
    return min(corpus.examples.get(sentence, ()), key=lambda text: len(text.split()), default="")


def _covers_all(symbol: str, tree: Tree) -> bool:
    whole = (0, len(tree.leaves()))
    return any(phrase.symbol == symbol and phrase.span == whole for phrase in phrases(tree))


def _typical(by_rule: list[Counter[Sentence]]) -> list[Sentence]:
    """Choose among a symbol's yields. Its rare rules only make up the number."""
    uses = sum(yields.total() for yields in by_rule)
    common = [yields for yields in by_rule if yields.total() >= _RARE * uses]
    chosen = _varied(_in_turns(common)) + _in_turns(by_rule)
    return list(dict.fromkeys(chosen))[:_EXAMPLES]


def _in_turns(by_rule: list[Counter[Sentence]]) -> list[Sentence]:
    """List each rule's commonest yield, the most used rule first; then each one's next."""
    most_used_first = sorted(by_rule, key=Counter.total, reverse=True)
    rankings = [dict(yields.most_common(_TYPICAL)) for yields in most_used_first]
    in_turns = [tags for turn in zip_longest(*rankings) for tags in turn if tags]
    return list(dict.fromkeys(in_turns))


def _varied(candidates: list[Sentence]) -> list[Sentence]:
    """Take the first few that are unlike each other, and make up their number from the rest."""
    unlike: list[Sentence] = []
    rest = []
    for tags in candidates:
        if len(unlike) == _EXAMPLES:
            break
        if any(_are_alike(tags, other) for other in unlike):
            rest.append(tags)
        else:
            unlike.append(tags)
    return [*unlike, *rest][:_EXAMPLES]


def _are_alike(first: Sentence, second: Sentence) -> bool:
    if len(first) == len(second) == 1:
        return True  # one lone tag is enough, where there are longer yields to show
    return SequenceMatcher(None, first, second, autojunk=False).ratio() >= _ALIKE
