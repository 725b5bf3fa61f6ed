"""The context rules that turn a source's tags into the paper's 14 categories, in the order they apply.

A rule looks at one token and its neighbours, never at a source's tags, so that every tagging can share it.
"""

from collections.abc import Callable

from recursionlib.corpus.english import asides, nouns, repairs, verbs
from recursionlib.corpus.english.chain import Chain, Token

# Each rule, with the kinds of token that it is tried on.
RULES: dict[Callable[[Token], None], set[str]] = {
    repairs.function_words: {"det", "n", "adj", "c", "pro", "aux", "wh", "adv", "sub", "prep", "v"},
    repairs.ambiguous_words: {"det", "n", "adj", "c", "wh", "adv", "sub", "prep", "aux"},
    verbs.semi_modals: {"v", "adj", "adv"},
    asides.existentials: {"adv", "pro"},
    asides.adverbial_phrases: {"det", "pro", "adj", "adv", "prep", "n"},
    asides.particles: {"adv", "prep", "adj", "sub"},
    repairs.hidden_adjectives: {"n", "c", "adv", "adj"},
    asides.adverbs: {"adv", "neg", "det", "pro", "adj"},
    asides.parentheticals: {"v", "n", "adj", "pro"},
    nouns.names: {"prop", "n"},
    repairs.hidden_nouns: {"v", "aux", "adj", "c"},
    repairs.hidden_verbs: {"n", "adj", "c", "prep", "sub"},
    repairs.compound_heads: {"v"},
    repairs.like_and_to: {"c", "sub", "prep", "to", "v"},
    asides.vocatives: {"prop", "n", "adj"},
    asides.opening_conjunctions: {"coord"},
    nouns.numerals: {"det", "pro"},
    nouns.compounds: {"n", "prop"},
    nouns.possessives: {"poss"},
    nouns.pro_nouns: {"pro", "det", "wh"},
    nouns.determiners: {"det", "pro"},
    verbs.auxiliaries: {"v"},
    verbs.participles: {"v"},
    verbs.infinitives: {"v"},
    nouns.relatives: {"pro", "det", "wh", "sub"},
    nouns.echo_questions: {"wh"},
}


def apply(chain: Chain) -> None:
    tokens = chain.tokens()
    for rule, kinds in RULES.items():
        for token in tokens:
            if token.kind in kinds:
                rule(token)
