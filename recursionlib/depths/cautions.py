"""What a treebank's annotation can show of a site, and where its labels may mislead."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from recursionlib.depths.reading import BAD_HEADS, Treebank
from recursionlib.depths.sites import NAMED, Member, Site, main_relation
from recursionlib.depths.tallying import Tables
from recursionlib.depths.trees import (
    CHAT_FEATURES,
    CLASSIC,
    GLOSSED,
    PENN,
    UD,
    feature_values,
    link_name,
)
from recursionlib.grammar.graph import reachable
from recursionlib.tables import counted

ALL_POSSESSORS = "possessor,nmod[Case=Gen]"
FROM_TAGS = (
    "These trees are a grammar's parses of tags, which hide attachment, so they give no verdict."
)
NO_CYCLE = "These trees cannot show nesting: no link of the site lies on a cycle of their labels."

_UD_RELATIONS = {
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound",
    "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat",
    "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
}  # fmt: skip
_VERSION_1_RELATIONS = {
    "auxpass", "csubjpass", "dobj", "foreign", "mwe", "name", "neg", "nsubjpass", "remnant",
}  # fmt: skip
_CLASSIC_RELATIONS = {
    "app", "aux", "cjct", "cmod", "cobj", "com", "comp", "conj", "coord", "cpobj", "cpred", "csubj",
    "det", "inf", "jct", "link", "mod", "neg", "njct", "obj", "obj2", "pobj", "poss", "pred",
    "quant", "srl", "subj", "xcomp", "xjct", "xmod",
}  # fmt: skip
_PENN_PHRASES = {
    "", "ROOT", "TOP", "S1", "ADJP", "ADVP", "CONJP", "EDITED", "FRAG", "INTJ", "LST", "META",
    "NAC", "NML", "NP", "NX", "PP", "PRN", "PRT", "QP", "RRC", "S", "SBAR", "SBARQ", "SINV", "SQ",
    "UCP", "VP", "WHADJP", "WHADVP", "WHNP", "WHPP", "X",
}  # fmt: skip
_NOMINAL_TAGS = ["NOUN", "PROPN", "PRON", "NUM", "_"]  # the last is no tag at all
_FOREIGN_SHARE = 0.02  # of the links, over which the labels are taken to be another scheme's
_NOT_NOMINAL_SHARE = 0.1
_LIGHT_TAGS = ["PRON", "DET"]
_NEARLY_ALL = 0.98
_MOST_LISTED = 6


class Note(NamedTuple):
    """A caution. Treebanks can share its `text`, while the `detail` is one treebank's own."""

    text: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.text} {self.detail}".strip()


def marks(treebank: Treebank, scheme: str, site: Site) -> bool:
    """Whether the annotation has any link of the site, so that finding none means zero."""
    return any(_marks_member(treebank, scheme, member) for member in site.members(scheme))


def _marks_member(treebank: Treebank, scheme: str, member: Member) -> bool:
    if member.features:
        in_use = set().union(*map(feature_values, treebank.features))
        if treebank.has_transcripts and scheme == UD:
            in_use |= CHAT_FEATURES
        if not all(wanted & in_use for wanted in member.features):
            return False
    if any(map(member.names, treebank.links[scheme])):
        return True
    if ">" in member.label:
        return scheme == PENN and member.label in NAMED["noun"][PENN] and _is_penn(treebank)
    if scheme == CLASSIC:
        return member.relation in _CLASSIC_RELATIONS
    if scheme != UD or member.relation not in _UD_RELATIONS or _foreign_relations(treebank):
        return False
    # Every treebank has the universal relations, but chooses its subtypes. All of CHILDES is one.
    return treebank.has_transcripts or link_name(member.label) == member.relation


def no_verdict(treebank: Treebank, site: Site) -> str:
    """Why a verdict would measure the annotation and not the language, or "" if it would not."""
    if treebank.has_parses_of_tags:
        return FROM_TAGS
    has_links = False
    for scheme, links in treebank.links.items():
        own = [link for link in links if site.names(scheme, link)]
        if not own:
            continue
        has_links = True
        if scheme not in (PENN, GLOSSED) or _lies_on_a_cycle(own, links):
            return ""
    return NO_CYCLE if has_links else ""


def _lies_on_a_cycle(own: list[str], links: Counter[str]) -> bool:
    """Whether the child of one of these links has a label that can lead back to the parent's."""
    children: dict[str, set[str]] = {}
    for link in links:
        parent, _, child = link.partition(">")
        children.setdefault(parent, set()).add(child)
    for link in own:
        parent, _, child = link.partition(">")
        if parent in reachable(children, child):
            return True
    return False


def notes(treebank: Treebank, site: Site, tables: Tables, genitives: int) -> list[Note]:
    """The cautions about one treebank. `genitives` are those that its possessors leave out."""
    found = []
    if doubt := treebank.doubt_about_speakers:
        found.append(Note(f"{doubt[0].upper()}{doubt[1:]}."))
    if treebank.has_transcripts:
        text = (
            "The parses on %gra tiers are mostly automatic, so some of this depth is the parser's."
        )
        found.append(Note(text))
    if treebank.ledger[BAD_HEADS]:
        text = f"Left out: sentences whose {BAD_HEADS}."
        found.append(Note(text, f"That is {counted(treebank.ledger[BAD_HEADS], 'sentence')}."))
    found += _on_possessors(treebank, site, tables.links, genitives)
    found += _on_relations(treebank, site, tables.links)
    found += _on_brackets(treebank, site)
    return found + _on_folders(treebank, tables)


