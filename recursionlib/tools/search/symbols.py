"""What a grammar's symbols stand for, as its best parses show.

A *phrase* is a node of a parse, and its *yield* is the tags under it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain, zip_longest
from typing import Any

import pandas as pd

from recursionlib.corpus import Corpus, Sentence
from recursionlib.grammar import Grammar
from recursionlib.grammar.tree import Tree
from recursionlib.lookup import GrammarLike, load_grammar
from recursionlib.parsing import best_parses
from recursionlib.readers.loading import CorpusLike, load_corpus

Parses = Mapping[Sentence, Tree]


def describe(grammar: GrammarLike, corpus: CorpusLike, most: int = 3) -> pd.DataFrame:
    """Show what each symbol stands for.

    The table gives its `rules`, its `uses` in the best parses, its `most` common `yields`, and as
    many `examples`, which come from different rules if they can.
    """
    corpus = load_corpus(corpus)
    return symbol_table(load_grammar(grammar), corpus, best_parses(grammar, corpus), most)


def symbol_table(grammar: Grammar, corpus: Corpus, trees: Parses, most: int = 3) -> pd.DataFrame:
    """Make the table of `describe` from parses that are at hand."""
    yields = yields_of(trees)
    by_rule = yields_of(trees, by="rule")
    rows = []
    for head in grammar.nonterminals:
        rules = grammar.rules_for(head)
        bodies = " | ".join(" ".join(map(str, rule.body)) for rule in rules)
        commonest = "; ".join(" ".join(tags) for tags, _ in yields[head].most_common(most))
        varied = _in_turns([by_rule[rule] for rule in rules], most)
        examples = "; ".join(_example(head, tags, corpus, trees) for tags in varied)
        rows.append((head, bodies, yields[head].total(), commonest, examples))
    return pd.DataFrame(rows, columns=["symbol", "rules", "uses", "yields", "examples"])


def yields_of(trees: Parses, by: str = "label") -> dict[Any, Counter[Sentence]]:
    """Count the yields of the phrases with each "label", or with each "rule"."""
    yields: defaultdict[Any, Counter[Sentence]] = defaultdict(Counter)
    for tree in trees.values():
        for node in tree.subtrees():
            yields[getattr(node, by)][node.leaves()] += 1
    return yields


def _in_turns(by_rule: Iterable[Counter[Sentence]], most: int) -> list[Sentence]:
    """Take each rule's commonest yield, the most used rule first; then each one's next."""
    most_used_first = sorted(by_rule, key=Counter.total, reverse=True)
    rankings = [dict(yields.most_common(most)) for yields in most_used_first]
    in_turns = filter(None, chain(*zip_longest(*rankings)))
    return list(dict.fromkeys(in_turns))[:most]


def _example(symbol: str, tags: Sentence, corpus: Corpus, trees: Parses) -> str:
    """A corpus does not tie words to tags, so only a whole utterance can be quoted."""
    text = " ".join(map(unmistakable, tags))
    words = plainest_utterance(corpus, tags)
    if words and tags in trees:
        phrases = [(node.label, node.leaves()) for node in trees[tags].subtrees()]
        if (symbol, tags) in phrases:
            return f'{text} ("{words}")'
    return text


def plainest_utterance(corpus: Corpus, sentence: Sentence) -> str:
    """Of the type's utterances, take the one with the fewest words that its tags leave out."""
    return min(corpus.examples.get(sentence, ()), key=lambda text: len(text.split()), default="")


def unmistakable(tag: str) -> str:
    """Quote a tag only if it could be taken for the punctuation of an example."""
    return repr(tag) if set(tag) & set("[];'\"") else tag
