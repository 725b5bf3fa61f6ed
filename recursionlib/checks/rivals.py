"""Further grammars to compare: ones that take a win apart, and ones that give it a scale."""

from itertools import pairwise

from recursionlib.corpus import load_corpus
from recursionlib.corpus.loading import CorpusLike
from recursionlib.grammar import Grammar, Rule, Terminal
from recursionlib.grammar.lookup import GrammarLike, load_grammar
from recursionlib.grammar.transformations import add_shadow_rules


def ablation(grammar: GrammarLike, symbol: str) -> list[Grammar]:
    """The grammar with no shadow rules, with those inside the symbol's own rules, those outside, and both.

    Only the inner ones make recursion cheaper. The outer ones give each position its own rate of modification.
    """
    grammar = load_grammar(grammar)
    shadowed = {"inside": (True, False), "outside": (False, True), "both": (True, True)}
    return [grammar.named("neither")] + [
        add_shadow_rules(grammar, symbol, inside=inside, outside=outside).named(name)
        for name, (inside, outside) in shadowed.items()
    ]


def baselines(corpus: CorpusLike) -> list[Grammar]:
    """The grammar that allows any sentence, and a finite-state one with a rule for each bigram in the corpus."""
    sentences = load_corpus(corpus).sentences
    tags = sorted({tag for sentence in sentences for tag in sentence})
    anything = [
        Rule("S", ("Word", "S")),
        Rule("S", ("Word",)),
        *(Rule("Word", (Terminal(tag),)) for tag in tags),
    ]
    steps = set()
    for sentence in sentences:
        states = ["S", *(f"After_{tag}" for tag in sentence)]
        for i, (before, after) in enumerate(pairwise(states)):
            steps.add((before, sentence[i], after if i + 1 < len(sentence) else ""))
    bigrams = [
        Rule(head, (Terminal(tag), after) if after else (Terminal(tag),))
        for head, tag, after in sorted(steps)
    ]
    return [Grammar(anything, "S", "any sentence"), Grammar(bigrams, "S", "tag bigrams")]
