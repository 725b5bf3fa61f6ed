"""A grammar as the kernels see it: numbered states, joined by pairs and by links.

A *pair* is a state followed by one more symbol. A *link* multiplies a state by a weight and adds it to another.
A rule A -> B C D E is matched from both ends: the prefix B C is a pair, shared by all rules that begin so; the
rule's weight links it to "A lacking D E", shared by all of A's rules that end so; two more pairs complete A.
"""

import weakref
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count, product
from typing import NamedTuple

import numpy as np

from recursionlib.grammar import Grammar, Rule, Symbol, Terminal
from recursionlib.grammar.graph import components
from recursionlib.parser.lexicon import classify
from recursionlib.parser.native import Floats, Ints

ZERO, ONE, FIRST_RULE = 0, 1, 2  # places in a vector of weights
DIRECT = -1  # the weight of a link from a pair that is added straight into the link's head
LEXICAL = -2  # and, counting down, of a link from a class of words: that of the word's first rule, its second, ...
_SMALL_CYCLE = 20  # symbols


class States(NamedTuple):
    """Terminals come first, then pairs, then the heads of links, each after those that link to it."""

    first_pair: int
    first_head: int
    start: int
    left: Ints  # [state] the two halves of a pair
    right: Ints
    into: Ints  # [state] where a pair's products are added: to itself, or to the head of its DIRECT link
    links: Ints  # [link, (head, weight, child)] sorted by head
    links_of: Ints  # [state + 1] where each head's links begin


class _Draft:
    """States numbered as they are met, with the pairs and links between them."""

    def __init__(
        self, tags: Mapping[str, int], heads: Sequence[str], cycle_of: Mapping[str, tuple[str, ...]]
    ) -> None:
        self._first_pair = len(set(tags.values()))
        self._numbers = count(self._first_pair)
        self._symbols: dict[Symbol, int] = {Terminal(tag): state for tag, state in tags.items()}
        self._entry: dict[
            str, int
        ] = {}  # where a head's rules add up, before its unary cycle is applied
        for head in heads:
            if head in self._entry:
                continue
            if head in cycle_of:
                self._entry |= {member: next(self._numbers) for member in cycle_of[head]}
                self._symbols.update({member: next(self._numbers) for member in cycle_of[head]})
            else:
                self._entry[head] = self._symbols[head] = next(self._numbers)
        self._nonterminal_states = range(self._first_pair, max(self._symbols.values()) + 1)
        self._pairs: dict[tuple[int, int], int] = {}
        self._lacking: dict[tuple[int, int], int] = {}
        self._links: list[tuple[int, int, int]] = []

    def add_rule(self, rule: Rule, weight: int, cut: int) -> None:
        """The weight links the body's first `cut` symbols to the head lacking the others."""
        body = [self._symbols[symbol] for symbol in rule.body]
        prefix, rest = body[0], self._entry[rule.head]
        for symbol in body[1:cut]:
            prefix = self._pair(prefix, symbol)
        for symbol in reversed(body[cut:]):
            rest = self._lack(rest, symbol)
        self._links.append((rest, weight, prefix))

    def add_cycle(self, members: Sequence[str], first_weight: int) -> None:
        """Each member takes from every member's entry, by the weights of the cycle's closure."""
        for weight, (a, b) in enumerate(product(members, members), first_weight):
            self._links.append((self._symbols[a], weight, self._entry[b]))

    def _pair(self, left: int, right: int) -> int:
        if (left, right) not in self._pairs:
            self._pairs[left, right] = next(self._numbers)
        return self._pairs[left, right]

    def _lack(self, whole: int, last: int) -> int:
        if (whole, last) not in self._lacking:
            self._lacking[whole, last] = part = next(self._numbers)
            self._links.append((whole, DIRECT, self._pair(part, last)))
        return self._lacking[whole, last]

    def in_order(self, grammar: Grammar) -> tuple[States, dict[str, int]]:
        """The states as the kernels want them, and each non-terminal's number among them."""
        first_pair = self._first_pair
        first_head = first_pair + len(self._pairs)
        order = [
            *range(first_pair),
            *self._pairs.values(),
            *self._nonterminal_states,
            *self._lacking.values(),
        ]
        place = np.argsort(order)
        nonterminals = {head: int(place[self._symbols[head]]) for head in grammar.nonterminals}

        halves = np.full((2, len(place)), -1)
        halves[:, first_pair:first_head] = place[
            np.array(list(self._pairs), np.int64).reshape(-1, 2).T
        ]
        links = np.array(self._links, np.int64).reshape(-1, 3)
        links[:, [0, 2]] = place[links[:, [0, 2]]]
        links = links[np.argsort(links[:, 0], kind="stable")]
        links_of = np.searchsorted(links[:, 0], np.arange(len(place) + 1))
        into, direct = np.arange(len(place)), links[links[:, 1] == DIRECT]
        into[direct[:, 2]] = direct[:, 0]
        states = States(
            first_pair,
            first_head,
            nonterminals[grammar.start],
            halves[0],
            halves[1],
            into,
            links,
            links_of,
        )
        return states, nonterminals


