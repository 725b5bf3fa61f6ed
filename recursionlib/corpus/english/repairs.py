"""Context rules that mend the taggers' regular mistakes."""

from recursionlib.corpus.english import lexicon as lex
from recursionlib.corpus.english.chain import END, FINITE, Token, noun_ahead, starts_clause

_FIXED = {
    **dict.fromkeys(lex.PREPOSITIONS, "prep"),
    **dict.fromkeys(lex.COMMENTS, "c"),
    **dict.fromkeys(["just", "even", "soon"], "adv"),
    **{"but": "coord", "do": "v", "mine": "pro", "morning": "n", "dirty": "adj"},
}

_AMBIGUOUS = {
    *("no", "my", "well", "so", "once", "while", "more", "about", "when", "as", "right"),
    *("can", "will", "may", "might", "must", "back", "home", "first", "next"),
}


def function_words(word: Token) -> None:
    """A function word has the same kind however it was tagged."""
    if word.lemma == "about" and word.next.relation == "QUANT" and word.prev.lemma == "be":
        word.kind = "adv"  # is about five inches
    elif word.lemma in _FIXED:
        word.kind = _FIXED[word.lemma]
    elif word.lemma in lex.DEMONSTRATIVES and word.kind != "adv":
        word.kind = "pro"


def ambiguous_words(word: Token) -> None:
    """The neighbours decide what *no*, *so*, *when*, *as*, *can*, *right*, *back* and a few more are."""
    if word.lemma not in _AMBIGUOUS:
        return
    before, after = word.prev, word.next
    nominal = (
        after.kind in ("n", "adj") or after.lemma in ("more", "one") or after.form in ("ing", "en")
    )
    resumed = (
        before.kind == "edge" and before.lemma != END and before.prev.kind not in ("c", "prop")
    )
    match word.lemma:
        case "no" | "my" if (
            nominal and (not word.first or word.kind == "det") and after.lemma != "dear"
        ):
            word.kind = "det"
        case "no" | "well" if word.first:
            word.kind = "c"
        case "so" | "once" | "while" if starts_clause(after) and (not word.first or resumed):
            word.kind = "sub"
        case "more" if after.kind == "n":
            word.kind = "det"
        case "about" if after.lemma == "to":
            word.kind = "adj"
        case "so" if word.kind == "c" and not word.first:
            word.kind = "adv" if word.last or after.kind == "adj" else "sub"
        case "when":
            word.kind = "wh" if word.last or after.kind in FINITE else "sub"
        case "while" if before.lemma not in ("a", "the", "little"):
            word.kind = "sub"
        case "as" if after.kind in ("adj", "adv") and after.next.lemma == "as":
            word.kind = "adv"
        case "can" if before.kind == "n" and word.last and word.previous("v", "prep"):
            word.kind = "n"
        case "can" | "will" | "may" | "might" | "must" if before.kind != "det":
            if before.lemma in lex.PERSONAL | {"how", "why", "where"} or after.kind in ("v", "neg"):
                word.kind = "aux"
        case "right" if before.kind != "det":
            if after.kind in ("adv", "prep") or after.lemma in lex.PLACES | {"back"}:
                word.kind = "adv"
        case "back" | "home" | "first" | "next" if before.kind in ("v", "pro", "adv"):
            if not noun_ahead(after):
                word.kind = "adv"


def hidden_adjectives(word: Token) -> None:
    """*Right*, *pretty*, a colour and their like are adjectives before a noun or after *be*."""
    if word.lemma not in lex.ADJECTIVES or word.form == "plural":
        return
    if word.lemma == "right" and word.kind == "adv" and word.next.kind != "edge":
        return
    verb = word.previous(*FINITE)
    if word.lemma in ("pretty", "real") and word.next.kind in ("adj", "adv"):
        word.kind = "adv"
    elif word.next.kind == "n" or word.next.lemma == "one" or (verb and verb.lemma == "be"):
        word.kind = "adj"


def hidden_nouns(word: Token) -> None:
    """What ends a phrase that an article began is a noun; a participle inside one is an adjective."""
    article, after = word.prev, word.next
    while article.kind == "adj":
        article = article.prev
    if article.kind == "wh":
        if article.lemma in ("whose", "which") and word.kind == "v" and word.form == "bare":
            word.kind = "n"
    elif article.kind == "det" and article.lemma in lex.ARTICLES and word.lemma != "be":
        if word.kind == "adj":
            if (
                after.kind in ("edge", "prep", "aux", "to")
                or after.form == "finite"
                or after.lemma == "that"
            ):
                word.kind = "n"
        elif (
            noun_ahead(after) and after.kind != "det" and (word.kind == "c" or word.form != "bare")
        ):
            word.kind = "adj"
        else:
            word.kind = "n"


