"""Grammars with no recursion at all."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from recursionlib.corpus import load_corpus
from recursionlib.corpus.loading import CorpusLike
from recursionlib.errors import InputError, whole_number
from recursionlib.grammar import Grammar, Rule
from recursionlib.grammar.grammar import Tie
from recursionlib.grammar.graph import components, useful
from recursionlib.grammar.lookup import GrammarLike, load_grammar
from recursionlib.grammar.rewriting import Copies, build, rewrite
from recursionlib.parser import parses
from recursionlib.parser.derivations import Derivations

_DEEP = 15


def unroll(
    grammar: GrammarLike,
    depth: int | None = None,
    *,
    corpus: CorpusLike | None = None,
    tied: bool = False,
) -> Grammar:
    """A subset of the language, from a grammar without cycles.

    Each strongly connected component gets a counter, which rises with every step inside the component and may
    not pass `depth`. Given a `corpus`, the depth defaults to the least that loses none of its sentences, and
    rules that no sentence uses are dropped.

    If `tied`, all depths share the original rules' probabilities, renormalized where a rule is cut off, and
    the prior pays only for the original grammar and the bound. No rule is then dropped for being unused.
    """
    grammar = load_grammar(grammar)
    sentences = None if corpus is None else load_corpus(corpus).parsed_by(grammar).sentences
    if sentences == ():
        raise InputError("it parses no sentence of the corpus", grammar.name)
    copies = Copies(grammar)
    if depth is None:
        if sentences is None:
            raise InputError("unroll needs a depth, or a corpus from which to find one")
        depth = _least_depth(grammar, sentences)
    depth = whole_number(depth, "the depth", 0)
    origin = _unrolled_rules(grammar, depth, copies)
    name = (
        f"{grammar.name} (unrolled to {depth}, tied)"
        if tied
        else f"{grammar.name} (unrolled to {depth})"
    )
    unrolled = build(origin, grammar.start, name, copies.sources)
    if tied:
        tie = Tie(grammar, depth, tuple(origin.values()))
        weighted = [
            replace(rule, weight=grammar.rules[index].weight) for rule, index in origin.items()
        ]
        # Where the cut leaves a head only rules of weight zero, they share alike.
        live = {rule.head for rule in weighted if rule.weight}
        rules = (rule if rule.head in live else replace(rule, weight=None) for rule in weighted)
        return Grammar(rules, grammar.start, name, tie, copies.sources)
    if sentences is None:
        return unrolled
    used = Derivations(unrolled, sentences).used_rules()
    return build(
        (rule for rule in unrolled.rules if rule in used), grammar.start, name, copies.sources
    )


def _least_depth(grammar: Grammar, sentences: Sequence[Sequence[str]]) -> int:
    """A greater depth loses no sentence, so the search can double and then halve."""

    def suffices(depth: int) -> bool:
        rules = _unrolled_rules(grammar, depth, Copies(grammar))
        return bool(rules and parses(Grammar(rules, grammar.start), sentences).all())

    low = high = 0
    while not suffices(high):
        # Deep trials are slow, and the depth of any one parse of each sentence is often the least.
        if high == _DEEP and not suffices(
            (enough := _depth_of_some_parses(grammar, sentences)) - 1
        ):
            return enough
        low, high = high + 1, 2 * high + 1
    return bisect_left(range(high), True, low, key=suffices)


def _depth_of_some_parses(grammar: Grammar, sentences: Sequence[Sequence[str]]) -> int:
    component = components(grammar.rules)

    def measure(rule: Rule, below: tuple[tuple[int, int], ...]) -> tuple[int, int]:
        """The most steps inside a component: from the top of a tree, and anywhere in it."""
        children = zip((s for s in rule.body if isinstance(s, str)), below, strict=True)
        steps = max(
            (1 + top for symbol, (top, _) in children if symbol in component[rule.head]), default=0
        )
        return steps, max([steps, *(most for _, most in below)])

    unweighted = build(
        grammar.rules, grammar.start, grammar.name
    )  # a weight of zero would hide parses
    return max(
        most
        for values in Derivations(unweighted, sentences).values(measure, best=True)
        for _, most in values
    )


def _unrolled_rules(grammar: Grammar, depth: int, copies: Copies) -> dict[Rule, int]:
    """The unrolled rules, each with the index of the rule that it copies."""
    component = components(grammar.rules)
    inside = [
        [s for s in r.body if isinstance(s, str) and s in component[r.head]] for r in grammar.rules
    ]
    origin = {}
    for d in range(depth + 1):
        for index, rule in enumerate(grammar.rules):
            if component[rule.head] or not d:
                deeper = {
                    member: [copies.name(member, d + 1)] if d < depth else []
                    for member in inside[index]
                }
                origin.update(
                    {
                        copy: index
                        for copy in rewrite(
                            [rule], deeper, copies.name(rule.head, d) if d else None
                        )
                    }
                )
    return {rule: origin[rule] for rule in useful(list(origin), grammar.start)}
