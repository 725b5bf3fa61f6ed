"""`depth`: from treebanks and a site to the two tables, with all that a reader must be told."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from recursionlib.corpus.options import Ages, Names, Options
from recursionlib.corpus.paths import existing_path
from recursionlib.corpus.readers.sources import treebanks
from recursionlib.depths import cautions
from recursionlib.depths.cautions import Note
from recursionlib.depths.counting import NOT_MARKED, NOTHING_LEFT, Count, count
from recursionlib.depths.groups import BUILT_IN
from recursionlib.depths.reading import Treebank
from recursionlib.depths.result import Depth
from recursionlib.depths.sites import NAMED, Site
from recursionlib.depths.tallying import joined
from recursionlib.depths.trees import feature_values
from recursionlib.errors import InputError, InputWarning, LimitError, nearest_name, whole_number
from recursionlib.files import StrPath, bundled_corpora, exists
from recursionlib.grammar.tree import Tree

_UNDEFINED = "The site is not defined for these trees, since their annotation does not mark it."
_MOST_LINKS_LISTED = 60
_MOST_NAMES_LISTED = 8


def depth(
    treebank: StrPath | Iterable[Any],
    site: str | Iterable[str],
    *,
    by: str | Iterable[str] | None = None,
    speakers: Names | None = None,
    ages: Ages | None = None,
    on_error: Literal["raise", "ledger"] = "raise",
    seed: int = 0,
) -> Depth:
    """How deep the site's links go in real trees.

    treebank: a file, folder or archive of CoNLL-U, bracketed trees or CHAT; a list of those; or a
        list of trees. Several treebanks, such as folders named UD_*, count apart and together.
    site: "noun", "possessor" or "clause", or links such as "nmod[Case=Gen],acl" or "NP>PP".
    by: what to group the sentences by: "treebank", "file", "speaker", "child", "age", the key of
        a CoNLL-U comment, or a list of these.
    The other options are those of `load_corpus`, and `seed` is for the intervals of the rates.
    """
    options = Options.of(speakers, ages, None, None, on_error, "sentences")
    seed = whole_number(seed, "the seed", 0)
    chosen = Site(site)
    keys = _keys(by)
    comments = [key.removeprefix("# ") for key in keys if key not in BUILT_IN]

    counts, unreadable = _count_all(treebank, chosen, comments, options)
    _check_some_tree(counts)
    _check_site(counts, chosen)
    _check_comments(counts, comments)
    _tell_children_apart(counts)
    if len(counts) == 1 and not unreadable:
        result = _alone(counts[0], chosen, keys, seed)
    else:
        result = _together(counts, unreadable, chosen, keys, seed)
    _ = result.groups  # so that a key with no values is refused now
    for note in result.notes:
        warnings.warn(note, InputWarning, stacklevel=2)
    return result


def _count_all(
    given: Any, site: Site, comments: list[str], options: Options
) -> tuple[list[Count], list[Note]]:
    """Each treebank's count, and a note on each that could not be read."""
    items = _items(given)
    if not all(map(_is_path, items)):
        return count(Treebank("trees", items, options), [site], comments), []

    paths = list(dict.fromkeys(map(_treebank_path, items)))
    found: list[tuple[Path, Count]] = []
    errors: list[tuple[str, InputError]] = []
    for path in paths:
        counts = []
        for name, outcome in _count_path(path, site, comments, options):
            if isinstance(outcome, Count):
                counts.append(outcome)
            elif options.on_error == "raise" or isinstance(outcome, LimitError):
                raise outcome
            else:
                errors.append((name, outcome))
        found += [(path, one) for one in sorted(counts, key=lambda one: one.treebank.name)]
    if not found:
        raise errors[0][1]
    _tell_treebanks_apart(found)
    unreadable = [Note(f"{name} could not be read, and is left out: {why}") for name, why in errors]
    return [one for _, one in found], unreadable


def _count_path(
    path: Path, site: Site, comments: list[str], options: Options
) -> Iterator[tuple[str, Count | InputError]]:
    """The name of each treebank at a path, with its count or with what stopped that."""
    try:
        with treebanks(path) as found:
            for name, find_files in found.items():
                try:
                    (one,) = count(Treebank(name, find_files, options), [site], comments)
                except InputError as error:
                    yield name, error
                else:
                    yield name, one
    except InputError as error:
        yield path.name, error


def _items(given: Any) -> list[Any]:
    is_single = isinstance(given, str | os.PathLike | Tree) or hasattr(given, "pformat")
    if is_single or not isinstance(given, Iterable):
        return [given]
    items = list(given)
    if not items:
        raise InputError("there are no trees; give a path, or a list of paths or of trees")
    return items


def _is_path(item: Any) -> bool:
    if isinstance(item, str):
        return not item.lstrip().startswith("(")
    return isinstance(item, os.PathLike)


