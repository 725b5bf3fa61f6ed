"""A grammar as the kernels see it: numbered states, joined by pairs and by links.

A *pair* is the prefix of a rule's body, made of a shorter prefix and one more symbol; rules that begin
alike share their pairs. A *link* multiplies a whole body by its rule's weight and adds it to the head.
"""

from typing import NamedTuple

import numpy as np

from recursionlib.cycles import components
from recursionlib.engine.native import Floats, Ints
from recursionlib.grammar import Grammar, Symbol, Terminal

ZERO, ONE, FIRST_RULE = 0, 1, 2  # places in a vector of weights


class States(NamedTuple):
    """Terminals come first, then pairs, then non-terminals, each after those that link to it."""

    first_pair: int
    first_nonterminal: int
    start: int
    left: Ints  # [state] the two halves of a pair
    right: Ints
    links: Ints  # [link, (head, weight, child)] sorted by head
    links_of: Ints  # [state + 1] where each head's links begin


class Binarized:
    """The states of a grammar, and the weights of their links as a function of the rule probabilities.

    With `for_trees`, links are the grammar's own rules, cycles included. Otherwise a unary cycle is summed
    in closed form, and a head's only rule, whose probability is always one, takes no weight.
    """

    def __init__(self, grammar: Grammar, for_trees: bool = False) -> None:
        self.tags = {tag: i for i, tag in enumerate(grammar.terminals)}
        self.rules = len(grammar.rules)
        state: dict[tuple[Symbol, ...], int] = {(Terminal(tag),): i for tag, i in self.tags.items()}
        for rule in grammar.rules:
            for end in range(2, len(rule.body) + 1):
                state.setdefault(rule.body[:end], len(state))
        pairs = list(state)[len(self.tags) :]
        first_nonterminal = count = len(state)

        unary = components(rule for rule in grammar.rules if len(rule.body) == 1)
        cycle_of = {} if for_trees else {head: members for head, members in unary.items() if members}
        entry: dict[str, int] = {}  # where a head's rules add up, before its unary cycle is applied
        for head in [*(h for h in grammar.nonterminals if h not in unary), *unary]:
            if head not in entry:
                members = cycle_of.get(head, (head,))
                entry.update({member: count + i for i, member in enumerate(members)})
                count += len(members) * (head in cycle_of)
                state.update({(member,): count + i for i, member in enumerate(members)})
                count += len(members)
        self.nonterminals = {head: state[head,] for head in grammar.nonterminals}

        links = []
        inner = {members: np.full((len(members),) * 2, ZERO) for members in cycle_of.values()}
        for weight, rule in enumerate(grammar.rules, FIRST_RULE):
            members = cycle_of.get(rule.head, ())
            if len(rule.body) == 1 and rule.body[0] in members:
                inner[members][members.index(rule.head), members.index(rule.body[0])] = weight
            else:
                certain = not for_trees and len(grammar.rules_for(rule.head)) == 1
                links.append((entry[rule.head], ONE if certain else weight, state[rule.body]))
        self.size = FIRST_RULE + self.rules
        self._cycles: list[tuple[Ints, slice]] = []  # a cycle's rules as a matrix, and its closure's place
        for members, matrix in inner.items():
            joins = [(a, b) for a in members for b in members]
            links += [(state[a,], self.size + i, entry[b]) for i, (a, b) in enumerate(joins)]
            self._cycles.append((matrix, slice(self.size, self.size + matrix.size)))
            self.size += matrix.size

        left, right = np.full((2, count), -1)
        left[len(self.tags) : first_nonterminal] = [state[pair[:-1]] for pair in pairs]
        right[len(self.tags) : first_nonterminal] = [state[pair[-1:]] for pair in pairs]
        table = np.array(sorted(links), np.int64).reshape(-1, 3)
        links_of = np.searchsorted(table[:, 0], np.arange(count + 1))
        self.states = States(
            len(self.tags), first_nonterminal, state[grammar.start,], left, right, table, links_of
        )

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
