"""Sentences drawn from a grammar."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from recursionlib.corpus.corpus import Corpus, Occurrence, Sentence
from recursionlib.errors import InputError, whole_number
from recursionlib.grammar import Grammar, Terminal
from recursionlib.grammar.lookup import GrammarLike, load_grammar
from recursionlib.parser.limits import limits
from recursionlib.parser.native import Floats, Ints, Nodes, kernel

_PATIENCE = 200_000  # draws in a row without a new type, after which there are taken to be no more


def sample(
    grammar: GrammarLike, tokens: int | None = None, *, types: int | None = None, seed: int = 0
) -> Corpus:
    """Draw that many `tokens` under the grammar's weights, or else draw until there are that many `types`.

    A draw that outgrows `limits.max_length` goes on the ledger.
    """
    grammar = load_grammar(grammar)
    if (tokens is None) == (types is None):
        raise InputError("give a positive number of tokens or of types, not both")
    tokens = None if tokens is None else whole_number(tokens, "the number of tokens", 1)
    types = None if types is None else whole_number(types, "the number of types", 1)
    seed = whole_number(seed, "the seed", 0)
    drawn = draw(grammar, np.random.default_rng(seed), tokens, types)
    ledger = {f"longer than {limits.max_length} tags": drawn.pop((), 0)}
    return Corpus(
        f"sample of {grammar.name}", tuple(Occurrence(s, count=n) for s, n in drawn.items()), ledger
    )


def draw(
    grammar: Grammar, rng: np.random.Generator, tokens: int | None = None, types: int | None = None
) -> dict[Sentence, int]:
    """The tokens of each type, in order of first appearance. Draws that grew too long count under ()."""
    counts: Counter[str] = Counter()
    stream, last_new = _stream(grammar, rng), 0
    if types is None:
        counts.update(islice(stream, tokens))
    else:
        counts[""] = 0
        for number, text in enumerate(stream):
            if text not in counts:
                last_new = number
            counts[text] += 1
            if len(counts) > types:
                break
            if number - last_new > _PATIENCE:
                raise InputError(
                    f"{number:,} draws gave only {len(counts) - 1:,} of {types:,} types",
                    grammar.name,
                )
    tag = {chr(i): tag for i, tag in enumerate(grammar.terminals, 1)}
    return {tuple(map(tag.__getitem__, text)): n for text, n in counts.items() if n}


def _stream(grammar: Grammar, rng: np.random.Generator) -> Iterator[str]:
    """Endless sentences, with one character for each tag, because strings are quick to count."""
    code = {Terminal(tag): -i for i, tag in enumerate(grammar.terminals, 1)}
    heads = {head: i for i, head in enumerate(grammar.nonterminals)}
    rules = sorted(
        (pair for pair in zip(grammar.rules, grammar.probabilities, strict=True) if pair[1]),
        key=lambda pair: heads[pair[0].head],
    )
    tables = (
        np.searchsorted([heads[rule.head] for rule, _ in rules], np.arange(len(heads) + 1)),
        np.array([p for _, p in rules]),
        np.cumsum([0, *(len(rule.body) for rule, _ in rules)]),
        np.array(
            [
                heads[s] if isinstance(s, str) else code[s]
                for rule, _ in rules
                for s in reversed(rule.body)
            ]
        ),
    )
    for batch in count():
        text = _draw(*tables, heads[grammar.start], 256 << min(batch, 5), limits.max_length, rng)
        yield from text.tobytes().decode("utf-32-le", "surrogatepass").split("\0")[:-1]


@kernel
def _draw(
    rules_of: Ints,
    probability: Floats,
    body_of: Ints,
    bodies: Ints,
    start: int,
    sentences: int,
    longest: int,
    rng: np.random.Generator,
) -> Nodes:
    text, stack = (
        np.empty(sentences * 16 + longest + 1, np.uint32),
        np.empty(longest + len(bodies), np.int64),
    )
    end = 0
    for _ in range(sentences):
        if end + longest >= len(text):
            break
        begin, stack[0], waiting = end, start, 1
        for _ in range(100 * longest):  # a unary cycle may never end
            if not waiting or end - begin + waiting > longest:
                break
            waiting -= 1
            symbol = stack[waiting]
            if symbol < 0:
                text[end] = -symbol
                end += 1
                continue
            rule, left = rules_of[symbol], rng.random()
            while rule + 1 < rules_of[symbol + 1] and left >= probability[rule]:
                left -= probability[rule]
                rule += 1
            for i in range(body_of[rule], body_of[rule + 1]):
                stack[waiting] = bodies[i]
                waiting += 1
        end = begin if waiting else end
        text[end] = 0
        end += 1
    return text[:end]