def _treebank_path(name: StrPath) -> Path:
    if name in bundled_corpora() and not exists(name):
        remedy = "give CoNLL-U, bracketed trees or CHAT with %gra"
        raise InputError(f"the bundled corpora hold tag sequences and no trees; {remedy}", name)
    return existing_path(name)


def _keys(by: str | Iterable[str] | None) -> tuple[str, ...]:
    """The keys to group by. In a string, commas part them, since a key may hold a space."""
    if by is None:
        return ()
    if isinstance(by, str):
        by = by.split(",")
    keys = [_key(str(key)) for key in by] if isinstance(by, Iterable) else [""]
    if "" in keys:
        raise InputError(f"by is {', '.join(BUILT_IN)}, a comment's key, or a list of these")
    return tuple(dict.fromkeys(keys))


def _key(text: str) -> str:
    """A key without its #, unless that is what tells the comment "# age" from the built-in age."""
    bare = text.strip().removeprefix("#").strip()
    if bare in BUILT_IN and "#" in text:
        return f"# {bare}"
    return bare


def _tell_treebanks_apart(found: list[tuple[Path, Count]]) -> None:
    """Name by its path each treebank whose name another has too."""
    names = Counter(one.treebank.name for _, one in found)
    treebanks_at = Counter(path for path, _ in found)
    for path, one in found:
        if names[one.treebank.name] > 1:
            whole_path = path / one.treebank.name if treebanks_at[path] > 1 else path
            one.treebank.name = str(whole_path)
            one.tables.sentences["treebank"] = one.treebank.name


def _tell_children_apart(counts: list[Count]) -> None:
    """Put the corpus before the name of a child, if another corpus has a child of that name."""
    each = [one.tables.sentences[["child", "corpus"]].drop_duplicates() for one in counts]
    corpora = pd.concat(each).drop_duplicates()["child"].value_counts()
    shared = set(corpora.index[corpora > 1]) - {""}
    for one in counts:
        sentences = one.tables.sentences
        corpus = sentences.pop("corpus")
        is_shared = sentences["child"].isin(shared)
        sentences["child"] = sentences["child"].mask(is_shared, corpus + "/" + sentences["child"])


def _check_some_tree(counts: list[Count]) -> None:
    if any(one.is_defined or NOT_MARKED in one.ledger for one in counts):
        return
    ledger = sum((Counter(one.ledger) for one in counts), Counter())
    lines = ", ".join(f"{reason}: {count:,}" for reason, count in ledger.items())
    raise InputError(
        f"no tree is left ({lines or 'it is empty'}); give trees or transcripts with %gra, "
        'and check the ages and the speakers (speakers="all" keeps everyone)',
        _listed([one.treebank.name for one in counts]),
    )


def _check_site(counts: list[Count], site: Site) -> None:
    """Refuse a site that no treebank marks, and warn of a link of the user's that none has."""
    where = _listed([one.treebank.name for one in counts])
    if not any(one.is_defined for one in counts):
        advice = [*_unused_features(counts, site), _what_they_have(counts)]
        raise InputError(f"the site {site.name} occurs nowhere. {' '.join(advice)}", where)
    for item in site.items:
        if item.label.lower() not in NAMED and not _occurs(Site(str(item)), counts):
            message = f"{where}: {item} occurs nowhere; is it spelt as in the trees?"
            warnings.warn(message, InputWarning, stacklevel=3)


def _occurs(site: Site, counts: list[Count]) -> bool:
    """Whether some tree has a link with the site's label, and some word each of its features."""
    for one in counts:
        for scheme, links in one.treebank.links.items():
            has_label = any(site.names(scheme, link) for link in links)
            if has_label and cautions.marks(one.treebank, scheme, site):
                return True
    return False


def _unused_features(counts: list[Count], site: Site) -> Iterator[str]:
    """Name each condition that no word meets, beside the values that its feature does take."""
    in_use: set[str] = set()
    for one in counts:
        in_use.update(*map(feature_values, one.treebank.features))
    for item in site.items:
        for condition in item.conditions:
            if "=" not in condition or feature_values(condition) & in_use:
                continue
            prefix = condition.lower().partition("=")[0] + "="
            values = sorted(pair.removeprefix(prefix) for pair in in_use if pair.startswith(prefix))
            if values:
                yield f"No word has {condition}; that feature's values are {', '.join(values)}."
            else:
                yield f"No word has {condition}, or any value of that feature."


def _what_they_have(counts: list[Count]) -> str:
    seen: Counter[str] = Counter()
    for one in counts:
        for links in one.treebank.links.values():
            seen.update(links)
    common = [f"{link} ({count:,})" for link, count in seen.most_common() if link]
    listed = ", ".join(common[:_MOST_LINKS_LISTED])
    if len(common) > _MOST_LINKS_LISTED:
        listed += " and rarer ones"
    names = ", ".join(name for name in NAMED if _occurs(Site(name), counts))
    named = f"their named sites are {names}" if names else "no named site occurs in them"
    advice = dict.fromkeys(note.text for one in counts for note in one.notes[:-1])
    return " ".join([*advice, f"These trees have the links {listed}; {named}."])


