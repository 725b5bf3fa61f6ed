"""The classic tags of CHILDES's %mor tier, under their 2012 and 2017 names, as kinds of token."""

from collections.abc import Iterator
from functools import lru_cache

from recursionlib.corpus.english.chain import Token
from recursionlib.corpus.utterance import Word

_TAGS = {
    "det": "det det:art det:dem det:num det:poss pro:poss:det qn",
    "n": "n n:pt n:let n:adj chi fam neo wplay meta test uni L2",
    "prop": "n:prop",
    "adj": "adj adj:part",
    "c": "co int on bab phon sing",
    "prep": "prep",
    "pro": "pro pro:per pro:sub pro:obj pro:dem pro:indef pro:poss pro:refl pro:exist",
    "to": "inf",
    "v": "v cop v:cop aux part n:gerund mod:aux",
    "aux": "mod",
    "wh": "pro:int pro:wh pro:rel rel det:int det:wh adv:wh",
    "adv": "adv adv:int adv:loc adv:tem post",
    "neg": "neg",
    "poss": "poss",
    "coord": "coord",
    "sub": "conj conj:subor",
}
KINDS = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}
_WH_ADVERBS = {
    "why",
    "where",
    "when",
    "how",
    "what_about",
    "how_about",
    "how_come",
    "wherever",
    "whenever",
}
_FORMS = {"PRESP": "ing", "PROG": "ing", "PASTP": "en", "PERF": "en", "PL": "plural"}
_FORMS |= dict.fromkeys(["PAST", "PRES", "COND", "1S", "3S", "13S"], "finite")


def knows(tag: str) -> bool:
    return tag in KINDS


def tokens(words: tuple[Word, ...]) -> Iterator[Token]:
    """The words and pauses as the context rules take them."""
    for word in words:
        if word.pause:
            yield Token("edge")
        yield Token(*_kind_lemma_form(word.tag, word.lemma, word.features), word.relation)


@lru_cache(maxsize=1 << 14)
def _kind_lemma_form(tag: str, lemma: str, features: tuple[str, ...]) -> tuple[str, str, str]:
    kind, lemma = KINDS[tag], lemma.lower().replace("+", "_")
    if tag == "adv:int" and lemma in _WH_ADVERBS:  # "intensifier" in 2012, "interrogative" in 2017
        kind = "wh"
    if "LY" in features:  # "really" is not "real"
        lemma += "ly"
    form = next((_FORMS[feature] for feature in features if feature in _FORMS), "bare")
    return kind, lemma, form
