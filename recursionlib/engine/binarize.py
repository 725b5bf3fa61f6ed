"""A grammar as the kernels see it: numbered states, joined by pairs and by links.

A *pair* is a state followed by one more symbol. A *link* multiplies a state by a weight and adds it to another.
A rule A -> B C D E is matched from both ends: the prefix B C is a pair, shared by all rules that begin so; the
rule's weight links it to "A lacking D E", shared by all of A's rules that end so; two more pairs complete A.
"""

from typing import NamedTuple

import numpy as np

from recursionlib.cycles import components
from recursionlib.engine.native import Floats, Ints
from recursionlib.grammar import Grammar, Symbol, Terminal

ZERO, ONE, FIRST_RULE = 0, 1, 2  # places in a vector of weights
DIRECT = -1  # the weight of a link from a pair that is added straight into the link's head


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


class Binarized:
    """The states of a grammar, and the weights of their links as a function of the rule probabilities.

    With `whole_bodies`, a rule's prefix is its whole body. With `for_trees`, links are moreover just the
    grammar's own rules; otherwise a unary cycle is summed in closed form, and a head's only rule, whose
    probability is always one, takes no weight.
    """

    def __init__(self, grammar: Grammar, whole_bodies: bool = False, for_trees: bool = False) -> None:
        self.tags = {tag: i for i, tag in enumerate(grammar.terminals)}
        self.rules = len(grammar.rules)
        self.size = FIRST_RULE + self.rules
        self._cycles: list[tuple[Ints, slice]] = []  # a cycle's rules as a matrix, and its closure's place
        unary = components(rule for rule in grammar.rules if len(rule.body) == 1)
        cycle_of = {} if for_trees else {head: members for head, members in unary.items() if members}

        # States are numbered as they are met, and put in order at the end.
        symbols: dict[Symbol, int] = {Terminal(tag): i for tag, i in self.tags.items()}
        entry: dict[str, int] = {}  # where a head's rules add up, before its unary cycle is applied
        count = len(symbols)
        for head in [*(h for h in grammar.nonterminals if h not in unary), *unary]:
            if head not in entry:
                members = cycle_of.get(head, (head,))
                entry.update({member: count + i for i, member in enumerate(members)})
                count += len(members) * (head in cycle_of)
                symbols.update({member: count + i for i, member in enumerate(members)})
                count += len(members)
        pairs: dict[tuple[int, int], int] = {}
        lacking: dict[tuple[int, int], int] = {}
        links = []
        inner = {members: np.full((len(members),) * 2, ZERO) for members in cycle_of.values()}
        for weight, rule in enumerate(grammar.rules, FIRST_RULE):
            members = cycle_of.get(rule.head, ())
            if len(rule.body) == 1 and rule.body[0] in members:
                inner[members][members.index(rule.head), members.index(rule.body[0])] = weight
                continue
            body = [symbols[symbol] for symbol in rule.body]
            cut = len(body) if whole_bodies or for_trees else (len(body) + 1) // 2
            prefix, rest = body[0], entry[rule.head]
            for symbol in body[1:cut]:
                prefix = pairs.setdefault((prefix, symbol), count + len(pairs) + len(lacking))
            for symbol in reversed(body[cut:]):
                if (rest, symbol) not in lacking:
                    new = count + len(pairs) + len(lacking)
                    lacking[rest, symbol], pairs[new, symbol] = new, new + 1
                    links.append((rest, DIRECT, new + 1))
                rest = lacking[rest, symbol]
            certain = not for_trees and len(grammar.rules_for(rule.head)) == 1
            links.append((rest, ONE if certain else weight, prefix))
        for members, matrix in inner.items():
            joins = [(a, b) for a in members for b in members]
            links += [(symbols[a], self.size + i, entry[b]) for i, (a, b) in enumerate(joins)]
            self._cycles.append((matrix, slice(self.size, self.size + matrix.size)))
            self.size += matrix.size

        first_pair, first_head = len(self.tags), len(self.tags) + len(pairs)
        place = np.argsort([*range(first_pair), *pairs.values(), *range(first_pair, count), *lacking.values()])
        self.nonterminals = {head: int(place[symbols[head]]) for head in grammar.nonterminals}
        left, right = halves = np.full((2, len(place)), -1)
        halves[:, first_pair:first_head] = place[np.array(list(pairs), np.int64).reshape(-1, 2).T]
        table = np.array(links, np.int64).reshape(-1, 3)
        table[:, ::2] = place[table[:, ::2]]
        table = table[np.argsort(table[:, 0], kind="stable")]
        into, direct = np.arange(len(place)), table[table[:, 1] == DIRECT]
        into[direct[:, 2]] = direct[:, 0]
        links_of = np.searchsorted(table[:, 0], np.arange(len(place) + 1))
        start = self.nonterminals[grammar.start]
        self.states = States(first_pair, first_head, start, left, right, into, table, links_of)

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
            counts[:, matrix] = weights[:, matrix] * np.einsum("fai,fab,fjb->fij", closure, slope, closure)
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
