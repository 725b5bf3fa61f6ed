"""The context rules that turn a source's tags into the paper's 14 categories, in the order they apply."""

from collections.abc import Callable

from recursionlib.corpus import lexicon as lex
from recursionlib.corpus import repairs
from recursionlib.corpus.chain import END, Chain, Token, noun_ahead, past_noun_phrase, starts_clause
from recursionlib.corpus.repairs import NOMINAL

VERBAL = ("v", "aux", "inf", "part", "to")


def semi_modals(word: Token) -> None:
    """*Have to* is a verb and *to*; *better* before a verb is a modal, or part of one."""
    if word.lemma.endswith("_to") and word.kind in ("v", "aux"):
        word.kind, word.lemma = "v", "have"
        word.insert_after(Token("to", "to"))
    elif word.lemma in ("good", "better", "well") and word.prev.kind == "aux":
        word.remove()
    elif (
        word.lemma in ("good", "better")
        and word.prev.lemma in lex.PERSONAL
        and word.prev.first
        and word.next.kind in ("v", "neg")
    ):
        word.kind = "aux"


def existentials(word: Token) -> None:
    """*There* and *here* are pronouns where they stand as the subject, and adverbs elsewhere."""
    if word.lemma in lex.PLACES:
        subject = word.next.kind in ("v", "aux") and word.prev.kind not in ("prep", "n", "pro", "prop")
        inverted = word.lemma == "there" and (
            word.prev.lemma == "be" or word.prev.kind == "aux" or word.prev.kind == "neg"
        )
        inverted = (
            inverted
            and not any(
                token.kind in ("pro", "prop") or token.kind == "n" and token.prev.kind != "det"
                for token in word.before()
            )
            and (word.next.kind != "edge" or word.prev.first)
        )
        word.kind = "pro" if subject or inverted else "adv"


def particles(word: Token) -> None:
    """*Up*, *on* and their like are prepositions if they have an object, and otherwise adverbs."""
    if word.next.lemma in lex.PLACES and word.next.kind == "adv" and word.kind == "prep":
        word.kind = "adv"
    elif word.lemma in lex.PARTICLES and word.prev.kind != "det":
        if word.next.kind in NOMINAL or word.next.kind == "wh":
            phrasal = word.prev.lemma in lex.PHRASAL_VERBS and not any(t.kind == "wh" for t in word.before())
            if phrasal and word.next.kind != "pro":
                word.kind = "adv"
            elif word.lemma not in ("up", "down", "out") and word.next.lemma not in lex.SUBJECTS:
                word.kind = "prep"
        elif word.next.form != "ing" and not any(token.kind in ("wh", "to") for token in word.before()):
            word.kind = "adv"


def adverbs(word: Token) -> None:
    """Adverbs and negation are removed. So are floating and phrase-initial quantifiers, as in *all the toys*."""
    if word.kind == "neg" and word.prev.lemma in ("do", "have") and word.prev.kind == "v":
        word.prev.kind = "aux"
    if word.lemma in ("before", "after", "since", "until") and word.next.kind in NOMINAL:
        word.kind = "prep"
    elif (
        word.kind == "adv"
        and word.prev.lemma in lex.ARTICLES
        and word.next.kind not in ("adj", "adv", "det", "v")
    ):
        word.kind = "adj"
    elif word.kind in ("adv", "neg"):
        word.remove()
    elif word.lemma in ("all", "both", "such", "half", "only") and (
        word.next.lemma in lex.ARTICLES | lex.DEMONSTRATIVES
        or word.prev.kind == "pro"
        and word.prev.lemma not in lex.DEMONSTRATIVES
        or word.next.kind == "adj"
        or word.next.form in ("en", "ing")
    ):
        word.remove()


def names(word: Token) -> None:
    """A name of several words is one name; after an article, a name is a common noun."""
    if (
        word.next.kind == "prop"
        and word.next.next.kind != "poss"
        or word.lemma in ("mr", "mrs", "miss", "dr")
        and word.next.kind == "prop"
    ):
        word.remove()
    elif (
        word.prev.kind == "adj"
        and word.prev.prev.kind == "det"
        or word.prev.lemma in lex.ARTICLES | {"another"}
    ):
        word.kind = "n"


