"""Which files of a folder or an archive make its corpus, and which others deserve a warning."""

import re
import warnings
from pathlib import Path, PurePath

from recursionlib.corpus.paths import CONLLU_SUFFIXES, TABLE_SUFFIXES
from recursionlib.corpus.readers import formats, headers
from recursionlib.corpus.readers.chat import ADVICE, IF_XML_TREES
from recursionlib.corpus.readers.compression import MOST_IN_FILE, UnpackingError
from recursionlib.corpus.readers.listing import NOT_TO_RELEASE, Source, is_shut
from recursionlib.errors import InputError, InputWarning, LimitError

UD_PREFIX = "UD_"  # of a folder that is a treebank of Universal Dependencies

# A name with one of these words in it, such as README, 0metadata.txt or my-notes.txt.
_PAPERWORK = re.compile(
    r"(\d*|.*[-_ .])"
    r"(read_?me|licen[cs]es?|copying|copyright|change(s|log)|contributing|citation|authors"
    r"|notice|notes|metadata|manifest|requirements|makefile)"
    r"([-_ .].*)?",
    re.IGNORECASE,
)
_DOCUMENT_SUFFIXES = {
    ".md", ".rst", ".html", ".htm", ".xml", ".pdf", ".tex", ".py", ".ipynb", ".log", ".zip"
}  # fmt: skip
# Names that leave no doubt, so that no warning is needed beside trees or transcripts.
_USUAL_PAPERWORK = re.compile(
    r"""\d* (read_?me | licen[cs]es?) ([-_ .].*)?
      | (copying | copyright | change(s|log) | contributing | citation | authors | notice)
        (\.(md|rst|txt|cff|bib))?
      | 0metadata\.\w+                              # CHILDES's
      | stats\.xml | eval\.log | treebanks\.csv     # UD's, and a list of its treebanks
    """,
    re.IGNORECASE | re.VERBOSE,
)
_GIT_FILES = {".git", ".github", ".gitignore", ".gitattributes"}
# Any text can pass for these, so they are read only where there is nothing else.
_LAST_RESORTS = {formats.PLAIN, formats.TAGGED}
_MOST_NAMED = 5  # files, in a message


def corpus_files(listing: list[Source], where: Path) -> tuple[list[Source], list[Source]]:
    """The files that make the corpus, with their formats, and the others that deserve a warning."""
    _detect_formats(listing)
    found = {source.format for source in listing if source.format}
    wanted = (found - _LAST_RESORTS) or found
    others = [source for source in listing if source.format not in wanted]
    if not wanted:
        raise InputError(_no_corpus_among(_names(others), where), where)
    if wanted - _LAST_RESORTS:
        others = without_paperwork(others, listing)
    return [source for source in listing if source.format in wanted], others


def has_trees_or_transcripts(listing: list[Source]) -> bool:
    """Whether any file is a treebank or a transcript, or is meant as one and cannot be read."""
    try:
        _detect_formats(listing)
    except InputError:
        return True
    return any(source.format not in ("", *_LAST_RESORTS) for source in listing)


def without_paperwork(others: list[Source], listing: list[Source]) -> list[Source]:
    """The others, less what usually lies beside the trees or transcripts of this listing."""
    unremarkable = set(_GIT_FILES)
    if any(source.format == formats.CONLLU for source in listing):
        unremarkable.add(NOT_TO_RELEASE)
    twins = _text_twins(listing)
    return [
        source
        for source in others
        if not _USUAL_PAPERWORK.fullmatch(source.inner_name.name)
        and unremarkable.isdisjoint(source.place.split("/"))
        and source.file not in twins
    ]


def warn_passed_over(others: list[Source], where: Path) -> None:
    if names := _names(others):
        message = (
            f"{where}: passed over {', '.join(names)}; to read one of these, give its own path"
        )
        warnings.warn(message, InputWarning, stacklevel=2)


def _names(listing: list[Source]) -> list[str]:
    """The places of all but the folders, whose files speak for them."""
    return [source.place for source in listing if source.place and not source.place.endswith("/")]


def _no_corpus_among(names: list[str], where: Path) -> str:
    """What to tell a user whose folder or archive holds only these files."""
    cause = "holds no .cha files;"
    if any(name.lower().endswith(".xml") for name in names):
        cause = f"holds XML, but no .cha files; {IF_XML_TREES}; if it is from CHILDES,"
    message = f"{cause} {ADVICE}. It holds no other corpus either"
    if where.name.startswith(UD_PREFIX):
        message = "holds no .conllu files, nor any other corpus"
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], "..."]
    if names:
        message += f" (only {', '.join(names)})"
    return message


def _detect_formats(listing: list[Source]) -> None:
    twins = _text_twins(listing)
    for source in listing:
        if source.error:
            raise source.error
        if source.file not in twins:
            source.format = _format_inside(source)


def _text_twins(listing: list[Source]) -> set[str]:
    """The .txt files in which UD repeats the sentences of the CoNLL-U files beside them."""
    trees: dict[PurePath, list[str]] = {}  # the stems in each folder
    texts = []
    for source in listing:
        name = source.inner_name
        if "-ud-" not in name.name and not name.parent.name.startswith(UD_PREFIX):
            continue
        if name.suffix.lower() in CONLLU_SUFFIXES:
            trees.setdefault(name.parent, []).append(name.stem)
        elif name.suffix.lower() == ".txt":
            texts.append(source)
    twins = set()
    for source in texts:
        name = source.inner_name
        # One text may stand for several parts, as ...-train.txt does for ...-train-a.conllu.
        if any(f"{stem}-".startswith(f"{name.stem}-") for stem in trees.get(name.parent, [])):
            twins.add(source.file)
    return twins


def _format_inside(source: Source) -> str:
    """The format of a file that the user did not name, or "" if it is no part of the corpus."""
    if not source.opener or not source.size or is_shut(source.place):
        return ""
    name = source.inner_name
    suffix = name.suffix.lower()
    if formats.SUFFIXES.get(suffix, formats.PLAIN) != formats.PLAIN:
        return formats.detect(source.head(), source.file)  # meant as a corpus, so errors stand
    if suffix in _DOCUMENT_SUFFIXES or _PAPERWORK.fullmatch(name.name):
        return ""
    has_foreign_suffix = bool(suffix) and suffix not in formats.SUFFIXES
    if has_foreign_suffix and source.size > MOST_IN_FILE:  # a recording, most likely
        return ""
    try:
        head = source.head()
        found = formats.detect(head, source.file)
    except (UnpackingError, LimitError):
        raise
    except InputError:
        return ""
    if suffix in TABLE_SUFFIXES and headers.has_header(head):  # its other columns may hold prose
        return found
    if found == formats.PLAIN and (has_foreign_suffix or formats.is_prose(head)):
        return ""
    return found
