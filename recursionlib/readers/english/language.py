"""Whether a treebank is in English, which CoNLL-U does not say."""

import re
from collections.abc import Sequence
from itertools import starmap

from recursionlib.readers.english import lexicon as lex

CODES = ("", "eng", "en")  # a source that names no language is taken for English
_FUNCTION_TAGS = ("DET", "PRON", "ADP", "AUX", "CCONJ", "CONJ", "SCONJ", "PART")
# Nearly all the function words of an English treebank are known, and about half of a creole's.
_LEAST_SHARE_KNOWN = 0.75
_REFLEXIVE_OR_NEGATED = re.compile(".+(self|selves)|.*n't|not")
# Function words of other languages too, as nearly all of one or two letters are.
_ALSO_FOREIGN = re.compile("..?|for|her|over|per|till|was")
_ONLY_ENGLISH_XPOS = ("NNS", "VBP", "VBZ")  # other languages borrow most of Penn's other tags
_SHORT_PRONOUNS = ("i", "we", "he", "it")  # which elsewhere are seldom pronouns


def is_english(words: Sequence[tuple[str, str, str]]) -> bool | None:
    """Judge a treebank by the lower-case form, the UPOS and the XPOS of its words.

    Its function words must be English. A sentence or two may have none, or only such as "in".
    If nothing else shows the language, the answer is None.
    """
    forms = [form for form, upos, _ in words if upos in _FUNCTION_TAGS]
    function_words = [form for form in forms if any(map(str.isalpha, form))]
    if sum(map(_is_function_word, function_words)) < _LEAST_SHARE_KNOWN * len(function_words):
        return False
    if any(starmap(_is_sign, words)):
        return True
    letters = filter(str.isalpha, "".join(form for form, _, _ in words))
    return None if all(map(str.isascii, letters)) else False


def _is_sign(form: str, upos: str, xpos: str) -> bool:
    if xpos in _ONLY_ENGLISH_XPOS or (upos == "PRON" and form in _SHORT_PRONOUNS):
        return True
    return upos in _FUNCTION_TAGS and _is_function_word(form) and not _ALSO_FOREIGN.fullmatch(form)


def _is_function_word(word: str) -> bool:
    word = word.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return word in lex.FUNCTION_WORDS or _REFLEXIVE_OR_NEGATED.fullmatch(word) is not None