def _on_possessors(
    treebank: Treebank, site: Site, links: pd.DataFrame, genitives: int
) -> list[Note]:
    """Many treebanks mark only *my* as a possessor, and make *the king's* a plain nmod."""
    seen = treebank.links.get(UD, Counter())
    if genitives:
        wider = f"{ALL_POSSESSORS},nmod:gen" if seen["nmod:gen"] else ALL_POSSESSORS
        text = (
            "Genitive nmods are left out, though they may be possessors; "
            f"the site {wider} counts them."
        )
        return [Note(text, f"That is {counted(genitives, 'more link')}.")]
    are_light = links["tag"].isin(_LIGHT_TAGS).mean() > _NEARLY_ALL
    if site.has_name("possessor") and are_light and seen["nmod"]:
        text = (
            "Nearly all these possessors are pronouns or determiners, which cannot nest. Other "
            "possessors may be marked as plain nmods, which the site nmod counts with the rest."
        )
        return [Note(text)]
    return []


def _on_folders(treebank: Treebank, tables: Tables) -> list[Note]:
    """Subfolders count as one treebank, though each may have an annotation of its own."""
    if treebank.has_transcripts or tables.links.empty:
        return []
    has_link = (tables.sentences["depth"] > 0).groupby(tables.sentences["file"]).any()
    by_folder = has_link.groupby(lambda file: str(file).rpartition("/")[0]).any()
    lacking = [folder for folder in by_folder.index[~by_folder] if folder]
    if not lacking:
        return []
    text = (
        "The site never occurs in some subfolders, whose sentences count as depth 0. If those are "
        "treebanks of their own, which may not mark it, give each as a path."
    )
    return [Note(text, f"They include {', '.join(lacking[:_MOST_LISTED])}.")]


def _on_relations(treebank: Treebank, site: Site, links: pd.DataFrame) -> list[Note]:
    foreign = _foreign_relations(treebank)
    if foreign:
        if not any(map(site.has_name, NAMED)):
            return []
        text = (
            "The labels are not those of Universal Dependencies, so a named site will miss links; "
            "give the site as links of your own."
        )
        return [Note(text, f"The commonest other labels are {_commonest(foreign)}.")]

    if UD not in treebank.links or not site.names(UD, "nmod"):
        return []
    relations = set(map(main_relation, treebank.links[UD]))
    if relations & {"dobj", "nsubjpass", "auxpass", "mwe"} and not relations & {"obj", "obl"}:
        text = (
            "This is version 1 of Universal Dependencies, "
            "in which nmod also covers the obliques of verbs."
        )
        return [Note(text)]

    heads = links["head_tag"][links["relation"].str.startswith("nmod")]
    share = 1 - heads.isin(_NOMINAL_TAGS).mean()
    if site.has_name("noun") and share > _NOT_NOMINAL_SHARE:
        text = "Many nmods hang from no noun, pronoun or numeral, and are counted all the same."
        return [Note(text, f"They are {share:.0%} of all nmods.")]
    return []


def _on_brackets(treebank: Treebank, site: Site) -> list[Note]:
    if PENN not in treebank.links or not site.has_name("noun") or _is_penn(treebank):
        return []
    links = treebank.links[PENN]
    phrases = {link.partition(">")[0] for link in links}
    under_nouns: Counter[str] = Counter()
    for link, count in links.items():
        parent, _, child = link.partition(">")
        if parent == "NP" and child in phrases:
            under_nouns[link] = count
    text = (
        "The labels are not those of the Penn Treebank, so the site noun will miss links; "
        "give the site as links of your own."
    )
    if not under_nouns:
        return [Note(text, "No phrase stands under NP.")]
    return [Note(text, f"The commonest links under NP are {_commonest(under_nouns)}.")]


def _foreign_relations(treebank: Treebank) -> Counter[str]:
    """The relations that no version of UD has, if they are too many to be slips."""
    links = treebank.links.get(UD, Counter())
    known = {"", *_UD_RELATIONS, *_VERSION_1_RELATIONS}
    foreign = Counter({link: n for link, n in links.items() if main_relation(link) not in known})
    if foreign.total() > _FOREIGN_SHARE * links.total() and not treebank.has_transcripts:
        return foreign
    return Counter()


def _is_penn(treebank: Treebank) -> bool:
    links = treebank.links[PENN]
    foreign = [n for link, n in links.items() if link.partition(">")[0] not in _PENN_PHRASES]
    return sum(foreign) <= _FOREIGN_SHARE * links.total()


def _commonest(links: Counter[str]) -> str:
    return ", ".join(f"{link} ({count:,})" for link, count in links.most_common(_MOST_LISTED))
