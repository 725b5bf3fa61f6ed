"""Which format a file is in, by its first lines and then by its suffix."""

import re
from pathlib import PurePath

from recursionlib.corpus import paths
from recursionlib.corpus.readers import brackets, chat, glossed, headers, tagged
from recursionlib.errors import InputError

# Each format, as messages name it.
CHAT = "CHAT"
CONLLU = "CoNLL-U"
TREES = "trees"
PIRAHA = "Pirahã trees"
TAGGED = "tagged words"
PLAIN = "tag sequences"

SUFFIXES = {
    **dict.fromkeys(paths.CHAT_SUFFIXES, CHAT),
    **dict.fromkeys(paths.CONLLU_SUFFIXES, CONLLU),
    **dict.fromkeys(paths.TREE_SUFFIXES, TREES),
    **dict.fromkeys(paths.PLAIN_SUFFIXES, PLAIN),
}

_HTML_OR_XML = re.compile(r"\s*(<(\?xml|!doctype|html|head|chat)\b|<!--)", re.IGNORECASE)
_JSON_PDF_OR_RTF = re.compile(r'\s*(\{\s*("|$)|\[\s*(["{]|\[\s*"|$)|%PDF|\{\\rtf)')
_CHAT_LINE = re.compile(r"@(UTF8|Begin|Participants:|Languages:|ID:)|%mor:\s|\*\w+:\t")
_CONLLU_FIRST_WORD = re.compile(
    r"1(-\d+)?\t([^\t]*\t){5}(\d+|_)\t[^\t]*\t[^\t]*\t"  # ten columns, the seventh a head
    r"|1 +(\S+ +){5}\d+ +\S+ +\S+ +\S+$"  # the same, with spaces for its tabs
)
_CONLLU_COMMENT = re.compile(r"# ?(sent_id|global\.columns) ?=")
_TREE_START = re.compile(
    r"""\s* \( \s*
        ( \(                                            # ( (S ...
        | [^\s()]+ \s+ (\(\S | [^\s()]+\) | [^\s()]+/)  # (S (NP, (NN otter) or (NP otter/NN
        | [^\s()]* $                                    # (S, and the line ends
        )
    """,
    re.VERBOSE,
)
_NESTED_PHRASE = re.compile(r"\s*\(+[^\s()]+ \(\S")  # (S (NP
_PENN_LEAF = re.compile(r"\([^\s()]+\s+[^\s()/*]+\s*\)")  # (NN otter)
_COMMON_WORD = re.compile(
    r"\b(the|this|these|of|is|are|was|were|from|for|by|with|please)\b", re.IGNORECASE
)

# How many lines down each sign is looked for.
_OPENING_WITHIN = 3
_TREE_WITHIN = 5
_CONLLU_COMMENT_WITHIN = 200


def detect(head: list[str], file: str) -> str:
    """The format of the file that opens with these lines. What cannot be a corpus is refused."""
    lines = [line.strip(" ") for line in head if line.strip()]
    if not lines:
        raise InputError("this file is empty", file)
    if _HTML_OR_XML.match(lines[0]):
        chat.check("\n".join(lines), file)
    if _JSON_PDF_OR_RTF.match(lines[0]):
        raise InputError(
            "this is JSON, PDF or RTF; give transcripts, trees or tag sequences as text", file
        )
    content = [line for line in lines if not brackets.COMMENT.match(line)]
    opening = content[:_OPENING_WITHIN]
    if any(map(_CHAT_LINE.match, opening)):
        return CHAT
    if any(map(_CONLLU_FIRST_WORD.match, opening)):
        return CONLLU
    if any(map(_CONLLU_COMMENT.match, lines[:_CONLLU_COMMENT_WITHIN])):
        return CONLLU
    suffix = paths.without_packing(PurePath(file)).suffix.lower()
    if suffix in paths.TABLE_SUFFIXES and headers.has_header(content):
        return PLAIN  # though its title may open with a bracket
    by_suffix = SUFFIXES.get(suffix, PLAIN)
    if by_suffix == TREES or (content and _TREE_START.match(content[0])):
        return _kind_of_trees(" ".join(content))
    if by_suffix != PLAIN:
        return by_suffix
    if any(map(_NESTED_PHRASE.match, content[:_TREE_WITHIN])):
        return TREES  # below a title, which the reader will name
    if tagged.is_chunked(lines):
        raise InputError(
            "this is chunked text; write one sentence a line, as word/TAG with no square brackets",
            file,
        )
    if tagged.separator(head) and not headers.has_header(content):  # under a header, tags are whole
        return TAGGED
    return PLAIN


def _kind_of_trees(text: str) -> str:
    glossed_leaves = glossed.LEAF.findall(text)
    penn_leaves = _PENN_LEAF.findall(text)
    return PIRAHA if len(glossed_leaves) > len(penn_leaves) else TREES


def is_prose(head: list[str]) -> bool:
    """Whether these lines are English prose: outside comments, they have two common words."""
    if head[0].startswith("# format: recursionlib"):
        return False
    text = " ".join(line for line in head if not line.startswith(("#", '"#')))
    return len(set(_COMMON_WORD.findall(text.lower()))) >= 2
