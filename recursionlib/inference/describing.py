"""What a grammar's symbols stand for."""

from collections import Counter

import pandas as pd

from recursionlib.corpus import CorpusLike
from recursionlib.grammar import GrammarLike, load_grammar
from recursionlib.inference.parsing import best_parses


def describe(grammar: GrammarLike, corpus: CorpusLike, most: int = 3) -> pd.DataFrame:
    """Show what each symbol stands for.

    The table gives its `rules`, its `uses` in the best parses, and its `most` common `yields`.
    """
    grammar = load_grammar(grammar)
    yields: dict[str, Counter[str]] = {head: Counter() for head in grammar.nonterminals}
    for tree in best_parses(grammar, corpus).values():
        for node in tree.subtrees():
            yields[node.label][" ".join(node.leaves())] += 1
    rows = []
    for head, counts in yields.items():
        bodies = [" ".join(map(str, rule.body)) for rule in grammar.rules_for(head)]
        commonest = [text for text, _ in counts.most_common(most)]
        rows.append((head, " | ".join(bodies), counts.total(), "; ".join(commonest)))
    return pd.DataFrame(rows, columns=["symbol", "rules", "uses", "yields"])
