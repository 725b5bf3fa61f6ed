"""Universal Dependencies words, from CHAT or CoNLL-U, as the tokens that the classic tags would give.

UD draws some classes more widely (a wh-word is a pronoun, determiner or adverb), and gives fewer lemmas
(*them* is *they*). The word lists that undo this are model-written.
"""

from collections.abc import Iterator
from functools import lru_cache

from recursionlib.corpus.english.chain import Token
from recursionlib.corpus.utterance import Word

Reading = tuple[str, str, str]  # kind, lemma, form


def _by_word(**kinds: str) -> dict[str, str]:
    return {word: kind for kind, words in kinds.items() for word in words.split()}


KINDS = _by_word(
    det="det num",
    n="noun x sym",
    prop="propn",
    adj="adj",
    c="intj",
    prep="adp",
    pro="pron",
    v="verb aux",
    adv="adv part",
    coord="cconj conj",
    sub="sconj",
)
# Words that have one kind in the classic tags, whatever UD calls them.
_WORDS = _by_word(
    wh="what who whom whose which where why how whatever whoever whichever wherever whenever",
    det="my your our their its many other few several lots_of a_lot_of",
    pro="each_other",
    adv="else today tomorrow yesterday tonight quite of_course",
    neg="not n't",
    to="to",
    prep="by without than out_of next_to because_of in_between",
    sub="so_that in_case",
    c="thank_you goodness my_goodness oh_my_goodness careful dear oop oops whoop whoops sh shh ssh",
    adj="all_gone all_right",
)
# CHILDES's lemmas run together what its transcribers joined with underscores.
_JOINED = {word.replace("_", ""): word for word in _WORDS}
_CONTRACTIONS: dict[str, tuple[Reading, ...]] = {
    **{
        word: (("v", verb, form), ("to", "to", "bare"))
        for word, verb, form in [
            ("gonna", "go", "ing"),
            ("wanna", "want", "bare"),
            ("hafta", "have", "bare"),
            ("hasta", "have", "finite"),
            ("hadta", "have", "finite"),
            ("gotta", "get", "finite"),
            ("needta", "need", "bare"),
            ("useta", "use", "finite"),
            ("sposta", "suppose", "en"),
        ]
    },
    "oughta": (("aux", "ought", "bare"), ("to", "to", "bare")),
    "cannot": (("aux", "can", "bare"), ("neg", "not", "bare")),
    "whatabout": (("wh", "what", "bare"), ("prep", "about", "bare")),
    "howabout": (("wh", "how", "bare"), ("prep", "about", "bare")),
}
_MODALS = {"can", "could", "will", "would", "shall", "should", "may", "might", "must", "ought"}
_OBJECTS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_PLURALS = {"this": "these", "that": "those"}
_INFLECTED = {*_OBJECTS.values(), *_PLURALS.values(), "my", "your", "his", "its", "our", "their"}
_PAIRS = {("thank", "you"), ("each", "other")}  # one word in CHAT
_FILLERS = {"uh", "um", "er", "erm"}
_RELATIONS = {"compound": "MOD", "amod": "MOD", "nummod": "QUANT"}
_PENN_FORMS = _by_word(ing="VBG", en="VBN", finite="VBD VBZ", bare="VB VBP")


def knows(tag: str) -> bool:
    return tag.lower() in KINDS


def tokens(words: tuple[Word, ...]) -> Iterator[Token]:
    """The words and pauses as the context rules take them."""
    if words[0].form:
        words = _as_in_chat(words)
    opening = True
    for word in words:
        if word.pause:
            yield Token("edge")
        relation = word.relation.lower().replace("-", ":")
        for kind, lemma, form in _readings(
            word.tag.lower(), word.lemma, word.features, word.form.lower()
        ):
            if relation == "compound:prt" or (lemma == "all" and relation == "advmod"):
                kind = "adv" if kind in ("prep", "det") else kind
            elif lemma == "so" and opening:
                kind = "c"
            opening = opening and kind in ("c", "coord")
            yield Token(kind, lemma, form, _RELATIONS.get(relation, ""))


