"""Rules that mend the taggers' regular mistakes, where the neighbours leave no doubt."""

from recursionlib.corpus import lexicon as lex
from recursionlib.corpus.chain import Token, noun_ahead

NOMINAL = ("det", "n", "pro", "prop", "adj")


def closed_classes(word: Token) -> None:
    """A function word has one kind whatever its tag; its context decides the rest later."""
    lemma = word.lemma
    if word.kind == "prop":
        return
    if lemma in lex.DEMONSTRATIVES and word.kind != "adv":
        word.kind = "pro"
    elif lemma in lex.PREPOSITIONS and (lemma != "about" or word.next.relation != "QUANT"):
        word.kind = "prep"
    elif lemma == "but":
        word.kind = "coord"
    elif lemma == "do":
        word.kind = "v"
    elif lemma in lex.COMMENTS or (lemma == "no" and word.next.kind not in ("n", "adj", "pro", "det")):
        word.kind = "c"
    elif lemma == "so" and word.kind == "c" and not word.first:
        word.kind = "adv" if word.last or word.next.kind == "adj" else "sub"
    elif lemma == "when":
        word.kind = "wh" if word.last or word.next.kind in ("v", "aux") else "sub"
    elif (
        lemma in ("right", "just")
        and word.next.kind in ("adv", "prep", "v", "wh")
        and not word.prev.kind == "det"
    ):
        word.kind = "adv"
    elif lemma == "just" or (
        lemma in ("back", "home", "first", "next")
        and word.prev.kind in ("v", "pro")
        and not noun_ahead(word.next)
    ):
        word.kind = "adv"


def predicates(word: Token) -> None:
    """After *be*, or before a noun, *right*, *careful* and their like are adjectives."""
    if word.lemma not in lex.PREDICATES or word.prev.kind == "det" and word.next.kind != "n":
        return
    if word.next.kind == "n" or any(token.lemma == "be" for token in word.before()):
        word.kind = "adj"
    elif word.lemma == "right":
        word.kind = "c"


def hidden_verbs(word: Token) -> None:
    """A noun, adjective or comment is a verb in a place where only a verb can stand."""
    if word.lemma not in lex.HOMOGRAPHS and not (word.kind == "n" and word.prev.lemma in lex.SUBJECTS):
        return
    before = word.prev
    verb = next((token for token in word.before() if token.kind in ("v", "aux")), None)
    awaited = verb is not None and (verb.kind == "aux" or verb.lemma == "let" or _fronted_do(verb))
    if before.lemma == "to":
        governor = next((token for token in before.before() if token.kind in ("v", "wh")), before)
        found = (
            before.kind == "to"
            or word.next.kind in ("det", "pro", "prop")
            or governor.lemma in lex.TO_INFINITIVE_VERBS
            or (word.form == "bare" and word.lemma not in ("sleep", "work"))
        )
    elif word.first:
        found = (
            word.form == "bare" and word.lemma != "like" and word.next.kind in ("det", "pro", "prop", "prep")
        )
        found = found and word.next.lemma != "of"
    elif before.kind in ("pro", "prop"):
        subject = verb is None and before.lemma not in lex.DEMONSTRATIVES
        found = (awaited and not (before.lemma in lex.DEMONSTRATIVES and _verb_ahead(word))) or subject
    else:
        found = awaited and (before is verb or (before.kind == "n" and not _verb_ahead(word)))
    if found:
        word.kind, word.form = "v", "finite" if word.form == "plural" else word.form


def hidden_nouns(word: Token) -> None:
    """After an article a verb is a noun, or an adjective if it is a participle before a noun."""
    before = word.prev
    while before.kind == "adj":
        before = before.prev
    if before.lemma in lex.ARTICLES and before.kind == "det" and word.lemma != "be":
        if word.kind == "adj":
            if (
                word.next.kind not in ("n", "adj", "prop", "pro", "det", "v", "c", "coord")
                and word.next.lemma != ""
            ):
                word.kind = "n"
            elif word.next.kind == "edge":
                word.kind = "n"
        elif word.kind == "v" and word.form in ("ing", "en") and noun_ahead(word.next):
            word.kind = "adj"
        elif word.kind == "c" and noun_ahead(word.next):
            word.kind = "adj"
        elif before is word.prev or word.form != "finite":
            word.kind = "n"
        elif word.prev.kind == "adj":
            word.prev.kind = "n"


def like_and_to(word: Token) -> None:
    """*Like* is a preposition unless it is a verb or opens a clause; *to* is infinitival before a verb."""
    if word.lemma == "like" and word.kind in ("c", "sub"):
        word.kind = "prep"
    elif word.lemma == "to":
        verb = word.next.kind == "v" and word.next.form == "bare"
        elided = word.last and any(
            token.lemma in lex.TO_INFINITIVE_VERBS for token in (word.prev, word.prev.prev)
        )
        word.kind = "to" if verb or elided else "prep"


def _fronted_do(verb: Token) -> bool:
    return (
        verb.lemma == "do"
        and verb.form in ("bare", "finite")
        and not any(token.kind in ("v", "aux") or token.lemma in lex.PERSONAL for token in verb.before())
    )


def _verb_ahead(word: Token) -> bool:
    return word.next.kind == "v" and word.next.form == "bare"
