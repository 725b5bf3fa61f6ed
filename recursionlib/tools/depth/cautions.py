"""What a reader must be told of the annotation, and when that allows no verdict."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from recursionlib.grammar.graph import reachable
from recursionlib.plumbing.prose import counted
from recursionlib.tools.depth import schemes
from recursionlib.tools.depth.named_sites import PRONOUNS
from recursionlib.tools.depth.sites import Site
from recursionlib.tools.depth.tables import Tables
from recursionlib.tools.depth.treebank import BAD_HEADS, Treebank, some_names
from recursionlib.tools.depth.trees import GLOSSED, PENN, UD

_NEARLY_ALL = 0.98


class Note(NamedTuple):
    """A caution. Treebanks can share its `text`, while the `detail` is one treebank's own."""

    text: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.detail}".strip()


def no_verdict(treebank: Treebank, site: Site) -> str:
    """Why a verdict would measure the annotation and not the language, or "" if it would not."""
    if treebank.has_parses_of_tags:
        return (
            "These trees are a grammar's parses of tags, which hide attachment, "
            "so they give no verdict."
        )
    can_nest = [
        scheme not in (PENN, GLOSSED) or _lies_on_a_cycle(link, links)
        for scheme, links in treebank.links.items()
        for link in links
        if site.names(scheme, link)
    ]
    if can_nest and not any(can_nest):
        return (
            "These trees cannot show nesting: no link of the site lies on a cycle of their labels."
        )
    return ""


def _lies_on_a_cycle(link: str, links: Counter[str]) -> bool:
    """Whether the label of a link's child can lead back to that of its parent."""
    children: dict[str, set[str]] = {}
    for other in links:
        parent, _, child = other.partition(">")
        children.setdefault(parent, set()).add(child)
    parent, _, child = link.partition(">")
    return parent in reachable(children, child)


def notes(treebank: Treebank, site: Site, tables: Tables) -> list[Note]:
    """The cautions about one treebank."""
    found = []
    if treebank.has_transcripts:
        text = (
            "The parses on %gra tiers are mostly automatic, so some of this depth is the parser's."
        )
        found.append(Note(text))
    if bad := treebank.ledger[BAD_HEADS]:
        text = f"Left out: sentences whose {BAD_HEADS}."
        found.append(Note(text, f"That is {counted(bad, 'sentence')}."))

    # A treebank with no case may mark only *my*, and make *the king's* a plain nmod.
    may_hide_some = site.has_name("possessor") and "nmod" in treebank.links.get(UD, ())
    if may_hide_some and tables.links["tag"].isin(PRONOUNS).mean() > _NEARLY_ALL:
        text = (
            "Nearly all these possessors are pronouns or determiners, which cannot nest. Other "
            "possessors may be marked as plain nmods, which the site noun counts with the rest."
        )
        found.append(Note(text))
    return found


def each_once(notes_of: dict[Treebank, list[Note]]) -> Iterator[Note]:
    """Each caution after the names of the treebanks that it is about."""
    about: defaultdict[str, dict[Treebank, Note]] = defaultdict(dict)
    for treebank, own in notes_of.items():
        for note in own:
            about[note.text][treebank] = note
    for text, cases in about.items():
        first_note, *others = cases.values()
        yield Note(f"{some_names(cases)}: {text if others else first_note}")


def partly_marked(treebanks: list[Treebank], site: Site) -> Iterator[Note]:
    """Say where only some of the user's links are marked, so that the counts are not alike."""
    for item in site.items:
        part = Site(str(item))
        lacking = [one for one in treebanks if not schemes.marks_anywhere(one, part)]
        if 0 < len(lacking) < len(treebanks):
            yield Note(
                f"{some_names(lacking)}: The annotation does not mark {item}, so only the rest "
                "of the site counts, and the counts cannot be compared with the others."
            )
