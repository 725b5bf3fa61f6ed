"""What `depth` returns: the two tables, and all that is computed from them on first use."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from recursionlib.plumbing.display import Section, Shown
from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.prose import counted
from recursionlib.tools.depth import bounds, chains, sections, summaries
from recursionlib.tools.depth.cautions import Note
from recursionlib.tools.depth.groups import BUILT_IN, Grouping
from recursionlib.tools.depth.tables import Tables, comment_column

_EXAMPLES = 20
_VALUES = "name site sentences links holding deepest bayes_factor bounded needed verdict"
_TABLES = "rates examples centre centre_examples growth groups differences"


@dataclass(frozen=True, repr=False, eq=False)
class Depth(Shown):
    """How deep a site goes in a treebank."""

    name: str
    site: str
    ledger: dict[str, int]
    cautions: list[Note]
    tables: Tables  # empty if the annotation does not mark the site
    no_verdict: str  # why these trees give none, or ""
    parts: tuple[Depth, ...] = ()  # each treebank alone, if there are several
    by: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        """The warnings that were given."""
        return tuple(map(str, self.cautions))

    @cached_property
    def sentence_table(self) -> pd.DataFrame:
        """A row for every tree. Its `text` has the deepest chain of links in square brackets."""
        group = {"group": self._grouping.labels} if self.by else {}
        return self.tables.sentences.assign(**group)

    @cached_property
    def link_table(self) -> pd.DataFrame:
        """A row for every link, with what is known of its sentence."""
        links = self.tables.links
        sentences = self.sentence_table.iloc[links["sentence"]].reset_index(drop=True)
        known = sentences.filter(["speaker", "age", "text", "group"])
        return pd.concat([sentences[["treebank", "id"]], links, known], axis=1)

    @cached_property
    def sentences(self) -> list[int]:
        """The number of sentences of depth 0, 1, and so on."""
        return list(map(int, np.bincount(self.tables.sentences["depth"])))

    @cached_property
    def links(self) -> list[int]:
        """The number of links at level 1, 2, and so on."""
        return self.tables.links.groupby("level").size().tolist()

    @cached_property
    def holding(self) -> list[int]:
        """The number of links at each level that have another below them."""
        return self.tables.links.groupby("level")["holding"].sum().tolist()

    @property
    def deepest(self) -> int:
        return len(self.links)

    @cached_property
    def rates(self) -> pd.DataFrame:
        """`holding` over `links` with a 95% interval, for all relations and for each."""
        rates = summaries.rates(*self.tables)
        rates.insert(0, "treebank", self.name)
        return rates

    @cached_property
    def growth(self) -> pd.DataFrame:
        """The expected `deepest` level in 10, 100, ... `sentences` drawn at random."""
        return summaries.growth(self.sentences)

    @cached_property
    def centre(self) -> pd.DataFrame | None:
        """Runs of central clauses, if the site is one of clauses in Universal Dependencies."""
        return summaries.centre(*self.tables)

    @property
    def groups(self) -> pd.DataFrame | None:
        """With `by`, each group's `share` of nested sentences, and its 95% interval."""
        return self._grouping.table if self.by else None

    def difference(self, first: object, second: object) -> pd.Series:
        """The first group's share less the second's: `difference`, from `low` to `high`."""
        if not self.by:
            raise InputError('there are no groups; ask for some, as in by="speaker"')
        return self._grouping.difference(first, second)

    @property
    def differences(self) -> pd.DataFrame | None:
        """If a key of `by` has two values, as generation does, each `first` less its `second`."""
        return self._grouping.differences() if self.by else None

    @cached_property
    def _grouping(self) -> Grouping:
        columns = [key if key in BUILT_IN else comment_column(key) for key in self.by]
        return Grouping(self.tables.sentences, tuple(columns))

    @cached_property
    def _test(self) -> bounds.BoundTest:
        if self.no_verdict:
            return bounds.BoundTest(self.deepest, None, False, None, self.no_verdict)
        return bounds.bound_test(self.links, self.holding, sum(self.sentences))

    @property
    def bayes_factor(self) -> float | None:
        """How much better an abrupt end explains the counts than a steady or fading rate."""
        return self._test.bayes_factor

    @property
    def bounded(self) -> bool:
        return self._test.bounded

    @property
    def needed(self) -> int | None:
        """The number of sentences at which a bound at the deepest level would show."""
        return self._test.needed

    @property
    def finding(self) -> str:
        """What the trees show, in a few sentences."""
        if self.bayes_factor is None:
            return self._test.verdict
        return summaries.finding(self.sentences, self.links, self.holding)

    @property
    def verdict(self) -> str:
        """The finding, and then what the test for a bound says."""
        if self.bayes_factor is None:
            return self.finding
        return f"{self.finding} {self._test.verdict}"

    @property
    def examples(self) -> pd.DataFrame:
        """The deepest sentences, as they were written, and whether each `repeats` a phrase."""
        deepest = self._highest("depth").head(_EXAMPLES)
        repeats = deepest["text"].map(chains.repeats).astype(bool)
        return deepest[["depth", "id"]].assign(text=deepest["original"], repeats=repeats)

    @property
    def centre_examples(self) -> pd.DataFrame:
        """Every sentence with a central clause, the highest degree first."""
        central = self._highest("degree")
        return central[["degree", "id"]].assign(text=central["original"])

    def _highest(self, measure: str) -> pd.DataFrame:
        found = self.tables.sentences.query(f"{measure} > 0")
        return found.sort_values(measure, ascending=False, kind="stable", ignore_index=True)

    def summary(self) -> pd.DataFrame:
        """A row for each treebank: its sentences by depth, and its verdict."""
        each = [*self.parts, self]
        counts = pd.DataFrame([one.sentences for one in each])
        counts = counts.fillna(0).astype(int).add_prefix("depth ")
        counts.insert(0, "treebank", [one.name for one in each])
        return counts.assign(verdict=[one.verdict for one in each])

    def to_dict(self) -> dict[str, Any]:
        """All but the two long tables, as plain values."""
        plain = {name: getattr(self, name) for name in [*_VALUES.split(), "ledger", "notes"]}
        for name in _TABLES.split():
            table = getattr(self, name)
            plain[name] = None if table is None else table.to_dict("records")
        return plain | {"parts": [part.to_dict() for part in self.parts]}

    def sections(self) -> list[Section]:
        return list(sections.of(self, drawings={}))

    def _repr_html_(self) -> str:
        return sections.illustrated(self, sections.figures(self))

    def __repr__(self) -> str:
        size = counted(sum(self.sentences), "sentence")
        return f"<Depth of {self.site} in {self.name}: {size}, to level {self.deepest}>"
