"""Context rules for noun phrases, and for the wh-words that stand for or follow them."""

from recursionlib.corpus.english import lexicon as lex
from recursionlib.corpus.english.chain import END, FINITE, VERBAL, Token, noun_ahead, starts_clause

_PRO_NOUNS = lex.NUMERALS | {"more", "what"}
_DETERMINERS = lex.DEMONSTRATIVES | lex.QUANTIFIERS


def names(word: Token) -> None:
    """A name of several words is one name. After a determiner or an adjective, a name is a noun."""
    before = word.prev
    two_objects = (
        before.lemma in lex.TELLING_VERBS | {"give", "call"} and word.lemma not in lex.TITLES
    )
    if (
        word.next.kind == "prop"
        and (word.kind == "prop" or word.lemma in lex.TITLES)
        and not two_objects
    ):
        word.remove()
    elif word.kind == "prop" and word.next.lemma == "who" and word.next.last:
        word.next.remove()  # asks for the rest of the name
    elif word.kind == "prop" and before.kind in ("adj", "det", "poss") and before.lemma != "her":
        word.kind = "n"


def numerals(word: Token) -> None:
    """A number of several words is one word."""
    if word.lemma in lex.NUMERALS and word.next.lemma in lex.NUMERALS:
        word.remove()


def compounds(word: Token) -> None:
    """A noun or name that modifies the next noun makes one noun with it."""
    after = word.next
    singular = word.kind == "n" and word.form != "plural"
    if after.kind == "n" and (singular or word.relation == "MOD"):
        word.remove()
    elif singular and after.lemma == "one":
        word.kind = "adj"
    elif word.kind == "n":
        named = after.kind == "prop" and word.relation == "MOD" and after.next.kind != "poss"
        numbered = word.lemma == "number" and after.lemma in lex.NUMERALS and not noun_ahead(after)
        if named or numbered:
            after.remove()


def possessives(word: Token) -> None:
    """A possessor and its *'s* are one determiner, like *his*; but *'s* before a predicate is *is*."""
    owner, after = word.prev, word.next
    predicate = after.kind in ("adj", "prep") or after.form in ("ing", "en")
    attributive = after.kind != "prep" and after.next.kind != "det" and noun_ahead(after.next)
    needs_verb = predicate and not attributive and not word.previous(*FINITE)
    if (
        needs_verb
        or owner.kind == "wh"
        or after.lemma in lex.ARTICLES | lex.PERSONAL | lex.DEMONSTRATIVES
    ):
        word.kind, word.lemma, word.form = "v", "be", "finite"
        return
    if owner.kind == "n":
        while owner.prev.kind == "adj":
            owner.prev.remove()
        if owner.prev.kind == "det":
            owner.prev.remove()
    if owner.kind != "edge":
        owner.remove()
    word.kind, word.lemma = "det", "his"


def pro_nouns(word: Token) -> None:
    """A numeral, *more* and an echoed *what* are nouns after a determiner or an adjective."""
    if word.lemma not in _PRO_NOUNS or noun_ahead(word.next):
        return
    before = word.prev
    if word.lemma == "what" and (word.following(*VERBAL) or before.lemma in lex.DEMONSTRATIVES):
        modified = before.lemma in lex.ARTICLES
    else:
        modified = before.kind in ("det", "adj") or before.lemma in _DETERMINERS
    if (
        modified
        or before.lemma in ("which", "whose")
        or (before.lemma, word.lemma) == ("what", "one")
    ):
        word.kind = "n"


def determiners(word: Token) -> None:
    """A determiner or demonstrative is `det` before a noun, `pro` without one, and `adj` after another."""
    if word.kind == "pro" and word.lemma not in _DETERMINERS:
        return
    before, after = word.prev, word.next
    if before.lemma == "how":
        word.remove()  # "how many" is one wh-word
        return
    noun = None if after.lemma in lex.ARTICLES | {"another"} else noun_ahead(after)
    questioned = word.lemma in lex.DEMONSTRATIVES and before.lemma == "be" and before.first
    if (
        noun
        and questioned
        and (noun.last or (noun.next.lemma == "of" and not noun.following("adj", "v")))
    ):
        noun = None  # is that | paper: a subject and its predicate
    inside = before.kind == "det" or (before.kind == "adj" and before.prev.kind == "det")
    if inside or (noun and before.lemma in ("what", "which") and word.lemma == "other"):
        word.kind = "adj" if noun else "n"
    elif noun:
        word.kind = "det"
    elif word.lemma not in ("a", "an", "the"):
        word.kind = "pro"


def relatives(word: Token) -> None:
    """*That* or a wh-word between a noun and its clause is a complementizer."""
    if word.lemma not in lex.RELATIVES:
        return
    head, after = word.prev, word.next
    pied_piped = head.kind == "prep" and word.lemma in ("whom", "which")
    if pied_piped or (head.kind == "edge" and head.lemma != END and after.lemma in lex.PERSONAL):
        head = head.prev
    found = head.kind == "n" or head.lemma in lex.INDEFINITES or head.lemma == word.lemma
    found = found or (head.kind == "prop" and word.lemma in ("that", "who"))
    if word.lemma == "that":
        # Its noun may be further back: before another modifier, or in an earlier utterance.
        stacked = head.kind in ("v", "inf", "part") and head.lemma not in lex.CLAUSE_VERBS
        found = found or stacked or (word.first and after.lemma in lex.PERSONAL)
    elif any(token.lemma in lex.TELLING_VERBS for token in word.before()):
        found = False  # an embedded question
    elif word.lemma == "when":
        found = head.lemma in ("time", "day")
    if found and (after.kind in FINITE or starts_clause(after)):
        word.kind = "comp"


def echo_questions(word: Token) -> None:
    """A wh-word left in place takes the category that it stands for, where that is plain."""
    before = word.prev
    if word.first or (word.following(*VERBAL) and before.kind != "det"):
        return
    if word.lemma in ("where", "when", "why", "how"):
        word.remove()
    elif noun_ahead(word.next):
        word.kind = "adj" if before.kind == "det" else "det"
    elif before.kind == "to" or (before.kind == "aux" and before.lemma not in ("be", "do", "have")):
        word.kind = "inf"
    elif before.lemma in lex.PERSONAL and before.first:
        word.kind = "v"
    elif word.previous(*VERBAL, "prep"):
        word.kind = "pro"
