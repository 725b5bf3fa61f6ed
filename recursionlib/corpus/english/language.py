"""Whether a treebank is in English, which CoNLL-U does not say. The word list is model-written."""

import re
from collections import Counter
from pathlib import PurePath

CODES = ("", "eng", "en")  # a source that names no language is taken for English
FUNCTION_TAGS = ("DET", "PRON", "ADP", "AUX", "CCONJ", "CONJ", "SCONJ")
_FUNCTION_WORD = re.compile(
    "an?|the|th(is|at|ese|ose|ere|ey|em|eirs?|an|ough)|i|me|my|mine|you(rs?)?|he|him|his|she|hers?|its?|we|us|ours?"
    "|.+sel(f|ves)|(some|any|every|no)(one|body|thing)?|one|none|all|both|each|(an)?other|n?either|such|many|much"
    "|(what|which|who|whom|whose|when|where|why|how)(ever)?|whether|while|if|because|although|unless|once|so|as"
    "|and|n?or|but|yet|be|been|being|am|is|are|was|were|do|does|did|have|has|had|get|got|can|could|will|would|shall"
    "|should|may|might|must|ought|'(s|m|re|ve|d|ll)|of|off|(in|on)(to)?|to|at|by|for|from|with(in|out)?|up|upon|down"
    "|out|over|under(neath)?|about|above|across|after|against|along|among|around|before|behind|below|beneath|besides?"
    "|between|beyond|despite|during|except|(in|out)side|like|near|past|per|since|through(out)?|till|until|towards?|via"
    "|few|several|more|most|less|enough|cannot|ca|wo|sha|ai|.+n't|'em|gonna|gotta|hafta|wanna|unlike|amid|lest"
)


def is_english(function_words: Counter[str], file: str) -> bool:
    """By its function words, or if it has none, by a name such as fi_pud-ud-test.conllu.

    Nearly all are on the list in English treebanks, and about half in a creole of English.
    """
    if not function_words:
        return not re.match(r"(?!en_)[a-z]{2,3}_\w+-ud-", PurePath(file).name)
    known = sum(
        n
        for word, n in function_words.items()
        if _FUNCTION_WORD.fullmatch(word.replace("\u2019", "'"))
    )
    return known >= 0.75 * function_words.total()