def _check_comments(counts: list[Count], comments: list[str]) -> None:
    in_use: set[str] = set()
    for one in counts:
        in_use |= one.treebank.opening_keys | one.treebank.inner_keys
    for key in comments:
        if key in in_use:
            continue
        known = [*BUILT_IN, *sorted(in_use - set(BUILT_IN))[:_MOST_LINKS_LISTED]]
        meant = nearest_name(key, [*BUILT_IN, *in_use])
        guess = f" Did you mean {meant}?" if meant else ""
        raise InputError(
            f"no sentence has a comment '# {key} = ...'.{guess} You can group by {', '.join(known)}"
        )


def _alone(one: Count, site: Site, by: tuple[str, ...], seed: int) -> Depth:
    if one.is_defined:
        no_verdict = cautions.no_verdict(one.treebank, site)
    elif NOT_MARKED in one.ledger:
        no_verdict = _UNDEFINED
    else:
        no_verdict = NOTHING_LEFT
    notes = tuple(map(str, one.notes))
    return Depth(
        one.treebank.name, site.name, one.ledger, notes, (), one.tables, by, seed, no_verdict
    )


def _together(
    counts: list[Count], unreadable: list[Note], site: Site, by: tuple[str, ...], seed: int
) -> Depth:
    """All the treebanks as one, with each alone as a part. Groups belong to the whole."""
    parts = tuple(_alone(one, site, (), seed) for one in counts)
    ledger = sum((Counter(one.ledger) for one in counts), Counter())
    notes = [*map(str, unreadable), *_shared_notes(counts), *_partly_marked(counts, site)]
    notes += _overlap(counts) or _copies(counts)

    defined = [one for one in counts if one.is_defined]
    reasons = [cautions.no_verdict(one.treebank, site) for one in defined if len(one.tables.links)]
    no_verdict = reasons[0] if reasons and all(reasons) else ""
    tables = joined([one.tables for one in defined])
    lines = dict(ledger.most_common())
    return Depth("together", site.name, lines, tuple(notes), parts, tables, by, seed, no_verdict)


def _shared_notes(counts: list[Count]) -> list[str]:
    """Each caution once, after the names of the treebanks that it is about."""
    about: dict[str, list[tuple[str, Note]]] = {}
    for one in counts:
        for note in one.notes:
            about.setdefault(note.text, []).append((one.treebank.name, note))
    said = []
    for text, cases in about.items():
        names = _listed([name for name, _ in cases])
        _, first_note = cases[0]
        said.append(f"{names}: {first_note if len(cases) == 1 else text}")
    return said


def _partly_marked(counts: list[Count], site: Site) -> list[str]:
    """Say where only some of the user's links are marked, so that the counts are not alike."""
    said = []
    defined = [one.treebank for one in counts if one.is_defined]
    for item in site.items:
        alone = Site(str(item))
        lacking = [treebank.name for treebank in defined if not _marks(treebank, alone)]
        if 0 < len(lacking) < len(defined):
            said.append(
                f"{_listed(lacking)}: The annotation does not mark {item}, so only the rest of the "
                "site counts, and the counts cannot be compared with the others."
            )
    return said


def _marks(treebank: Treebank, site: Site) -> bool:
    return any(cautions.marks(treebank, scheme, site) for scheme in list(treebank.links))


def _copies(counts: list[Count]) -> list[str]:
    """Name the treebanks that have the same sentences, as an archive has with its unpacked copy."""
    by_contents: dict[int, list[str]] = {}
    for one in counts:
        sentences = one.tables.sentences
        if len(sentences):
            contents = hash((*sentences["id"].tolist(), *sentences["original"].tolist()))
            by_contents.setdefault(contents, []).append(one.treebank.name)
    return [
        f"These have the same sentences, and each is counted in “together”: {_listed(names)}."
        for names in by_contents.values()
        if len(names) > 1
    ]


def _overlap(counts: list[Count]) -> list[str]:
    times = Counter(identity for one in counts for identity in one.treebank.files)
    again: set[str] = set()
    for one in counts:
        again.update(file for identity, file in one.treebank.files.items() if times[identity] > 1)
    if not again:
        return []
    files = _listed(sorted(again))
    return [f"Given more than once, and counted each time in “together”: {files}."]


def _listed(names: list[str]) -> str:
    listed = ", ".join(names[:_MOST_NAMES_LISTED])
    if len(names) > _MOST_NAMES_LISTED:
        listed += f" and {len(names) - _MOST_NAMES_LISTED:,} more"
    return listed
