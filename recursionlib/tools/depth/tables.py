"""The two tables from which all else is computed: a row for each sentence, and for each link."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from recursionlib.readers.speakers import Speaker, generation
from recursionlib.tools.depth import positions
from recursionlib.tools.depth.sites import TOP, Link, Site
from recursionlib.tools.depth.treebank import Sentence, Treebank
from recursionlib.tools.depth.trees import UD, Analysis

SCHEME = "annotation scheme"  # a column until the trees that do not mark the site are left out
_SENTENCE_COLUMNS: dict[str, Any] = {
    "file": str,
    "id": str,
    "speaker": str,
    "age": float,  # the child's, in months
    "words": int,
    "depth": int,
    "text": str,  # with the deepest chain in brackets
    "original": str,
    "role": str,
    "generation": str,  # child, adult or unknown
    "child": str,
    "corpus": str,
    "document": str,
    "degree": int,  # of centre embedding
    "central_text": str,  # with the longest run of central clauses in brackets
    SCHEME: str,
}
_LINK_COLUMNS: dict[str, Any] = {
    "relation": str,
    "level": int,
    "position": str,
    "holding": bool,
    "side": str,
    "degree": int,
    "tag": str,
    "head_tag": str,
    "above": int,  # the row of the next link up, or TOP
    "sentence": int,  # its row in the other table
}


class Tables(NamedTuple):
    sentences: pd.DataFrame
    links: pd.DataFrame

    def only(self, kept: NDArray[np.bool_]) -> "Tables":
        """The sentences for which `kept` is true, and their links, with the rows numbered anew."""
        if kept.all():
            return self
        sentences = self.sentences[kept]
        links = self.links[kept[self.links["sentence"]]]
        links = links.assign(
            sentence=sentences.index.get_indexer(pd.Index(links["sentence"])),
            above=links.index.get_indexer(pd.Index(links["above"])),  # TOP is no row, so stays -1
        )
        return Tables(sentences.reset_index(drop=True), links.reset_index(drop=True))


def joined(parts: Sequence[Tables]) -> Tables:
    """Several treebanks' tables, one after another."""
    sentences = pd.concat([part.sentences for part in parts], ignore_index=True)
    links = pd.concat([part.links for part in parts], ignore_index=True)
    part_of_link = np.repeat(range(len(parts)), [len(part.links) for part in parts])
    first_sentences = np.cumsum([0, *(len(part.sentences) for part in parts)])
    first_links = np.cumsum([0, *(len(part.links) for part in parts)])
    links["sentence"] += first_sentences[part_of_link]
    links["above"] += np.where(links["above"] == TOP, 0, first_links[part_of_link])
    return Tables(sentences, links)


class Tally:
    """One site's rows in one treebank, as it is read. `keys` are the comments to keep."""

    def __init__(self, site: Site, keys: Sequence[str] = ()) -> None:
        self.site = site
        self._keys = keys
        self._sentences: list[tuple[Any, ...]] = []
        self._links: list[tuple[Any, ...]] = []
        self._own_values: dict[str, list[str]] = {key: [] for key in keys}
        self._opening_values: dict[str, list[str]] = {key: [] for key in keys}

    def add(self, sentence: Sentence) -> None:
        analysis = sentence.analysis
        utterance = sentence.utterance
        original = utterance.shown_text

        links = self.site.find(analysis)
        levels = [link.level for link in links]
        degrees = self._add_links(analysis, links)
        self._sentences.append(
            (
                sentence.file,
                sentence.id,
                utterance.speaker or utterance.role,
                utterance.age,
                analysis.length,
                max(levels, default=0),
                _longest_chain(analysis, links, levels) or original,
                original,
                utterance.role,
                generation(Speaker(utterance.speaker, utterance.role, utterance.speaker_age)),
                utterance.child,
                utterance.corpus,
                sentence.document,
                max(degrees, default=0),
                _longest_chain(analysis, links, degrees),
                analysis.scheme,
            )
        )
        for key in self._keys:
            self._own_values[key].append(utterance.comments.get(key, ""))
            self._opening_values[key].append(sentence.opening_comments.get(key, ""))

    def _add_links(self, analysis: Analysis, links: list[Link]) -> list[int]:
        """Add a row for each link, and return each one's degree of centre embedding."""
        if not links:
            return []
        sides = places = [analysis.side(link.node) for link in links]
        if self.site.is_of_clauses and analysis.scheme == UD:
            places = positions.positions(analysis, links)
        degrees = positions.degrees(links, places)

        first_row = len(self._links)
        holders = {link.above for link in links}
        for i, link in enumerate(links):
            self._links.append(
                (
                    link.relation,
                    link.level,
                    places[i],
                    i in holders,
                    sides[i],
                    degrees[i],
                    analysis.tags[link.node],
                    analysis.tags[analysis.parents[link.node]],
                    TOP if link.above == TOP else first_row + link.above,
                    len(self._sentences),
                )
            )
        return degrees

    def tables(self, treebank: Treebank) -> Tables:
        sentences = _frame(self._sentences, _SENTENCE_COLUMNS)
        sentences.insert(0, "treebank", treebank.name)
        for key in self._keys:
            # A comment that is only ever given where a document opens holds for all of it.
            values = self._own_values if key in treebank.inner_keys else self._opening_values
            sentences[comment_column(key)] = pd.Series(values[key], dtype=str)
        return Tables(sentences, _frame(self._links, _LINK_COLUMNS))


def comment_column(key: str) -> str:
    """The column for a comment, which has a # if the table has another of that name."""
    name = key.removeprefix("# ")
    return f"# {name}" if name in (*_SENTENCE_COLUMNS, "treebank", "group", "months") else name


def _frame(rows: list[tuple[Any, ...]], kinds: dict[str, Any]) -> pd.DataFrame:
    """The rows as a table whose columns have their kinds even if there are no rows."""
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds)


def _longest_chain(analysis: Analysis, links: list[Link], lengths: list[int]) -> str:
    """The text with the longest chain in brackets, given the length that ends in each link."""
    if not any(lengths):
        return ""
    longest = max(lengths)
    nodes = []
    place = lengths.index(longest)
    for _ in range(longest):
        nodes.append(links[place].node)
        place = links[place].above
    return analysis.bracketed(nodes)
