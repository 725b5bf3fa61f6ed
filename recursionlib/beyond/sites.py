"""The places where a grammar recurses, and the variants that compete at each."""

from dataclasses import dataclass
from functools import cache
from itertools import compress

from recursionlib.corpus import Corpus, Sentence
from recursionlib.errors import InputError
from recursionlib.grammar import Grammar, Rule
from recursionlib.grammar.graph import components, useful
from recursionlib.grammar.rewriting import build, rewrite
from recursionlib.grammar.transformations import add_shadow_rules, limit_depth
from recursionlib.inference.unrolling import unroll
from recursionlib.parser import parses

UNBOUNDED = ("recursive", "both")


@dataclass(frozen=True)
class Site:
    """A recursive non-terminal, or all of them if `symbol` is None. Unless it `embeds`, it only makes a list."""

    name: str
    symbol: str | None
    embeds: bool = False


def cycle_kinds(grammar: Grammar, site: Site) -> list[str]:
    """Whether the site's cycles are left, right or centre. It must have one."""
    if site.symbol:
        grammar.rules_for(site.symbol)  # refuses a name that heads no rule
    kinds = {cycle.kind for cycle in grammar.cycles() if site.symbol in (None, *cycle.symbols)}
    if not kinds:
        raise InputError(
            f"{site.symbol or 'the grammar'} is not recursive, so it is no site", grammar.name
        )
    return sorted(kinds)


def without_recursion(grammar: Grammar, symbol: str) -> Grammar:
    """Bound 0: the grammar less the rules that `limit_depth` limits."""
    direct = any(symbol in rule.body for rule in grammar.rules_for(symbol))
    heads = [symbol] if direct else components(grammar.rules)[symbol]
    kept = [rule for rule in grammar.rules if rule.head not in heads or symbol not in rule.body]
    return build(useful(kept, grammar.start), grammar.start, grammar.name)


def flattened(grammar: Grammar, symbol: str, strings: str) -> Grammar | None:
    """The same language, with `symbol -> X symbol` turned into `strings -> X strings`: X as an item of the list.

    None unless the symbol recurses only in that way, and `strings` is a plain list of it and its only use.
    """
    moved = [
        rule
        for rule in grammar.rules_for(symbol)
        if rule.body.count(symbol) == 1 and rule.body[-1] == symbol
    ]
    kept = [rule for rule in grammar.rules if rule not in moved]
    uses = {rule for rule in kept if symbol in rule.body or rule.head == strings}
    if not moved or uses != {Rule(strings, (symbol,)), Rule(strings, (symbol, strings))}:
        return None
    return build([*kept, *rewrite(moved, {symbol: [strings]}, strings)], grammar.start, "flat")


class Variants:
    """What competes at one site. The bound depends on the corpus, so each bound's grammars are made once and kept."""

    def __init__(self, grammar: Grammar, site: Site) -> None:
        self.grammar, self.site = grammar.named("recursive"), site
        self._both = add_shadow_rules(grammar, site.symbol).named("both") if site.symbol else None
        self._at = cache(self._bounded)

    def losses(self, corpus: Corpus) -> list[tuple[Sentence, ...]]:
        """The types that bounds of 0, 1, 2, ... lose, while any does. So its length is the least bound."""
        lost = [corpus.sentences]
        # No derivation needs to repeat a symbol over one span, so none need be deeper than this.
        for bound in range(len(self.grammar.nonterminals) * max(map(len, corpus)) + 1):
            try:
                bounded = self._at(bound)
            except InputError:  # no sentence is left at this bound
                lost.append(lost[-1])
                continue
            if not (failures := tuple(compress(lost[-1], ~parses(bounded, lost[-1])))):
                return lost[1:]
            lost.append(failures)
        raise InputError("the recursive grammar must parse every sentence", corpus.name)

    def on(self, corpus: Corpus) -> list[Grammar]:
        """The variants at the corpus's least bound: the recursive one first, and the bounded or tied one last."""
        bound = len(self.losses(corpus))
        if self._both is None:
            return [
                self.grammar,
                unroll(self.grammar, bound, corpus=corpus).named("plain"),
                self._at(bound),
            ]
        # One use of a rule is not yet recursion, so a variant that allows one always competes.
        return [self.grammar, self._both, self._at(bound), *([] if bound else [self._at(1)])]

    def _bounded(self, bound: int) -> Grammar:
        if self.site.symbol is None:
            return unroll(self.grammar, bound, tied=True).named("tied")
        if bound:
            return limit_depth(self.grammar, self.site.symbol, bound).named("bounded")
        return without_recursion(self.grammar, self.site.symbol).named("absent")
