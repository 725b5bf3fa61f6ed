"""An utterance as the context rules see it: linked tokens, each of which knows its neighbours.

A token's `kind` is one of the paper's categories, or one that the rules resolve: `adv`, `neg`,
`poss` (the 's), `coord`, `sub` (a subordinator). Pauses and both ends are tokens of the kind `edge`.
A verb's `form` is `bare`, `finite`, `ing` or `en`; a noun's is `bare` or `plural`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

END = "<end>"
CATEGORIES = (
    "det",
    "n",
    "adj",
    "c",
    "prep",
    "pro",
    "prop",
    "to",
    "part",
    "inf",
    "v",
    "aux",
    "comp",
    "wh",
)
NOMINAL = ("det", "adj", "n", "pro", "prop")
VERBAL = ("v", "aux", "inf", "part", "to")
FINITE = ("v", "aux")


class Token:
    __slots__ = ("form", "kind", "lemma", "next", "prev", "relation")

    def __init__(self, kind: str, lemma: str = "", form: str = "bare", relation: str = "") -> None:
        self.kind, self.lemma, self.form = kind, lemma, form
        self.relation = relation
        self.prev: Token = self
        self.next: Token = self

    def insert_after(self, token: Token) -> None:
        token.prev, token.next = self, self.next
        self.next.prev = token
        self.next = token

    def remove(self) -> None:
        self.prev.next, self.next.prev = self.next, self.prev
        self.kind = "removed"

    def before(self) -> Iterator[Token]:
        """The words back to the last pause, nearest first."""
        token = self.prev
        while token.kind != "edge":
            yield token
            token = token.prev

    def previous(self, *kinds: str) -> Token | None:
        """The nearest word of these kinds, back to the last pause."""
        token = self.prev
        while token.kind != "edge":
            if token.kind in kinds:
                return token
            token = token.prev
        return None

    def following(self, *kinds: str) -> Token | None:
        """The nearest word of these kinds, up to the next pause."""
        token = self.next
        while token.kind != "edge":
            if token.kind in kinds:
                return token
            token = token.next
        return None

    @property
    def first(self) -> bool:
        """Whether only comments and adverbs come between the last pause and this word."""
        token = self.prev
        while token.kind in ("c", "coord", "adv"):
            token = token.prev
        return token.kind == "edge"

    @property
    def last(self) -> bool:
        """Whether only comments and adverbs come between this word and the next pause."""
        token = self.next
        while token.kind in ("c", "adv"):
            token = token.next
        return token.kind == "edge"


class Chain:
    """A ring of tokens, closed by one edge that stands for both ends of the utterance."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.end = last = Token("edge", END)
        for token in tokens:
            last.next, token.prev = token, last
            last = token
        last.next, self.end.prev = self.end, last

    def tokens(self) -> list[Token]:
        tokens, token = [], self.end.next
        while token is not self.end:
            tokens.append(token)
            token = token.next
        return tokens


def noun_ahead(token: Token) -> Token | None:
    """The noun that ends a run of determiners and adjectives starting here."""
    while token.kind in ("det", "adj"):
        token = token.next
    return token if token.kind == "n" else None


def past_noun_phrase(token: Token) -> Token | None:
    """What follows the unmodified noun phrase that starts here, if one does."""
    if token.kind in ("pro", "prop"):
        return token.next
    noun = noun_ahead(token)
    return noun.next if noun else None


def starts_clause(token: Token) -> bool:
    """Whether a subject and its finite verb start here."""
    verb = past_noun_phrase(token)
    return verb is not None and verb.kind in FINITE


def phrase(token: Token, phrases: frozenset[str]) -> list[Token]:
    """The tokens of the longest of these phrases that starts here; phrases have up to three lemmas."""
    second, third = token.next, token.next.next
    two = f"{token.lemma} {second.lemma}"
    if f"{two} {third.lemma}" in phrases:
        return [token, second, third]
    if two in phrases:
        return [token, second]
    return [token] if token.lemma in phrases else []
