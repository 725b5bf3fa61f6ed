"""The kinds of move.

Most propose more rules than will pay, and refitting and pruning choose among them.

A move returns what it did in words and the new draft, or None if it has nothing to work on.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from recursionlib.grammar import Grammar, Rule, Symbol
from recursionlib.parser import parses
from recursionlib.searching.drafts import (
    Draft,
    Key,
    fresh_name,
    gathered,
    has_unary_cycle,
    heads_of,
    rules_of,
    self_embeds,
    tidied,
    totals_of,
)
from recursionlib.searching.scoring import Problem
from recursionlib.searching.slopes import slopes

T = TypeVar("T")
Move = tuple[str, Draft] | None
_ADDED, _OFFERED = 70, 12  # rules that are tried together: to add, and in place of one
_USES = 15  # the expected uses at which an absent rule is judged


@dataclass
class Situation:
    """What a climb's moves share."""

    problem: Problem
    rng: Generator
    work: float = 0
    promising: list[Key] = field(default_factory=list)  # absent rules, the best last
    tried: Counter[Key] = field(default_factory=Counter)


def split(draft: Draft, at: Situation) -> Move:
    """Two copies of a non-terminal, in every combination, with noise to tell them apart."""
    totals = totals_of(draft)
    old = _pick(at.rng, list(totals), np.sqrt(list(totals.values())))
    new = fresh_name(draft, old)
    rules: Draft = {}
    for (head, body), weight in draft.items():
        copies = list(
            product(*([old, new] if symbol == old else [symbol] for symbol in (head, *body)))
        )
        noise = at.rng.lognormal(0, 1, len(copies)) if len(copies) > 1 else [1]
        rules |= {
            (str(copy[0]), copy[1:]): weight * share / sum(noise)
            for copy, share in zip(copies, noise, strict=True)
        }
    return f"split {new} from {old}", rules


def specialize(draft: Draft, at: Situation) -> Move:
    """One position gets its own copy of a non-terminal."""
    if not (places := _places(draft)):
        return None
    key, place = _pick(at.rng, places, np.sqrt([draft[key] for key, _ in places]))
    old = str(key[1][place])
    new, share = fresh_name(draft, old), draft[key] / totals_of(draft)[old]
    rules = {(new, body): weight * share for (head, body), weight in draft.items() if head == old}
    rules[new, (old,)] = draft[key] / 2  # so that the copy may keep only what is special about it
    rules |= {
        (_with(key, place, new) if other == key else other): weight
        for other, weight in draft.items()
    }
    return f"give {Rule(*key)} its own {old}", rules


def merge(draft: Draft, at: Situation) -> Move:
    """Two non-terminals become one, the likelier the more rules they share."""
    if not (pair := _alike(draft, heads_of(draft), at.rng)):
        return None
    totals = totals_of(draft)
    kept, gone = sorted(map(str, pair), key=lambda head: (head != at.problem.start, -totals[head]))

    def renamed(symbol: Symbol) -> Symbol:
        return kept if symbol == gone else symbol

    merged = (
        ((str(renamed(head)), tuple(map(renamed, body))), weight)
        for (head, body), weight in draft.items()
    )
    return f"merge {gone} into {kept}", gathered(merged)


def abstract(draft: Draft, at: Situation) -> Move:
    """A new non-terminal for either of two symbols that stand in the same places."""
    if not (
        pair := _alike(
            draft, list(dict.fromkeys(symbol for _, body in draft for symbol in body)), at.rng
        )
    ):
        return None
    new = fresh_name(draft, pair[0])
    places = [
        (key, place) for key in draft for place, symbol in enumerate(key[1]) if symbol in pair
    ]
    rules = [(_with(key, place, new), draft[key]) for key, place in places]
    rules += [((new, (key[1][place],)), draft[key]) for key, place in places]
    return f"make {new} of {pair[0]} or {pair[1]}", gathered([*draft.items(), *rules])


def unfold(draft: Draft, at: Situation) -> Move:
    """A non-terminal's bodies take its place wherever they fit, so that it may be done without."""
    totals = totals_of(draft)
    old = _pick(at.rng, list(totals), 1 / np.sqrt(list(totals.values())))
    bodies = {body: weight / totals[old] for (head, body), weight in draft.items() if head == old}
    rules = []
    for (head, body), weight in draft.items():
        for place in (place for place, symbol in enumerate(body) if symbol == old):
            longer = {
                (*body[:place], *inner, *body[place + 1 :]): share
                for inner, share in bodies.items()
            }
            rules += [
                ((head, new), 3 * weight * share) for new, share in longer.items() if len(new) <= 2
            ]
    return (f"unfold {old}", gathered([*draft.items(), *rules])) if rules else None


def regroup(draft: Draft, at: Situation) -> Move:
    """Beside A -> B C with C -> D E, the other bracketing: A -> X E with X -> B D. Or the mirror
    image of that.
    """
    places = [(key, place) for key, place in _places(draft) if len(key[1]) == 2]
    if not places:
        return None
    (head, body), place = _pick(at.rng, places, np.sqrt([draft[key] for key, _ in places]))
    sister, inner = body[1 - place], str(body[place])
    new, scale = fresh_name(draft, sister), draft[head, body] / totals_of(draft)[inner]
    rules = []
    for (owner, pair), weight in draft.items():
        if owner == inner and len(pair) == 2:
            near, far = pair if place else pair[::-1]
            rules += [((new, (sister, near) if place else (near, sister)), weight * scale)]
            rules += [((head, (new, far) if place else (far, new)), weight * scale)]
    return (f"regroup {Rule(head, body)}", gathered([*draft.items(), *rules])) if rules else None