class Binarized:
    """The states of a grammar, and the weights of their links as a function of the rule probabilities.

    With `whole_bodies`, a rule's prefix is its whole body and each tag has a state. With `for_trees`, links are just
    the grammar's own rules; otherwise a unary cycle is summed in closed form, and a head's only rule, whose
    probability is always one, takes no weight.
    """

    def __init__(
        self, grammar: Grammar, whole_bodies: bool = False, for_trees: bool = False
    ) -> None:
        self.tags = {tag: i for i, tag in enumerate(grammar.terminals)}
        self.rules = len(grammar.rules)
        unary = components(rule for rule in grammar.rules if len(rule.body) == 1)
        cycle_of = (
            {} if for_trees else {head: members for head, members in unary.items() if members}
        )
        choices = Counter(rule.head for rule in grammar.rules)
        weights = [
            w if for_trees or choices[r.head] > 1 else ONE
            for w, r in enumerate(grammar.rules, FIRST_RULE)
        ]
        self.lexicon, places = classify(grammar, weights, merge=not whole_bodies)
        tags = dict(zip(grammar.terminals, self.lexicon.state.tolist(), strict=True))
        draft = _Draft(
            tags, [*(h for h in grammar.nonterminals if h not in unary), *unary], cycle_of
        )
        cycle_rules = {
            members: np.full((len(members), len(members)), ZERO) for members in cycle_of.values()
        }
        for index, rule in enumerate(grammar.rules):
            members = cycle_of.get(rule.head, ())
            if index in places:
                if (place := places[index]) is not None:
                    draft.add_rule(rule, LEXICAL - place, cut=1)
            elif len(rule.body) == 1 and rule.body[0] in members:
                cycle_rules[members][members.index(rule.head), members.index(rule.body[0])] = (
                    FIRST_RULE + index
                )
            else:
                cut = len(rule.body) if whole_bodies or for_trees else (len(rule.body) + 1) // 2
                draft.add_rule(rule, weights[index], cut)

        self.size = FIRST_RULE + self.rules
        self._cycles: list[
            tuple[Ints, slice]
        ] = []  # a cycle's rules as a matrix, and its closure's place
        for members, matrix in cycle_rules.items():
            draft.add_cycle(members, first_weight=self.size)
            self._cycles.append((matrix, slice(self.size, self.size + matrix.size)))
            self.size += matrix.size
        self.states, self.nonterminals = draft.in_order(grammar)

    def weights(self, theta: Floats) -> Floats:
        """[fit, weight] from [fit, rule]: zero, one, the rules, and each cycle's I + U + U^2 + ..."""
        weights = np.empty((len(theta), self.size))
        weights[:, ZERO], weights[:, ONE] = 0, 1
        weights[:, FIRST_RULE : FIRST_RULE + self.rules] = theta
        for matrix, place in self._cycles:
            weights[:, place] = _closure(weights[:, matrix]).reshape(len(theta), -1)
        return weights

    def rule_counts(self, weights: Floats, counts: Floats) -> Floats:
        """[fit, rule] from the expected uses of each weight, by the chain rule through the closures."""
        for matrix, place in self._cycles:
            closure = weights[:, place].reshape(-1, *matrix.shape)
            uses = counts[:, place].reshape(closure.shape)
            slope = np.divide(uses, closure, out=np.zeros_like(uses), where=closure > 0)
            if len(matrix) <= _SMALL_CYCLE:  # quartic, but it rounds as published results did
                gradient = np.einsum("fai,fab,fjb->fij", closure, slope, closure)
            else:
                gradient = np.einsum(
                    "fib,fjb->fij", np.einsum("fai,fab->fib", closure, slope), closure
                )
            counts[:, matrix] = weights[:, matrix] * gradient
        return counts[:, FIRST_RULE : FIRST_RULE + self.rules]


def _closure(unary: Floats) -> Floats:
    """(I - U)^-1 by Lehmann's algorithm, whose entries stay exactly zero where no path exists."""
    paths = unary
    for k in range(unary.shape[1]):
        escape = 1 - paths[:, k, k, None, None]
        # A cycle that is never left yields nothing.
        loops = np.divide(1, escape, out=np.zeros_like(escape), where=escape > 0)
        paths = paths + paths[:, :, k, None] * loops * paths[:, None, k, :]
    return paths + np.eye(unary.shape[1])


def binarize(grammar: Grammar) -> Binarized:
    """`Binarized(grammar)`, made once for as long as the grammar lives."""
    if id(grammar) not in _made:
        _made[id(grammar)] = Binarized(grammar)
        weakref.finalize(grammar, _made.pop, id(grammar), None)
    return _made[id(grammar)]


_made: dict[
    int, Binarized
] = {}  # by identity: grammars that are equal may order their rules differently
