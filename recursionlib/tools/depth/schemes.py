"""Which sites a treebank's labels can mark, and what to give if they are another scheme's."""

import re
import warnings
from collections import Counter

import pandas as pd

from recursionlib.plumbing.errors import InputError, InputWarning
from recursionlib.plumbing.prose import first_few, listed
from recursionlib.readers import formats, tags
from recursionlib.tools.depth.named_sites import NAMED, PENN_MODIFIERS
from recursionlib.tools.depth.sites import Member, Site
from recursionlib.tools.depth.tables import Tables
from recursionlib.tools.depth.treebank import UD_SPLIT, Treebank, some_names
from recursionlib.tools.depth.trees import (
    CHAT_FEATURES,
    CLASSIC,
    PENN,
    UD,
    feature_values,
    link_name,
    main_relation,
)

_UD_RELATIONS = {
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound",
    "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat",
    "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
}  # fmt: skip
_VERSION_1_RELATIONS = {
    "auxpass", "csubjpass", "dobj", "foreign", "mwe", "name", "neg", "nsubjpass", "remnant",
}  # fmt: skip
_UD_TAGS = {
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "CONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON",
    "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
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
_PENN_NOUN_TAGS = {"NN", "NNS", "NNP", "NNPS", "PRP", "PRP$", "POS"}
# What spaCy's English models and Stanford's parser have for each site, besides UD's labels.
_CLAUSAL_MODIFIERS = ["relcl", "rcmod", "vmod", "partmod", "infmod"]
_STANFORD = {
    "noun": ["prep", "poss", *_CLAUSAL_MODIFIERS],
    "possessor": ["poss"],
    "clause": ["pcomp", *_CLAUSAL_MODIFIERS],
}
# And what the Penn historical corpora and the Chinese Treebank have for the site noun.
_LIKELY_MODIFIERS = ["NP>PP", "NP>CP", "NP>IP", "NP>RRC", "NP>DNP", "NP>LCP"]
# The clauses of the Penn Treebank, and then that of the historical corpora and the Chinese one.
_BRACKETED_CLAUSES = ["*>SBAR", "NP>S", "NP>VP", "NP>RRC", "PP>S", "*>CP"]
# The name of a folder that only divides one treebank: train, dev-2, part1 or 00.
_SPLIT = re.compile(
    r"(train(ing)?|dev(el(opment)?)?|val(id(ation)?)?|test(ing)?|part|fold|section)?[-_ ]?\d*",
    re.IGNORECASE,
)
_SLIPS = 0.02  # the share of strange labels over which they are taken to be another scheme's
_MOST_LISTED = 60


def marks(treebank: Treebank, scheme: str, site: Site) -> bool:
    """Whether the annotation has any link of the site, so that finding none means zero."""
    return any(_marks_member(treebank, scheme, member) for member in site.members(scheme))


def marks_anywhere(treebank: Treebank, site: Site) -> bool:
    return any(marks(treebank, scheme, site) for scheme in treebank.links)


def _marks_member(treebank: Treebank, scheme: str, member: Member) -> bool:
    if member.features:
        in_use = _features_in_use(treebank)
        if treebank.has_transcripts and scheme == UD:
            in_use |= CHAT_FEATURES
        if not all(wanted & in_use for wanted in member.features):
            return False
    links = treebank.links[scheme]
    if scheme == PENN and member.rule:  # only a tag tells a possessor from any other NP>NP
        return any(link.partition(">")[2] in _PENN_NOUN_TAGS for link in links)
    if any(map(member.names, links)):
        return True
    if scheme == PENN:
        return member.label in PENN_MODIFIERS and _has_penn_phrases(links)
    if scheme == CLASSIC:
        return member.relation in _CLASSIC_RELATIONS
    if scheme != UD or member.relation not in _UD_RELATIONS:
        return False
    # Every treebank has the universal relations, but chooses its subtypes. All of CHILDES is one.
    return treebank.has_transcripts or (_is_universal(member) and _has_ud_relations(links))


def lacks_possessors(treebank: Treebank, site: Site, tables: Tables) -> bool:
    """Whether CoNLL-U shows no possessor, though it may have Case=Gen elsewhere, as Chinese does.

    If some speakers were left out, they may have had the possessors.
    """
    if site.name.lower() != "possessor" or treebank.has_transcripts or len(tables.links):
        return False
    return not (treebank.ledger.total() and tables.sentences["speaker"].ne("").any())


def _is_universal(member: Member) -> bool:
    """Whether a label is one of UD's relations, with no subtype."""
    return link_name(member.label) in _UD_RELATIONS


def check_subfolders(treebank: Treebank, site: Site, sentences: pd.DataFrame) -> None:
    """Refuse to count a part of a folder as depth 0, if it may be a treebank that lacks the site.

    Transcripts need not show the site, since one that a speaker never used is zero.
    """
    if any(_is_universal(member) and not member.features for member in site.members(UD)):
        return
    chat = [source.transcript for source in treebank.files if source.format == formats.CHAT]
    has_known_speaker = (sentences["child"] != "") | (sentences["generation"] != "unknown")
    is_transcript = sentences["file"].isin(chat) | has_known_speaker
    by_file = (is_transcript | (sentences["depth"] > 0)).groupby(sentences["file"]).any()
    is_marked = by_file.groupby(by_file.index.map(_own_treebank)).any()
    if is_marked.any() and not is_marked.all():
        lacking = first_few(list(is_marked.index[~is_marked]), _MOST_LISTED)
        raise InputError(
            f"the site {site.name} never occurs in {lacking}, where it may be missing and not "
            "zero. If this holds several treebanks, give each as a path, as in "
            "corpora/*. If it is all one treebank, put its files in one folder",
            treebank.name,
        )


def _own_treebank(file: str) -> str:
    """What may be a file's own treebank: its subfolder, and the name before any -ud-train."""
    *folders, name = file.split("/")
    names = [folder for folder in folders if not _SPLIT.fullmatch(folder)]
    if split := UD_SPLIT.search(name):
        names.append(name[: split.start()])
    return "/".join(names) or "the files at its top"


def check_site(treebanks: list[Treebank], site: Site, is_marked: bool) -> None:
    """Refuse a site that no treebank marks, and warn of a link of the user's that none has."""
    where = some_names(treebanks)
    if not is_marked:
        raise InputError(f"the site {site.name} occurs nowhere. {_advice(treebanks, site)}", where)
    for item in site.items:
        if item.label.lower() not in NAMED and not _occurs(Site(str(item)), treebanks):
            message = f"{where}: {item} occurs nowhere; is it spelt as in the trees?"
            warnings.warn(message, InputWarning, stacklevel=3)


def _occurs(site: Site, treebanks: list[Treebank]) -> bool:
    """Whether some tree has a link with the site's label, and some word each of its features."""
    for one in treebanks:
        for scheme, links in one.links.items():
            has_label = any(site.names(scheme, link) for link in links)
            if has_label and marks(one, scheme, site):
                return True
    return False


def _advice(treebanks: list[Treebank], site: Site) -> str:
    """What the trees have instead of a site."""
    seen = sum((links for one in treebanks for links in one.links.values()), Counter[str]())
    advice = f"These trees have the links {_commonest(seen)}. Named sites are {listed(NAMED)}."
    asked = {pair.partition("=")[0] for one in site.items for pair in set().union(*one.features)}
    if asked:
        in_use = set().union(*map(_features_in_use, treebanks))
        values = sorted(pair for pair in in_use if pair.partition("=")[0] in asked)
        advice += f" Of its features, they have {listed(values)}."
    clauses = [link for link in _BRACKETED_CLAUSES if _occurs(Site(link), treebanks)]
    if site.has_name("clause") and clauses:
        advice += (
            " Brackets do not show which infinitives under a verb are clauses; "
            f'for the other clauses, give the site "{",".join(clauses)}".'
        )
    return advice


def _features_in_use(treebank: Treebank) -> set[str]:
    return set().union(*map(feature_values, treebank.features))


def check_labels(treebank: Treebank, site: Site, found: pd.DataFrame) -> None:
    """Refuse a named site that would miss links, or count too many. It has `found` these."""
    for name in filter(site.has_name, NAMED):
        fault = ""
        if UD in treebank.links and not treebank.has_transcripts:
            fault = _fault_of_relations(name, treebank.links[UD]) or _fault_of_tags(name, found)
        if not fault and PENN in treebank.links and PENN in NAMED[name]:
            fault = _fault_of_brackets(name, treebank.links[PENN])
        if fault:
            raise InputError(f"the site {name} cannot be counted, since {fault}", treebank.name)


def _fault_of_relations(name: str, links: Counter[str]) -> str:
    cause = "the labels are not those of Universal Dependencies"
    relations = set(map(main_relation, links))
    if relations.isdisjoint(_STANFORD[name]):
        if _has_ud_relations(links):
            return ""
        return f"{cause}; give as the site those that you mean, from {_commonest(links)}"
    labels = [label for label in [*NAMED[name][UD], *_STANFORD[name]] if label in relations]
    if name == "noun":
        labels = [f"{label}[adnominal]" for label in labels]
    return f"{cause}; if they are spaCy's or Stanford's, give the site \"{','.join(labels)}\""


def _fault_of_tags(name: str, found: pd.DataFrame) -> str:
    if name != "noun":
        return ""
    nmods = found[found["relation"].str.startswith("nmod")]
    used = pd.concat([nmods["tag"], nmods["head_tag"]])
    strange = used[~used.isin({*_UD_TAGS, *tags.penn()})]
    if len(strange) <= _SLIPS * len(used):
        return ""
    return (
        f"tags such as {strange.iloc[0]} are neither UD's nor Penn's, and do not tell nouns from "
        'pronouns and verbs; add UD\'s tags, or give the site "nmod,acl" to count every such link'
    )


def _fault_of_brackets(name: str, links: Counter[str]) -> str:
    if _has_penn_phrases(links):
        return ""
    under_nouns = Counter({link: n for link, n in links.items() if link.startswith("NP>")})
    fault = (
        "the labels are not those of the Penn Treebank; "
        f"give as the site those that you mean, from {_commonest(under_nouns or links)}"
    )
    likely = [link for link in _LIKELY_MODIFIERS if link in links]
    if name == "noun" and likely:
        fault += f', as in "{",".join(likely)}"'
    return fault


def _has_ud_relations(links: Counter[str]) -> bool:
    known = {"", *_UD_RELATIONS, *_VERSION_1_RELATIONS}
    strange = [n for link, n in links.items() if main_relation(link) not in known]
    return sum(strange) <= _SLIPS * links.total()


def _has_penn_phrases(links: Counter[str]) -> bool:
    strange = [n for link, n in links.items() if link.partition(">")[0] not in _PENN_PHRASES]
    return sum(strange) <= _SLIPS * links.total()


def _commonest(links: Counter[str]) -> str:
    """The labels with their counts, for a message."""
    return first_few([f"{link} ({n:,})" for link, n in links.most_common() if link], _MOST_LISTED)