def vocatives(word: Token) -> None:
    """A name set off by a pause from the rest of the utterance is a comment, as is an opening *and*."""
    if word.kind == "coord":
        if word.prev.lemma == END or all(token.kind in ("c", "edge") for token in _all_before(word)):
            word.kind = "c"
    elif word.kind == "prop" or word.lemma in lex.ADDRESSES:
        alone = word.prev.lemma == word.next.lemma == END
        opens = word.next.kind == "wh" or word.next.lemma in lex.PERSONAL
        if word.first and not alone and (word.last or (opens and word.next.lemma != "who")):
            word.kind = "c"


def compounds(word: Token) -> None:
    """A noun or name that modifies the next noun makes one noun with it."""
    if word.next.kind == "n" and (word.relation == "MOD" or (word.kind == "n" and word.form != "plural")):
        word.remove()
    elif (
        word.kind == "n"
        and word.next.kind == "prop"
        and word.relation == "MOD"
        and word.next.next.kind != "poss"
    ):
        word.next.remove()


def possessives(word: Token) -> None:
    """A possessor with its *'s* is one determiner, like *his*."""
    if (
        word.next.lemma in lex.ARTICLES
        or word.next.kind in ("prep", "pro")
        and word.prev.first
        and word.next.lemma != "one"
        or word.next.form == "ing"
        and not noun_ahead(word.next.next)
    ):
        word.kind, word.lemma, word.form = "v", "be", "finite"
        return
    owner = word.prev
    if owner.kind == "n":
        while owner.prev.kind == "adj":
            owner.prev.remove()
        if owner.prev.kind == "det":
            owner.prev.remove()
    if owner.kind != "edge":
        owner.remove()
    word.kind, word.lemma = "det", "his"


def nominal_one(word: Token) -> None:
    """*One* is a noun after a determiner or an adjective."""
    if word.lemma == "one" and not noun_ahead(word.next):
        before = word.prev
        if before.kind in ("det", "adj") or before.lemma in lex.DEMONSTRATIVES | lex.QUANTIFIERS | {
            "which",
            "what",
        }:
            word.kind = "n"


def determiners(word: Token) -> None:
    """A determiner with no noun is a pronoun, a second one an adjective; a demonstrative may be either."""
    before, noun = word.prev, noun_ahead(word.next)
    if word.kind == "pro":
        if word.lemma not in lex.DEMONSTRATIVES | lex.QUANTIFIERS:
            return
    elif before.lemma == "how":
        word.remove()
        return
    if word.next.lemma in lex.ARTICLES or word.next.lemma == "another":
        noun = None
    if noun and word.lemma in lex.DEMONSTRATIVES and before.lemma == "be" and before.first and noun.last:
        noun = None  # the subject of a question, then its predicate
    if before.kind == "det" or (before.kind == "adj" and before.prev.kind == "det"):
        word.kind = "adj" if noun else "n"
    elif noun:
        word.kind = "det"
    elif word.lemma not in ("a", "an", "the"):
        word.kind = "pro"


def auxiliaries(word: Token) -> None:
    """Finite *be* is an auxiliary, copula or not; so are *do* and *have* with a verb, or with none left."""
    if word.form in ("ing", "en") or word.lemma not in ("be", "do", "have"):
        return
    if word.lemma == "be":
        if word.form == "finite":
            word.kind = "aux"
        return
    if word.form == "bare" and _governor(word):
        return
    inverted = not any(token.kind in ("pro", "prop") for token in word.before()) and (
        word.first or any(token.kind == "wh" for token in word.before())
    )
    verb = word.next
    if inverted and verb.kind in NOMINAL:
        verb = next((token for token in word.after() if token.kind in VERBAL), verb)
    tag = (
        word.first
        and word.next.lemma in lex.PERSONAL
        and word.next.last
        and (word.form == "finite" or word.next.lemma != "it")
    )
    if word.lemma == "do":
        if (
            (verb.kind == "v" and verb.form == "bare")
            or tag
            or (word.last and not word.first)
            or (inverted and word.next.lemma in lex.SUBJECTS | {"you"})
        ):
            word.kind = "aux"
    elif tag or (
        verb.kind == "v" and (verb.form == "en" or (verb.form == "finite" and verb.lemma not in ("be", "do")))
    ):
        word.kind = "aux"
        if not tag:
            verb.form = "en"


