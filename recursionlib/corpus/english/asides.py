"""Context rules for what stands outside the clause's structure: adverbs, particles, comments, vocatives."""

from recursionlib.corpus.english import lexicon as lex
from recursionlib.corpus.english.chain import END, FINITE, NOMINAL, Token, phrase


def existentials(word: Token) -> None:
    """*There* and *here* are pronouns where they stand as the subject, and adverbs elsewhere."""
    if word.lemma not in lex.PLACES:
        return
    verb = word.prev.prev if word.prev.kind == "neg" else word.prev
    opens = word.prev.kind not in ("prep", "pro") and not word.previous(*FINITE)
    subject = word.next.kind in FINITE and (opens or word.prev.lemma in lex.BRIDGE_VERBS | {"sure"})
    inverted = word.lemma == "there" and (verb.lemma == "be" or verb.kind == "aux")
    inverted = inverted and (verb.first or verb.previous("wh") is not None)
    word.kind = "pro" if subject or inverted else "adv"


def adverbial_phrases(word: Token) -> None:
    """*Last night*, *at all* and their like are adverbs, as is *in here* or *until tomorrow*."""
    after = word.next
    if word.kind == "prep" and after.kind == "adv":
        if after.lemma in lex.PLACES or (word.last and not word.previous("wh", "to", "n")):
            word.kind = "adv"
    elif word.lemma in lex.ADVERBIAL_STARTS and word.prev.kind not in ("prep", "det"):
        for token in phrase(word, lex.ADVERBIALS):
            token.remove()


def particles(word: Token) -> None:
    """*Up*, *on* and their like are prepositions if they have an object, and otherwise adverbs."""
    after = word.next
    if word.lemma in lex.TEMPORALS and after.kind in NOMINAL:
        word.kind = "prep"
    if word.lemma not in lex.PARTICLES or word.prev.kind == "det":
        return
    if after.kind in NOMINAL or after.kind == "wh":
        if word.prev.lemma in lex.PHRASAL_VERBS and after.kind != "pro" and not word.previous("wh"):
            word.kind = "adv"
        elif word.lemma not in ("up", "down", "out") and after.lemma not in lex.SUBJECTS:
            word.kind = "prep"
    elif after.form == "ing" and word.lemma == "by":
        word.kind = "prep"
    elif after.kind == "prep" or not _could_be_stranded(word):
        word.kind = "adv"


def adverbs(word: Token) -> None:
    """Adverbs and negation are removed, as are the quantifiers in *all the toys* and *they all fit*."""
    before, after = word.prev, word.next
    if word.kind == "neg" and before.kind == "v" and before.lemma in ("do", "have"):
        before.kind = "aux"  # only an auxiliary is negated
    if (
        word.kind == "adv"
        and before.lemma in lex.ARTICLES
        and after.kind not in ("adj", "adv", "det", "v")
    ):
        word.kind = "adj"
    elif word.kind in ("adv", "neg") or (word.lemma == "enough" and before.kind == "adj"):
        word.remove()
    elif word.lemma in lex.PREDETERMINERS and before.kind != "det" and after.lemma != "of":
        floating = before.lemma in lex.PERSONAL | {"them", "us"} or after.form in ("en", "ing")
        if floating or after.kind == "adj" or after.lemma in lex.ARTICLES | lex.DEMONSTRATIVES:
            word.remove()


def parentheticals(word: Token) -> None:
    """*See*, *careful*, *I think* and their like are comments when a pause sets them off from the rest."""
    if word.prev.kind != "edge" or not (tokens := phrase(word, lex.ASIDES)):
        return
    after = tokens[-1].next
    rest = [
        token for token in _others(word) if token not in tokens and token.kind not in ("c", "edge")
    ]
    if after.kind == "edge" and any(token.kind != "prop" for token in rest):
        word.kind, word.lemma = "c", ""
        for token in tokens[1:]:
            token.remove()


def vocatives(word: Token) -> None:
    """A name is a comment when a pause sets it off, or when the clause after it has another subject."""
    if word.kind != "prop" and word.lemma not in lex.ADDRESSES:
        return
    after = word.next
    alone = word.prev.lemma == after.lemma == END
    question = (after.kind == "wh" and not after.last) or (
        after.kind in FINITE and after.next.lemma == "you"
    )
    if (
        word.first
        and not alone
        and (word.last or question or after.lemma in lex.PERSONAL | lex.PLACES)
    ):
        word.kind = "c"


def opening_conjunctions(word: Token) -> None:
    """*And*, *or* or *but* at the start of an utterance joins nothing in it, and is a comment."""
    before = word.prev
    while before.kind in ("c", "edge") and before.lemma != END:
        before = before.prev
    if before.lemma == END:
        word.kind = "c"


def _could_be_stranded(word: Token) -> bool:
    """Whether a wh-word, or the noun before an infinitive, could be this preposition's object."""
    to = word.previous("to")
    return word.previous("wh") is not None or (to is not None and to.prev.kind != "v")


def _others(word: Token) -> list[Token]:
    """Every other token of the utterance."""
    tokens = [word.next]
    while tokens[-1].next is not word:
        tokens.append(tokens[-1].next)
    return tokens
