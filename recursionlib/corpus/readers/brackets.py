"""Bracketed trees in the style of the Penn Treebank."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from recursionlib.corpus import tags
from recursionlib.corpus.utterance import GO_ON, Phrase, Utterance, Word, anonymous, unusable
from recursionlib.errors import InputError
from recursionlib.grammar.tree import Tree

MALFORMED = "malformed tree"
UNTAGGED = "untagged words"

# A line that opens with #, *x*, ;, // or %, or is a <tag>, unless it ends a leaf such as (# #).
COMMENT = re.compile(r"\s*(#(?!\s*#?\))|\*x\*|;(?!\s*;?\))|//|%(?!\))|<[^()]*>\s*$)")
# The rest of a line: from #, ; or // after a closing bracket, or from a # that is no leaf.
_REMARK = re.compile(r"(?:(?<=\))\s*(?:#|;|//)|(?<=\s)#\s(?!\s*\))).*")
# \) as a word, but not in (SYM \), where the backslash is the word.
_ESCAPED_CLOSE = re.compile(r"(?<!SYM )(?<!NFP )\\\)(?=\s*\))")
_ANNOTATED_LABEL = re.compile(
    r"""(?P<label> \( \s* [^\s()]+? )
        (?: \#\# (?: \S*? | [^()]*? ) \#\# (?!\#)   # SPMRL's features: NC##g=f|n=s##
          | (?: \#\# | ;[{*] ) [^\s()]*             # the same left open, or NPCMJ's NP;{OTTER}
        )
    """,
    re.VERBOSE,
)
_TOKEN = re.compile(r"[()]|[^\s()]+")
_OPENING = re.compile(r"\s*\(\s*(?P<label>[^\s()]*)")

# Leaves.
_SEVERAL_WORDS = re.compile(r"\(\s*(?P<label>[^\s()]+)\s+(?P<words>[^\s()]+(?:\s+[^\s()]+)+)\s*\)")
_WORD_AND_TAG = re.compile(r"(?P<word>.+)(?<!\\)/(?P<tag>[^/\d]+)")  # otter/NN, but not 1/2
_TRACE = re.compile(r"\*(\*?[^*]+\*\d*)?([-=]\d+)*")  # *, or anything between stars: *T*-1
_INDEXED = re.compile(r"(?P<index>\d+)=(?P<word>.*)")  # 3=otter

# Labels.
_UNSPOKEN = re.compile(r"-?NONE-.*|ID|CODE")  # the last two are the Penn historical corpora's
_NO_TAG = "_"
_DUMMY_TAGS = {"XX", "UNK"}  # parsers that do not tag give one of these to every word
_NUMERAL = re.compile(r"(CD|LS|NUM\w*|CARD|MC|Z\w?)\b", re.IGNORECASE)
_PHRASE = re.compile(r"S|SBARQ?|SQ|SINV|FRAG|ROOT|INTJ|[A-Z]*P", re.IGNORECASE)
_BEFORE_ANY_MARK = re.compile(r"\w[^-=<>]*")
_FUNCTIONS = "ADV|BNF|CLF|CLR|DIR|DTV|EXT|HLN|LGS|LOC|MNR|NOM|PRD|PRP|PUT|SBJ|OBJ|TMP|TPC|TTL|VOC"
_FUNCTIONS_AND_INDICES = re.compile(rf"(?<=.)(-({_FUNCTIONS})|[-=]\d+)+$")  # -SBJ-1 or =2
_CASE_OR_CLASS = re.compile(r"-(LOC|NOM|VOC|\d+)")


class Block(NamedTuple):
    """The lines of one tree, or of the trees that share a line, and the comments above them."""

    comments: list[str]
    line: int
    text: str


class Bracketing(NamedTuple):
    """A tree as it is written, traces and all."""

    leaves: list[tuple[str, str]]  # the label of the node above each leaf, and the leaf
    phrases: list[Phrase]  # in the order in which their brackets close


def read(
    lines: Iterable[str], transcript: str, file: str, on_error: str = "raise"
) -> Iterator[Utterance]:
    """One utterance for each tree."""
    for block in blocks(lines):
        try:
            trees = parse(_with_whole_leaves(block.text))
            sentences = [_words(tree) for tree in trees]
        except ValueError as error:
            yield malformed(error, block, transcript, file, on_error)
            continue
        for tree, by_leaf in zip(trees, sentences, strict=True):
            words = tuple(by_leaf.values())
            text = " ".join(word.lemma for word in words)
            build = partial(spoken_tree, tree) if words else None
            phrases = partial(phrases_over, tree, by_leaf)
            name = f"{transcript}:{block.line}"
            utterance = anonymous(transcript, text, words, name, build, phrases)
            yield utterance._replace(fault=UNTAGGED) if _is_untagged(words) else utterance


def _is_untagged(words: tuple[Word, ...]) -> bool:
    found = {word.tag for word in words}
    return _NO_TAG in found or (bool(found) and found <= _DUMMY_TAGS)


def malformed(
    error: ValueError, block: Block, transcript: str, file: str, on_error: str
) -> Utterance:
    """Raise the error with its place, or return an utterance for the ledger, as `on_error` asks."""
    if on_error == "raise":
        raise InputError(f"{error}; {GO_ON}", file, block.line) from None
    return unusable(transcript, MALFORMED)


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    """The text of each tree, and lastly an empty block with any comments that are left.

    Trees are told apart by their layout as well as their brackets, so a bad one spoils no other.
    """
    pending: list[Block] = []  # several if a tree is still open when a line starts at its margin
    comments: list[str] = []
    root_labels = {""}
    depth = 0  # of open brackets
    margin = 0  # the indentation of the tree's first line
    after_gap = False
    for number, line in enumerate(lines, 1):
        if not line.strip() or COMMENT.match(line):
            if line.strip():
                comments.append(line.strip())
            after_gap = True
            continue
        text = _cleaned(line)
        indent = len(text) - len(text.lstrip())
        at_margin = indent <= margin and not text.lstrip().startswith(")")
        opening = _OPENING.match(text)
        label = opening["label"] if opening else ""
        opens_at_margin = at_margin and opening is not None
        if depth <= 0:
            starts_tree = not pending or at_margin or after_gap
        else:  # the last tree is still open, so it takes more to give up on it
            starts_tree = opens_at_margin and (after_gap or label in root_labels)

        if starts_tree:
            yield from _joined(pending, depth)
            pending = [Block(comments, number, text)]
            depth = 0
            margin = indent
            root_labels.add(label)
        elif opens_at_margin:
            pending.append(Block(comments, number, text))
        else:
            pending[-1] = pending[-1]._replace(text=f"{pending[-1].text} {text}")
        depth += text.count("(") - text.count(")")
        comments = []
        after_gap = False
    yield from _joined(pending, depth)
    yield Block(comments, 0, "")


def _cleaned(line: str) -> str:
    """The line without remark or features, and with escaped brackets as Penn spells them."""
    if "##" in line or ";" in line:
        line = _ANNOTATED_LABEL.sub(r"\g<label>", line)
    if "\\" in line:
        line = _ESCAPED_CLOSE.sub("-RRB-", line).replace("\\(", "-LRB-")
    return _REMARK.sub("", line)


def _joined(pending: list[Block], depth: int) -> list[Block]:
    """The blocks as one tree, written without indentation, if their brackets balance."""
    if not pending or depth != 0:
        return pending
    return [pending[0]._replace(text=" ".join(block.text for block in pending))]


def parse(text: str) -> list[Bracketing]:
    """The trees in a block's text. Bad brackets raise a ValueError."""
    trees: list[Bracketing] = []
    open_nodes: list[tuple[str, int]] = []  # each one's label, and the place of its first leaf
    previous = ""
    for token in _TOKEN.findall(text):
        if token == "(":
            if not open_nodes:
                tree = Bracketing([], [])
                trees.append(tree)
            open_nodes.append(("", len(tree.leaves)))
        elif not open_nodes:
            if token == ")":
                raise ValueError(
                    "unbalanced brackets: the tree that starts here closes one too many"
                )
            raise ValueError(f"{token!r} stands outside any tree; a comment starts with #")
        elif token == ")":
            label, start = open_nodes.pop()
            tree.phrases.append(Phrase(label, start, len(tree.leaves)))
            if not open_nodes:
                _remove_indices(tree)
        elif previous == "(":
            _, start = open_nodes[-1]
            open_nodes[-1] = (token, start)
        else:
            label, _ = open_nodes[-1]
            tree.leaves.append((label, token))
        previous = token
    if open_nodes:
        raise ValueError(
            f"unbalanced brackets: the tree that starts here leaves {len(open_nodes)} open"
        )
    return trees


def _remove_indices(tree: Bracketing) -> None:
    """Make each leaf 3=otter a plain word, and refuse a tree whose indices alone give its order."""
    if _has_indices_for_words(tree):
        raise ValueError(
            "the leaves are indices, as in discontinuous brackets (discbracket), which are not "
            "read; write each word in its place"
        )
    indexed = {}
    for place, (label, leaf) in enumerate(tree.leaves):
        if match := _INDEXED.fullmatch(leaf):
            indexed[place] = match
        elif is_spoken(label, leaf):
            return
    indices = [int(match["index"]) for match in indexed.values()]
    if indices != sorted(indices):
        raise ValueError(
            "the leaves' indices are out of order, and discontinuous brackets (discbracket) are "
            "not read; convert the trees to continuous ones, or to CoNLL-U"
        )
    for place, match in indexed.items():
        label, _ = tree.leaves[place]
        tree.leaves[place] = (label, match["word"] or "*")


def _has_indices_for_words(tree: Bracketing) -> bool:
    """Whether the leaves are the numbers from 0 or 1 up, in any order, and are not numerals."""
    if len(tree.leaves) < 2 or not all(leaf.isdecimal() for _, leaf in tree.leaves):
        return False
    if all(_NUMERAL.match(label) for label, _ in tree.leaves):
        return False
    numbers = sorted(int(leaf) for _, leaf in tree.leaves)
    first = min(numbers[0], 1)
    return numbers == list(range(first, first + len(numbers)))


def _with_whole_leaves(text: str) -> str:
    """The text with each leaf of several words, such as a name, made one: (NNP Newt_Pond)."""

    def joined(node: re.Match[str]) -> str:
        label = bare_label(node["label"], phrase=True)
        words = node["words"].split()
        is_whole_tree = node[0] == text.strip()
        is_phrase = _PHRASE.fullmatch(label) and label not in tags.penn()
        words_have_tags = all("/" in word or not is_spoken(label, word) for word in words)
        if is_whole_tree or is_phrase or words_have_tags:
            return node[0]
        return f"({node['label']} {'_'.join(words)})"

    return _SEVERAL_WORDS.sub(joined, text)


def is_spoken(label: str, leaf: str) -> bool:
    """Whether a leaf is a word, and not a trace, an omission or markup."""
    if _UNSPOKEN.fullmatch(label):
        return False
    if label in ("SYM", "NFP"):  # a symbol, even if it is *
        return True
    if leaf == "0":  # an omitted word, or the number
        return bool(_NUMERAL.match(label))
    return not _TRACE.fullmatch(leaf)


@lru_cache(maxsize=4096)
def bare_label(label: str, phrase: bool = False) -> str:
    """A label without function tags, indices and -<ROLE> marks.

    A phrase's label ends at its first hyphen. A word's tag may hold one, for a case or a class,
    as in N-LOC and N-7.
    """
    has_role = "<" in label or ">" in label  # roles are often mistyped, so these need not pair
    if phrase or has_role:
        start = _BEFORE_ANY_MARK.match(label)
        if start:
            return start[0]
    if label.endswith("-") and label[:-1] in tags.penn():
        return label[:-1]
    bare = _FUNCTIONS_AND_INDICES.sub("", label)
    ending = label.removeprefix(bare)
    if _CASE_OR_CLASS.fullmatch(ending) and bare not in tags.penn():
        return label
    return bare


def _words(tree: Bracketing) -> dict[int, Word]:
    """The word at each (TAG word) or word/TAG leaf, without traces and omissions."""
    spoken = [
        (i, label, leaf) for i, (label, leaf) in enumerate(tree.leaves) if is_spoken(label, leaf)
    ]
    nodes = set(tree.phrases)
    untagged = [leaf for i, label, leaf in spoken if (label, i, i + 1) not in nodes]
    slashed = [_WORD_AND_TAG.fullmatch(leaf) for _, _, leaf in spoken]
    if all(slashed):
        # (CC and/or) has its tag already, but (NP otter/NN) has not.
        all_under_phrases = all(label.startswith(("NP", "VP", "PP")) for _, label, _ in spoken)
        if untagged or all_under_phrases:
            return {
                i: Word(bare_label(leaf["tag"]), leaf["word"])
                for (i, _, _), leaf in zip(spoken, slashed, strict=True)
                if leaf and is_spoken(leaf["tag"], leaf["word"])
            }
    if untagged:
        raise ValueError(
            f"the word {untagged[0]!r} has no tag of its own; write (TAG word) or word/TAG"
        )
    for label, start, end in tree.phrases:
        # An empty phrase is unspoken, but an empty tag has lost its word.
        if start == end and bare_label(label) in tags.penn():
            raise ValueError(f"({label}) has nothing in it; write (TAG word)")
    return {i: Word(bare_label(label), leaf) for i, label, leaf in spoken}


def phrases_over(tree: Bracketing, by_leaf: dict[int, Word]) -> list[Phrase]:
    """The tree's phrases with bare labels, as stretches of these words. A tag is no phrase."""
    leaves = list(by_leaf)
    phrases = []
    for label, start, end in tree.phrases:
        is_one_word = end == start + 1 and start in by_leaf
        if is_one_word and bare_label(label) == by_leaf[start].tag:
            continue
        bare = bare_label(label, phrase=True)
        phrases.append(Phrase(bare, bisect_left(leaves, start), bisect_left(leaves, end)))
    return phrases


def spoken_tree(bracketing: Bracketing, has_tags: bool = True) -> Tree:
    """The tree with bare labels, less the phrases that have no spoken word. It must have one."""
    orphans: list[Tree | str] = []  # the words and subtrees that have no parent yet
    starts: list[int] = []  # the place of each one's first leaf
    leaves_seen = 0
    for label, start, end in bracketing.phrases:
        while leaves_seen < end:
            leaf_label, leaf = bracketing.leaves[leaves_seen]
            if is_spoken(leaf_label, leaf):
                orphans.append(leaf)
                starts.append(leaves_seen)
            leaves_seen += 1
        first = bisect_left(starts, start)
        children = tuple(orphans[first:])
        if children:
            is_tag = has_tags and len(children) == 1 and isinstance(children[0], str)
            orphans[first:] = [Tree(bare_label(label, phrase=not is_tag), children)]
            starts[first:] = [start]
    root = orphans[0]
    assert isinstance(root, Tree)
    return root
