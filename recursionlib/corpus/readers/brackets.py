"""Bracketed trees in the style of the Penn Treebank."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from recursionlib.corpus import tags
from recursionlib.corpus.utterance import GO_ON, Utterance, Word
from recursionlib.errors import InputError
from recursionlib.grammar.tree import Tree

MALFORMED = "malformed tree"
COMMENT = re.compile(r"\s*(#(?!\s*#?\))|\*x\*|;(?!\s*;?\))|//|%(?!\))|<[^()]*>\s*$)")
_REMARK = re.compile(r"(?:(?<=\))\s*(?:#|;|//)|(?<=\s)#\s(?!\s*\))).*")
_TOKEN = re.compile(r"[()]|[^\s()]+")
_LABEL = re.compile(r"\s*\(\s*([^\s()]*)")
_TRACE = re.compile(r"\*([\w?]+\*)?([-=]\d+)?")
_UNSPOKEN = re.compile(
    r"-?NONE-.*|ID|CODE"
)  # the last two are markup in the Penn historical corpora
_NUMERAL = re.compile(r"(CD|LS|NUM\w*|CARD|MC|Z\w?)\b", re.IGNORECASE)
_ESCAPED_CLOSE = re.compile(
    r"(?<!SYM )(?<!NFP )\\\)(?=\s*\))"
)  # in (SYM \) the backslash is the word
_SEVERAL_WORDS = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+(?:\s+[^\s()]+)+)\s*\)")
_PHRASE = re.compile(r"S|SBARQ?|SQ|SINV|FRAG|ROOT|INTJ|[A-Z]*P", re.IGNORECASE)
_FUNCTIONS = "ADV|BNF|CLF|CLR|DIR|DTV|EXT|HLN|LGS|LOC|MNR|NOM|PRD|PRP|PUT|SBJ|OBJ|TMP|TPC|TTL|VOC"
_FUNCTION = re.compile(rf"(?<=.)(-({_FUNCTIONS})|[-=]\d+)+$")
_CASE = re.compile(r"-(LOC|NOM|VOC|\d+)")


class Block(NamedTuple):
    """The lines of one tree, or of the trees that share a line, and the comments above them."""

    comments: list[str]
    line: int
    text: str


class Phrase(NamedTuple):
    """A node, and the stretch of its tree's leaves that it covers."""

    label: str
    start: int
    end: int


class Bracketing(NamedTuple):
    """Each leaf has the label of the node above it."""

    leaves: list[tuple[str, str]]
    phrases: list[Phrase]


def read(
    lines: Iterable[str], transcript: str, file: str, on_error: str = "raise"
) -> Iterator[Utterance]:
    """One utterance for each tree."""
    for block in blocks(lines):
        try:
            sentences = [(tree, _words(tree)) for tree in parse(whole_leaves(block.text))]
        except ValueError as error:
            yield malformed(error, block, transcript, file, on_error)
            continue
        for tree, words in sentences:
            text, build = (
                " ".join(word.lemma for word in words),
                partial(spoken_tree, tree) if words else None,
            )
            yield Utterance(
                "", "", transcript, None, text, words, id=f"{transcript}:{block.line}", tree=build
            )


def spoken_tree(bracketing: Bracketing, has_tags: bool = True) -> Tree:
    """The tree with bare labels, and without the phrases that have no spoken word. It must have one such word."""
    leaves = [
        (i, leaf) for i, (label, leaf) in enumerate(bracketing.leaves) if is_spoken(label, leaf)
    ]
    waiting: list[
        tuple[int, Tree | str]
    ] = []  # what has no parent yet, with the place where it starts
    taken = 0
    for label, start, end in bracketing.phrases:  # as their brackets close
        while taken < len(leaves) and leaves[taken][0] < end:
            waiting.append(leaves[taken])
            taken += 1
        first = bisect_left(waiting, start, key=lambda item: item[0])
        if children := tuple(child for _, child in waiting[first:]):
            is_tag = has_tags and len(children) == 1 and isinstance(children[0], str)
            waiting[first:] = [(start, Tree(bare_label(label, phrase=not is_tag), children))]
    tree = waiting[0][1]
    assert isinstance(tree, Tree)
    return tree


