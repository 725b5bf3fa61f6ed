"""From an utterance's tagged words to a sentence of the paper's categories, or to a ledger line."""

from functools import lru_cache

from recursionlib.corpus.corpus import Sentence
from recursionlib.corpus.english import classic, exclusions, rules, ud
from recursionlib.corpus.english.chain import Chain
from recursionlib.corpus.utterance import Word

UNKNOWN_TAG = "unknown tag"


@lru_cache(maxsize=1 << 10)
def categorize(
    words: tuple[Word, ...], exclude: frozenset[str] = exclusions.ALL
) -> tuple[Sentence, str]:
    """The sentence and "", or as much of it as is known and the reason to leave it out."""
    tagging = ud if words and words[0].ud else classic
    for word in words:
        if not tagging.knows(word.tag):
            return (), f"{UNKNOWN_TAG} {word.tag}"
    chain = Chain(tagging.tokens(words))
    rules.apply(chain)
    mapped = [token for token in chain.tokens() if token.kind != "edge"]
    if not mapped:
        return (), "empty without adverbs and negation"
    return tuple(token.kind for token in mapped), exclusions.reason(mapped, exclude)
