"""The constructions that the paper's footnote 5 removes. Each test sees one word of a mapped utterance."""

from recursionlib.corpus.english import lexicon as lex
from recursionlib.corpus.english.chain import FINITE, Token, past_noun_phrase, starts_clause

VERBS = ("v", "inf", "part")


def sentential_complement(word: Token) -> bool:
    """A finite clause or an embedded question as the argument of a verb or adjective."""
    after = word.next
    if word.kind == "wh":
        if not word.previous(*VERBS, "aux"):
            subject = after.kind in ("det", "pro", "prop")  # a bare noun is part of the wh-phrase
            return word.first and subject and starts_clause(after)
        return not word.previous("sub", "coord")
    if word.kind == "adj":
        verb = word.previous(*FINITE)
        predicate = verb is not None and verb.lemma == "be" and word.prev.kind != "det"
        return predicate and after.kind != "n" and (starts_clause(after) or _that_clause(after))
    if word.kind not in VERBS or word.lemma not in lex.CLAUSE_VERBS:
        return False
    if word.lemma in lex.TELLING_VERBS and not starts_clause(after):
        after = past_noun_phrase(after) or after
    if after.lemma in ("if", "whether"):
        return word.lemma in lex.TELLING_VERBS | {"see", "know", "wonder"}
    if word.next.kind in FINITE and not word.previous("wh"):
        return False  # the otter you know | is here
    if (
        word.previous("comp")
        and after.lemma not in lex.SUBJECTS
        and word.lemma not in lex.BRIDGE_VERBS
    ):
        return False  # the otter that saw the fish | is here
    if word.lemma in lex.BRIDGE_VERBS and word.following(*FINITE):
        return word.following(*FINITE, "sub", "coord", "comp") is word.following(*FINITE)
    return starts_clause(after) or _that_clause(after)


def subordinate_clause(word: Token) -> bool:
    """A clause opened by *if*, *because*, *when* or another subordinator."""
    if word.kind == "prep":
        return word.lemma in (
            "like",
            "before",
            "after",
            "until",
            "since",
            "than",
            "as",
        ) and starts_clause(word.next)
    return word.kind == "sub"


def conjunction(word: Token) -> bool:
    """*And*, *or* or *but* anywhere except at the start of the utterance."""
    return word.kind == "coord"


def serial_verb(word: Token) -> bool:
    """*Go* or *come* directly before a bare verb."""
    bare = word.next.kind in ("v", "inf") and word.next.form == "bare"
    return word.lemma in ("go", "come") and word.kind in ("v", "inf") and bare


def topicalized(word: Token) -> bool:
    """A prepositional phrase, or a noun phrase with a demonstrative, put before the subject."""
    if word.kind == "prep":
        rest = past_noun_phrase(word.next)
    elif word.lemma in lex.DEMONSTRATIVES:
        rest = past_noun_phrase(word)
    else:
        return False
    return rest is not None and word.first and rest.lemma in lex.PERSONAL and starts_clause(rest)


def _that_clause(word: Token) -> bool:
    return word.lemma == "that" and starts_clause(word.next)


# An utterance with several of these goes on the ledger line of the first.
EXCLUSIONS = {
    "sentential complement": sentential_complement,
    "subordinate clause": subordinate_clause,
    "conjunction": conjunction,
    "serial verb": serial_verb,
    "topicalized": topicalized,
}
# The short names by which a user chooses among them.
NAMES = dict(
    zip(
        ("complement", "subordinate", "conjunction", "serial", "topicalized"),
        EXCLUSIONS,
        strict=True,
    )
)
ALL = frozenset(EXCLUSIONS)


def reason(tokens: list[Token], exclude: frozenset[str] = ALL) -> str:
    """The ledger line for this utterance, or "" if it stays. `exclude` holds the lines that apply."""
    for name, test in EXCLUSIONS.items():
        if name in exclude:
            for token in tokens:
                if test(token):
                    return name
    return ""