def malformed(
    error: ValueError, block: Block, transcript: str, file: str, on_error: str
) -> Utterance:
    if on_error == "raise":
        raise InputError(f"{error}; {GO_ON}", file, block.line) from None
    return Utterance("", "", transcript, None, "", (), MALFORMED)


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Trees are told apart by their layout as well as their brackets, so that a bad one spoils no other."""
    held: list[Block] = []  # more than one if a tree is still open when a line starts at its margin
    comments: list[str] = []
    roots = {""}
    depth = margin = 0
    gap = False
    for number, line in enumerate(lines, 1):
        if not line.strip() or COMMENT.match(line):
            comments += [line.strip()] if line.strip() else []
            gap = True
            continue
        text = _REMARK.sub(
            "", _ESCAPED_CLOSE.sub("-RRB-", line).replace("\\(", "-LRB-") if "\\" in line else line
        )
        indent, label = len(text) - len(text.lstrip()), _LABEL.match(text)
        flush = indent <= margin and not text.lstrip().startswith(")")
        if not held or (
            flush or gap if depth <= 0 else flush and label and (gap or label[1] in roots)
        ):
            yield from _joined(held, depth)
            held, depth, margin = [Block(comments, number, text)], 0, indent
            roots.add(label[1] if label else "")
        elif flush and label:
            held.append(Block(comments, number, text))
        else:
            held[-1] = held[-1]._replace(text=f"{held[-1].text} {text}")
        depth += text.count("(") - text.count(")")
        comments, gap = [], False
    yield from _joined(held, depth)
    yield Block(comments, 0, "")


def _joined(held: list[Block], depth: int) -> list[Block]:
    """One tree written without indentation, if the brackets balance."""
    return (
        [held[0]._replace(text=" ".join(block.text for block in held))]
        if held and not depth
        else held
    )


def parse(text: str) -> list[Bracketing]:
    trees: list[Bracketing] = []
    stack: list[tuple[str, int]] = []
    previous = ""
    for token in _TOKEN.findall(text):
        if token == "(":
            if not stack:
                trees.append(Bracketing([], []))
            stack.append(("", len(trees[-1].leaves)))
        elif not stack:
            raise ValueError(
                "unbalanced brackets: the tree that starts here closes one too many"
                if token == ")"
                else f"{token!r} stands outside any tree; a comment starts with #"
            )
        elif token == ")":
            trees[-1].phrases.append(Phrase(*stack.pop(), len(trees[-1].leaves)))
        elif previous == "(":
            stack[-1] = (token, stack[-1][1])
        else:
            trees[-1].leaves.append((stack[-1][0], token))
        previous = token
    if stack:
        raise ValueError(f"unbalanced brackets: the tree that starts here leaves {len(stack)} open")
    return trees


def whole_leaves(text: str) -> str:
    """The text with each leaf of several words, a name or a word and its lemma, made one: (NNP Newt_Pond)."""

    def join(node: re.Match[str]) -> str:
        label, words = bare_label(node[1], phrase=True), node[2].split()
        phrase = node[0] == text.strip() or (_PHRASE.fullmatch(label) and label not in tags.penn())
        tagged = all("/" in word or not is_spoken(label, word) for word in words)
        return node[0] if phrase or tagged else f"({node[1]} {'_'.join(words)})"

    return _SEVERAL_WORDS.sub(join, text)


def is_spoken(label: str, leaf: str) -> bool:
    """Whether a leaf is a word, and not a trace, an omission or markup."""
    if _UNSPOKEN.fullmatch(label):
        return False
    if label in ("SYM", "NFP"):
        return True
    return bool(_NUMERAL.match(label)) if leaf == "0" else not _TRACE.fullmatch(leaf)


def bare_label(label: str, phrase: bool = False) -> str:
    """A label without function tags, indices and -<ROLE> marks.

    A phrase's label ends at its first hyphen. A word's tag may hold one, for a case or a class: N-LOC, N-7.
    """
    if (phrase or "<" in label or ">" in label) and (start := re.match(r"\w[^-=<>]*", label)):
        return start[0]  # roles are often mistyped, so their brackets need not pair
    if label.endswith("-") and label[:-1] in tags.penn():
        return label[:-1]
    bare = _FUNCTION.sub("", label)
    return label if _CASE.fullmatch(label.removeprefix(bare)) and bare not in tags.penn() else bare


def _words(tree: Bracketing) -> tuple[Word, ...]:
    """The words of (TAG word) leaves, or of word/TAG leaves, without traces and omissions."""
    spoken = [
        (i, label, leaf) for i, (label, leaf) in enumerate(tree.leaves) if is_spoken(label, leaf)
    ]
    alone = {phrase for phrase in tree.phrases if phrase.end == phrase.start + 1}
    bare = [leaf for i, label, leaf in spoken if (label, i, i + 1) not in alone]
    slashed = [re.fullmatch(r"(.+)(?<!\\)/([^/\d]+)", leaf) for _, _, leaf in spoken]
    if all(slashed) and (bare or all(label[:2] in ("NP", "VP", "PP") for _, label, _ in spoken)):
        return tuple(
            Word(bare_label(leaf[2]), leaf[1])
            for leaf in slashed
            if leaf and is_spoken(leaf[2], leaf[1])
        )
    if bare:
        raise ValueError(
            f"the word {bare[0]!r} has no tag of its own; write (TAG word) or word/TAG"
        )
    # An empty phrase is unspoken, but an empty tag has lost its word.
    if empty := [
        label
        for label, start, end in tree.phrases
        if start == end and bare_label(label) in tags.penn()
    ]:
        raise ValueError(f"({empty[0]}) has nothing in it; write (TAG word)")
    return tuple(Word(bare_label(label), leaf) for _, label, leaf in spoken)