def compound_heads(word: Token) -> None:
    """A bare verb after a singular object cannot be that noun's verb, so it ends a compound noun."""
    if word.form != "bare" or word.prev.kind != "n" or word.prev.form == "plural":
        return
    verb = word.previous(*FINITE)
    if verb and verb.kind == "v" and verb.lemma not in lex.BARE_INFINITIVE_VERBS | {"do"}:
        word.kind = "v" if word.lemma in lex.INVARIANT_VERBS | {"be", "do", "have"} else "n"


def hidden_verbs(word: Token) -> None:
    """A noun, adjective or comment that can be a verb is one, in a place that calls for a verb."""
    stem = word.lemma.removesuffix("ing")
    if stem != word.lemma and word.lemma not in lex.HOMOGRAPHS:
        verb = word.previous(*FINITE)
        progressive = (
            verb and verb.lemma == "be" and (verb is word.prev or word.prev.lemma in lex.PERSONAL)
        )
        if {stem, stem + "e"} & lex.HOMOGRAPHS and (
            progressive or word.next.kind in ("det", "pro")
        ):
            word.kind, word.form = "v", "ing"
    elif (word.kind == "n" and _after_subject(word)) or (
        word.lemma in lex.HOMOGRAPHS and _wants_verb(word)
    ):
        word.kind, word.form = "v", "finite" if word.form == "plural" else word.form


def like_and_to(word: Token) -> None:
    """*Like* is a preposition unless it is a verb. *To* is infinitival before a verb, spoken or elided."""
    if word.lemma == "like" and (
        word.kind != "v" or word.prev.lemma in ("look", "sound", "feel", "seem")
    ):
        word.kind = "prep"
    elif word.lemma == "to":
        verb = word.next.kind == "v" and word.next.form != "ing"
        elided = word.last and {word.prev.lemma, word.prev.prev.lemma} & lex.TO_INFINITIVE_VERBS
        echoed = word.next.lemma == "what" and word.prev.lemma == "go" and word.prev.form == "ing"
        word.kind = "to" if verb or elided or echoed else "prep"


def _after_subject(word: Token) -> bool:
    """Whether the word follows a subject pronoun, with or without a modal, that has no verb yet."""
    subject = word.prev
    if subject.kind == "aux":
        return subject.prev.lemma in lex.PERSONAL
    if subject.lemma not in lex.SUBJECTS | {"you"}:
        return False
    if subject.first:
        return subject.lemma != "you" or word.next.kind in ("det", "pro")
    return _awaits_verb(subject.prev) and not word.following("v")


def _wants_verb(word: Token) -> bool:
    before, after = word.prev, word.next
    if word.form == "plural":  # no plural noun follows these
        return before.lemma in ("this", "that", "he", "she") or (
            before.lemma == "it" and before.first
        )
    if before.lemma in lex.SUBJECTS | {"you"} and before.prev.kind in ("n", "wh", "sub"):
        return True  # the way you play
    if before.lemma == "that" and (
        before.prev.form == "plural" or before.prev.lemma in ("any", "those")
    ):
        return word.kind == "c" or not word.last  # toys that roll away
    if before.lemma == "to":
        return (
            word.lemma not in ("sleep", "work")
            or not word.previous("v")
            or before.prev.lemma != "go"
        )
    if word.first:
        opens = after.kind in ("det", "pro", "prop", "prep", "wh") or after.form == "ing"
        return opens and word.lemma != "like" and after.lemma != "of"
    verb = word.previous(*FINITE)
    if verb is None:
        return before.lemma in lex.PERSONAL or (before.kind == "prop" and not word.last)
    if (
        verb.lemma in lex.BARE_INFINITIVE_VERBS
        and before.prev is verb
        and before.kind in ("pro", "prop")
    ):
        return verb.lemma == "let" or (
            word.kind != "adj" and word.lemma != "like" and before.lemma != "that"
        )
    if verb is before:
        return verb.kind == "aux" or (verb.lemma in ("do", "go", "come") and word.lemma == "look")
    no_other = after.kind != "v" or after.form != "bare"
    return _awaits_verb(verb) and before.kind in ("pro", "prop", "n") and no_other


def _awaits_verb(verb: Token) -> bool:
    """Whether this is a modal, or a *do* that comes before its subject."""
    if verb.kind == "aux":
        return True
    inverted = not any(
        token.kind in FINITE or token.lemma in lex.PERSONAL for token in verb.before()
    )
    return verb.lemma == "do" and verb.form in ("bare", "finite") and inverted