def add(draft: Draft, at: Situation) -> Move:
    """Some of the absent rules in which the likelihood rises fastest, each with a small share of
    its head's weight.
    """
    totals = totals_of(draft)
    if len(at.promising) < _ADDED:
        expected = np.array(list(totals.values()))
        steps = np.minimum(_USES / expected, 0.3)
        found = slopes(draft, at.problem, steps)
        gains = found._replace(values=(found.values - expected) * steps).best(1000)
        ranked = {key: gain / 2 ** at.tried[key] for key, gain in gains.items() if key not in draft}
        at.promising = sorted(ranked, key=ranked.__getitem__)[-4 * _ADDED :]
        at.work += 350 * found.splits
    drawn = [
        at.promising.pop(-1 - at.rng.integers(min(len(at.promising), 20)))
        for _ in at.promising[:_ADDED]
    ]
    at.tried.update(drawn)
    keys = _admissible(draft, drawn, at.problem)
    return ("add", draft | {key: 0.02 * totals[key[0]] for key in keys}) if keys else None


def replace(draft: Draft, at: Situation) -> Move:
    """A rare rule goes, and the rules come that would best parse the sentences which needed it."""
    gone = _pick(at.rng, list(draft), [1 / (weight + 10) for weight in draft.values()])
    if not (
        rest := tidied(
            {key: weight for key, weight in draft.items() if key != gone}, at.problem.start
        )
    ):
        return None
    lost = np.flatnonzero(~parses(Grammar(rules_of(rest), at.problem.start), at.problem.sentences))
    faint, steps = (
        draft | {gone: 1e-4 * draft[gone]},
        np.minimum(draft[gone] / np.array([*totals_of(draft).values()]), 0.3),
    )
    sentences = [at.problem.sentences[i] for i in at.rng.permutation(lost)[:5]]
    each = [slopes(faint, at.problem._replace(sentences=(sentence,))) for sentence in sentences]
    at.work += sum(500_000 + 350 * found.splits for found in each) + 50 * sum(
        map(len, at.problem.sentences)
    )
    if not each:
        return f"delete {Rule(*gone)}", rest
    gains = (
        each[0]
        ._replace(values=np.sum([np.log1p(found.values * steps) for found in each], axis=0))
        .best(30)
    )
    ranked = {key: gain + len(each) * at.rng.gumbel() for key, gain in gains.items() if key != gone}
    keys = _admissible(rest, sorted(ranked, key=ranked.__getitem__, reverse=True), at.problem)[
        :_OFFERED
    ]
    return (f"replace {Rule(*gone)}", rest | dict.fromkeys(keys, draft[gone] / 2)) if keys else None


def is_admissible(draft: Draft, problem: Problem) -> bool:
    return not has_unary_cycle(draft) and not (
        problem.finite_state and self_embeds(rules_of(draft))
    )


def _admissible(draft: Draft, keys: list[Key], problem: Problem) -> list[Key]:
    """Those of the rules that can be added, one after another."""
    heads, grown = set(heads_of(draft)), dict(draft)
    for key in keys:
        if all(symbol in heads for symbol in (key[0], *key[1]) if isinstance(symbol, str)):
            is_harmless = not problem.finite_state and (
                len(key[1]) == 2 or not isinstance(key[1][0], str)
            )
            if is_harmless or is_admissible(grown | {key: 1.0}, problem):
                grown[key] = 1.0
    return [key for key in grown if key not in draft]


def _places(draft: Draft) -> list[tuple[Key, int]]:
    return [
        (key, place)
        for key in draft
        for place, symbol in enumerate(key[1])
        if isinstance(symbol, str)
    ]


def _with(key: Key, place: int, symbol: Symbol) -> Key:
    head, body = key
    return head, (*body[:place], symbol, *body[place + 1 :])


def _pick(rng: Generator, items: Sequence[T], weights: ArrayLike) -> T:
    return items[rng.choice(len(items), p=np.divide(weights, np.sum(weights)))]


def _alike(draft: Draft, symbols: Sequence[Symbol], rng: Generator) -> tuple[Symbol, Symbol] | None:
    """Two of the symbols, mostly such as stand in the same place in rules that are otherwise the
    same.
    """
    if len(symbols) < 2:
        return None
    contexts: dict[Symbol, set[object]] = {symbol: set() for symbol in symbols}
    for head, body in draft:
        whole = (head, *body)
        for place, symbol in enumerate(whole):
            contexts.get(symbol, set()).add((whole[:place], whole[place + 1 :]))
    pairs = [(a, b) for i, a in enumerate(symbols) for b in symbols[:i]]
    return _pick(rng, pairs, [0.02 + len(contexts[a] & contexts[b]) ** 2 for a, b in pairs])
