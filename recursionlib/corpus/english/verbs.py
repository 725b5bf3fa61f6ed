"""Context rules that sort verbs into `aux`, `v`, `inf` and `part`."""

from recursionlib.corpus.english import lexicon as lex
from recursionlib.corpus.english.chain import NOMINAL, VERBAL, Token, noun_ahead, past_noun_phrase


def semi_modals(word: Token) -> None:
    """*Have to* is a verb and `to`. *Better* before a verb is a modal, or part of one."""
    if word.kind == "v" and word.lemma.endswith("_to"):
        word.lemma = "have"
        word.insert_after(Token("to", "to"))
    elif word.lemma in ("good", "better", "well"):
        if word.prev.kind == "aux":
            word.remove()
        elif word.prev.lemma in lex.PERSONAL and word.prev.first and word.next.kind in ("v", "neg"):
            word.kind = "aux"


def auxiliaries(word: Token) -> None:
    """Finite *be* is `aux`, even as the copula. So are *do* and *have* with a verb, spoken or elided."""
    if word.lemma == "be" and word.form == "finite":
        word.kind = "aux"
    if word.lemma not in ("do", "have") or word.form in ("ing", "en"):
        return
    if word.form == "bare" and _takes_infinitive(word):
        return
    after = word.next
    inverted = not word.previous("pro", "prop") and (word.first or word.previous("wh") is not None)
    verb = (word.following(*VERBAL) if inverted and after.kind in NOMINAL else None) or after
    command = word.form == "bare" and after.lemma == "it"
    before_subject = inverted and after.lemma in lex.PERSONAL and not command
    if word.lemma == "do":
        infinitive = verb.kind == "v" and (verb.form == "bare" or verb.lemma in lex.HOMOGRAPHS)
        if (infinitive and verb.form != "ing") or before_subject or (word.last and not word.first):
            word.kind = "aux"
    elif verb.kind == "v" and verb.form in ("en", "finite"):
        word.kind, verb.form = "aux", "en"
    elif before_subject and word.first:
        word.kind = "aux"


def participles(word: Token) -> None:
    """A participle is `part`, or `adj` before its noun. Any verb just after *be* or *have* is one."""
    verb = word.previous(*VERBAL)
    main_verb = verb is None and word.prev.lemma in lex.PERSONAL
    if word.form == "en" and (main_verb or _takes_infinitive(word, after_verbs=False)):
        word.form = "bare"  # put, hit and their like
    elif word.form in ("ing", "en"):
        progressive = verb is not None and verb.kind == "aux"
        modifies = word.prev.kind in ("det", "adj") or (word.relation == "MOD" and not progressive)
        word.kind = (
            "adj" if modifies and word.next.kind != "det" and noun_ahead(word.next) else "part"
        )
    elif verb is word.prev and verb.lemma == "have":
        word.kind = "part"
    elif (
        word.lemma in ("name", "call") and word.form == "finite" and verb and word.prev.kind == "n"
    ):
        word.kind = "part"  # here is an otter named Pip
    elif (
        verb
        and verb.lemma == "get"
        and (word.form == "finite" or word.lemma in lex.INVARIANT_VERBS)
    ):
        if verb is word.prev or (past_noun_phrase(verb.next) is word and word.last):
            word.kind = "part"  # get hurt, get it fixed
    elif verb and (verb.lemma == "be" or (verb.lemma == "have" and word.form == "finite")):
        inverted = verb.kind == "aux" and (verb.first or verb.prev.kind == "wh")
        if verb is word.prev or (inverted and past_noun_phrase(verb.next) is word):
            word.kind = "part"


def infinitives(word: Token) -> None:
    """A bare verb is `inf` after a modal, *do* or *to*, and in *let it go*. Commands stay `v`."""
    if word.form == "bare" and _takes_infinitive(word):
        word.kind = "inf"


def _takes_infinitive(verb: Token, after_verbs: bool = True) -> bool:
    """Whether the nearest verbal word before this verb calls for an infinitive here."""
    governor = verb.previous(*VERBAL)
    if governor is None:
        return False
    if governor.kind == "to":
        return governor is verb.prev
    if governor.kind == "aux":
        return governor.lemma not in ("be", "have")
    if (
        not after_verbs
        or governor.lemma not in lex.BARE_INFINITIVE_VERBS
        or verb.prev.lemma in lex.SUBJECTS
    ):
        return False
    subject = past_noun_phrase(governor.next)
    return verb in (governor.next, subject) or (governor.lemma == "let" and subject is not None)