def verb_forms(word: Token) -> None:
    """A bare verb after a modal, *do*, *to* or *let* is an infinitive; participles are `part`."""
    governor = next((token for token in word.before() if token.kind in VERBAL), word)
    passive = (
        governor is not word
        and governor.lemma in ("be", "get", "have")
        and (
            governor is word.prev
            or (
                governor.kind == "aux"
                and past_noun_phrase(governor.next) is word
                and (governor.first or governor.prev.kind == "wh")
            )
        )
    )
    if word.form in ("ing", "en") or passive and (governor.lemma != "get" or word.form == "finite"):
        if word.form == "en" and governor is word and word.prev.lemma in lex.PERSONAL:
            return  # a past tense that looks like its participle
        attributive = noun_ahead(word.next) and (
            word.prev.kind in ("det", "adj") or word.relation == "MOD" and governor.kind != "aux"
        )
        word.kind = "adj" if attributive else "part"
    elif word.form == "bare" and _governor(word):
        word.kind = "inf"


def relatives(word: Token) -> None:
    """*That* or a wh-word between a noun and its clause is a complementizer."""
    if word.lemma not in ("that", "who", "whom", "which", "where", "when", "why"):
        return
    head = word.prev
    if (
        head.kind == "n"
        or head.lemma in lex.INDEFINITES | {"one", "those", "some"}
        or (head.kind == "prop" and word.lemma == "that")
    ):
        told = word.lemma != "that" and any(token.lemma in lex.TELLING_VERBS for token in word.before())
        timely = word.lemma != "when" or head.lemma in ("time", "day")
        if not told and timely and (word.next.kind in ("v", "aux") or starts_clause(word.next)):
            word.kind = "comp"


def echo_questions(word: Token) -> None:
    """A wh-word left in place takes the category that it stands for."""
    before = word.prev
    if word.first or any(token.kind in VERBAL for token in word.after()) and before.kind != "det":
        return
    if word.lemma in ("where", "when", "why", "how"):
        word.remove()
    elif noun_ahead(word.next):
        word.kind = "det"
    elif before.kind in ("det", "adj", "wh"):
        word.kind = "n"
    elif before.kind == "to" or (before.kind == "aux" and before.lemma not in ("be", "do", "have")):
        word.kind = "inf"
    elif before.lemma in lex.PERSONAL and before.first:
        word.kind = "v"
    else:
        word.kind = "pro"


def _governor(verb: Token) -> Token | None:
    """The word that makes this bare verb an infinitive."""
    for token in verb.before():
        if token.kind == "to":
            return token if token is verb.prev else None
        if token.kind == "aux":
            return token if token.lemma not in ("be", "have") else None
        if token.kind in VERBAL:
            small_clause = token.lemma in lex.BARE_INFINITIVE_VERBS and verb.prev.lemma not in lex.SUBJECTS
            return (
                token
                if small_clause and (past_noun_phrase(token.next) is verb or token.next is verb)
                else None
            )
    return None


def _all_before(word: Token) -> list[Token]:
    tokens = []
    while (word := word.prev).lemma != END:
        tokens.append(word)
    return tokens


Rule = Callable[[Token], None]
# Each rule, with the kinds of token that it looks at.
RULES: tuple[tuple[Rule, str], ...] = (
    (repairs.closed_classes, "det n adj c pro aux wh adv sub"),
    (semi_modals, "v aux adj adv"),
    (existentials, "adv pro"),
    (particles, "adv prep adj"),
    (adverbs, "adv neg det pro sub"),
    (repairs.predicates, "n c"),
    (names, "prop"),
    (vocatives, "prop n adj coord"),
    (repairs.hidden_nouns, "v adj c"),
    (repairs.hidden_verbs, "n adj c prep sub"),
    (repairs.like_and_to, "c sub prep to"),
    (compounds, "n prop"),
    (possessives, "poss"),
    (nominal_one, "pro det"),
    (determiners, "det pro"),
    (auxiliaries, "v"),
    (verb_forms, "v"),
    (relatives, "pro det wh sub"),
    (echo_questions, "wh"),
)
_RULES = [(rule, frozenset(kinds.split())) for rule, kinds in RULES]


def apply(chain: Chain) -> None:
    tokens = chain.tokens()
    for rule, kinds in _RULES:
        for token in tokens:
            if token.kind in kinds:
                rule(token)