def _as_in_chat(words: tuple[Word, ...]) -> tuple[Word, ...]:
    """A treebank's words as %mor would list them: no fillers or false starts, and pauses around asides."""
    kept: list[Word] = []
    previous: list[str] = []
    pause = False
    for word in words:
        relations = _relations_above(word, words)
        pause = pause or word.pause
        if word.form.lower() in _FILLERS or "reparandum" in relations:
            continue
        asides = [relation for relation in relations if relation in ("vocative", "parataxis")]
        pause = pause or asides != previous
        if kept and not pause and (pair := (kept[-1].form.lower(), word.form.lower())) in _PAIRS:
            kept[-1] = kept[-1]._replace(lemma="_".join(pair))
        else:
            kept.append(word._replace(pause=pause and bool(kept)))
        pause, previous = False, asides
    return tuple(kept)


def _relations_above(word: Word, words: tuple[Word, ...]) -> list[str]:
    """The relations on the path from this word to the root."""
    relations = [word.relation]
    while word.head is not None and len(relations) < len(words):  # heads may form a cycle
        word = words[word.head]
        relations.append(word.relation)
    return relations


@lru_cache(maxsize=1 << 14)
def _readings(tag: str, lemma: str, features: tuple[str, ...], written: str) -> tuple[Reading, ...]:
    name = tag == "noun" and lemma[:1].isupper() and not written  # CHAT has capitals on names alone
    lemma = lemma.lower().replace("+", "_")
    if tag in ("pron", "det"):
        lemma = _pronoun(lemma, features, written)
    lemma = _JOINED.get(lemma, lemma)
    if name or tag == "propn":
        return (("prop", lemma, "bare"),)
    if lemma in _CONTRACTIONS:
        return _CONTRACTIONS[lemma]
    kind = _kind(tag, lemma, features)
    if kind == "v":
        return ((kind, lemma, _verb_form(lemma, features, written)),)
    plural = kind == "n" and not {"Plur", "Ptan", "NNS"}.isdisjoint(features)
    return ((kind, lemma, "plural" if plural else "bare"),)


def _pronoun(lemma: str, features: tuple[str, ...], written: str) -> str:
    """The pronoun or determiner in its own case and number."""
    if written in _INFLECTED:
        return written
    if "Acc" in features or written[1:] == "s":  # let's
        return _OBJECTS.get(lemma, lemma)
    return _PLURALS.get(lemma, lemma) if "P1" in features else lemma


def _kind(tag: str, lemma: str, features: tuple[str, ...]) -> str:
    if lemma in _WORDS:
        return _WORDS[lemma]
    if tag == "part" and lemma in ("s", "'s", "'", "’s"):  # noqa: RUF001
        return "poss"
    if tag == "aux" and lemma in _MODALS:
        return "aux"
    if tag == "pron" and not {"Gen", "Poss", "PRP$"}.isdisjoint(features):
        return "det"
    if tag == "adj" and lemma in ("more", "much"):
        return "det"
    if lemma == "one" and tag in ("noun", "num"):
        return "pro"
    return KINDS[tag]


def _verb_form(lemma: str, features: tuple[str, ...], written: str) -> str:
    """As in the classic tags, a present tense with no ending is bare, except for *be*."""
    if lemma == "be" and written:
        return {"be": "bare", "being": "ing", "been": "en"}.get(written, "finite")
    if "Ger" in features or "Part" in features:
        return "en" if "Past" in features else "ing"
    if "Past" in features or "S3" in features or {"3", "Sing"} <= set(features):
        return "finite"
    if lemma == "be" and "Ind" in features:
        return "finite"
    if features and features[-1] in _PENN_FORMS:
        return _PENN_FORMS[features[-1]]
    if features or written in ("", lemma):
        return "bare"
    return "ing" if written.endswith("ing") else "finite"
