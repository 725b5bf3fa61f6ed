"""How a grammar parses a sentence, or why it does not."""

from collections.abc import Callable, Iterable
from html import escape
from itertools import islice

from recursionlib.corpus import CorpusLike, load_corpus
from recursionlib.corpus.corpus import Sentence, as_sentence
from recursionlib.errors import whole_number
from recursionlib.grammar import Grammar, Rule
from recursionlib.grammar.lookup import GrammarLike, load_grammar
from recursionlib.grammar.tree import Tree
from recursionlib.parser.binarize import Binarized
from recursionlib.parser.bitsets import holds
from recursionlib.parser.chart import Chart
from recursionlib.parser.derivations import Derivations, V
from recursionlib.parser.substrings import PREFIX, SUFFIX


class Parses(list[Tree]):
    """Trees, most probable first. If there are none, `why` says why."""

    why = ""

    def __repr__(self) -> str:
        return f"<no parse: {self.why}>" if self.why else super().__repr__()

    def _repr_html_(self) -> str:
        body = (
            f"No parse: {escape(self.why)}"
            if self.why
            else "".join(tree._repr_html_() for tree in self)
        )
        return f'<div class="tex2jax_ignore mathjax_ignore" style="display:flex;flex-wrap:wrap">{body}</div>'


def parse(grammar: GrammarLike, sentence: str | Iterable[str], k: int = 1) -> Parses:
    """The `k` most probable trees of a sentence such as "det n v", under the grammar's own weights."""
    grammar, tags = load_grammar(grammar), as_sentence(sentence)
    k = whole_number(k, "the number of trees", 1)
    parses = Parses(islice(Derivations(grammar, [tags]).trees(0), k))
    if not parses:
        parses.why = why_not(grammar, [tags])[0]
    return parses


def best_parses(grammar: GrammarLike, corpus: CorpusLike) -> dict[Sentence, Tree]:
    """The most probable tree of each type that has one. The types share one forest, so this is quicker than `parse`."""
    sentences = load_corpus(corpus).sentences
    derivations = Derivations(load_grammar(grammar), sentences)
    return {
        sentence: tree
        for i, sentence in enumerate(sentences)
        for tree in islice(derivations.trees(i), 1)
    }


def measure_parses(
    grammar: GrammarLike, corpus: CorpusLike, measure: Callable[[Rule, tuple[V, ...]], V]
) -> dict[Sentence, set[V]]:
    """For each type, every value that a measure takes on its parses: none if it has no parse.

    `measure(rule, below)` gives a tree's value from its top rule and its subtrees' values. It must take few values.
    """
    sentences = load_corpus(corpus).sentences
    return dict(
        zip(sentences, Derivations(load_grammar(grammar), sentences).values(measure), strict=True)
    )


def why_not(grammar: Grammar, sentences: list[Sentence]) -> list[str]:
    """For each sentence without a parse: its unknown tags, or else its longest stretches that do parse."""
    binarized = Binarized(grammar)
    chart = Chart(binarized, sentences)

    def reason(tags: Sentence, whole: int) -> str:
        if unknown := [tag for tag in dict.fromkeys(tags) if tag not in binarized.tags]:
            return f"{grammar.name} has no rule with the tag {' or '.join(unknown)}"
        if holds(chart.has, whole, chart.states.start):
            return "every parse uses a rule of probability zero"
        stretches, reached = [], 0
        for start in range(len(tags)):
            row = whole
            for end in range(len(tags), max(start, reached), -1):
                if heads := [
                    head
                    for head, state in binarized.nonterminals.items()
                    if holds(chart.has, row, state)
                ]:
                    stretches.append(
                        f"'{' '.join(tags[start:end])}' ({', '.join(_lowest(grammar, heads))})"
                    )
                    reached = end
                    break
                row = chart.table[row, PREFIX]
            whole = chart.table[whole, SUFFIX]
        found = (
            f"the longest stretches that parse are {'; '.join(stretches)}"
            if stretches
            else "no stretch parses"
        )
        return f"no {grammar.start} covers it; {found}"

    return [reason(tags, row) for tags, row in zip(sentences, chart.rows, strict=True)]


def _lowest(grammar: Grammar, heads: list[str]) -> list[str]:
    """Of the symbols over a stretch, the start symbol and those that do not merely rename another."""
    renaming = {
        r.head
        for head in heads
        for r in grammar.rules_for(head)
        if len(r.body) == 1 and r.body[0] in heads
    }
    return [head for head in heads if head == grammar.start or head not in renaming] or heads
