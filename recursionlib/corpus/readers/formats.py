"""Which format a file is in, by its first lines and then by its suffix."""

import re
from pathlib import PurePath

from recursionlib.corpus.readers import brackets, chat, glossed, tagged
from recursionlib.errors import InputError

CHAT, CONLLU, TREES, PIRAHA, PLAIN = "CHAT", "CoNLL-U", "trees", "Pirahã trees", "tag sequences"
TAGGED = "tagged words"
SUFFIXES = {
    ".cha": CHAT,
    **dict.fromkeys([".conllu", ".conllup", ".conll"], CONLLU),
    **dict.fromkeys([".mrg", ".ptb", ".psd", ".parsed", ".penn", ".tree", ".trees"], TREES),
    **dict.fromkeys([".txt", ".tsv", ".csv", ".tab", ".tags", ".yld"], PLAIN),
}
_CHAT = re.compile(r"@(UTF8|Begin|Participants:|Languages:|ID:)|%mor:\s|\*\w+:\t")
_CONLLU = re.compile(
    r"1(-\d+)?\t([^\t]*\t){5}(\d+|_)\t[^\t]*\t[^\t]*\t|1 +(\S+ +){5}\d+ +\S+ +\S+ +\S+$"
)
_TREE = re.compile(r"\(\s*(\(|[^\s()]+\s+(\(\S|[^\s()]+\)|[^\s()]+/)|[^\s()]*$)")
_PENN_LEAF = re.compile(r"\([^\s()]+\s+[^\s()/*]+\s*\)")
_PROSE = re.compile(
    r"\b(the|this|these|of|is|are|was|were|from|for|by|with|please)\b", re.IGNORECASE
)


def detect(head: list[str], file: str) -> str:
    lines = [line.strip(" ") for line in head if line.strip()]
    if not lines:
        raise InputError("this file is empty", file)
    if re.match(r"<(\?xml|!doctype|html|head|chat)\b|<!--", lines[0].lstrip(), re.IGNORECASE):
        chat.check("\n".join(lines), file)
    if re.match(r'\s*(\{\s*("|$)|\[\s*(["{]|\[\s*"|$)|%PDF|\{\\rtf)', lines[0]):
        raise InputError(
            "this is JSON, PDF or RTF; give transcripts, trees or tag sequences as text", file
        )
    content = [line for line in lines if not brackets.COMMENT.match(line)]
    by_suffix = SUFFIXES.get(PurePath(file).suffix.lower(), PLAIN)
    if any(map(_CHAT.match, content[:3])):
        return CHAT
    if any(map(_CONLLU.match, content[:3])) or any(
        re.match(r"# ?(sent_id|global\.columns) ?=", line) for line in lines[:200]
    ):
        return CONLLU
    if by_suffix == TREES or any(_TREE.match(line.lstrip()) for line in content[:1]):
        text = " ".join(content)
        return PIRAHA if len(glossed.LEAF.findall(text)) > len(_PENN_LEAF.findall(text)) else TREES
    if by_suffix == PLAIN and sum(
        bool(re.match(r"\s*\(+[^\s()]+ \(\S", line)) for line in content[:5]
    ):
        return TREES  # below a title, which the reader will name
    if by_suffix == PLAIN and tagged.is_chunked(lines):
        raise InputError(
            "this is chunked text; write one sentence a line, as word/TAG with no square brackets",
            file,
        )
    return TAGGED if by_suffix == PLAIN and tagged.separator(head) else by_suffix


def is_prose(head: list[str]) -> bool:
    text = " ".join(line for line in head if not line.startswith(("#", '"#')))
    return (
        not head[0].startswith("# format: recursionlib")
        and len(set(_PROSE.findall(text.lower()))) > 1
    )
