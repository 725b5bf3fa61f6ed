"""From an utterance's tagged words to a sentence of the paper's categories, or to a ledger line."""

from functools import lru_cache

from recursionlib.corpus import classic, exclusions, rules
from recursionlib.corpus.chain import Chain, Token
from recursionlib.corpus.corpus import Sentence
from recursionlib.corpus.utterance import Word

UNKNOWN_TAG = "unknown tag"


@lru_cache(maxsize=1 << 10)
def categorize(words: tuple[Word, ...], exclude: frozenset[str] = exclusions.ALL) -> tuple[Sentence, str]:
    """The sentence and "", or as much of it as is known and the reason to leave it out."""
    tokens = []
    for word in words:
        token = classic.token(word)
        if token is None:
            return (), f"{UNKNOWN_TAG} {word.tag}"
        tokens += [Token("edge"), token] if word.pause else [token]
    chain = Chain(tokens)
    rules.apply(chain)
    mapped = [token for token in chain.tokens() if token.kind != "edge"]
    if not mapped:
        return (), "empty without adverbs and negation"
    return tuple(token.kind for token in mapped), exclusions.reason(mapped, exclude)
